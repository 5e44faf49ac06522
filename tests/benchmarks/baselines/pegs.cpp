// games/pegs.game by hand, with the pegs as bits. Prints the value of the full triangle.   usage: pegs N
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>
#include <vector>

namespace {

using Bits = std::uint64_t;

struct Solver {
  std::vector<Bits> pairs;
  std::unordered_map<Bits, int> memo;

  int value(Bits pegs) {
    if (const auto known = memo.find(pegs); known != memo.end()) return known->second;
    Bits seen = 0;
    for (const Bits pair : pairs) {
      if ((pegs & pair) == pair) seen |= Bits{1} << value(pegs ^ pair);
    }
    return memo[pegs] = std::countr_one(seen);
  }
};

Bits peg(int row, int column) { return Bits{1} << (row * (row + 1) / 2 + column); }

}  // namespace

int main(int /*argc*/, char** argv) {
  const int side = std::atoi(argv[1]);
  Solver solver;
  for (int r = 0; r + 1 < side; ++r) {
    for (int c = 0; c <= r; ++c) {
      solver.pairs.insert(solver.pairs.end(), {peg(r, c) | peg(r + 1, c), peg(r, c) | peg(r + 1, c + 1),
                                               peg(r + 1, c) | peg(r + 1, c + 1)});
    }
  }
  std::printf("%d\n", solver.value(peg(side, 0) - 1));
}
