// Sums of whole multiples of anything, in exact arithmetic.
#pragma once

#include <map>
#include <numeric>

#include "lang/tree/expr.hpp"

namespace grundy::lang {

/// Thrown for a formula that a plan or a prover cannot deal with. That is the end of that method.
class Unsupported : public Error {
 public:
  explicit Unsupported(const std::string& what) : Error(what) {}
};

/// Throws `Unsupported` on overflow. The least integer is refused too, so that every result can be negated.
inline Int exactly(Op op, Int a, Int b) {
  const std::optional<Int> result = apply(op, a, b);
  if (!result || *result == INT64_MIN) throw Unsupported("a constant past 64 bits");
  return *result;
}

template <class Key>
struct Combination {
  Int constant = 0;
  std::map<Key, Int> coefficients{};  // none is 0

  static Combination of(Key key) { return {0, {{std::move(key), 1}}}; }
  bool is_constant() const { return coefficients.empty(); }
  Int common_factor() const {
    Int factor = 0;
    for (const auto& [key, coefficient] : coefficients) factor = std::gcd(factor, coefficient);
    return factor;
  }

  bool operator==(const Combination&) const = default;
  Combination operator+(const Combination& other) const {
    Combination sum{exactly(Op::add, constant, other.constant), coefficients};
    for (const auto& [key, coefficient] : other.coefficients) {
      Int& total = sum.coefficients[key];
      total = exactly(Op::add, total, coefficient);
      if (total == 0) sum.coefficients.erase(key);
    }
    return sum;
  }
  Combination operator-(const Combination& other) const { return *this + other * -1; }
  Combination operator+(Int more) const { return *this + Combination{more}; }
  Combination operator-(Int less) const { return *this - Combination{less}; }
  Combination operator*(Int factor) const { return factor == 0 ? Combination{} : with_each(Op::multiply, factor); }
  /// Each coefficient is divided exactly, and the constant is rounded down.
  Combination operator/(Int divisor) const { return with_each(Op::divide, divisor); }

 private:
  Combination with_each(Op op, Int operand) const {
    Combination result{exactly(op, constant, operand), coefficients};
    for (auto& [key, coefficient] : result.coefficients) coefficient = exactly(op, coefficient, operand);
    return result;
  }
};

}  // namespace grundy::lang
