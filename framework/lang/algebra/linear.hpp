// Formulas as sums of multiples of atoms, in one order. Two spellings of the same sum become one, which is how
// a planner or a prover sees a shape by its meaning. It holds in exact arithmetic, so it is for formulas that cannot
// fault.
#pragma once

#include "lang/algebra/combination.hpp"
#include "lang/algebra/ranges.hpp"

namespace grundy::lang {

/// Equal for formulas that are the same tree.
std::string key_of(const Node& formula);

class Linear {
 public:
  struct Term {
    Expr atom;  // a variable, or any formula that is no sum, with its own operands simplified
    std::string key = key_of(*atom);

    bool operator<(const Term& other) const { return key < other.key; }
  };

  explicit Linear(Int constant = 0) : sum_{constant} {}
  /// Throws `Unsupported` if a coefficient overflows, as the operators do.
  explicit Linear(const Expr& formula);

  Linear operator+(const Linear& other) const { return Linear(sum_ + other.sum_); }
  Linear operator-(const Linear& other) const { return Linear(sum_ - other.sum_); }
  Linear operator*(Int factor) const { return Linear(sum_ * factor); }
  Linear operator/(Int divisor) const { return Linear(sum_ / divisor); }

  /// Divided by the greatest common divisor of the coefficients, which keeps whether it is at least 0.
  Linear reduced() const { return *this / std::max<Int>(sum_.common_factor(), 1); }

  Int constant() const { return sum_.constant; }
  bool is_constant() const { return sum_.is_constant(); }
  /// With their coefficients.
  const std::map<Term, Int>& terms() const { return sum_.coefficients; }
  /// The coefficient of a variable.
  Int times(std::size_t slot) const;
  bool mentions(std::size_t slot) const;
  /// Whether no other atom has the variable inside.
  bool is_linear_in(std::size_t slot) const;
  /// With another formula in place of one atom.
  Linear with(const Expr& atom, const Linear& value) const;

  Expr formula() const;
  /// The formula that this is at least 0.
  Expr condition() const;
  /// For `this >= 0`, linear in the variable: its least value if the coefficient is positive, else its greatest.
  Expr solved_for(const Expr& variable) const;
  /// False if unsure.
  bool is_never_negative(const Ranges& ranges) const;

 private:
  explicit Linear(Combination<Term> sum) : sum_(std::move(sum)) {}
  static Linear of_atom(const Expr& atom) { return Linear(Combination<Term>::of({atom})); }
  static Linear of_division(Op op, const Linear& dividend, Int divisor);

  Combination<Term> sum_;
};

/// The formula with every sum inside it in the one order.
Expr simplified(const Expr& formula);

}  // namespace grundy::lang
