// The Divisor Game (LeetCode 1025). Subtract a divisor of n that is smaller than n.
#pragma once

#include <grundy/game.hpp>

namespace grundy::games {

struct Divisor {
  using State = std::int64_t;

  static auto moves(State n) {
    auto proper = divisors(n);
    proper.pop_back();
    return proper;
  }
  static State play(State n, State divisor) { return n - divisor; }

  static void options(Refine /*tag*/, State n, auto emit) {
    each_proper_divisor(n, [&](State divisor) { emit(play(n, divisor)); });
  }
  static State least(Refine /*tag*/) { return 1; }
  static void validate(Refine /*tag*/, State n) {
    if (n < 1) throw Error("n must be at least 1, not " + std::to_string(n));
  }
  /// `grundy prove divisor 'g == ctz(n)'` proves it.
  static Nimber theorem(Refine /*tag*/, State n) { return std::countr_zero(static_cast<std::uint64_t>(n)); }
};

}  // namespace grundy::games
