// Rewrites a move line that cannot fault until its loops and conditions are as plain as they can be.
//
// Each rule looks at one line, and either does not apply or gives the lines that replace it.
#include "rules/plan/lines.hpp"

namespace grundy::rules::plan {
namespace {

using Lines = std::vector<Line>;
using Rewrite = std::optional<Lines>;

template <class T>
void remove_at(std::vector<T>& items, std::size_t index) {
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
}

Line guarded(Line line, const Expr& condition) {
  line.guards.insert(line.guards.begin(), condition);
  return line;
}

Line with_value(const Line& line, std::size_t loop, const Expr& value) {
  Line one = line.with(line.loops[loop].variable, value);
  remove_at(one.loops, loop);
  return one;
}

/// `value >= 0` with one min, max, abs, choice or quotient taken out of it, or null.
Expr opened(const Linear& value, const Line& line) {
  constexpr Int largest_scaled = Int{1} << 40;
  for (const auto& [term, times] : value.terms()) {
    const Node& atom = *term.atom;
    if (const std::optional<Cases> cases = cases_of(atom)) {
      const Expr first = at_least_zero(value.with(term.atom, cases->first));
      const Expr second = at_least_zero(value.with(term.atom, cases->second));
      if (atom.op != Op::choose && (atom.op == Op::min) == (times > 0)) return all_of_both(first, second);
      if (line.level_of(atom) == 0) continue;
      if (atom.op != Op::choose) return one_of_both(first, second);
      return one_of_both(all_of_both(cases->condition, first), all_of_both(lang::negation(cases->condition), second));
    }
    if (atom.op == Op::divide && atom.arg(1).op == Op::number && atom.arg(1).value > 0 && std::abs(times) == 1 &&
        std::max(std::abs(value.constant()), atom.arg(1).value) < largest_scaled) {
      const Int divisor = atom.arg(1).value;
      return at_least_zero(value.with(term.atom, Linear()) * divisor + Linear(atom.args[0]) * times +
                           Linear(times > 0 ? 0 : divisor - 1));
    }
  }
  return nullptr;
}

class Rewriter {
 public:
  Rewriter(const Ranges& fields, bool by_cases) : fields_(&fields), by_cases_(by_cases) {}

  /// Empty once the line is in normal form.
  Rewrite step(Line& line) const {
    if (Rewrite lines = open_lists(line)) return lines;
    if (!absorb_guards(line) || !prune(line)) return Lines{};
    for (const auto rule : {&Rewriter::split_alternatives, &Rewriter::unroll_narrow, &Rewriter::loop_over_members,
                            &Rewriter::step_by_remainder, &Rewriter::peel_first, &Rewriter::split_results}) {
      if (Rewrite lines = (this->*rule)(line)) return lines;
    }
    return std::nullopt;
  }

 private:
  Ranges ranges_at(const Line& line, std::size_t level) const {
    Ranges ranges = *fields_;
    line.narrow(ranges, level);
    return ranges;
  }

  Rewrite open_lists(const Line& line) const {
    for (std::size_t i = 0; i < line.loops.size(); ++i) {
      const auto& [variable, list, pattern] = line.loops[i];
      if (!list) continue;
      Line open = line;
      open.loops[i].list = nullptr;
      const auto between = [&, &x = variable](const Expr& low, const Expr& high) {
        return guarded(open, lang::make(Op::in, {x, lang::make(Op::range, {low, high})}));
      };
      if (list->op == Op::range) return Lines{between(list->args[0], list->args[1])};
      if (list->op == Op::primes || list->op == Op::digits) {
        const bool primes = list->op == Op::primes;
        open.guards.push_back(primes ? lang::make(Op::isprime, {variable}) : lang::make(Op::in, {variable, list}));
        return Lines{primes ? between(lang::number(2), list->args[0]) : between(lang::number(0), lang::number(9))};
      }
      if (list->op == Op::comprehension) return Lines{flattened(line, i)};
      if (list->op == Op::list && std::ssize(list->args) <= max_listed) {
        Lines lines;
        for (const Expr& element : list->args) lines.push_back(with_value(line, i, element));
        return lines;
      }
    }
    return std::nullopt;
  }

