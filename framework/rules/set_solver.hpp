// A depth-first search of a game on one set within a `Universe`. The moves are data, so it needs no compiler.
#pragma once

#include "rules/plan/universe.hpp"
#include "rules/plan_audit.hpp"
#include "rules/planner.hpp"

namespace grundy::rules {

class SetSolver {
 public:
  /// Whether it is worth asking `of`. A set of numbers from 0 to 62 is a word to native code already.
  static bool suits(const lang::RuleSet& rules, Words state);
  /// Null if the position has no universe.
  static std::unique_ptr<SetSolver> of(Planner& planner, Words state, const Context& context);

  SetSolver(plan::Universe universe, const lang::Type& type, const Context& context);

  bool knows(Words state) { return bits_of(state).has_value(); }
  /// The value, or 0 for a loss and 1 for a win.
  Int solve(Words state, bool outcome);
  PlanAudit::Answers answers(bool outcome);

 private:
  using Bits = plan::Universe::Bits;

  /// A cell is the answer plus one, or 0. Unlike a library's table, it can be told which cells are wanted next.
  class Memo {
   public:
    explicit Memo(Budget& budget) : sets_(budget), cells_(budget) {}
    /// Before the first use. The cells of a small universe are indexed by the set.
    void prepare(std::size_t elements);
    void prefetch(Bits set) const;
    std::uint8_t find(Bits set) const { return cells_.size() == 0 ? 0 : cells_[place_of(set)]; }
    void put(Bits set, std::uint8_t cell);

   private:
    std::size_t home_of(Bits set) const { return sets_.size() == 0 ? set : set * 0x9e3779b97f4a7c15 >> shift_; }
    std::size_t place_of(Bits set) const;
    void grow();

    Buffer<Bits> sets_;  // each inverted, so that 0 is a free slot
    Buffer<std::uint8_t> cells_;
    std::size_t used_ = 0;
    int shift_ = 0;
  };

  std::optional<Bits> bits_of(Words state);
  template <bool IsOutcome>
  std::uint8_t expand(Bits set, Bits* options);

  plan::Universe universe_;
  const lang::Type* type_;
  bool misere_;
  Budget* budget_;
  lang::Arena arena_;
  std::array<Memo, 2> memos_;  // of values and of outcomes
  std::vector<Bits> options_;  // of the positions on the stack
};

}  // namespace grundy::rules
