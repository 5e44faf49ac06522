// games/ferry.game by hand, by retrograde analysis. Prints the number of losses.   usage: ferry N
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int /*argc*/, char** argv) {
  const int side = std::atoi(argv[1]) + 1;
  const auto each_neighbour = [side](int cell, int sign, auto visit) {
    const int a = cell / side;
    const int b = cell % side;
    const auto step = [&](int x, int y) {
      if (x >= 0 && y >= 0 && x < side && y < side) visit(x * side + y);
    };
    for (const int x : {1, 3, 4}) step(a + sign * x, b);
    step(a, b + sign);
    if ((a + b) % 5 != 0) return;
    for (const int x : {-2, 2}) step(a + x, b - x);
  };
  std::vector<char> open(static_cast<std::size_t>(side) * side);  // moves not known to lose; -1 for a win
  std::vector<int> decided;
  for (int cell = 0; cell < side * side; ++cell) {
    each_neighbour(cell, -1, [&](int /*option*/) { ++open[cell]; });
    if (open[cell] == 0) decided.push_back(cell);
  }
  long losses = 0;
  for (std::size_t next = 0; next < decided.size(); ++next) {
    const bool loses = open[decided[next]] == 0;
    losses += loses ? 1 : 0;
    each_neighbour(decided[next], 1, [&](int before) {
      if (open[before] <= 0) return;
      open[before] = static_cast<char>(loses ? -1 : open[before] - 1);
      if (open[before] <= 0) decided.push_back(before);
    });
  }
  std::printf("%ld\n", losses);
}
