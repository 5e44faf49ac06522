// games/near-primes.game by hand. Prints the sum of g(0..N).   usage: near_primes N
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int /*argc*/, char** argv) {
  const long last = std::atol(argv[1]);
  std::vector<char> is_prime(last + 1, 1);
  is_prime[0] = is_prime[1] = 0;
  for (long p = 2; p * p <= last; ++p) {
    for (long multiple = p * p; is_prime[p] != 0 && multiple <= last; multiple += p) is_prime[multiple] = 0;
  }
  std::vector<char> g(last + 1);
  long sum = 0;
  for (long n = 0; n <= last; ++n) {
    unsigned seen = 0;
    for (long left = n - 1; left >= n - 8 && left >= 2; --left) {
      if (is_prime[left] != 0 || is_prime[left - 1] != 0) seen |= 1U << g[left];
    }
    g[n] = static_cast<char>(std::countr_one(seen));
    sum += g[n];
  }
  std::printf("%ld\n", sum);
}
