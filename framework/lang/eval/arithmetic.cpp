#include "lang/eval/arithmetic.hpp"

#include <cmath>

#include "lang/eval/primes.hpp"

namespace grundy::lang {
namespace {

using detail::Uint128;

std::optional<Int> narrowed(Int128 wide) {
  return wide < INT64_MIN || wide > INT64_MAX ? std::nullopt : std::optional(static_cast<Int>(wide));
}

Int square_root(Int a) {
  auto root = static_cast<Int>(std::sqrt(static_cast<double>(a)));
  while (Int128{root} * root > a) --root;
  while (Int128{root + 1} * (root + 1) <= a) ++root;
  return root;
}

/// The floor of k/φ is the greatest m with m² + mk <= k², and kφ = k + k/φ.
std::optional<Int> floor_phi(Int k) {
  const Uint128 size = magnitude(k);
  auto m = static_cast<Uint128>(static_cast<long double>(magnitude(k)) * 0.61803398874989484820L);
  while (m * (m + size) > size * size) --m;
  while (size != 0 && (m + 1) * (m + 1 + size) <= size * size) ++m;
  const auto product = static_cast<Int128>(size + m);
  return narrowed(k < 0 ? -product - 1 : product);
}

constexpr auto fibonacci = [] {
  std::array<Int, 93> numbers{0, 1};
  for (std::size_t i = 2; i < numbers.size(); ++i) numbers[i] = numbers[i - 1] + numbers[i - 2];
  return numbers;
}();

std::optional<Int> factorial(Int a) {
  std::optional<Int> product = 1;
  for (Int factor = 2; product && factor <= a; ++factor) product = apply(Op::multiply, *product, factor);
  return product;
}

std::optional<Int> power(Int base, Int exponent) {
  if (exponent < 0) return std::nullopt;
  if (magnitude(base) <= 1 && exponent > 2) exponent = 2 + exponent % 2;
  std::optional<Int> product = 1;
  for (; product && exponent > 0; --exponent) product = apply(Op::multiply, *product, base);
  return product;
}

std::optional<Int> valuation(Int number, Int base) {
  if (number == 0 || base < 2) return std::nullopt;
  Int exponent = 0;
  for (; number % base == 0; number /= base) ++exponent;
  return exponent;
}

/// Conway's product of numbers below 2^bits, by halves. With F = 2^(bits/2), F·F is F + F/2.
std::uint64_t nim_product(std::uint64_t a, std::uint64_t b, int bits) {
  if (a <= 1 || b <= 1) return a * b;
  const int half = bits / 2;
  const std::uint64_t low = (std::uint64_t{1} << half) - 1;
  const std::uint64_t lows = nim_product(a & low, b & low, half);
  if ((a | b) <= low) return lows;
  const std::uint64_t mixed = nim_product((a & low) ^ (a >> half), (b & low) ^ (b >> half), half);
  const std::uint64_t highs = nim_product(a >> half, b >> half, half);
  return (mixed ^ lows) << half ^ lows ^ nim_product(highs, std::uint64_t{1} << (half - 1), half);
}

}  // namespace

std::optional<Int> apply(Op op, Int a) {
  if (a < traits(op).least) return std::nullopt;
  const auto bits = static_cast<std::uint64_t>(a);
  switch (op) {
    case Op::negate: return narrowed(-Int128{a});
    case Op::logical_not: return a == 0;
    case Op::abs: return narrowed(magnitude(a));
    case Op::isqrt: return square_root(a);
    case Op::fact: return factorial(a);
    case Op::fib: return bits < fibonacci.size() ? std::optional(fibonacci[bits]) : std::nullopt;
    case Op::ctz: return a == 0 ? std::nullopt : std::optional<Int>(std::countr_zero(bits));
    case Op::ilog2: return 63 - std::countl_zero(bits);
    case Op::popcount: return std::popcount(bits);
    case Op::spf: return a == 1 ? 1 : detail::factorize(bits).front();
    case Op::primepi: return a > max_sieved ? std::nullopt : std::optional(count_primes(a));
    case Op::bigomega: return detail::factorize(bits).size();
    case Op::floorphi: return floor_phi(a);
    case Op::isprime: return a > 1 && detail::is_prime(bits);
    case Op::issquare: return a >= 0 && square_root(a) * square_root(a) == a;
    case Op::isfib: return std::ranges::binary_search(fibonacci, a);
    case Op::ispow2: return a > 0 && std::has_single_bit(bits);
    default: return std::nullopt;
  }
}

std::optional<Int> apply_rare(Op op, Int a, Int b) {
  if (op == Op::power) return power(a, b);
  if (op == Op::valuation) return valuation(a, b);
  if (op == Op::nimmul) return a < 0 || b < 0 ? std::nullopt : narrowed(nim_product(magnitude(a), magnitude(b), 64));
  if (op == Op::shift_left || op == Op::shift_right) {
    if (b < 0) return std::nullopt;
    if (op == Op::shift_right) return a >> std::min<Int>(b, 63);
    return narrowed(Int128{a} * (Int128{1} << std::min<Int>(b, 64)));
  }
  const std::uint64_t divisor = std::gcd(magnitude(a), magnitude(b));
  if (op == Op::gcd || divisor == 0) return narrowed(divisor);
  return narrowed(Int128{magnitude(a) / divisor} * magnitude(b));
}

}  // namespace grundy::lang
