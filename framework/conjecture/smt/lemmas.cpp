#include "conjecture/smt/lemmas.hpp"

#include <fmt/ranges.h>

#include "conjecture/smt/script.hpp"

namespace grundy::conjecture {
namespace {

using Scope = Lemma::Scope;

constexpr Int max_lemma_modulus = 16;
constexpr std::size_t max_instances = 4000;  // leaving lemmas out can only lose a proof

constexpr auto all_lemmas = std::to_array<Lemma>({
    {"definition of valuation",
     Op::valuation,
     {},
     "a != 0 and b >= 2 => (a % b == 0 ? valuation(a, b) == valuation(a / b, b) + 1 and valuation(a / b, b) >= 0 : "
     "valuation(a, b) == 0)",
     Scope::defining},
    {"range of a remainder",
     Op::divide,
     {},
     "(b > 0 => 0 <= a % b < b) and (b < 0 => b < a % b <= 0)",
     Scope::defining},
    {"definition of isqrt",
     Op::isqrt,
     {},
     "a >= 0 => isqrt(a) >= 0 and isqrt(a) * isqrt(a) <= a <= isqrt(a) * isqrt(a) + 2 * isqrt(a)",
     Scope::defining},
    {"definition of ilog2",
     Op::ilog2,
     {},
     "a >= 1 => ilog2(a) >= 0 and 2 ** ilog2(a) <= a < 2 * 2 ** ilog2(a)",
     Scope::defining},
    {"the least prime factor",
     Op::spf,
     {},
     "a >= 2 => 2 <= spf(a) <= a and isprime(spf(a)) and a % spf(a) == 0",
     Scope::defining},
    {"small factors",
     Op::multiply,
     {},
     "(a == 0 => a * b == 0) and (a == 1 => a * b == b) and (a == -1 => a * b == -b) and (a == 2 => a * b == 2 * b)"},
    {"signs of a product",
     Op::multiply,
     {},
     "(a >= 1 and b <= 0 => a * b <= b) and (a <= -1 and b >= 0 => a * b <= -b) and (a <= -1 and b <= 0 => a * b >= "
     "-b)"},
    {"size of a product",
     Op::multiply,
     {},
     "b >= 0 => (a >= 1 => a * b >= b) and (a >= 2 => a * b >= 2 * b) and (a >= 3 => a * b >= 3 * b)"},
    {"congruence of a product", Op::multiply, {}, "a % m == r => (a * b - r * b) % m == 0", Scope::modular},
    {"order of products", Op::multiply, Op::multiply,
     "(a == c => (b == d => a * b == c * d) and (d == b + 1 => c * d == a * b + a) and "
     "(a >= 0 and d > b + 1 => c * d >= a * b + 2 * a)) and "
     "(0 <= a <= c and 0 <= b <= d => a * b <= c * d)"},
    {"ctz of a product",
     Op::multiply,
     {},
     "a != 0 and b != 0 => ctz(a * b) == ctz(a) + ctz(b) and ctz(a) >= 0",
     Scope::plain,
     Op::ctz},
    {"ctz and parity",
     Op::ctz,
     {},
     "a != 0 => ctz(a) >= 0 and (ctz(a) == 0 <=> a % 2 == 1) and (ctz(a) == 1 <=> a % 4 == 2)"},
    {"ctz of a difference", Op::ctz, Op::ctz,
     "a != 0 and c != 0 and a != c => (ctz(a) == ctz(c) ? ctz(a - c) > ctz(a) : ctz(a - c) == min(ctz(a), ctz(c))) and "
     "(a == 2 * c => ctz(a) == ctz(c) + 1)"},
    {"powers of two",
     Op::power,
     {},
     "a == 2 and b >= 0 => a ** b > b and ispow2(a ** b) and ctz(a ** b) == b and (b == 0 ? a ** b == 1 : a ** b % 2 "
     "== 0)"},
    {"order of powers of two", Op::power, Op::power,
     "a == 2 and c == 2 and 0 <= b < d => (d == b + 1 ? 2 * a ** b == c ** d : 4 * a ** b <= c ** d)"},
    {"powers of two that divide", Op::ctz, Op::power,
     "a != 0 and c == 2 and 0 <= d <= ctz(a) => a % c ** d == 0 and (d < ctz(a) => 2 * c ** d <= abs(a))"},
    {"small powers of two",
     Op::ispow2,
     {},
     "(a <= 8 => (ispow2(a) <=> a in [1, 2, 4, 8])) and (a > 8 and ispow2(a) => a % 16 == 0)"},
    {"gaps between powers of two", Op::ispow2, Op::ispow2,
     "(ispow2(a) and ispow2(c) and a < c => 2 * a <= c) and (a == 2 * c => (ispow2(a) <=> ispow2(c)))"},
    {"no odd number divides a power of two",
     Op::ispow2,
     {},
     "r == 0 and ispow2(a) and not ispow2(m) => a % m != 0",
     Scope::modular},
    {"xor",
     Op::bit_xor,
     {},
     "(a xor b == 0 <=> a == b) and (a == 0 => a xor b == b) and ((a xor b) - a - b) % 2 == 0 and (a xor b) xor b == a "
     "and "
     "(a >= 0 and b >= 0 => a - b <= a xor b <= a + b)"},
    {"the second bit of an xor", Op::bit_xor, {}, "((a xor b) / 2 - a / 2 - b / 2) % 2 == 0"},
    {"xor cancels", Op::bit_xor, Op::bit_xor, "a == c => (a xor b == c xor d <=> b == d)"},
    {"a smaller xor", Op::bit_xor, Op::bit_xor, "a >= 0 and b >= 0 and 0 <= c < a xor b => c xor a < b or c xor b < a"},
    {"gcd",
     Op::gcd,
     {},
     "gcd(a, b) >= 0 and (a == 1 => gcd(a, b) == 1) and (a > 0 => 1 <= gcd(a, b) <= a) and (gcd(a, b) % 2 == 0 <=> a % "
     "2 == 0 and b % 2 == 0)"},
    {"small primes",
     Op::isprime,
     {},
     "(a <= 10 => (isprime(a) <=> a in [2, 3, 5, 7])) and (a > 10 and isprime(a) => a % 2 != 0 and a % 3 != 0 and a % "
     "5 != 0)"},
    {"the number of prime factors",
     Op::bigomega,
     {},
     "a >= 1 => (a == 1 ? bigomega(a) == 0 : isprime(a) ? bigomega(a) == 1 : bigomega(a) >= 2)"},
    {"prime factors of a product",
     Op::multiply,
     {},
     "a >= 1 and b >= 1 => bigomega(a * b) == bigomega(a) + bigomega(b) and (a > 1 => bigomega(a) >= 1) and "
     "(isprime(a) => bigomega(a) == 1)",
     Scope::plain,
     Op::bigomega},
    {"small squares",
     Op::issquare,
     {},
     "(a <= 9 => (issquare(a) <=> a in [0, 1, 4, 9])) and (issquare(a) => a % 4 <= 1)"},
    {"small Fibonacci numbers", Op::isfib, {}, "a <= 8 => (isfib(a) <=> a in [0, 1, 2, 3, 5, 8])"},
    {"factorials", Op::fact, {}, "a >= 0 => fact(a) >= max(a, 1) and (a >= 2 => fact(a) % 2 == 0)"},
});

/// Equal for two terms only if the solver sees them as one.
std::string shape_of(const Node& node) {
  auto operands = node.args | transform([](const Expr& arg) { return shape_of(*arg); }) | to_vector;
  if (is_opaque(node) && commutes(node.op)) std::ranges::sort(operands);
  return fmt::format("{}:{}{}({})", static_cast<int>(node.op), node.value, node.name, fmt::join(operands, " "));
}

/// The opaque terms and the moduli of some formulas.
struct Vocabulary {
  void collect(const Node& node) {
    for (const Expr& arg : node.args) collect(*arg);
    if (node.op == Op::modulo && node.arg(1).value <= max_lemma_modulus) moduli.insert(node.arg(1).value);
    if (!is_opaque(node) || node.op == Op::call || !seen.insert(shape_of(node)).second) return;
    const Expr second = node.args.size() > 1 ? node.args[1] : lang::number(0);
    operands[node.op].push_back({node.args[0], second});
    if (commutes(node.op)) operands[node.op].push_back({second, node.args[0]});
  }

