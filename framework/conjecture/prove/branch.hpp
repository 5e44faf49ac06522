// Move lines as formulas in the position and the moves' variables.
#pragma once

#include "conjecture/vocabulary.hpp"

namespace grundy::conjecture {

struct Branch {
  std::vector<Expr> variables;  // `each` nodes that are still free
  Expr possible;                // the variables are in their lists, and the move is legal
  std::vector<std::vector<Expr>> parts;
  std::vector<std::string> chosen{};  // the variables that have been given a value, as "x = 1"

  static Branch of(const lang::MoveLine& line);
  Branch with(std::size_t variable, const Expr& value) const;
  std::string describe() const;
};

/// All the moves. A variable with a few values that are known in advance is replaced by each of them, which takes
/// away a quantifier and makes a product with it linear. Throws `Unsupported` for rules that the prover cannot read.
std::vector<Branch> branches_of(const lang::RuleSet& rules);

}  // namespace grundy::conjecture
