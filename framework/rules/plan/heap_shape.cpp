#include "rules/plan/heap_shape.hpp"

#include "rules/plan/running.hpp"

namespace grundy::rules::plan {
namespace {

constexpr Int most_listed_takes = Int{1} << 22;  // more count as endless, and are listed only as heaps need them
// Overflow that only heaps past this could cause does not count against a shape, since the interpreter would have
// to solve that many to meet it.
constexpr Int reachable_heap = Int{1} << 56;
constexpr Int squarable_heap = Int{1} << 31;  // lines such as `k in 1..n if k * k <= n` are safe only up to here
constexpr std::size_t bytes_per_take = 128;   // in all the lists that an engine makes of them

// The bits of an octal digit.
constexpr unsigned leaves_none = 1;
constexpr unsigned leaves_one = 2;
constexpr unsigned leaves_two = 4;

/// The value of the variable at which `value`, in which its coefficient is 1 or -1, equals `target`.
Expr solution(const Linear& value, const Expr& variable, const Linear& target) {
  return ((target - value.with(variable, Linear())) * value.times(variable->slot())).formula();
}

bool is_unit_in(const Linear& value, const Loop& loop) {
  return !loop.list && std::abs(value.times(loop.variable->slot())) == 1 && value.is_linear_in(loop.variable->slot());
}

}  // namespace

std::optional<HeapShape> HeapShape::of(const lang::RuleSet& rules, Constants& constants) {
  if (rules.fields.size() != 1 || rules.fields[0]->depth != 0 || !rules.canonical.empty() || rules.scores() ||
      rules.loopy) {
    return std::nullopt;
  }
  for (const Int largest : {INT64_MAX, squarable_heap}) {
    const Shape shape(rules, constants, {.largest = largest, .unfaulting = reachable_heap, .by_cases = true});
    if (!shape.is_safe()) continue;
    const Range heaps = shape.ranges.of(rules.fields[0]);
    if (heaps.low < 0 || heaps.low > 1 || heaps.high != largest || !shape.ranges.of(shape.valid).is_true()) break;
    HeapShape found(shape, largest);
    const bool fits = std::ranges::all_of(shape.lines, [&](const Line& line) { return found.add(line); });
    if (fits && (found.splits() || !found.runs_)) return found;
    break;
  }
  return std::nullopt;
}

HeapShape::HeapShape(const Shape& shape, Int largest)
    : heap_(shape.rules->fields[0]), ranges_(shape.ranges), largest_(largest), finite_(largest == INT64_MAX) {}

bool HeapShape::add_all(const Line& line) {
  const auto lines = rewritten(line, ranges_, false);
  return lines && std::ranges::all_of(*lines, [&](const Line& one) { return add(one); });
}

bool HeapShape::add(Line line) {
  std::erase_if(line.parts, [](const std::vector<Expr>& part) { return is_number(part[0], 0); });
  if (line.parts.size() > 2) return false;
  const bool fits = line.parts.empty()       ? add_emptying(line)
                    : line.parts.size() == 1 ? add_taking(line)
                                             : add_splitting(line);
  return fits || line.added_to(Facts(ranges_)).are_contradictory();
}

bool HeapShape::add_emptying(const Line& line) {
  const auto bounds_heap = [&](const Linear& limit) {
    return limit.terms().size() == 1 && std::abs(limit.times(heap_->slot())) == 1;
  };
  if (!line.loops.empty() || !line.guards.empty() || !std::ranges::all_of(line.limits, bounds_heap)) return false;
  const Facts facts = line.added_to(Facts(ranges_));
  const Range heaps = facts.ranges().of(heap_);
  if (facts.are_contradictory() || heaps.low < 1 || heaps.high - heaps.low > most_listed_takes) return false;
  const Expr take = lang::variable("take", first_spare_slot);
  const auto most = static_cast<Int>(heaps.high);
  const Line each{.loops = {{take}},
                  .limits = {Linear(take) - Linear(static_cast<Int>(heaps.low)), Linear(most) - Linear(take)}};
  takes_.push_back({each, take, leaves_none, most});
  return most < reachable_heap;
}

bool HeapShape::add_taking(const Line& line) {
  const Linear left(line.parts[0][0]);
  const Linear taken = Linear(heap_) - left;
  if (taken.mentions(heap_->slot())) {  // the line names what it leaves, so it is made to name what it takes
    if (line.loops.size() != 1 || !is_unit_in(taken, line.loops[0])) return false;
    const Expr& variable = line.loops[0].variable;
    return add_all(line.with(variable, solution(taken, variable, Linear(variable))));
  }
  const auto has_heap = [&](const Expr& formula) { return formula && lang::mentions(*formula, heap_->slot()); };
  if (std::ranges::any_of(line.loops, has_heap, &Loop::list)) return false;
  Line on_take = line;
  Line on_heap = line;
  std::erase_if(on_take.limits, [&](const Linear& limit) { return limit.mentions(heap_->slot()); });
  std::erase_if(on_take.guards, has_heap);
  std::erase_if(on_heap.guards, std::not_fn(has_heap));
  const Facts moved = line.added_to(Facts(ranges_));
  if (!moved.imply(taken - Linear(1)) || !moved.imply(left)) return false;
  const bool empties = !moved.imply(left - Linear(1));
  const Facts chosen = on_take.added_to(Facts(ranges_));
  if (!on_heap.follows_from(chosen.with(left - Linear(empties ? 0 : 1)))) return false;

  double count = 1;
  for (const Loop& loop : line.loops) {
    const Range values = chosen.ranges().of(loop.variable);
    const auto listed = loop.list ? ranges_.constants().numbers(loop.list) : std::nullopt;
    count *= static_cast<double>(listed ? listed->size() : values.high - values.low + 1);
  }
  const Range size = chosen.ranges().of(taken.formula());
  const bool few = count <= most_listed_takes && size.high < largest_ - 1;
  finite_ = finite_ && few;
  runs_ = runs_ || (!few && running_of(line, {heap_}, {left}));
  takes_.push_back({line, taken.formula(), leaves_one | (empties ? leaves_none : 0),
                    few ? std::optional(static_cast<Int>(size.high)) : std::nullopt});
  return true;
}

bool HeapShape::add_splitting(const Line& line) {
  const Linear a(line.parts[0][0]);
  const Linear b(line.parts[1][0]);
  const Linear taken = Linear(heap_) - a - b;
  if (!taken.is_constant() || taken.constant() < 0 || line.loops.size() != 1 || !is_unit_in(a, line.loops[0]))
    return false;
  const Facts moved = line.added_to(Facts(ranges_));
  if (!moved.imply(a) || !moved.imply(b)) return false;
  const Linear one(1);
  const bool unequal = moved.with(a - one).with(a - b).with(b - a).are_contradictory();
  const auto has_all = [&](const Linear& small, const Linear& large) {
    return line.follows_from(Facts(ranges_).with(small - one).with(large - small - Linear(unequal ? 1 : 0)));
  };
  if (unequal_.value_or(unequal) != unequal || (!has_all(a, b) && !has_all(b, a))) return false;
  unequal_ = unequal;
  takes_.push_back({{}, taken.formula(), leaves_two, taken.constant()});
  return std::ranges::all_of(std::array{a, b}, [&](const Linear& empty) {
    Line alone = line.with(line.loops[0].variable, solution(empty, line.loops[0].variable, Linear()));
    alone.loops.clear();
    return moved.imply(empty - one) || add_all(alone);
  });
}

HeapRules HeapShape::rules(Int last) const {
  if (last >= largest_ && !finite_) throw Error("the heap is too large to list its moves", Error::Kind::limit);
  std::vector<HeapRules::Take> all;
  for (const Takes& takes : takes_) {
    ranges_.constants().evaluator()[heap_->slot()] = takes.most.value_or(last) + 1;
    list(takes, 0, all);
  }
  HeapRules found{.takes = {}, .unequal = unequal_.value_or(false), .finite = finite_};
  std::ranges::sort(all, {}, &HeapRules::Take::count);
  for (const HeapRules::Take& take : all) {
    if (found.takes.empty() || found.takes.back().count != take.count) found.takes.push_back(take);
    found.takes.back().digit |= take.digit;
  }
  return found;
}

void HeapShape::list(const Takes& takes, std::size_t level, std::vector<HeapRules::Take>& found) const {
  lang::Evaluator& evaluator = ranges_.constants().evaluator();
  const Line& line = takes.line;
  const std::vector<Expr> conditions = line.conditions_at(level);
  const auto hold = [&](const std::vector<Expr>& all) {
    return std::ranges::all_of(all, [&](const Expr& condition) { return evaluator.truth(*condition); });
  };
  if (level == 0 && !hold(conditions)) return;
  if (level == line.loops.size()) {
    const std::size_t room = evaluator.arena().budget().room();
    if (found.size() > room / bytes_per_take) evaluator.arena().budget().charge(room + 1);  // which fails
    found.push_back({evaluator.number(*takes.count), takes.digit});
    return;
  }
  const Loop& loop = line.loops[level];
  const auto [low, high] = line.ends_of(level);
  const lang::List values = evaluator.list(*(loop.list ? loop.list : lang::make(Op::range, {low, high})));
  const std::vector<Expr> wanted = line.conditions_at(level + 1);
  const std::vector<Expr> ending = line.ending_guards(level, ranges_);
  for (Int i = 0; i < values.size(); ++i) {
    evaluator.arena().budget().poll(200);
    evaluator[loop.variable->slot()] = values[i];
    if (!hold(ending)) break;
    if (hold(wanted)) list(takes, level + 1, found);
  }
}

}  // namespace grundy::rules::plan
