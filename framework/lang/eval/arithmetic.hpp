// The meaning of each operator and function on numbers, shared by everything that evaluates formulas.
#pragma once

#include <optional>

#include "lang/tree/operators.hpp"

namespace grundy::lang {

inline constexpr Int max_sieved = 100'000'000;  // the largest argument of primes and primepi

inline std::uint64_t magnitude(Int a) { return a < 0 ? -static_cast<std::uint64_t>(a) : static_cast<std::uint64_t>(a); }
/// Empty on overflow or outside the domain.
std::optional<Int> apply(Op op, Int a);
std::optional<Int> apply_rare(Op op, Int a, Int b);

/// For hot loops, where GCC passes an optional through memory at several times the cost of the arithmetic.
/// Inline, so that a loop with a constant `op` keeps only its own case.
[[gnu::always_inline]] inline bool try_apply(Op op, Int a, Int b, Int& result) {
  const auto gives = [&](Int value) {
    result = value;
    return true;
  };
  switch (op) {
    case Op::add: return !__builtin_add_overflow(a, b, &result);
    case Op::subtract: return !__builtin_sub_overflow(a, b, &result);
    case Op::multiply: return !__builtin_mul_overflow(a, b, &result);
    case Op::divide: return b != 0 && (b != -1 || a != INT64_MIN) && gives(a / b - (a % b != 0 && (a ^ b) < 0 ? 1 : 0));
    case Op::modulo: {
      if (b == 0) return false;
      const Int rest = b == -1 ? 0 : a % b;
      return gives(rest != 0 && (rest ^ b) < 0 ? rest + b : rest);
    }
    case Op::bit_and: return gives(a & b);
    case Op::bit_or: return gives(a | b);
    case Op::bit_xor: return gives(a ^ b);
    case Op::less: return gives(a < b);
    case Op::less_equal: return gives(a <= b);
    case Op::greater: return gives(a > b);
    case Op::greater_equal: return gives(a >= b);
    case Op::equal: return gives(a == b);
    case Op::not_equal: return gives(a != b);
    case Op::iff: return gives((a != 0) == (b != 0));
    case Op::logical_and: return gives(a != 0 && b != 0);
    case Op::logical_or: return gives(a != 0 || b != 0);
    case Op::implies: return gives(a == 0 || b != 0);
    case Op::min: return gives(a < b ? a : b);
    case Op::max: return gives(a < b ? b : a);
    default: {
      const std::optional<Int> rare = apply_rare(op, a, b);
      return rare && gives(*rare);
    }
  }
}

inline std::optional<Int> apply(Op op, Int a, Int b) {
  Int result = 0;
  return try_apply(op, a, b, result) ? std::optional(result) : std::nullopt;
}

}  // namespace grundy::lang
