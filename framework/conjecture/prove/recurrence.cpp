// An induction whose hypothesis is the claim as it stands. The outcome or the value is an unknown function. At a few
// positions near the present one, the solver is told that function's definition, and the claim if the rank is lower.

#include "conjecture/prove/branch.hpp"
#include "conjecture/prove/induction.hpp"

namespace grundy::conjecture {
namespace {

using Fields = std::vector<Expr>;

constexpr std::size_t max_recurrence_moves = 16;
constexpr std::size_t max_nearby = 120;  // positions

/// That `result` is the mex of its values at the options, or for outcomes that it is 1 if one of those is 0.
Expr mex_condition(const Expr& result, bool of_values, const std::vector<Branch>& moves, const lang::RuleSet& rules,
                   bool misere) {
  const auto is_reached = [&](const Expr& value) {
    Expr found = number(0);
    for (const Branch& move : moves)
      found = either(found, both(move.possible, make(Op::equal, {rules.at(result, move.parts[0]), value})));
    return found;
  };
  const Int most = of_values ? std::ssize(moves) : 1;
  Expr least_missing = number(most);
  for (Int value = most; value-- > 0;)
    least_missing = make(Op::choose, {is_reached(number(value)), least_missing, number(value)});
  Expr can_move = number(misere ? 0 : 1);
  for (const Branch& move : moves) can_move = either(can_move, move.possible);
  return make(Op::equal, {result, make(Op::choose, {can_move, least_missing, number(1)})});
}

/// The positions at which a formula applies the unknown function.
void collect_positions(const Node& formula, std::set<std::string>& seen, std::vector<Fields>& positions) {
  for (const Expr& arg : formula.args) collect_positions(*arg, seen, positions);
  if (formula.op == Op::call && positions.size() < max_nearby &&
      seen.insert(to_string(*make(Op::list, formula.args))).second)
    positions.push_back(formula.args);
}

/// F, if the claim is g == F, or F != 0 if it is win <=> F, and F asks only about other positions. Otherwise null.
Expr recursive_formula(const Expr& claim, bool of_values) {
  const auto asks_here = [](const Node& node) { return node.op == Op::ask && node.args.empty(); };
  if (claim->op != (of_values ? Op::equal : Op::iff) || !asks_here(claim->arg(0)) ||
      lang::contains(claim->arg(1), asks_here))
    return nullptr;
  const Question asked = question_of(claim->arg(0));
  if (of_values) return asked == Question::g ? claim->args[1] : nullptr;
  return asked > Question::lose ? nullptr
                                : make(asked == Question::win ? Op::not_equal : Op::equal, {claim->args[1], number(0)});
}

}  // namespace

void show_by_recurrence(Argument& argument, const Point& example) {
  const Statement& statement = argument.statement();
  const lang::RuleSet& rules = statement.rules;
  const std::vector<Branch> moves = branches_of(rules);
  if (rules.splits() || moves.size() > max_recurrence_moves ||
      std::ranges::any_of(moves, [](const Branch& move) { return !move.variables.empty(); }))
    throw Unsupported{"a recurrence in a game with many moves"};
  const bool of_values = asks(*statement.claim, Question::g);
  const Expr result = unknown_function(of_values ? "grundy" : "wins", rules.fields);
  const Expr stated =
      statement.answered(statement.claim, of_values ? result : nullptr, make(Op::not_equal, {result, number(0)}));
  const Expr claim = both(defined(stated), stated);
  const Expr definition = mex_condition(result, of_values, moves, rules, argument.context().misere());
  const Expr is_lower = show_foundations(argument, example, {});
  const std::vector<std::size_t> after = statement.after | transform(&Node::slot) | to_vector;

  std::set<std::string> seen;
  std::vector<Fields> nearby;
  collect_positions(*both(result, both(claim, definition)), seen, nearby);
  for (std::size_t i = 1, first_ring = nearby.size(); i < first_ring; ++i)
    collect_positions(*rules.at(both(claim, definition), nearby[i]), seen, nearby);
  Query failure{both(statement.domain, negation(claim))};
  for (const Fields& position : nearby) {
    const Expr is_position = rules.at(statement.domain, position);
    const Expr hypothesis = only_if(lang::substitute(is_lower, after, position), rules.at(claim, position));
    Expr is_real = is_position;
    for (const Expr& field : position) is_real = both(defined(field), is_real);
    failure.none.push_back({{}, both(is_real, negation(both(rules.at(definition, position), hypothesis)))});
  }
  argument.require("the claim follows from itself at positions of lower rank", failure);
  argument.hypothesis().of_values = of_values;
  argument.hypothesis().formula = recursive_formula(statement.claim, of_values);
  argument.say(
      std::string("The claim follows from itself at positions of lower rank, and from the definition of the ") +
      (of_values ? "value." : "outcome."));
}

}  // namespace grundy::conjecture