  /// A loop over a comprehension becomes the loops of its clauses.
  static Line flattened(const Line& line, std::size_t loop) {
    const Node& list = *line.loops[loop].list;
    Line flat = with_value(line, loop, list.args[0]);
    std::ptrdiff_t conditions = 0;
    for (const Expr& clause : std::span(list.args).subspan(1)) {
      if (clause->op != Op::each) {
        flat.guards.insert(flat.guards.begin() + conditions++, clause);
        continue;
      }
      if (clause->depth != 0 || std::ranges::count(flat.loops, clause->slot(),
                                                   [](const Loop& other) { return other.variable->slot(); }) != 0) {
        throw Unsupported("the comprehension cannot be opened");
      }
      flat.loops.insert(flat.loops.begin() + static_cast<std::ptrdiff_t>(loop++),
                        {variable_of(*clause), clause->args[0]});
    }
    return flat;
  }

  /// Turns what guards it can into limits. False if one never holds.
  bool absorb_guards(Line& line) const {
    std::vector<Expr> waiting(line.guards.rbegin(), line.guards.rend());
    line.guards.clear();
    while (!waiting.empty()) {
      const Expr guard = fields_->constants().fold(waiting.back());
      waiting.pop_back();
      const Range truth = fields_->of(guard);
      if (truth.is_false()) return false;
      if (truth.is_true()) continue;
      if (guard->op == Op::logical_and) {
        waiting.insert(waiting.end(), guard->args.rbegin(), guard->args.rend());
      } else if (guard->op == Op::greater_equal) {
        if (const Expr rest = add_limit(Linear(guard->args[0]) - Linear(guard->args[1]), line)) waiting.push_back(rest);
      } else if (const Expr plainer = is_irregular(*guard, line) ? nullptr : in_plainer_terms(guard)) {
        waiting.push_back(plainer);
      } else {
        line.guards.push_back(simplified(guard));
      }
    }
    return true;
  }

  /// An equation such as n % x == 0 is best left whole.
  static bool is_irregular(const Node& guard, const Line& line) {
    return guard.op == Op::equal && (!is_regular(guard.arg(0), line, true) || !is_regular(guard.arg(1), line, true));
  }

  /// Whether the formula is piecewise linear in the loops' variables, and with `in_fields` in the fields too.
  static bool is_regular(const Node& node, const Line& line, bool in_fields = false) {
    if (node.args.empty() || (!in_fields && line.level_of(node) == 0)) return true;
    const auto operands = [&] {
      return std::ranges::all_of(node.args, [&](const Expr& operand) { return is_regular(*operand, line, in_fields); });
    };
    switch (node.op) {
      case Op::multiply: return (node.arg(0).op == Op::number || node.arg(1).op == Op::number) && operands();
      case Op::divide: return node.arg(1).op == Op::number && operands();
      case Op::add:
      case Op::subtract:
      case Op::negate:
      case Op::min:
      case Op::max:
      case Op::abs:
      case Op::logical_and:
      case Op::logical_or:
      case Op::logical_not: return operands();
      default: return lang::is_comparison(node.op) && operands();
    }
  }

  /// Returns what must still be absorbed in its place, if anything.
  static Expr add_limit(Linear value, Line& line) {
    if (Expr rest = opened(value, line)) return rest;
    value = value.reduced();
    const std::size_t level = line.level_of(value);
    if (level == 0 || value.is_linear_in(line.loops[level - 1].variable->slot())) {
      line.limits.push_back(std::move(value));
    } else {
      line.guards.push_back(value.condition());
    }
    return nullptr;
  }

  /// Drops the conditions that follow from others. False if they cannot all hold.
  bool prune(Line& line) const {
    for (std::size_t i = line.limits.size(); i-- > 0;) {
      const Linear limit = line.limits[i];
      const std::size_t level = line.level_of(limit);
      Line rest = line;
      remove_at(rest.limits, i);
      const Ranges ranges = ranges_at(rest, level);
      if ((Linear(-1) - limit).is_never_negative(ranges)) return false;
      const std::size_t slot = level == 0 ? 0 : line.loops[level - 1].variable->slot();
      const auto is_rival = [&](const Linear& other) {
        return line.level_of(other) == level && (level == 0 || (other.times(slot) > 0) == (limit.times(slot) > 0));
      };
      const auto implies = [&](const Linear& other) {
        return is_rival(other) && (limit - other).is_never_negative(ranges);
      };
      const bool spare = level == 0 || line.loops[level - 1].list || std::ranges::any_of(rest.limits, is_rival);
      if (spare && (limit.is_never_negative(ranges) || std::ranges::any_of(rest.limits, implies))) line = rest;
    }
    const Ranges ranges = ranges_at(line, line.loops.size());
    std::erase_if(line.guards, [&](const Expr& guard) { return ranges.of(guard).is_true(); });
    for (std::vector<Expr>& part : line.parts) {
      for (Expr& field : part) field = simplified(ranges.constants().fold(field));
    }
    return std::ranges::none_of(line.guards, [&](const Expr& guard) { return ranges.of(guard).is_false(); });
  }

