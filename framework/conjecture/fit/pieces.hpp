// Sets of rows as unions of linear pieces: a piece is a conjunction of bounds and congruences on linear forms.
#pragma once

#include <boost/dynamic_bitset.hpp>

#include "conjecture/fit/observations.hpp"

namespace grundy::conjecture {

/// A bit for each fitted row.
using Rows = boost::dynamic_bitset<>;

/// The variables times their factors, plus a constant.
struct LinearForm {
  std::vector<Int> factors;
  Int constant = 0;

  Int at(const Observations::Point& point) const;
};

/// Whether a form, or its remainder, lies in some runs of numbers.
struct Constraint {
  using Run = std::pair<Int, Int>;  // the ends of `Int` stand for no bound

  LinearForm form;
  Int modulus = 0;        // or 0 for the form itself
  std::vector<Run> runs;  // ascending and apart

  /// `values` ascend.
  static Constraint among(LinearForm form, Int modulus, const std::vector<Int>& values);
  Constraint opposite() const;
  bool holds_at(const Observations::Point& point) const;
  Expr formula(const std::vector<Expr>& variables) const;
};

using LinearPiece = std::vector<Constraint>;

Rows rows_with(const Observations& data, Int result);

/// The formula for a union that holds at exactly the `members`, less the constraints and the pieces that the fitted
/// rows do not need.
Expr union_of(const std::vector<LinearPiece>& pieces, const Rows& members, const Observations& data,
              const Budget& budget);

/// The opposite of such a formula, with a short one turned inside out.
Expr outside(const Expr& pieces);

}  // namespace grundy::conjecture
