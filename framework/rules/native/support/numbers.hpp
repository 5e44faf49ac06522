// The operators on numbers, for generated code. Each halts where the interpreter would report a fault.
#pragma once

#include "rules/native/support/job.hpp"

namespace grundy::rules::native {

using Byte = unsigned char;

inline constexpr Int most = __INT64_MAX__;
inline constexpr Int least = -most - 1;

/// Generated code casts by this alone. As `Int(t[i])`, a cast can be read as a declaration or as part of a type.
template <class To, class From>
[[gnu::always_inline]] inline To as(From value) {
  return (To)value;
}

[[noreturn, gnu::cold]] inline void halt(Job* job, Halt why = Halt::fault) {
  job->halt(job, why);
  __builtin_unreachable();
}
inline void require(Job* job, bool condition) {
  if (!condition) halt(job);
}

inline void spend(Job* job, Int steps) {
  if (__builtin_expect((job->fuel -= steps) < 0, 0)) job->refuel(job);
}
/// A longer loop is for the interpreter, which has the limit on the values that a move may try.
inline void require_short(Job* job, Int low, Int high) {
  require(job, low > high || (high != most && Word(high) - Word(low) < Word{1} << 27));
}
/// Pays for the next stretch of a loop, which then runs without a check, and returns the stretch's last value.
inline Int paid_until(Job* job, Int next, Int high) {
  constexpr Int stretch = 1 << 12;
  const Int last = high - next < stretch ? high : next + stretch - 1;
  spend(job, last - next + 1);
  return last;
}

/// Lets a loop be stopped whose rounds are not paid for one by one.
inline void poll_at(Job* job, Word index) {
  if (__builtin_expect(index % (1 << 12) == 0xfff, 0)) job->refuel(job);
}

inline Int min(Int a, Int b) { return a < b ? a : b; }
inline Int max(Int a, Int b) { return a < b ? b : a; }
inline void put_in_order(Int& low, Int& high) {
  const Int lower = min(low, high);
  high = max(low, high);
  low = lower;
}

inline Int add(Job* job, Int a, Int b) {
  require(job, !__builtin_add_overflow(a, b, &a));
  return a;
}
inline Int subtract(Job* job, Int a, Int b) {
  require(job, !__builtin_sub_overflow(a, b, &a));
  return a;
}
inline Int multiply(Job* job, Int a, Int b) {
  require(job, !__builtin_mul_overflow(a, b, &a));
  return a;
}
inline Int divide(Job* job, Int a, Int b) {
  require(job, b != 0 && (b != -1 || a != least));
  return a / b - (a % b != 0 && (a ^ b) < 0);
}
inline Int modulo(Job* job, Int a, Int b) {
  require(job, b != 0);
  const Int rest = b == -1 ? 0 : a % b;
  return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}
inline Int power(Job* job, Int base, Int exponent) {
  require(job, exponent >= 0);
  if (base == 2 && exponent < 63) return Int{1} << exponent;
  if (base >= -1 && base <= 1 && exponent > 2) exponent = 2 + exponent % 2;
  Int product = 1;
  for (; exponent > 0; --exponent) product = multiply(job, product, base);
  return product;
}
inline Int shift_left(Job* job, Int a, Int b) {
  require(job, Word(b) < 63);
  return multiply(job, a, Int{1} << b);
}
inline Int shift_right(Job* job, Int a, Int b) {
  require(job, b >= 0);
  return a >> min(b, 63);
}
inline Int absolute(Job* job, Int a) { return a < 0 ? subtract(job, 0, a) : a; }

/// Stein's algorithm.
inline Int gcd(Job* job, Int a, Int b) {
  a = absolute(job, a);
  b = absolute(job, b);
  if (a == 0 || b == 0) return a | b;
  const int twos = __builtin_ctzll(a | b);
  a >>= __builtin_ctzll(a);
  b >>= __builtin_ctzll(b);
  while (a != b) {
    const Int gap = a - b;
    b = min(a, b);
    a = (gap < 0 ? -gap : gap) >> __builtin_ctzll(gap);
  }
  return a << twos;
}

inline Int isqrt(Job* job, Int a) {
  require(job, a >= 0);
  const auto root = Word(Int(__builtin_sqrt(double(a))));
  return a < Int{1} << 52 ? root : root - (root * root > Word(a)) + ((root + 1) * (root + 1) <= Word(a));
}
inline Int issquare(Job* job, Int a) { return a >= 0 && isqrt(job, a) * isqrt(job, a) == a; }
inline Int ispow2(Job* /*job*/, Int a) { return a > 0 && (a & (a - 1)) == 0; }
inline Int ctz(Job* job, Int a) {
  require(job, a != 0);
  return __builtin_ctzll(a);
}
inline Int ilog2(Job* job, Int a) {
  require(job, a >= 1);
  return 63 - __builtin_clzll(a);
}
inline Int popcount(Job* job, Int a) {
  require(job, a >= 0);
  return __builtin_popcountll(a);
}

/// Of a positive number and a divisor of it. Many processors divide 32 bits much faster than 64.
inline Int quotient(Int a, Int b) { return a >> 32 == 0 ? Int(unsigned(a) / unsigned(b)) : a / b; }

inline Int spf(Job* job, Int a) {
  require(job, a >= 1);
  if (a >= job->factored) return job->factor(job, a);
  return job->least_factors[a] == 0 ? a : job->least_factors[a];
}
inline Int isprime(Job* job, Int a) { return a > 1 && spf(job, a) == a; }
/// Divides `rest` until its least factor is a new one, and sets `prime` to that. False if there is none.
inline bool next_prime_factor(Job* job, Int& rest, Int& prime) {
  for (const Int before = prime; rest != 1;) {
    prime = spf(job, rest);
    rest = quotient(rest, prime);
    if (prime != before) return true;
  }
  return false;
}
inline Int bigomega(Job* job, Int a) {
  Int count = 0;
  for (; a != 1; a = quotient(a, spf(job, a))) ++count;
  return count;
}

/// Bit d is set if d is a decimal digit of `a`, which is not negative. As a call, it is made once for all of them.
[[gnu::const, gnu::noinline]] inline Word digit_bits(Int a) {
  struct Table {
    unsigned short padded[1000]{};
    unsigned short bare[1000]{};
    constexpr Table() {
      for (int n = 0; n < 1000; ++n) {
        padded[n] = 1 << n % 10 | 1 << n / 10 % 10 | 1 << n / 100;
        bare[n] = 1 << n % 10 | (n < 10 ? 0 : bare[n / 10]);
      }
    }
  };
  static constexpr Table table;
  Word bits = 0;
  auto rest = Word(a);
  for (; rest >= 1000; rest /= 1000) bits |= table.padded[rest % 1000];
  return bits | table.bare[rest];
}

}  // namespace grundy::rules::native
