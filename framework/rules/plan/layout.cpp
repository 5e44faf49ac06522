#include "rules/plan/layout.hpp"

#include <cmath>

namespace grundy::rules::plan {
namespace {

using Reach = Axis::Reach;

constexpr std::size_t max_axes = 8;
constexpr Int trial_extent = 1000;  // of a table on which the ranges are tried for whether they settle
constexpr int rounds_to_settle = 4;
constexpr Int longest_ray_step = 64;

Expr at_least(const Expr& a, const Expr& b) { return lang::make(Op::greater_equal, {a, b}); }

/// Gives the axes their variables, and writes the fields and the lines in those.
void change_variables(Layout& layout, const std::vector<bool>& proved) {
  const Shape& shape = *layout.shape;
  const std::vector<Expr>& fields = shape.rules->fields;
  std::vector<Linear> values(fields.size());
  // A weighted sum is the first axis, so all its fields but one are known by the time that it is reached.
  std::vector<bool> known(fields.size());
  for (std::size_t i = layout.axes.size(); i-- > 0;) {
    Axis& axis = layout.axes[i];
    const Expr value = axis.value.formula();
    axis.variable = value->op == Op::variable ? value : lang::variable("axis", first_spare_slot + i);
    layout.ranges.set(axis.variable->slot(), {0, std::min<Int128>(shape.ranges.of(value).high, shape.largest)});
    Linear rest(axis.value.constant());
    std::size_t own = 0;
    for (std::size_t field = 0; field < fields.size(); ++field) {
      const Int times = axis.value.times(fields[field]->slot());
      if (known[field]) rest = rest + values[field] * times;
      if (!known[field] && times != 0) own = field;
    }
    values[own] = (Linear(axis.variable) - rest) * axis.value.times(fields[own]->slot());
    known[own] = true;
  }
  for (const Linear& value : values) layout.fields.push_back(value.formula());
  for (std::size_t i = 0; i < shape.lines.size(); ++i) {
    Line line = shape.lines[i];
    line.change(
        [&](const Expr& formula) { return line.safe ? simplified(layout.in_axes(formula)) : layout.in_axes(formula); });
    if (line.score) line.score = layout.in_axes(shape.lines[i].score);
    layout.lines.push_back({std::move(line), proved[i]});
  }
}

std::optional<Direction> ray_of(const Layout& layout, const Line& line, const std::vector<Linear>& back) {
  if (line.loops.size() != 1 || line.loops[0].list) return std::nullopt;
  Direction step;
  for (const Linear& by : back) step.push_back(by.times(line.loops[0].variable->slot()));
  const std::size_t lead = leading_axis(step);
  if (lead == step.size() || std::ranges::any_of(step, [](Int by) { return std::abs(by) > longest_ray_step; }))
    return std::nullopt;
  for (const Int sign = step[lead] > 0 ? 1 : -1; Int & by : step) by *= sign;
  const Linear steps = back[lead] / step[lead];
  Facts on_ray = Facts(layout.ranges).with(layout.in_axes(layout.filled));
  if (!line.added_to(on_ray).imply(steps - Linear(1))) return std::nullopt;
  for (std::size_t i = 0; i < step.size(); ++i) {
    const Linear miss = back[i] - steps * step[i];
    if (!miss.is_constant() || miss.constant() != 0) return std::nullopt;
    on_ray = on_ray.with(Linear(layout.axes[i].variable) - back[i]);
  }
  const bool whole =
      line.follows_from(on_ray.with(steps - Linear(1)).with(layout.shape->rules->at(layout.filled, line.parts[0])));
  return whole ? std::optional(step) : std::nullopt;
}

/// How many values the line's loops take at most.
Int128 turns_of(const Line& line, Ranges& ranges) {
  line.narrow(ranges, line.loops.size());
  Int128 turns = 1;
  for (const Loop& loop : line.loops) {
    const Range values = ranges.of(loop.variable);
    turns = std::min<Int128>(turns * (values.high - values.low + 1), INT32_MAX);
  }
  return turns;
}

std::optional<Stride> stride_of(const Layout& layout, Line line, std::vector<Linear> back) {
  const auto has_axis = [&](const Linear& value) {
    return std::ranges::any_of(layout.axes, [&](const Axis& axis) { return value.mentions(axis.variable->slot()); });
  };
  if (line.loops.size() > 1 || std::ranges::any_of(line.loops, [](const Loop& loop) { return loop.list != nullptr; }) ||
      std::ranges::any_of(back, has_axis))
    return std::nullopt;
  std::erase_if(line.limits, has_axis);
  Ranges ranges = layout.ranges;
  const Int128 options = turns_of(line, ranges);
  const auto is_far = [&](const Linear& by) { return !ranges.of(by.formula()).within(-INT32_MAX, INT32_MAX); };
  if (options > Stride::most_options || std::ranges::any_of(back, is_far)) return std::nullopt;
  const auto moves = [&](const Linear& by) { return ranges.of(by.formula()).is_true(); };
  const bool leaves_row = std::any_of(back.begin(), back.end() - 1, moves);
  const auto rows = static_cast<Int>(ranges.of(back[0].formula()).high);
  return Stride{std::move(back), static_cast<Int>(options), rows, leaves_row};
}

void plan_line(const Layout& layout, TableLine& planned) {
  const Line& line = planned.line;
  if (!line.safe || line.parts.empty()) return;
  const std::vector<Expr> variables = layout.axes | transform(&Axis::variable) | to_vector;
  std::vector<Linear> back = layout.place(line.parts[0]);
  planned.running = running_of(line, variables, back);
  if (line.parts.size() != 1 || !planned.proved) return;
  for (std::size_t i = 0; i < back.size(); ++i) back[i] = Linear(variables[i]) - back[i];
  planned.ray = ray_of(layout, line, back);
  if (!layout.is_symmetric()) planned.stride = stride_of(layout, line, back);
  if (!line.loops.empty() || !planned.stride || !std::ranges::all_of(back, &Linear::is_constant)) return;
  planned.offset.emplace();
  for (const Linear& by : back) planned.offset->push_back(by.constant());
}

/// Widens the axes on which options can lie further out. False if it finds no end to that.
bool close_by_ranges(const Layout& layout, std::vector<Int>& extents) {
  for (int round = 0; round < rounds_to_settle; ++round) {
    const std::vector<Int> before = extents;
    Ranges ranges = layout.ranges;
    for (std::size_t i = 0; i < extents.size(); ++i) ranges.set(layout.axes[i].variable->slot(), {0, extents[i] - 1});
    for (const TableLine& planned : layout.lines) {
      if (planned.proved || planned.line.generated) continue;
      const Facts facts = planned.line.added_to(Facts(ranges));
      for (const std::vector<Expr>& part : planned.line.parts) {
        const std::vector<Linear> place = layout.place(part);
        for (std::size_t i = 1; i < extents.size(); ++i) {
          const Int128 high = facts.ranges().of(place[i].formula()).high;
          if (layout.axes[i].reach == Reach::by_ranges && high < INT32_MAX)
            extents[i] = std::max(extents[i], static_cast<Int>(high) + 1);
        }
      }
    }
    if (extents == before) return true;
  }
  return false;
}

/// The interpreter solves the sorted position whether or not the rules allow it, so for symmetric fields only their
/// ranges count. False if those differ.
bool set_region(Layout& layout) {
  const Shape& shape = *layout.shape;
  const std::vector<Expr>& fields = shape.rules->fields;
  layout.filled = layout.is_symmetric() ? lang::number(1) : shape.valid;
  layout.sorted = lang::number(1);
  for (const Expr& field : std::span(fields).first(layout.is_symmetric() ? fields.size() : 0)) {
    const Range range = shape.ranges.of(field);
    if (range.low <= -shape.largest) return false;
    layout.filled = lang::both(layout.filled, at_least(field, lang::number(static_cast<Int>(range.low))));
    if (range.high < shape.largest)
      layout.filled = lang::both(layout.filled, at_least(lang::number(static_cast<Int>(range.high)), field));
  }
  for (const std::vector<std::size_t>& group : shape.rules->symmetric) {
    for (std::size_t i = 1; i < group.size(); ++i) {
      const Range a = shape.ranges.of(fields[group[i - 1]]);
      const Range b = shape.ranges.of(fields[group[i]]);
      if (a.low != b.low || a.high != b.high) return false;
      layout.sorted = lang::both(layout.sorted, at_least(fields[group[i]], fields[group[i - 1]]));
    }
  }
  return true;
}

}  // namespace

std::optional<Layout> Layout::of(const Shape& shape, bool diagonal, bool turned) {
  const lang::RuleSet& rules = *shape.rules;
  const auto is_list = [](const Expr& field) { return field->depth != 0; };
  Layout empty{.shape = &shape, .ranges = Ranges(shape.ranges.constants())};
  if (rules.fields.size() > max_axes || std::ranges::any_of(rules.fields, is_list) || !rules.canonical.empty() ||
      !set_region(empty))
    return std::nullopt;
  for (const Input& input : shape.inputs) empty.ranges.set(input.variable->slot(), input.range);
  const Orderer orderer(shape, empty.filled, turned);
  std::optional<Layout> best;
  std::ptrdiff_t most_proved = -1;
  const auto consider = [&](const Orderer::Order& order) {
    Layout layout = empty;
    layout.axes = order.axes;
    change_variables(layout, order.proved);
    std::vector<Int> trial(rules.fields.size(), trial_extent);
    const std::ptrdiff_t proved = std::ranges::count(order.proved, true);
    if (order.hopeless || proved <= most_proved || !close_by_ranges(layout, trial)) return;
    best = std::move(layout);
    most_proved = proved;
  };
  // Sorting the fields of an option keeps it earlier if none of them has risen, or if their sum has fallen.
  const Orderer::Order plain = orderer.order(std::nullopt, 0);
  const auto stays = [](const Axis& axis) { return axis.reach == Reach::no_further; };
  if (!diagonal && (!empty.is_symmetric() || (plain.is_proved() && std::ranges::all_of(plain.axes, stays))))
    consider(plain);
  if (!best || (!plain.is_proved() && !orderer.never_rises(plain.axes[0].value))) {
    std::vector<std::pair<Linear, std::size_t>> levels = orderer.levels();
    std::ranges::move(orderer.lengths(), std::back_inserter(levels));
    for (const auto& [level, replaced] : levels) {
      if (most_proved < std::ssize(shape.lines) &&
          ((!empty.is_symmetric() && !diagonal) || orderer.always_falls(level)))
        consider(orderer.order(level, replaced));
    }
  }
  if (!best) return std::nullopt;
  for (TableLine& line : best->lines) plan_line(*best, line);
  return best;
}

std::vector<Linear> Layout::place(const std::vector<Expr>& position) const {
  const auto coordinate = [&](const Axis& axis) { return Linear(shape->rules->at(axis.value.formula(), position)); };
  return axes | transform(coordinate) | to_vector;
}

std::optional<std::vector<Int>> Layout::extents(const std::vector<Range>& box) const {
  const lang::RuleSet& rules = *shape->rules;
  Ranges wanted(ranges.constants());
  for (std::size_t field = 0; field < box.size(); ++field) {
    if (!box[field].within(-shape->largest, shape->largest)) return std::nullopt;
    wanted.set(rules.fields[field]->slot(), box[field]);
  }
  for (const std::vector<std::size_t>& group : rules.symmetric) {
    Range all = box[group[0]];
    for (const std::size_t field : group)
      all = {std::min(all.low, box[field].low), std::max(all.high, box[field].high)};
    for (const std::size_t field : group) wanted.set(rules.fields[field]->slot(), all);
  }
  std::vector<Int> sizes;
  for (const Axis& axis : axes) {
    const Range range = wanted.of(axis.value.formula());
    if (!range.within(0, shape->largest / 2) || range.high > ranges.of(axis.variable).high) return std::nullopt;
    sizes.push_back(static_cast<Int>(range.high) + 1);
    if (sizes.size() > 1 && axis.reach == Reach::fixed_end) sizes.back() = axis.end + 1;
    if (axis.reach == Reach::first_axis) sizes.back() = sizes.front();
  }
  close_by_ranges(*this, sizes);
  return std::ranges::max(sizes) <= shape->largest / 2 + 1 ? std::optional(sizes) : std::nullopt;
}

std::optional<Int> Layout::look_back() const {
  Int rows = 0;
  for (const TableLine& line : lines) {
    if (!line.stride) return std::nullopt;
    rows = std::max(rows, line.stride->rows);
  }
  return rows;
}

std::vector<bool> Layout::short_lines(const std::vector<Int>& extents) const {
  constexpr Int many_chains = 1 << 12;
  const auto is_short = [&](const TableLine& line) {
    Ranges within = ranges;
    double chains = 1;
    for (std::size_t i = 0; line.running && i < extents.size(); ++i) {
      within.set(axes[i].variable->slot(), {0, extents[i] - 1});
      chains *= i > leading_axis(line.running->direction) ? static_cast<double>(extents[i]) : 1;
    }
    return chains >= many_chains && turns_of(line.line, within) <= Int128{2} * max_unrolled;
  };
  std::vector<bool> found;
  std::ranges::transform(lines, std::back_inserter(found), is_short);
  return found;
}

bool Layout::suits_sieve() const {
  constexpr double most_images = 24;  // of a position under the symmetry
  double images = 1;
  for (const std::vector<std::size_t>& group : shape->rules->symmetric)
    images *= std::tgamma(static_cast<double>(group.size()) + 1);
  const auto fits = [](const TableLine& line) { return line.line.parts.size() == 1 && (line.ray || !line.running); };
  const auto loops = [](const TableLine& line) { return !line.line.loops.empty(); };
  return shape->is_safe() && !shape->rules->scores() && images <= most_images + 1 && std::ranges::all_of(lines, fits) &&
         std::ranges::any_of(lines, loops);
}

}  // namespace grundy::rules::plan
