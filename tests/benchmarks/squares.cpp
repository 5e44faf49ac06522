#include <cmath>
#include <grundy/plugin.hpp>
#include <range/v3/view/iota.hpp>

struct SubtractASquare {
  using State = int;
  static auto moves(State heap) { return ranges::views::iota(1, 1 + static_cast<int>(std::sqrt(heap))); }
  static State play(State heap, int side) { return heap - side * side; }
};

GRUNDY_PLUGIN(grundy::entry<SubtractASquare>("subtract-a-square", "Take a square number of counters"))
