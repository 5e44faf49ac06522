// When a game's values have a proved period, many claims about one heap repeat too, and a finite check
// settles them.
#pragma once

#include "conjecture/prove/trials.hpp"

namespace grundy::conjecture {

/// From `from` on, adding `period` to the heap adds `step` to the formula's value.
struct Tail {
  Int from = 0;
  Int period = 1;
  Int step = 0;
};

/// The tail of a claim's truth, so its step is 0; empty if none is found within reach. The evaluator must
/// answer g(n) for the game whose results have this period.
std::optional<Tail> claim_tail(const Expr& claim, const Expr& heap, const kernels::Period& period,
                               lang::Evaluator& evaluator);

/// Proves the period of a heap game, and then tries the claim on the heaps that stand for all others. A counterexample
/// is left in the trials.
std::optional<Proof> prove_by_period(Trials& trials, const Conjecture& conjecture, const Context& context);

}  // namespace grundy::conjecture
