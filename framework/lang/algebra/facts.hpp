// Proves inequalities about a move, such as that it lowers a + b, from the conditions under which it is made.
//
// It refutes the opposite by Fourier-Motzkin elimination. What is not linear is an unknown of its own, tied to its
// operands by a few inequalities or by cases. So a failure to prove shows nothing.
#pragma once

#include <set>

#include "lang/algebra/simplify.hpp"

namespace grundy::lang {

class Facts {
 public:
  explicit Facts(Ranges ranges) : ranges_(std::move(ranges)) {}

  /// These add that the value is at least 0, and that the condition holds.
  Facts with(const Linear& value) const;
  Facts with(const Expr& condition) const;

  bool are_contradictory() const;
  /// That the value is at least 0.
  bool imply(const Linear& value) const;
  bool imply(const Expr& condition) const;

  const Ranges& ranges() const { return ranges_; }
  Ranges& ranges() { return ranges_; }
  /// Adds the condition, and leaves the ranges as they are.
  void assume(const Expr& condition);

 private:
  void describe(const Expr& atom);
  void describe_operator(const Expr& atom);
  bool refute(int splits);

  Ranges ranges_;
  std::vector<Linear> values_;
  std::vector<std::pair<Expr, Expr>> alternatives_;
  std::set<std::string> described_;
};

}  // namespace grundy::lang
