// What a formula can be while all its variables run over ranges. This proves that a line cannot fault, which is
// what allows the planner to rearrange it and native code to leave out its checks. It also lets a move line skip the
// values that cannot give a move, and tells the provers what bounds a domain has.
#pragma once

#include "lang/algebra/constants.hpp"

namespace grundy::lang {

/// Holds every value of a number, or every element of a list. Sums and products are exact, even past 64 bits.
struct Range {
  Int128 low = INT64_MIN;
  Int128 high = INT64_MAX;
  bool safe = true;  // evaluating the formula cannot fault

  bool is_false() const { return low == 0 && high == 0; }
  bool is_true() const { return low > 0 || high < 0; }
  bool is_single() const { return low == high && within(INT64_MIN, INT64_MAX); }
  bool within(Int least, Int most) const { return low >= least && high <= most; }
};

/// How a formula moves as one variable rises.
enum class Trend : std::uint8_t { flat, rising, falling, unknown };

class Ranges {
 public:
  /// Of variables that have 64 bits.
  explicit Ranges(Constants& constants) : constants_(&constants) {}
  /// Of all the integers, as a proof needs them. Nothing is known of what is `safe`.
  Ranges() = default;

  Range of(const Expr& formula) const;
  Trend trend(const Expr& formula, std::size_t slot) const;

  void set(std::size_t slot, Range range);
  /// Gives the variables of an `each` node the range of its list's elements. Returns whether that is safe.
  bool enter(const Expr& each);
  /// Narrows the variables that the condition compares with something.
  void assume(const Expr& condition);

  Constants& constants() const { return *constants_; }

 private:
  Range of_node(const Expr& formula) const;
  Range of_lazy(const Expr& formula) const;
  Range of_list(const Expr& formula) const;
  Range of_reduction(const Expr& formula) const;
  Range of_comprehension(const Node& node) const;
  void narrow(const Node& side, Range allowed);

  Constants* constants_ = nullptr;  // null for all the integers
  std::map<std::size_t, Range> variables_;
};

/// Holds every value that the formula takes, in exact arithmetic, while the variable in `slot` is in `range` and the
/// others are as in `scalars`. Empty if no bounds are known or a value may be undefined. It allocates nothing.
std::optional<Range> bounds_of(const Node& formula, std::size_t slot, Range range, Evaluator& scalars);

struct Extent {
  std::optional<Int> low{};
  std::optional<Int> high{};
};
/// Of a term in any integers, where the conjuncts of `facts` hold.
Extent extent_of(const Expr& term, const Expr& facts = number(1));

}  // namespace grundy::lang
