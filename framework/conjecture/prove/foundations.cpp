#include <fmt/ranges.h>

#include "conjecture/prove/branch.hpp"
#include "conjecture/prove/induction.hpp"

namespace grundy::conjecture {
namespace {

void show_corollary(Argument& argument) {
  const Statement& statement = argument.statement();
  argument.require("the claim follows from the stronger one",
                   negation(both(defined(statement.corollary), statement.corollary)));
  argument.say(fmt::format("By arithmetic it follows from a stronger claim, which the rest proves: {}.",
                           to_string(*statement.claim)));
}

void show_domain(Argument& argument, const Point& example) {
  const Statement& statement = argument.statement();
  const std::vector<std::size_t> slots = statement.variables | transform(&Node::slot) | to_vector;
  const std::vector<Expr> values = lang::list_of(example)->args;
  argument.require("the domain is not empty", Query{negation(lang::substitute(statement.domain, slots, values))});
  argument.say(fmt::format("The domain is {}. It is not empty: it has {}.",
                           statement.domain->op == Op::number ? "all integers" : to_string(*statement.domain),
                           statement.show(example)));
}

void show_defined(Argument& argument, const std::vector<Expr>& claimed) {
  const Statement& statement = argument.statement();
  Query failure{number(1), {negation(defined(statement.domain))}};
  const auto need = [&](const Expr& fine) { failure.some.push_back(both(statement.domain, negation(fine))); };
  for (const Expr& side : claimed) need(defined(side));
  for (const lang::MoveLine& line : statement.rules.moves) {
    const Branch branch = Branch::of(line);
    Expr results = number(1);
    for (const std::vector<Expr>& part : branch.parts) {
      for (const Expr& field : part) results = both(results, defined(field));
    }
    need(both(defined(branch.possible), either(negation(branch.possible), results)));
  }
  argument.require("no divisor is zero and no argument is out of range", failure);
  argument.say("Neither the rules nor the claim divide by zero or leave a function's range.");
}

}  // namespace

Expr show_foundations(Argument& argument, const Point& example, const std::vector<Expr>& claimed) {
  if (argument.statement().corollary) show_corollary(argument);
  show_domain(argument, example);
  show_defined(argument, claimed);
  return show_termination(argument);
}

}  // namespace grundy::conjecture
