// Simpler formulas of the same value.
#pragma once

#include "lang/algebra/linear.hpp"

namespace grundy::lang {

/// The formula, if its own operator does anything; otherwise a number or one of its operands. It faults exactly where
/// the formula does, but for overflow.
Expr folded(const Expr& formula);

/// As a person would write it: n + -2 becomes n - 2, 1 * a becomes a, and a - (a - 1) becomes 1. It agrees with the
/// original wherever both are defined.
Expr tidied(const Expr& formula);

inline Expr at_least_zero(const Linear& value) { return make(Op::greater_equal, {value.formula(), number(0)}); }
inline Expr all_of_both(const Expr& a, const Expr& b) { return make(Op::logical_and, {a, b}); }
inline Expr one_of_both(const Expr& a, const Expr& b) { return make(Op::logical_or, {a, b}); }

/// The two cases of a min, max, abs or choice: the first holds under the condition.
struct Cases {
  Expr condition;
  Linear first;
  Linear second;
};

std::optional<Cases> cases_of(const Node& atom);

/// The condition with only `and`, `or` and `>=` at its top, where it can be put so, or null.
Expr in_plainer_terms(const Expr& condition);

}  // namespace grundy::lang
