// Enumerates integer formulas by size, and keeps one of those that behave alike on a sample of rows.
// `guess` searches it for values, and `prove` for winning moves.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <span>

#include "lang/tree/expr.hpp"

namespace grundy::conjecture {

class TermBank {
 public:
  using Value = std::int32_t;
  static constexpr Value undefined = INT32_MIN;  // also for results too large to be of interest

  struct Term {
    Expr formula;
    int cost;
    std::vector<Value> values;  // by row
  };
  /// A way to make a term from one other, at a cost of 1.
  struct Wrapper {
    std::function<Expr(const Expr&)> build;
    std::function<std::optional<Int>(Int value, std::size_t row)> apply;
    int max_cost = INT32_MAX;  // of the operand
  };
  static Wrapper function(Op op, int max_cost = INT32_MAX);
  static Wrapper with_constant(Op op, Int constant);

  static Value narrowed(std::optional<Int> value) {
    return value && *value > -max_value && *value < max_value ? static_cast<Value>(*value) : undefined;
  }
  static Value combine(Op op, Value a, Value b) {
    Int result = 0;
    return a != undefined && b != undefined && lang::try_apply(op, a, b, result) ? narrowed(result) : undefined;
  }
  static bool commutes(Op op) { return lang::traits(op).commutes; }

  TermBank(std::vector<Wrapper> wrappers, std::vector<Op> operators, const Budget& budget)
      : wrappers_(std::move(wrappers)), operators_(std::move(operators)), budget_(&budget) {}

  /// Starts from the seeds and stops at about `size` terms. Afterwards the terms ascend by cost.
  void grow(std::vector<Term> seeds, std::size_t size);

  const std::vector<Term>& terms() const { return terms_; }
  std::span<const Term> up_to(int cost) const;
  const std::vector<Op>& operators() const { return operators_; }

 private:
  static constexpr Int max_value = Int{1} << 30;

  bool is_new(const std::vector<Value>& values);
  void wrap(int cost, std::size_t size);
  void join(int left_cost, int right_cost, std::size_t size);
  std::pair<std::size_t, std::size_t> level(int cost) const { return {up_to(cost - 1).size(), up_to(cost).size()}; }

  std::vector<Wrapper> wrappers_;
  std::vector<Op> operators_;
  const Budget* budget_;
  std::vector<Term> terms_;
  boost::unordered_flat_set<std::size_t> behaviours_;
};

}  // namespace grundy::conjecture
