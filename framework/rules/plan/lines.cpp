#include "rules/plan/lines.hpp"

namespace grundy::rules::plan {
namespace {

constexpr int max_formula_size = 4000;  // of a line; a larger one would keep a compiler busy for too long

bool cannot_fault(const Line& line, Ranges ranges) {
  for (const Loop& loop : line.loops) {
    const Range elements = ranges.of(loop.list);
    if (!elements.safe || loop.pattern || loop.variable->depth != 0) return false;
    ranges.set(loop.variable->slot(), elements);
  }
  if (!ranges.of(line.guards[0]).safe) return false;
  if (ranges.of(line.guards[0]).is_false()) return true;
  ranges.assume(line.guards[0]);
  return std::ranges::all_of(line.parts, [&](const std::vector<Expr>& part) {
    return std::ranges::all_of(part, [&](const Expr& field) { return ranges.of(field).safe; });
  });
}

/// The interpreter skips the far end of a last range where no move can be legal, so that cannot fault.
void cut_far_end(Line& line, Ranges ranges) {
  constexpr Int margin = 1024;  // it works in batches, so it may go a little further than it must
  if (line.loops.empty() || line.loops.back().list->op != Op::range) return;
  for (const Loop& loop : line.loops) ranges.set(loop.variable->slot(), ranges.of(loop.list));
  Loop& last = line.loops.back();
  const Range all = ranges.of(last.variable);
  Int128 needed = all.low;
  for (Int128 step = Int128{1} << 63; step > 0; step /= 2) {
    if (needed + step > all.high) continue;
    ranges.set(last.variable->slot(), {needed + step, all.high});
    const auto rules_out = [&](const Expr& condition) { return ranges.of(condition).is_false(); };
    if (std::ranges::none_of(lang::unchain(Op::logical_and, line.guards[0]), rules_out)) needed += step;
  }
  if (needed + margin >= all.high) return;
  const Expr end = lang::make(Op::min, {last.list->args[1], lang::number(static_cast<Int>(needed + margin))});
  last.list = lang::make(Op::range, {last.list->args[0], end});
}

Line as_written(const lang::MoveLine& written) {
  Line line{.guards = {written.legal}, .parts = written.parts, .generated = written.generated, .safe = false};
  int size = written.legal->size;
  for (const Expr& each : written.variables) {
    line.loops.push_back({variable_of(*each), each->args[0], each->args.size() > 1 ? each->args[1] : nullptr});
    size += each->size;
  }
  line.score = written.score;
  for (const std::vector<Expr>& part : written.parts) {
    for (const Expr& field : part) size += field->size;
  }
  if (size > max_formula_size) throw Unsupported("a move line is very long");
  return line;
}

Line folded(Line line, Constants& constants) {
  line.change([&](const Expr& formula) { return constants.fold(formula); });
  return line;
}

/// A line for each value of the variables that run over a few constants, at most `room` in all.
void unroll_constants(const Line& line, Constants& constants, Int room, std::vector<Line>& lines) {
  for (std::size_t i = 0; i < line.loops.size(); ++i) {
    const std::optional<lang::List> values = constants.numbers(line.loops[i].list);
    if (!values || values->size() == 0 || values->size() > room ||
        (values->is_range() && values->size() > max_unrolled))
      continue;
    for (Int k = 0; k < values->size(); ++k) {
      Line one = line.with(line.loops[i].variable, lang::number((*values)[k]));
      one.loops.erase(one.loops.begin() + static_cast<std::ptrdiff_t>(i));
      unroll_constants(folded(std::move(one), constants), constants, room / values->size(), lines);
    }
    return;
  }
  lines.push_back(line);
}

Ranges up_to(Int largest, const std::vector<Expr>& fields, Ranges ranges) {
  for (const Expr& field : fields) {
    if (field->depth != 0) continue;
    const Range range = ranges.of(field);
    ranges.set(field->slot(), {std::max<Int128>(range.low, -largest), std::min<Int128>(range.high, largest)});
  }
  return ranges;
}

}  // namespace

std::size_t Line::level_of(const Node& formula) const {
  std::size_t level = loops.size();
  while (safe && level > 0 && !lang::mentions(formula, loops[level - 1].variable->slot())) --level;
  return level;
}

std::pair<Expr, Expr> Line::ends_of(std::size_t loop) const {
  const Expr& variable = loops[loop].variable;
  std::vector<Expr> lows;
  std::vector<Expr> highs;
  for (const Linear& limit : limits) {
    if (level_of(limit) == loop + 1)
      (limit.times(variable->slot()) > 0 ? lows : highs).push_back(limit.solved_for(variable));
  }
  return {lows.empty() ? lang::number(INT64_MIN) : lang::chain(Op::max, lows),
          highs.empty() ? lang::number(INT64_MAX) : lang::chain(Op::min, highs)};
}

void Line::narrow(Ranges& ranges, std::size_t level) const {
  for (const Linear& limit : limits) {
    if (level_of(limit) == 0) ranges.assume(limit.condition());
  }
  for (std::size_t i = 0; i < level; ++i) {
    const auto [low, high] = ends_of(i);
    const Range listed = loops[i].list ? ranges.of(loops[i].list) : Range{};
    ranges.set(loops[i].variable->slot(),
               {std::max(listed.low, ranges.of(low).low), std::min(listed.high, ranges.of(high).high)});
  }
}

std::vector<Expr> Line::conditions_at(std::size_t level) const {
  std::vector<Expr> conditions;
  for (const Linear& limit : limits) {
    if (level_of(limit) == level && (level == 0 || loops[level - 1].list)) conditions.push_back(limit.condition());
  }
  std::ranges::copy_if(guards, std::back_inserter(conditions),
                       [&](const Expr& guard) { return level_of(*guard) == level; });
  return conditions;
}

std::vector<Expr> Line::ending_guards(std::size_t loop, Ranges ranges) const {
  std::vector<Expr> ending;
  narrow(ranges, loop + 1);
  std::ranges::copy_if(conditions_at(loop + 1), std::back_inserter(ending), [&](const Expr& guard) {
    return !loops[loop].list && guard->op == Op::greater_equal && ranges.of(guard).safe &&
           ranges.trend(guard, loops[loop].variable->slot()) == Trend::falling;
  });
  return ending;
}

Facts Line::added_to(Facts facts) const {
  narrow(facts.ranges(), loops.size());
  for (const Linear& limit : limits) facts = facts.with(limit);
  for (const auto& [variable, list, pattern] : loops) {
    if (list && variable->depth == 0) facts.assume(lang::make(Op::in, {variable, list}));
  }
  for (const Expr& guard : guards) facts = facts.with(guard);
  return facts;
}

bool Line::follows_from(const Facts& facts) const {
  const auto follows = [&](const auto& condition) { return facts.imply(condition); };
  return std::ranges::all_of(limits, follows) && std::ranges::all_of(guards, follows);
}

void Line::change(const std::function<Expr(const Expr&)>& replacement) {
  for (Linear& limit : limits) limit = Linear(replacement(limit.formula()));
  for (Loop& loop : loops) {
    if (loop.list) loop.list = replacement(loop.list);
  }
  if (score) score = replacement(score);
  std::ranges::transform(guards, guards.begin(), replacement);
  for (std::vector<Expr>& part : parts) std::ranges::transform(part, part.begin(), replacement);
}

Line Line::with(const Expr& variable, const Expr& value) const {
  Line line = *this;
  line.limits.clear();
  for (const Linear& limit : limits) line.guards.insert(line.guards.begin(), limit.condition());
  line.change([&](const Expr& formula) { return lang::substitute(formula, {variable->slot()}, {value}); });
  return line;
}

Shape::Shape(const lang::RuleSet& written, Constants& constants, Scope scope)
    : rules(&written),
      largest(scope.largest),
      inputs(std::move(scope.inputs)),
      ranges(constants),
      valid(constants.fold(lang::both(written.bounds, written.where))) {
  if (written.scope.slots() > first_spare_slot / 2) throw Unsupported("there are very many variables");
  for (const Input& input : inputs) ranges.set(input.variable->slot(), input.range);
  ranges.assume(valid);
  ranges = up_to(largest, written.fields, ranges);
  const Ranges in_reach = up_to(scope.unfaulting, written.fields, ranges);
  std::vector<Line> unrolled;
  for (const lang::MoveLine& move : written.moves) {
    unroll_constants(folded(as_written(move), constants), constants, max_listed, unrolled);
    if (unrolled.size() > max_lines) throw Unsupported("there are very many kinds of move");
  }
  for (Line& line : unrolled) {
    if (!cannot_fault(line, in_reach)) cut_far_end(line, ranges);
    std::optional<std::vector<Line>> normal;
    if (!line.generated && cannot_fault(line, in_reach)) normal = rewritten(line, ranges, scope.by_cases);
    std::ranges::move(normal.value_or(std::vector{line}), std::back_inserter(lines));
    if (lines.size() > max_lines) throw Unsupported("there are very many kinds of move");
  }
}

Line nest_of(const std::vector<Expr>& variables, const Expr& condition, const Ranges& ranges) {
  Line nest{.guards = {condition}};
  const auto normal = ranges.of(condition).safe ? rewritten(nest, ranges, false) : std::nullopt;
  if (normal && normal->size() == 1) nest = normal->front();
  for (const Expr& variable : variables) nest.loops.push_back({variable});
  std::erase_if(nest.limits, [&](const Linear& limit) {
    const bool is_end = limit.is_constant() ||
                        limit.is_linear_in(variables[std::max<std::size_t>(nest.level_of(limit), 1) - 1]->slot());
    if (!is_end) nest.guards.push_back(limit.condition());
    return !is_end;
  });
  return nest;
}

}  // namespace grundy::rules::plan
