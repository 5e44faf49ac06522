#include "lang/eval/primes.hpp"

namespace grundy::lang {
namespace {

constexpr Int sieve_segment = 1 << 16;  // its square is over max_sieved

const std::vector<Int>& first_segment() {
  static const std::vector<Int> primes = detail::primes_up_to(sieve_segment);
  return primes;
}

View prefix_up_to(const View& primes, Int last) {
  const Int* const first = primes.data<Int>();
  return {first, std::upper_bound(first, first + primes.size(), last) - first};
}

/// Legendre's count: of the numbers from 1 to `last`, those that none of the first `primes` primes divides.
Int count_unsieved(Int last, std::size_t primes) {
  const std::vector<Int>& small = first_segment();
  if (primes == 0) return last;
  if (last <= sieve_segment && last < small[primes] * small[primes]) {
    return 1 + std::max<Int>(count_primes(last) - static_cast<Int>(primes), 0);
  }
  Int count = last;
  for (std::size_t i = 0; i < primes && small[i] <= last; ++i) count -= count_unsieved(last / small[i], i);
  return count;
}

}  // namespace

Int count_primes(Int last) {
  const std::vector<Int>& small = first_segment();
  if (last <= sieve_segment) return std::ranges::upper_bound(small, last) - small.begin();
  const Int sieving = std::ranges::partition_point(small, [&](Int p) { return p * p <= last; }) - small.begin();
  return count_unsieved(last, static_cast<std::size_t>(sieving)) + sieving - 1;
}

View Sieve::primes_up_to(Int last) {
  const std::vector<Int>& small = first_segment();
  if (last <= sieve_segment) return prefix_up_to({small.data(), std::ssize(small)}, last);
  if (last <= reach_) return prefix_up_to(primes_, last);
  const Int reach = std::max(last, std::min(2 * reach_, max_sieved));
  Int* const primes = kept_.allocate<Int>(count_primes(reach));
  std::vector<Int> found = small;
  Int* next = std::ranges::copy(small, primes).out;
  detail::add_primes(found, sieve_segment + 1, reach, [&] {
    kept_.budget().poll(sieve_segment);
    next = std::copy(found.begin() + std::ssize(small), found.end(), next);
    found.resize(small.size());
  });
  primes_ = {primes, next - primes};
  reach_ = reach;
  return prefix_up_to(primes_, last);
}

}  // namespace grundy::lang
