// Subtract-a-square as a plain loop.   usage: squares N   prints the sum of g(0) to g(N)
#include <cstdint>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

int main(int /*argc*/, char** argv) {
  std::vector<std::uint16_t> values(std::stoul(argv[1]) + 1);
  std::vector<int> last_heap_with(65536);
  for (int heap = 1; heap < std::ssize(values); ++heap) {
    for (int side = 1; side * side <= heap; ++side) last_heap_with[values[heap - side * side]] = heap;
    std::uint16_t mex = 0;
    while (last_heap_with[mex] == heap) ++mex;
    values[heap] = mex;
  }
  std::cout << std::accumulate(values.begin(), values.end(), std::uint64_t{0}) << '\n';
}
