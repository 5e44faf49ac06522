// Which of a rules file's `symmetric` and `canonical` lines a solver may rely on.
//
// Swaps of neighbours generate all the orders of a group of fields. So the groups are symmetries if each such swap
// leaves the bounds and `where` as they are, and turns each move line into a move line, whose results count as the
// same in any order of a group. By induction on play, or as a bisimulation where it has cycles, a position then plays
// as each of its images does.
//
// Formulas are compared by their form: a number that two of them share only if they have the same value wherever both
// have one. The proof uses nothing of the planner, which it guards.

#include "rules/interpret/scripted_game.hpp"

namespace grundy::rules {
namespace {

bool is_associative(Op op) {
  constexpr std::array all{Op::logical_and, Op::logical_or, Op::bit_and, Op::bit_or, Op::bit_xor, Op::multiply,
                           Op::nimmul,      Op::min,        Op::max,     Op::gcd,    Op::lcm};
  return std::ranges::count(all, op) != 0;
}

/// Whether the order of the elements in its list makes no difference.
bool ignores_order(Op op) {
  constexpr std::array others{Op::in, Op::len, Op::mex, Op::sorted, Op::distinct};
  return traits(op).kind == lang::Traits::Kind::reduction || std::ranges::count(others, op) != 0;
}

class SymmetryProver {
 public:
  explicit SymmetryProver(const lang::RuleSet& rules) : rules_(&rules) {}

  /// Whether the group passes, if all the groups of the rules do.
  bool proves(const std::vector<std::size_t>& group) {
    renamed_.clear();
    const Form bounds = of(rules_->bounds);
    const Form where = of(rules_->where);
    std::set<Form> lines;
    for (const lang::MoveLine& line : rules_->moves) {
      if (steps_ >= max_steps) return false;
      lines.insert(of_line(line, in_order(line)));
    }
    const auto is_a_line = [&](const lang::MoveLine& line) { return is_among(line, lines); };
    for (std::size_t i = 1; i < group.size(); ++i) {
      const std::size_t a = rules_->fields[group[i - 1]]->slot();
      const std::size_t b = rules_->fields[group[i]]->slot();
      renamed_ = {{a, free_variable(b)}, {b, free_variable(a)}};
      if (of(rules_->bounds) != bounds || of(rules_->where) != where || !std::ranges::all_of(rules_->moves, is_a_line))
        return false;
    }
    return true;
  }

 private:
  using Form = Int;
  using Forms = std::vector<Form>;

  enum class Kind : std::uint8_t { operation, sum, unordered, ordered, free, bound, member };

  /// In exact arithmetic. The limit on a formula's size keeps these from overflowing.
  struct Sum {
    std::map<Form, Int> times;
    Int128 constant = 0;
  };

  static constexpr std::size_t max_steps = 2'000'000;  // nodes visited; under a second
  static constexpr std::size_t max_reordered = 6;      // variables of a line

  Form form(Kind kind, Forms parts) {
    return forms_.try_emplace({kind, std::move(parts)}, std::ssize(forms_)).first->second;
  }
  Form unordered(Forms parts) {
    std::ranges::sort(parts);
    return form(Kind::unordered, std::move(parts));
  }
  Form operation(Op op, Form operands) { return form(Kind::operation, {static_cast<Form>(op), operands}); }
  Form free_variable(std::size_t slot) { return form(Kind::free, {static_cast<Form>(slot)}); }

  Forms of_each(const std::vector<Expr>& formulas) {
    return formulas | transform([this](const Expr& formula) { return of(formula); }) | to_vector;
  }

  Form of(const Expr& formula) {
    ++steps_;
    const Op op = formula->op;
    const std::vector<Expr>& args = formula->args;
    switch (op) {
      case Op::variable: {
        const auto found = renamed_.find(formula->slot());
        return found != renamed_.end() ? found->second : free_variable(formula->slot());
      }
      case Op::number:
      case Op::negate:
      case Op::add:
      case Op::subtract: return of_sum(difference(formula, nullptr));
      case Op::less:
      case Op::less_equal: return operation(op, of_sum(difference(args[0], args[1])));
      case Op::greater: return operation(Op::less, of_sum(difference(args[1], args[0])));
      case Op::greater_equal: return operation(Op::less_equal, of_sum(difference(args[1], args[0])));
      case Op::equal:
      case Op::not_equal: return operation(op, up_to_sign(difference(args[0], args[1])));
      case Op::abs: return operation(op, up_to_sign(difference(args[0], nullptr)));
      case Op::iff:
      case Op::same_lists: return operation(op, unordered(of_each(args)));
      case Op::comprehension: return of_comprehension(*formula);
      default: break;
    }
    if (is_associative(op)) return operation(op, unordered(of_each(unchain(op, formula))));
    Forms operands;
    for (const Expr& arg : args) operands.push_back(&arg == &args.back() && ignores_order(op) ? of_bag(arg) : of(arg));
    return operation(op, form(Kind::ordered, std::move(operands)));
  }

  /// Of a list whose order does not matter.
  Form of_bag(const Expr& list) { return list->op == Op::list ? unordered(of_each(list->args)) : of(list); }

