// games/tolls.game by hand. Prints the sum of the margins of 0..N.   usage: tolls N
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int /*argc*/, char** argv) {
  const long last = std::atol(argv[1]);
  std::vector<long> margin(last + 1);
  long sum = 0;
  for (long n = 2; n <= last; ++n) {
    long best = -(1L << 60);
    for (const long x : {2, 3, 7}) {
      if (x <= n) best = std::max(best, x * (n - x) % 10 - margin[n - x]);
    }
    sum += margin[n] = best;
  }
  std::printf("%ld\n", sum);
}
