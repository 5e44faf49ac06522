// How many positions of several heaps are won and lost.
#pragma once

#include "conjecture/sweep.hpp"

namespace grundy::conjecture {

struct CountRequest {
  Int heaps = 1;
  bool unordered = false;
  std::optional<Int> modulus{};
};

struct Counts {
  std::string win;  // in decimal
  std::string loss;
};

/// Each heap is any position of the sweep, which must be of one game.
Counts count_positions(Sweep& sweep, const CountRequest& request);

}  // namespace grundy::conjecture