  std::set<std::string> seen;
  std::map<Op, std::vector<std::array<Expr, 2>>> operands;
  std::set<Int> moduli{2};
};

std::vector<std::vector<Expr>> bindings_for(const Lemma& lemma, Vocabulary& words) {
  std::vector<std::vector<Expr>> all;
  const Expr zero = lang::number(0);
  for (const auto& one : words.operands[lemma.first]) {
    if (lemma.second) {
      for (const auto& other : words.operands[*lemma.second]) {
        if (&one != &other) all.push_back({one[0], one[1], other[0], other[1], zero, zero});
      }
    } else if (lemma.scope == Scope::modular) {
      for (const Int modulus : words.moduli) {
        for (Int rest = 0; rest < modulus; ++rest)
          all.push_back({one[0], one[1], zero, zero, lang::number(modulus), lang::number(rest)});
      }
    } else {
      all.push_back({one[0], one[1], zero, zero, zero, zero});
    }
  }
  return all;
}

}  // namespace

Expr Lemma::formula() const {
  lang::Scope names;
  for (const char* variable : {"a", "b", "c", "d", "m", "r"}) names.declare(variable);
  return names.resolve(lang::Parser({name, text}).whole());
}

std::span<const Lemma> lemmas() { return all_lemmas; }

std::vector<Expr> lemma_instances(const std::vector<Expr>& query, std::set<std::string>& used) {
  Vocabulary words;
  for (const Expr& formula : query) words.collect(*formula);
  std::vector<Expr> instances;
  for (const Lemma& lemma : all_lemmas) {
    if (lemma.only_with && words.operands[*lemma.only_with].empty()) continue;
    const Expr formula = lemma.formula();
    for (const std::vector<Expr>& values : bindings_for(lemma, words)) {
      const Expr instance = linearize(lang::substitute(formula, {0, 1, 2, 3, 4, 5}, values));
      if (instance->op == Op::number || instances.size() == max_instances) continue;
      instances.push_back(instance);
      used.insert(lemma.name);
      if (lemma.scope == Scope::defining) words.collect(*instance);
    }
  }
  return instances;
}

}  // namespace grundy::conjecture
