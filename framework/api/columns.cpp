#include "api/columns.hpp"

#include "api/values.hpp"

namespace grundy {

Value to_value(const Heading& heading, const Row& row) {
  Value::Record fields;
  fields.reserve(row.cells.size());
  for (std::size_t i = 0; i < row.cells.size(); ++i) fields.emplace_back(heading.names.at(i), row.cells[i]);
  return fields;
}

namespace api {
namespace {

std::size_t bytes_of(const std::vector<Value>& values) {
  std::size_t bytes = values.size() * sizeof(Value);
  for (const Value& value : values) bytes += value.is<Value::List>() ? bytes_of(value.as<Value::List>()) : 0;
  return bytes;
}

}  // namespace

Heading heading_of(const sweep::Sweep& sweep, std::vector<std::string> before, const std::vector<std::string>& after) {
  Heading heading{.names = std::move(before)};
  for (const sweep::Binding& binding : sweep.bindings()) {
    if (!binding.shown) continue;
    const bool is_number = binding.variable && binding.variable->depth == 0;
    if (binding.sweeps() && is_number) heading.swept.push_back(heading.names.size());
    if (binding.sweeps() && !is_number) heading.sweeps_others = true;
    std::string name = binding.name;
    while (std::ranges::count(heading.names, name) != 0 || std::ranges::count(after, name) != 0 ||
           (name != binding.name && std::ranges::count(sweep.bindings(), name, &sweep::Binding::name) != 0)) {
      name += '_';
    }
    heading.names.push_back(std::move(name));
  }
  heading.bound = heading.names.size();
  heading.names.insert(heading.names.end(), after.begin(), after.end());
  return heading;
}

void add_bound_cells(const sweep::Sweep& sweep, const std::vector<lang::Value>& values, std::vector<Value>& cells) {
  auto value = values.begin();
  for (const sweep::Binding& binding : sweep.bindings()) {
    if (!binding.shown) continue;
    const std::optional<std::string> label = binding.label();
    cells.push_back(label ? Value(*label) : value_of(*value));
    ++value;
  }
}

Columns::Columns(const sweep::Sweep& sweep, bool with_values, const std::vector<std::string>& show) : sweep_(&sweep) {
  const engines::Capabilities can(sweep.type().table);
  std::vector<std::string> results{"g", "margin", "outcome"};
  if (!can.scores) std::erase(results, "margin");
  has_exits_ = can.loopy && with_values && !sweep.context().misere();
  if (has_exits_) results.emplace_back("exits");
  heading_ = heading_of(sweep, {}, results);
  heading_.has_values = with_values && !can.scores && !can.loopy;
  heading_.has_margins = can.scores;
  for (const std::string& formula : show) {
    const auto column = std::ranges::find(heading_.names, formula);
    heading_.asked.push_back(static_cast<std::size_t>(column - heading_.names.begin()));
    if (column == heading_.names.end()) heading_.names.push_back(formula);
  }
}

void Columns::fill(const sweep::Row& found, Row& row) const {
  row.evaluation = evaluation_of(found.assessment);
  row.cells.clear();
  add_bound_cells(*sweep_, found.values, row.cells);
  row.cells.emplace_back(row.evaluation.grundy);
  if (heading_.has_margins) row.cells.emplace_back(row.evaluation.margin);
  row.cells.emplace_back(row.evaluation.outcome_name());
  if (has_exits_) row.cells.push_back(exits_of(row.evaluation));
  for (std::size_t i = 0; i < found.shown.size(); ++i) {
    const std::optional<lang::Value>& cell = found.shown[i];
    if (heading_.asked[i] == row.cells.size()) row.cells.push_back(cell ? value_of(*cell) : Value());
  }
}

RowOutlet::RowOutlet(const RowStream& stream, const Heading& heading, std::vector<Row>& kept, Budget& budget)
    : stream_(&stream), kept_(&kept), charge_(budget) {
  if (stream.on_heading) stream.on_heading(heading);
}

void RowOutlet::operator()(const Row& row) {
  if (stream_->on_row) {
    stream_->on_row(row);
    return;
  }
  charge_.add(2 * sizeof(Row) + bytes_of(row.cells));
  kept_->push_back(row);
}

Value to_value(const Heading& heading, const std::vector<Row>& rows) {
  return rows | transform([&](const Row& row) { return grundy::to_value(heading, row); }) | to_vector;
}

}  // namespace api
}  // namespace grundy