  /// `A or B` becomes two lines, if that can narrow a loop. So does `x != 3`, or `x != y` at the end of a range.
  Rewrite split_alternatives(const Line& line) const {
    for (std::size_t i = 0; i < line.guards.size(); ++i) {
      const Node& guard = *line.guards[i];
      Line rest = line;
      remove_at(rest.guards, i);
      if (guard.op == Op::not_equal) {
        const Linear difference = Linear(guard.args[0]) - Linear(guard.args[1]);
        for (const Linear& gap : {difference, difference * -1}) {
          if (rest.added_to(Facts(*fields_)).imply(gap)) return Lines{guarded(rest, at_least_zero(gap - Linear(1)))};
        }
        if (difference.terms().size() == 1 && line.level_of(guard) == 1 && !line.loops[0].list &&
            difference.times(line.loops[0].variable->slot()) != 0) {
          return Lines{guarded(rest, lang::make(Op::less, guard.args)),
                       guarded(rest, lang::make(Op::greater, guard.args))};
        }
      }
      if (guard.op != Op::logical_or || (line.level_of(guard) == 0 && !by_cases_)) continue;
      const auto narrows = [&](const Expr& side) {
        return std::ranges::any_of(lang::unchain(Op::logical_and, side), [&](const Expr& condition) {
          return condition->op == Op::logical_or || is_regular(*condition, line);
        });
      };
      if (narrows(guard.args[0]) && narrows(guard.args[1]))
        return Lines{guarded(rest, guard.args[0]), guarded(rest, guard.args[1])};
    }
    return std::nullopt;
  }

  /// A loop between two limits that are always close becomes a line for each of its values.
  Rewrite unroll_narrow(const Line& line) const {
    for (std::size_t i = 0; i < line.loops.size(); ++i) {
      const Expr& variable = line.loops[i].variable;
      std::optional<std::pair<Linear, Int>> narrowest;
      for (const Linear& low : line.limits) {
        if (line.loops[i].list || low.times(variable->slot()) != 1 || line.level_of(low) != i + 1) continue;
        for (const Linear& high : line.limits) {
          const Linear width = low + high;
          if (width.is_constant() && width.constant() < (narrowest ? narrowest->second : max_unrolled))
            narrowest = {Linear(low.solved_for(variable)), width.constant()};
        }
      }
      if (!narrowest) continue;
      Lines lines;
      for (Int k = 0; k <= narrowest->second; ++k)
        lines.push_back(with_value(line, i, (narrowest->first + Linear(k)).formula()));
      return lines;
    }
    return std::nullopt;
  }

  /// A range that is filtered by `x in L` or `n % x == 0` becomes a loop over L or the divisors of n.
  Rewrite loop_over_members(const Line& line) const {
    for (std::size_t i = 0; i < line.guards.size(); ++i) {
      const Node& guard = *line.guards[i];
      const std::size_t level = line.level_of(guard);
      if (level == 0 || line.loops[level - 1].list) continue;
      const Expr& variable = line.loops[level - 1].variable;
      Line over = line;
      remove_at(over.guards, i);
      if (guard.op == Op::in && is_variable(guard.arg(0), variable->slot()) && line.level_of(guard.arg(1)) < level &&
          guard.arg(1).op != Op::digits) {
        over.loops[level - 1].list = guard.args[1];
        return Lines{over};
      }
      if (lang::is_unary(guard.op) && is_variable(guard.arg(0), variable->slot())) {
        if (Rewrite lines = loop_over_sequence(over, level - 1, guard.op)) return lines;
      }
      if (guard.op != Op::equal) continue;
      const Node& remainder = guard.arg(is_number(guard.args[0], 0) ? 1 : 0);
      if ((!is_number(guard.args[0], 0) && !is_number(guard.args[1], 0)) || remainder.op != Op::modulo ||
          !is_variable(remainder.arg(1), variable->slot()) || line.level_of(remainder.arg(0)) == level) {
        continue;
      }
      const Linear multiple(remainder.args[0]);
      const Ranges ranges = ranges_at(line, level);
      const auto exceeds = [&](const Linear& least) { return (multiple - least).is_never_negative(ranges); };
      if (ranges.of(variable).low < 1 || (!exceeds(Linear(1)) && !exceeds(Linear(line.ends_of(level - 1).second))))
        continue;
      over.loops[level - 1].list = lang::make(Op::divisors, {remainder.args[0]});
      return Lines{guarded(over, at_least_zero(multiple - Linear(1)))};
    }
    return std::nullopt;
  }

