#include "conjecture/automata/conditions.hpp"

#include "conjecture/smt/script.hpp"

namespace grundy::conjecture::automata {
namespace {

using lang::MoveLine;

/// [element for the line's variables if the move is legal]
Expr for_moves(const MoveLine& line, const Expr& element) {
  std::vector<Expr> clauses{element};
  clauses.insert(clauses.end(), line.variables.begin(), line.variables.end());
  clauses.push_back(line.legal);
  return make(Op::comprehension, std::move(clauses));
}

/// For some `variable` in the list.
Expr for_some_value(const Expr& variable, const Expr& list, const Expr& property) {
  const Expr each = make({.op = Op::each, .args = {list}, .value = variable->value, .name = variable->name});
  return make(Op::any, {make(Op::comprehension, {property, each})});
}

using Failures = std::vector<std::pair<std::string, Expr>>;

/// A claim may leave an outcome open. If it does not, one formula serves twice, and MONA builds its automaton once.
Failures outcome_failures(const Statement& statement, const Expr& can_move, bool misere, bool is_complete) {
  const Expr wins = some_move(statement, [](const MoveLine& line) { return ask(Question::lose, line.parts[0]); });
  const auto is_not_won = [](const MoveLine& line) { return negation(ask(Question::win, line.parts[0])); };
  const Expr spoils = is_complete ? wins : some_move(statement, is_not_won);
  Failures failures{{"every move from a claimed loss leads to a claimed win", both(ask(Question::lose), spoils)},
                    {misere ? "every claimed win that has a move has one to a claimed loss"
                            : "every claimed win has a move to a claimed loss",
                     both(both(ask(Question::win), misere ? can_move : number(1)), negation(wins))}};
  if (misere) failures.emplace_back("every claimed loss has a move", both(ask(Question::lose), negation(can_move)));
  return failures;
}

Failures value_failures(const Statement& statement, const Expr& can_move, bool misere) {
  const Expr g = ask(Question::g);
  const Expr& v = statement.smaller;
  const Expr reached =
      some_move(statement, [&](const MoveLine& line) { return make(Op::equal, {value_after(line), v}); });
  const Expr missed =
      for_some_value(v, make(Op::range, {number(0), g}), both(make(Op::not_equal, {v, g}), negation(reached)));
  // Here each g stands for "some value that is claimed", of which there may be none or several. So `negation` and
  // other simplifiers must keep out: "not g >= 0" is not "g < 0". These two conditions make g an ordinary number.
  Failures failures{
      {"the claimed value is a natural number", make(Op::logical_not, {make(Op::greater_equal, {g, number(0)})})},
      {"only one value is claimed", make(Op::less, {g, g})},
      {"no move keeps the claimed value", for_some_value(v, make(Op::list, {g}), reached)},
      {"every value below the claimed one is reached by a move", both(misere ? can_move : number(1), missed)}};
  if (misere) {
    failures.emplace_back("the claimed value is 1 where there is no move",
                          both(negation(can_move), make(Op::not_equal, {g, number(1)})));
  }
  return failures;
}

}  // namespace

Expr has_move(const Statement& statement) {
  Expr any = number(0);
  for (const MoveLine& line : statement.rules.moves) any = either(any, make(Op::any, {for_moves(line, number(1))}));
  return any;
}

Expr some_move(const Statement& statement, const std::function<Expr(const MoveLine&)>& property) {
  Expr any = number(0);
  for (const MoveLine& line : recast_moves(statement))
    any = either(any, make(Op::any, {for_moves(line, property(line))}));
  return any;
}

Expr stalls(const Statement& statement, const std::vector<Expr>& ranks) {
  return both(statement.domain, some_move(statement, [&](const MoveLine& line) {
                Expr some_part = number(0);
                for (const std::vector<Expr>& part : line.parts) {
                  Expr falls = number(0);
                  for (auto rank = ranks.rbegin(); rank != ranks.rend(); ++rank) {
                    const Expr after = statement.rules.at(*rank, part);
                    falls = either(make(Op::less, {after, *rank}), both(make(Op::equal, {after, *rank}), falls));
                  }
                  some_part = either(some_part, negation(falls));
                }
                return some_part;
              }));
}

Expr value_after(const MoveLine& line) {
  const auto values = line.parts | transform([](const auto& part) { return ask(Question::g, part); }) | to_vector;
  return values.empty() ? number(0) : lang::chain(Op::bit_xor, values);
}

std::vector<Condition> rule_conditions(const Statement& statement, Translator& translator, bool misere) {
  const lang::RuleSet& rules = statement.rules;
  if (!rules.is_arithmetic()) throw Unsupported{"rules with collections or scores"};
  if (rules.loopy) throw Unsupported{"a loopy game, where induction on the length of play does not apply"};
  if (rules.splits() && misere) throw Unsupported{"a game that splits, in misère play"};
  Formula faults = Formula::constant(false);
  for (const MoveLine& line : rules.moves) {
    if (line.generated) throw Unsupported{"parts(... for ...)"};
    std::vector<Expr> results;
    for (const std::vector<Expr>& part : line.parts) results.insert(results.end(), part.begin(), part.end());
    faults |= translator.undefined(*for_moves(line, make(Op::list, results)));
    for (const Expr& result : results) translator.truth(*make(Op::any, {for_moves(line, result)}));  // or it throws
  }
  Expr assumed = statement.domain;
  for (const Expr& part : lang::unchain(Op::logical_and, statement.assumption)) {
    if (!asks_anything(*part)) assumed = both(assumed, part);
  }
  return {{"the domain is not empty", !translator.somewhere(*assumed), false},
          {"the rules neither divide by zero nor leave a function's range",
           translator.undefined(*statement.domain) | (translator.truth(*statement.domain) & faults)}};
}

std::vector<Condition> game_conditions(const Statement& statement, Translator& translator, bool misere) {
  if (statement.rules.splits() && !translator.knows_values())
    throw Unsupported{"the outcomes of a game that splits, without its values"};
  const Expr can_move = some_move(statement, [](const MoveLine& /*line*/) { return number(1); });
  std::vector<Condition> conditions;
  const Failures failures = translator.knows_values()
                                ? value_failures(statement, can_move, misere)
                                : outcome_failures(statement, can_move, misere, translator.knows_all_outcomes());
  for (const auto& [name, failure] : failures)
    conditions.push_back({name, translator.truth(*both(statement.domain, failure))});
  return conditions;
}

}  // namespace grundy::conjecture::automata
