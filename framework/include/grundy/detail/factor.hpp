// Primality and factoring of any 63-bit number: Miller-Rabin on fixed bases, and Pollard's rho.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace grundy::detail {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

inline std::uint64_t multiply_mod(std::uint64_t a, std::uint64_t b, std::uint64_t modulus) {
  return static_cast<std::uint64_t>(Uint128{a} * b % modulus);
}

/// As Miller-Rabin bases, these decide every 64-bit number.
inline constexpr std::array<std::uint64_t, 12> first_primes{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};

inline bool is_prime(std::uint64_t n) {
  for (const std::uint64_t p : first_primes) {
    if (n % p == 0) return n == p;
  }
  if (n < first_primes.back() * first_primes.back()) return n > 1;
  const int twos = std::countr_zero(n - 1);
  return std::all_of(first_primes.begin(), first_primes.end(), [&](std::uint64_t base) {
    std::uint64_t x = 1;
    for (std::uint64_t exponent = (n - 1) >> twos; exponent != 0; exponent /= 2) {
      if (exponent % 2 == 1) x = multiply_mod(x, base, n);
      base = multiply_mod(base, base, n);
    }
    if (x == 1) return true;
    for (int i = 1; i < twos && x != n - 1; ++i) x = multiply_mod(x, x, n);
    return x == n - 1;
  });
}

/// Some proper factor of an odd composite.
inline std::uint64_t pollard_factor(std::uint64_t n) {
  for (std::uint64_t shift = 1;; ++shift) {
    const auto step = [&](std::uint64_t x) { return (multiply_mod(x, x, n) + shift) % n; };
    std::uint64_t slow = 2;
    std::uint64_t fast = 2;
    std::uint64_t factor = 1;
    while (factor == 1) {
      slow = step(slow);
      fast = step(step(fast));
      factor = std::gcd(slow > fast ? slow - fast : fast - slow, n);
    }
    if (factor != n) return factor;
  }
}

/// The prime factors of n >= 1 with their repeats, ascending.
inline std::vector<std::int64_t> factorize(std::uint64_t n) {
  constexpr std::uint64_t trial_limit = 1024;  // past this, rho is quicker
  std::vector<std::int64_t> factors;
  for (std::uint64_t p = 2; p < trial_limit && p * p <= n; p += p == 2 ? 1 : 2) {
    for (; n % p == 0; n /= p) factors.push_back(static_cast<std::int64_t>(p));
  }
  while (n > 1) {
    std::uint64_t p = n;
    while (p >= trial_limit * trial_limit && !is_prime(p)) p = pollard_factor(p);
    factors.push_back(static_cast<std::int64_t>(p));
    n /= p;
  }
  std::sort(factors.begin(), factors.end());
  return factors;
}

/// The sieve of Eratosthenes, on the numbers from `first` to before `end`. Gives each composite its least prime factor
/// in `least`, which starts as zeros. The `primes` ascend to the square root of the end at least, and are below 2^16.
inline void sieve(std::int64_t first, std::int64_t end, const std::vector<std::int64_t>& primes, std::uint16_t* least) {
  // Larger primes go first, so that the least is the last to be written.
  for (auto p = std::partition_point(primes.begin(), primes.end(), [&](auto q) { return q * q < end; });
       p != primes.begin();) {
    const std::int64_t step = *--p;
    for (std::int64_t multiple = std::max(step, (first + step - 1) / step) * step; multiple < end; multiple += step)
      least[multiple - first] = static_cast<std::uint16_t>(step);
  }
}

/// Extends the primes, which are all those below `first`, to `last`. That is below 2^32, and `between` is called after
/// each segment.
template <class Between>
void add_primes(std::vector<std::int64_t>& primes, std::int64_t first, std::int64_t last, Between between) {
  constexpr std::int64_t segment = 1 << 15;
  if (first == 2 && last >= 2) primes.push_back(first++);
  std::array<std::uint8_t, segment / 2> is_open;  // for each odd number of the segment
  std::array<std::int64_t, segment / 8> found;    // fewer than a quarter of those are prime
  for (std::int64_t end = first; first <= last; first = end, between()) {
    end = first + std::min({first, segment, last + 1 - first});
    const std::int64_t odd = first | 1;
    const auto count = static_cast<std::size_t>((end - odd + 1) / 2);
    std::fill_n(is_open.begin(), count, 1);
    for (auto p = primes.begin() + 1; p != primes.end() && *p * *p < end; ++p) {
      const std::int64_t multiple = (std::max(*p, (odd + *p - 1) / *p) | 1) * *p;
      const auto step = static_cast<std::size_t>(*p);
      for (auto i = static_cast<std::size_t>((multiple - odd) / 2); i < count; i += step) is_open[i] = 0;
    }
    std::size_t size = 0;
    for (std::size_t i = 0; i < count; ++i) {
      found[size] = odd + 2 * static_cast<std::int64_t>(i);
      size += is_open[i];
    }
    primes.insert(primes.end(), found.begin(), found.begin() + static_cast<std::ptrdiff_t>(size));
  }
}

inline std::vector<std::int64_t> primes_up_to(std::int64_t last) {
  std::vector<std::int64_t> primes;
  add_primes(primes, 2, last, [] {});
  return primes;
}

}  // namespace grundy::detail
