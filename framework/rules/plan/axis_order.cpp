#include "rules/plan/axis_order.hpp"

namespace grundy::rules::plan {
namespace {

using Reach = Axis::Reach;

constexpr Int furthest_origin = 1 << 16;

}  // namespace

Orderer::Orderer(const Shape& shape, const Expr& filled, bool turned)
    : shape_(&shape), turned_(turned), fields_(shape.rules->fields) {
  const Facts position = Facts(shape.ranges).with(filled);
  for (std::size_t i = 0; i < shape.lines.size(); ++i) {
    const Line& line = shape.lines[i];
    const Facts facts = line.added_to(position);
    for (const std::vector<Expr>& part : line.parts)
      transitions_.push_back({i, facts, line.generated ? std::vector<Expr>() : part});
  }
}

bool Orderer::has_origin(std::size_t field) const {
  const Range range = shape_->ranges.of(fields_[field]);
  return range.low >= -furthest_origin;
}

Linear Orderer::upward(std::size_t field) const {
  const auto low = static_cast<Int>(shape_->ranges.of(fields_[field]).low);
  return Linear(fields_[field]) - Linear(has_origin(field) && (low < 0 || low > furthest_origin) ? low : 0);
}

bool Orderer::never_rises(const Linear& value) const {
  return std::ranges::all_of(transitions_, [&](const Transition& move) { return falls(move, value, 0); });
}

bool Orderer::always_falls(const Linear& value) const {
  return std::ranges::all_of(transitions_, [&](const Transition& move) { return falls(move, value, 1); });
}

Orderer::Order Orderer::order(const std::optional<Linear>& level, std::size_t replaced) const {
  Order found{{}, std::vector(shape_->lines.size(), true)};
  std::vector<Transition> open = transitions_;
  std::vector<std::size_t> left(fields_.size());
  std::iota(left.begin(), left.end(), 0);
  if (turned_) std::ranges::reverse(left);
  // Short axes come first, so that rows are long.
  std::ranges::stable_partition(left, [&](std::size_t field) { return end_of(upward(field)).value_or(64) < 64; });
  if (level) {
    std::erase(left, replaced);
    add_axis(*level, open, found);
  }
  while (!left.empty()) {
    const auto [field, value] = next_axis(left, open);
    std::erase(left, field);
    add_axis(value, open, found);
  }
  for (const Transition& move : open) found.proved[move.line] = false;
  for (Axis& axis : found.axes) set_reach(axis, level, found.proved);
  return found;
}

Linear Orderer::after(const Transition& move, const Linear& value) const {
  return Linear(shape_->rules->at(value.formula(), move.to));
}

bool Orderer::falls(const Transition& move, const Linear& value, Int by) const {
  return !move.to.empty() && move.facts.imply(value - after(move, value) - Linear(by));
}

std::optional<Int> Orderer::end_of(const Linear& value) const {
  const Range range = shape_->ranges.of(value.formula());
  return range.high < shape_->largest / 2 ? std::optional(static_cast<Int>(range.high)) : std::nullopt;
}

std::pair<std::size_t, Linear> Orderer::next_axis(const std::vector<std::size_t>& left,
                                                  const std::vector<Transition>& open) const {
  std::pair best{left[0], upward(left[0])};
  std::ptrdiff_t most = -1;
  for (const bool down : {false, true}) {
    for (const std::size_t field : left) {
      const std::optional<Int> top = end_of(Linear(fields_[field]));
      if (down && (!top || !shape_->rules->symmetric.empty())) continue;
      const Linear value = down ? Linear(top.value_or(0)) - Linear(fields_[field]) : upward(field);
      const auto count = std::ranges::count_if(open, [&](const Transition& move) { return falls(move, value, 0); });
      if (count > most) std::tie(best, most) = std::pair(std::pair(field, value), count);
      if (count == std::ssize(open)) return best;
    }
  }
  return best;
}

void Orderer::add_axis(const Linear& value, std::vector<Transition>& open, Order& found) const {
  found.axes.push_back({nullptr, value});
  for (Transition& move : std::exchange(open, {})) {
    if (!falls(move, value, 0)) {
      found.proved[move.line] = false;
      found.hopeless = found.hopeless || falls(move, value * -1, 1);
      continue;
    }
    move.facts = move.facts.with(after(move, value) - value);
    if (!move.facts.are_contradictory()) open.push_back(std::move(move));
  }
}

void Orderer::set_reach(Axis& axis, const std::optional<Linear>& level, std::vector<bool>& proved) const {
  const bool symmetric = !shape_->rules->symmetric.empty();
  const auto is_within = [&](const Transition& move, const Linear& end) {
    return !move.to.empty() && move.facts.imply(end - after(move, axis.value));
  };
  const auto all_within = [&](const Linear& end) {
    return std::ranges::all_of(transitions_, [&](const Transition& move) { return is_within(move, end); });
  };
  const std::optional<Int> end = end_of(axis.value);
  if (!(symmetric && level) && all_within(axis.value)) {
    axis.reach = Reach::no_further;
  } else if (end) {
    axis.reach = Reach::fixed_end;
    axis.end = *end;
  } else {
    axis.reach = level && all_within(*level) ? Reach::first_axis : Reach::by_ranges;
  }
  const bool has_start =
      shape_->ranges.of(axis.value.formula()).low >= 0 &&
      std::ranges::all_of(shape_->rules->fields, [&](const Expr& field) {
        return axis.value.times(field->slot()) <= 0 || shape_->ranges.of(field).low > -shape_->largest;
      });
  for (const Transition& move : transitions_) {
    if ((axis.reach == Reach::by_ranges && !is_within(move, axis.value)) ||
        (!has_start && (move.to.empty() || !move.facts.imply(after(move, axis.value))))) {
      proved[move.line] = false;
    }
  }
}

std::vector<std::pair<Linear, std::size_t>> Orderer::levels() const {
  const std::size_t size = fields_.size();
  std::vector<std::vector<Int>> choices{std::vector<Int>(size, 1)};
  for (std::size_t field = 0; field < size && shape_->rules->symmetric.empty(); ++field) {
    for (const Int weight : {0, 2, 3}) choices.emplace_back(size, 1)[field] = weight;
  }
  std::vector<std::pair<Linear, std::size_t>> found;
  for (const std::vector<Int>& weights : choices) {
    Linear level;
    for (std::size_t field = 0; field < size; ++field) {
      if (!has_origin(field)) return {};
      level = level + upward(field) * weights[field];
    }
    if (level.terms().size() < 2 || !never_rises(level)) continue;
    for (std::size_t field = size; field-- > 0;) {
      if (weights[field] == 1) found.emplace_back(level, field);
    }
  }
  return found;
}

std::vector<std::pair<Linear, std::size_t>> Orderer::lengths() const {
  constexpr Int most_added = 2;
  std::vector<std::pair<Linear, std::size_t>> found;
  for (std::size_t first = 0; first < fields_.size() && shape_->rules->symmetric.empty(); ++first) {
    for (std::size_t last = 0; last < fields_.size(); ++last) {
      const Linear length = Linear(fields_[last]) - Linear(fields_[first]);
      if (first == last || !never_rises(length)) continue;
      for (Int added = 0; added <= most_added; ++added) found.emplace_back(length + Linear(added), first);
    }
  }
  return found;
}

}  // namespace grundy::rules::plan
