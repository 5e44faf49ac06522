// Recognises a take-and-break game, which the heap engines solve.
//
// A line that leaves one heap fits if what it takes does not depend on the heap, and its conditions on the heap
// say no more than that there is enough. A line that leaves two fits if it makes every split of what is left.
#pragma once

#include "rules/plan/lines.hpp"

namespace grundy::rules::plan {

class HeapShape {
 public:
  /// Empty for any other game, and for one that running sets serve better.
  static std::optional<HeapShape> of(const lang::RuleSet& rules, Constants& constants);

  /// The takes for heaps up to `last`.
  HeapRules rules(Int last) const;
  bool is_finite() const { return finite_; }
  bool splits() const { return unequal_.has_value(); }

 private:
  /// Each binding of the line's loops gives one.
  struct Takes {
    Line line;
    Expr count;
    unsigned digit;
    std::optional<Int> most{};  // if they are few
  };

  HeapShape(const Shape& shape, Int largest);
  bool add(Line line);
  bool add_all(const Line& line);
  bool add_emptying(const Line& line);
  bool add_taking(const Line& line);
  bool add_splitting(const Line& line);
  void list(const Takes& takes, std::size_t level, std::vector<HeapRules::Take>& found) const;

  Expr heap_;
  Ranges ranges_;
  Int largest_;
  std::vector<Takes> takes_;
  bool finite_;
  bool runs_ = false;  // an endless line suits a running set
  std::optional<bool> unequal_;
};

}  // namespace grundy::rules::plan
