#include "rules/native/grid.hpp"

#include <fmt/ranges.h>

#include "rules/interpret/positions.hpp"

namespace grundy::rules::native {

using lang::Linear;

Grid::Grid(const plan::Layout& layout, Cell cell, std::optional<std::size_t> limits)
    : layout_(&layout), cell_(cell), top_(unit_, layout.ranges) {
  std::size_t slot = plan::first_spare_slot + size();
  const auto argument = [&](const Text& text) {
    const Expr variable = lang::variable("argument", slot++);
    top_.name(*variable, {text});
    top_.ranges().set(variable->slot(), {0, layout.shape->largest});
    return Linear(variable);
  };
  for (const plan::Input& input : layout.shape->inputs) {
    top_.name(*input.variable, {fmt::format("p{}", unit_.program.constants.size())});
    unit_.program.constants.emplace_back(std::vector{input.value});
  }
  unit_.constants = "constants";
  unit_.inputs = unit_.program.constants.size();
  for (std::size_t i = 0; i < size(); ++i) {
    const Linear axis(layout.axes[i].variable);
    here_.push_back(fmt::format("u{}", i));
    if (i == 0) {
      within_.insert(within_.end(), {axis - argument("first"), argument("last") - axis});
    } else if (limits) {
      const auto own = [&](std::size_t end) { return argument(fmt::format("own[{}]", *limits + 2 * (i - 1) + end)); };
      within_.insert(within_.end(), {axis - own(0), own(1) - axis});
    } else {
      within_.insert(within_.end(), {axis, argument(fmt::format("(e{} - 1)", i)) - axis});
    }
    const auto end = static_cast<Int>(layout.ranges.of(layout.axes[i].variable).high);
    if (end < layout.shape->largest) within_.push_back(Linear(end) - axis);
  }
}

plan::Line Grid::nest(const Expr& condition, const lang::Ranges& ranges) const {
  const std::vector<Expr> variables = layout_->axes | transform(&plan::Axis::variable) | to_vector;
  plan::Line loops = plan::nest_of(variables, layout_->in_axes(condition), ranges);
  loops.limits.insert(loops.limits.end(), within_.begin(), within_.end());
  return loops;
}

Grid::Text Grid::rows(const plan::Line& nest, const Row& row) const {
  return top_.provided(nest.conditions_at(0), [&](const Code& code) { return outer_loops(nest, code, 0, row); });
}

Grid::Text Grid::outer_loops(const plan::Line& nest, const Code& code, std::size_t level, const Row& row) const {
  const auto [low, high] = nest.ends_of(level);
  Code inner = code;
  inner.name(*nest.loops[level].variable, {here_[level]});
  inner.ranges().set(nest.loops[level].variable->slot(), {code.ranges().of(low).low, code.ranges().of(high).high});
  if (level + 1 == size()) {
    Texts start = here_;
    start.back() = "0";
    return fmt::format("const Int low = {}, high = {}, row = {};\nspend(job, max(high - low, 0) + 1);\n{}",
                       code.number(low), code.number(high), index(start), row(code, inner));
  }
  const auto inside = [&](const Code& met) { return outer_loops(nest, met, level + 1, row); };
  return fmt::format("for (Int {0} = {1}, {0}_high = {2}; {0} <= {0}_high; ++{0}) {3}", here_[level], code.number(low),
                     code.number(high), code.framed([&] {
                       return "spend(job, 1);\n" + inner.provided(nest.conditions_at(level + 1), inside);
                     }));
}

Grid::Text Grid::along_row(const Text& body) const {
  return paid_loop(here_.back(), "low", "high", fmt::format("const Int cell = row + {};\n{}", here_.back(), body));
}

Grid::Texts Grid::place(const Texts& fields) const {
  Texts coordinates;
  for (const plan::Axis& axis : layout_->axes) {
    Text sum = fmt::format("as<Word>({})", literal(axis.value.constant()));
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Int times = axis.value.times(layout_->shape->rules->fields[i]->slot());
      if (times != 0) sum += fmt::format(" + as<Word>({}) * as<Word>({})", times, fields[i]);
    }
    coordinates.push_back("as<Int>(" + sum + ")");
  }
  return coordinates;
}

