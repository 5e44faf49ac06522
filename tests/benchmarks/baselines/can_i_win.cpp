// Can I Win as textbooks solve it: recursion with a memo over the set of used numbers.
// usage: can_i_win MAX TARGET...   prints how many of the targets are wins
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

namespace {

struct Search {
  int max;
  std::vector<std::int8_t> memo = std::vector<std::int8_t>(std::size_t{1} << max);  // 1 wins, -1 loses

  bool wins(std::uint64_t used, int needed) {
    if (memo[used] != 0) return memo[used] > 0;
    bool found = false;
    for (int number = 0; number < max && !found; ++number) {
      const std::uint64_t next = used | std::uint64_t{1} << number;
      found = next != used && (number + 1 >= needed || !wins(next, needed - number - 1));
    }
    memo[used] = found ? 1 : -1;
    return found;
  }
};

}  // namespace

int main(int argc, char** argv) {
  int won = 0;
  for (int i = 2; i < argc; ++i) won += Search{std::stoi(argv[1])}.wins(0, std::stoi(argv[i])) ? 1 : 0;
  std::cout << won << '\n';
}