  void add(const Expr& formula, Int sign, Sum& sum) {
    ++steps_;
    switch (formula->op) {
      case Op::number: sum.constant += Int128{formula->value} * sign; break;
      case Op::negate: add(formula->args[0], -sign, sum); break;
      case Op::add:
      case Op::subtract:
        add(formula->args[0], sign, sum);
        add(formula->args[1], formula->op == Op::add ? sign : -sign, sum);
        break;
      default: sum.times[of(formula)] += sign;
    }
  }

  /// `less` may be null.
  Sum difference(const Expr& from, const Expr& less) {
    Sum sum;
    add(from, 1, sum);
    if (less) add(less, -1, sum);
    std::erase_if(sum.times, [](const auto& term) { return term.second == 0; });
    return sum;
  }

  Form of_sum(const Sum& sum, Int sign = 1) {
    const Int128 constant = sum.constant * sign;
    if (constant == 0 && sum.times.size() == 1 && sum.times.begin()->second == sign) return sum.times.begin()->first;
    Forms parts{static_cast<Form>(constant >> 64), static_cast<Form>(constant)};
    for (const auto& [atom, times] : sum.times) parts.insert(parts.end(), {atom, times * sign});
    return form(Kind::sum, std::move(parts));
  }
  Form up_to_sign(const Sum& sum) { return unordered({of_sum(sum), of_sum(sum, -1)}); }

  /// Names the variables of a pattern by their place in `whole`, and returns the pattern's shape.
  Form bind_pattern(const Node& pattern, Form whole) {
    if (pattern.op != Op::list) return renamed_[pattern.slot()] = whole;
    Forms members;
    for (const Expr& member : pattern.args)
      members.push_back(bind_pattern(*member, form(Kind::member, {whole, std::ssize(members)})));
    return form(Kind::ordered, std::move(members));
  }

  /// Of an `each` whose list has that form. From here on, its variable is known by the number alone.
  Form bind(const Node& each, Form list, std::size_t number) {
    const Form name = form(Kind::bound, {static_cast<Form>(number)});
    renamed_[each.slot()] = name;
    return operation(Op::each,
                     form(Kind::ordered, {list, each.args.size() > 1 ? bind_pattern(each.arg(1), name) : name}));
  }

  Form of_comprehension(const Node& node) {
    const auto outer = std::pair(renamed_, bound_);
    Forms parts;
    for (const Expr& clause : std::span(node.args).subspan(1)) {
      const bool binds = clause->op == Op::each;
      const Form part = of(binds ? clause->args[0] : clause);
      parts.push_back(binds ? bind(*clause, part, bound_++) : part);
    }
    parts.push_back(of(node.args[0]));
    std::tie(renamed_, bound_) = outer;
    return operation(Op::comprehension, form(Kind::ordered, std::move(parts)));
  }

  Form of_result(const std::vector<Expr>& position) {
    Forms fields = of_each(position);
    for (const std::vector<std::size_t>& group : rules_->symmetric) {
      const Form all = unordered(group | transform([&](std::size_t field) { return fields[field]; }) | to_vector);
      for (const std::size_t field : group) fields[field] = all;
    }
    return form(Kind::ordered, std::move(fields));
  }

  /// A line's variables range over the same values in whatever order they are chosen, so `numbers` may be any.
  Form of_line(const lang::MoveLine& line, const std::vector<std::size_t>& numbers) {
    const auto outer = renamed_;
    Forms variables;
    bound_ = numbers.size();
    for (const Expr& each : line.variables)
      variables.push_back(bind(*each, of_bag(each->args[0]), numbers[variables.size()]));
    Forms parts;
    for (const std::vector<Expr>& part : line.parts) parts.push_back(of_result(part));
    Forms whole{unordered(std::move(variables)), of(line.legal), unordered(std::move(parts)), line.generated ? 1 : 0,
                of(line.score ? line.score : lang::number(0))};
    renamed_ = outer;
    bound_ = 0;
    return form(Kind::ordered, std::move(whole));
  }

  static std::vector<std::size_t> in_order(const lang::MoveLine& line) {
    std::vector<std::size_t> numbers(line.variables.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }

  bool is_among(const lang::MoveLine& line, const std::set<Form>& lines) {
    std::vector<std::size_t> numbers = in_order(line);
    while (steps_ < max_steps) {
      if (lines.contains(of_line(line, numbers))) return true;
      if (numbers.size() > max_reordered || !std::ranges::next_permutation(numbers).found) break;
    }
    return false;
  }

  const lang::RuleSet* rules_;
  std::map<std::pair<Kind, Forms>, Form> forms_;
  std::map<std::size_t, Form> renamed_;  // by slot: the swapped fields, and the variables that are bound here
  std::size_t bound_ = 0;                // how many `each` clauses are in force
  std::size_t steps_ = 0;
};

}  // namespace

lang::RuleSet with_proved_symmetry(lang::RuleSet rules) {
  rules.canonical.clear();
  SymmetryProver prover(rules);
  // One group's proof may lean on another group, so all start again when one is dropped.
  for (auto group = rules.symmetric.begin(); group != rules.symmetric.end();) {
    if (prover.proves(*group++)) continue;
    rules.symmetric.erase(group - 1);
    group = rules.symmetric.begin();
  }
  return rules;
}

}  // namespace grundy::rules