Grid::Text Grid::index(const Texts& place) const {
  Text sum = place.back();
  for (std::size_t i = 0; i + 1 < size(); ++i) sum += fmt::format(" + {} * s{}", place[i], i);
  return "(" + sum + ")";
}

Grid::Text Grid::find(const Code& code, const std::vector<Expr>& position, const Text& bound, bool is_sorted) const {
  Text text;
  Texts fields;
  for (const Expr& field : position) {
    fields.push_back(code.fresh("f"));
    text += fmt::format("Int {} = {};\n", fields.back(), code.number(field));
  }
  sort_symmetric(*layout_->shape->rules, [&](std::size_t low, std::size_t high) {
    if (!is_sorted) text += fmt::format("put_in_order({}, {});\n", fields[low], fields[high]);
  });
  const Texts coordinates = place(fields);
  if (!bound.empty()) {
    for (std::size_t i = 0; i < size(); ++i)
      text += fmt::format("require(job, as<Word>({}) < as<Word>(e{}));\n", coordinates[i], i);
    text += fmt::format("require(job, {} < {});\n", index(coordinates), bound);
  }
  return fmt::format("([&]() __attribute__((always_inline)) {{\n{}return {};\n}}())", text, index(coordinates));
}

std::pair<Grid::Text, Grid::Text> Grid::chain(const plan::Direction& step, const Texts& place) const {
  const std::size_t lead = plan::leading_axis(step);
  const Text steps = fmt::format("as<Int>(as<Word>({}) / {})", place[lead], step[lead]);
  const Text most_steps = fmt::format("(e{} / {})", lead, step[lead]);
  Text number = "as<Int>(0)";
  Text count = "as<Int>(1)";
  for (std::size_t i = 0; i < size(); ++i) {
    const Text extent = i == lead ? literal(step[i]) : fmt::format("(e{} + {} * {})", i, std::abs(step[i]), most_steps);
    const Text shift = step[i] > 0 && i != lead ? fmt::format(" + {} * {}", step[i], most_steps) : "";
    number = fmt::format("({} * {} + {} - {} * {}{})", number, extent, place[i], literal(step[i]), steps, shift);
    count = fmt::format("multiply(job, {}, {})", count, extent);
  }
  return {number, count};
}

Program Grid::finish(const Text& body) {
  const char* const type = cell_ == Cell::margin       ? "Int"
                           : cell_ == Cell::four_bytes ? "unsigned"
                           : cell_ == Cell::two_bytes  ? "unsigned short"
                                                       : "Byte";
  Text head = "const Int constants[] = {";
  for (std::size_t i = 0; i < unit_.program.constants.size(); ++i) head += fmt::format("job->constants[{}], ", i);
  head += "0};\n";
  for (std::size_t i = 0; i < unit_.inputs; ++i)
    head += fmt::format("const Int p{0} = as<List>(constants[{0}])[1];\n", i);
  for (std::size_t i = size(); i-- > 0;) {
    head += fmt::format("const Int e{0} = job->arguments[{0}], s{0} = {1};\n", i,
                        i + 1 == size() ? "1" : fmt::format("s{0} * e{0}", i + 1));
  }
  unit_.program.text = fmt::format(R"(#include "rules/native/support/tables.hpp"
using namespace grundy::rules::native;
using Cell = {0};
extern "C" void run(Job* job) {{
Cell* const t = static_cast<Cell*>(job->cells);
const Int* const own = job->arguments + {1} + 3;
const Int first = own[-3], last = own[-2], capacity = own[-1];
{2}{3}}}
)",
                                   type, size(), head, body);
  unit_.program.has_rows = true;
  return std::move(unit_.program);
}

}  // namespace grundy::rules::native
