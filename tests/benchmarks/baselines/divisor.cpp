// The Divisor Game with divisors built from a sieve of least factors.
// usage: divisor N   prints the sum of g(1) to g(N)
#include <array>
#include <bit>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

int main(int /*argc*/, char** argv) {
  const auto size = static_cast<std::uint32_t>(std::stoul(argv[1])) + 1;
  std::vector<std::uint16_t> factor(size);  // stays 0 for a prime
  for (std::uint32_t p = 2; p * p < size; ++p) {
    for (std::uint32_t n = p * p; factor[p] == 0 && n < size; n += p) {
      if (factor[n] == 0) factor[n] = static_cast<std::uint16_t>(p);
    }
  }
  std::vector<std::uint8_t> values(size);
  std::array<std::uint32_t, 2048> found{1};
  std::uint64_t total = 0;
  for (std::uint32_t n = 2; n < size; ++n) {
    std::uint32_t* end = found.data() + 1;
    for (std::uint32_t left = n; left != 1;) {
      const std::uint32_t prime = factor[left] == 0 ? left : factor[left];
      const auto coprime = end - found.data();
      for (; left % prime == 0; left /= prime, end += coprime) {
        for (auto i = 0; i < coprime; ++i) end[i] = end[i - coprime] * prime;
      }
    }
    std::uint64_t options = 0;
    for (const std::uint32_t* divisor = found.data(); divisor != end - 1; ++divisor)
      options |= std::uint64_t{1} << values[n - *divisor];
    values[n] = static_cast<std::uint8_t>(std::countr_one(options));
    total += values[n];
  }
  std::cout << total << '\n';
}
