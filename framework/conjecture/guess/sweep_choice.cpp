#include "conjecture/guess/sweep_choice.hpp"

#include <cmath>

namespace grundy::conjecture {
namespace {

/// By the number of long fields. A table then has some hundreds or thousands of rows.
constexpr auto first_sides = std::to_array<Int>({501, 501, 41, 15, 8, 6, 5});
constexpr Int short_field = 16;

sweep::Argument between(const std::string& name, Int first, Int last) {
  return sweep::Argument(Binding::of(name, {lang::make(Op::range, {lang::number(first), lang::number(last)})}));
}

}  // namespace

SweepChoice::SweepChoice(const GameType& type, const Arguments& given, bool past_start) {
  const auto is_open = [&](const loading::Field& field) {
    return field.type->kind == GRUNDY_INTEGER && !field.optional && field.fallback.empty() && !given.binds(field.name);
  };
  const std::vector<loading::Field> parameters = loading::parameter_fields(type.table);
  const int last = std::ranges::count_if(parameters, is_open) == 1 ? 6 : 4;
  for (const loading::Field& parameter : parameters) {
    if (is_open(parameter)) bindings_.push_back(between(parameter.name, 1, last));
  }
  sweeps_parameters_ = !bindings_.empty();
  bindings_.insert(bindings_.end(), given.begin(), given.end());
  for (const loading::Field& field : loading::state_fields(type.table)) {
    const bool has_start =
        !past_start && (type.table.start != nullptr || (type.scripted && type.symbolic->start[fields_.size()]));
    const bool is_number = field.type->kind == GRUNDY_INTEGER;
    fields_.push_back({field.name, 0, is_number ? field.type->max : 0, is_open(field) && !has_start});
  }
  if (type.symbolic && type.symbolic->fields.size() == fields_.size()) narrow(*type.symbolic);
}

void SweepChoice::narrow(const lang::RuleSet& rules) {
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const lang::Extent extent = extent_of(rules.fields[i], both(rules.bounds, rules.where));
    Span& span = fields_[i];
    span.high = std::min(span.high, extent.high.value_or(INT64_MAX));
    span.low = extent.low && *extent.low >= -short_field ? *extent.low : std::min<Int>(0, span.high);
  }
}

Int SweepChoice::Span::size(Int side) const {
  return std::min(side - 1, lang::apply(Op::subtract, high, low).value_or(side)) + 1;
}

sweep::Argument SweepChoice::Span::binding(Int side) const { return between(name, low, low + (size(side) - 1)); }

bool SweepChoice::binds_a_field(const sweep::Argument& binding) const {
  return std::ranges::count(fields_, binding.name, &Span::name) != 0;
}

bool SweepChoice::chooses_a_field() const { return std::ranges::any_of(fields_, &Span::chosen); }
bool SweepChoice::chooses_every_field() const {
  return !fields_.empty() && std::ranges::all_of(fields_, &Span::chosen);
}

std::size_t SweepChoice::long_fields() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(fields_, [](const Span& span) { return span.size(short_field + 1) > short_field; }));
}

Int SweepChoice::first_side() const {
  const std::size_t count = std::clamp<std::size_t>(long_fields(), 1, first_sides.size() - 1);
  double others = sweeps_parameters_ ? short_field : 1;  // rows for each choice of the long fields
  for (const Span& span : fields_) {
    if (const Int size = span.size(short_field + 1); size <= short_field)
      others *= static_cast<double>(std::max<Int>(size, 1));
  }
  const double side = static_cast<double>(first_sides.at(count)) / std::pow(others, 0.5 / static_cast<double>(count));
  return std::max<Int>(std::lround(side), first_sides.back());
}

double SweepChoice::growth() const {
  return std::pow(3.0, 1 / static_cast<double>(std::max<std::size_t>(long_fields(), 1)));
}

double SweepChoice::volume(Int side) const {
  double product = 1;
  for (const Span& span : fields_) product *= static_cast<double>(span.size(side));
  return product;
}

Arguments SweepChoice::first() const {
  Arguments all = bindings_;
  auto place = std::ranges::find_if(all, [&](const sweep::Argument& binding) { return binds_a_field(binding); });
  for (const Span& span : fields_) {
    if (span.chosen) place = all.insert(place, span.binding(first_side())) + 1;
  }
  return all;
}

Arguments SweepChoice::box(Int side) const {
  Arguments all = bindings_;
  std::erase_if(all, [&](const sweep::Argument& binding) { return binds_a_field(binding); });
  for (const Span& span : fields_) all.push_back(span.binding(side));
  return all;
}

}  // namespace grundy::conjecture