  /// The same for a range that was filtered by issquare, ispow2 or isfib.
  Rewrite loop_over_sequence(Line line, std::size_t loop, Op test) const {
    const Expr variable = line.loops[loop].variable;
    if (test == Op::issquare) {
      const Expr last = lang::make(Op::isqrt, {lang::make(Op::max, {line.ends_of(loop).second, lang::number(0)})});
      const bool positive = ranges_at(line, loop + 1).of(variable).low >= 1;
      const bool has_end = ranges_at(line, loop).of(line.ends_of(loop).second).low >= 0;
      const Expr roots = lang::make(Op::range, {lang::number(positive ? 1 : 0),
                                                has_end ? lang::make(Op::isqrt, {line.ends_of(loop).second}) : last});
      return Lines{guarded(line.with(variable, lang::make(Op::multiply, {variable, variable})),
                           lang::make(Op::in, {variable, roots}))};
    }
    if (test != Op::ispow2 && test != Op::isfib) return std::nullopt;
    const Range range = ranges_at(line, loop + 1).of(variable);
    std::vector<Int> members;
    for (Int128 term = test == Op::isfib ? 0 : 1, next = term + 1; term <= range.high;) {
      if (term >= range.low) members.push_back(static_cast<Int>(term));
      term = std::exchange(next, test == Op::isfib ? term + next : 2 * next);
    }
    if (members.empty()) return Lines{};
    line.loops[loop].list = lang::list_of(members);
    return Lines{line};
  }

  /// A range that is filtered by a condition such as `x % 3 != 0` becomes a line for each remainder.
  Rewrite step_by_remainder(const Line& line) const {
    constexpr Int longest_period = 12;
    for (const Expr& guard : line.guards) {
      const std::size_t level = line.level_of(*guard);
      if (level == 0 || line.loops[level - 1].list) continue;
      const Expr& variable = line.loops[level - 1].variable;
      for (Int period = 2; period <= longest_period; ++period) {
        const Expr multiple = (Linear(variable) * period).formula();
        if (!Linear(fields_->constants().fold(simplified(lang::substitute(guard, {variable->slot()}, {multiple}))))
                 .is_constant())
          continue;
        Lines lines;
        for (Int rest = 0; rest < period; ++rest) {
          lines.push_back(line.with(variable, (Linear(multiple) + Linear(rest)).formula()));
          for (Expr& each : lines.back().guards) each = simplified(each);
        }
        return lines;
      }
    }
    return std::nullopt;
  }

  /// In `i in 0..a, j in 0..b if i + j > 0`, the condition matters only to the first i, which gets its own line.
  Rewrite peel_first(const Line& line) const {
    for (std::size_t i = 0; i + 1 < line.loops.size(); ++i) {
      const Expr first = line.ends_of(i).first;
      if (line.loops[i].list || first->op != Op::number) continue;
      Line later = line;
      later.limits.push_back(Linear(line.loops[i].variable) - Linear(first) - Linear(1));
      if (prune(later) && later.limits.size() < line.limits.size()) return Lines{with_value(line, i, first), later};
    }
    return std::nullopt;
  }

  Rewrite split_results(const Line& line) const {
    for (std::size_t i = 0; by_cases_ && i < line.parts.size(); ++i) {
      const Linear result(line.parts[i][0]);
      for (const auto& [term, times] : result.terms()) {
        const std::optional<Cases> cases = cases_of(*term.atom);
        if (!cases) continue;
        Lines lines{guarded(line, cases->condition), guarded(line, lang::negation(cases->condition))};
        lines[0].parts[i][0] = result.with(term.atom, cases->first).formula();
        lines[1].parts[i][0] = result.with(term.atom, cases->second).formula();
        return lines;
      }
    }
    return std::nullopt;
  }

  const Ranges* fields_;
  bool by_cases_;
};

}  // namespace

std::optional<std::vector<Line>> rewritten(Line line, const Ranges& fields, bool by_cases) {
  constexpr int max_steps = 1000;
  const Rewriter rewriter(fields, by_cases);
  line.safe = true;
  Lines waiting{std::move(line)};
  Lines done;
  try {
    for (int steps = 0; !waiting.empty(); ++steps) {
      if (steps == max_steps || done.size() > max_lines / 2) return std::nullopt;
      Line next = std::move(waiting.back());
      waiting.pop_back();
      if (const Rewrite lines = rewriter.step(next)) {
        waiting.insert(waiting.end(), lines->rbegin(), lines->rend());
      } else {
        done.push_back(std::move(next));
      }
    }
  } catch (const Unsupported&) {
    return std::nullopt;
  }
  return done;
}

}  // namespace grundy::rules::plan
