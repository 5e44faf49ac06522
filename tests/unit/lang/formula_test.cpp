#include <numeric>

#include "conjecture/smt/lemmas.hpp"
#include "conjecture/smt/script.hpp"
#include "lang/algebra/ranges.hpp"
#include "lang/eval/batch.hpp"
#include "lang/syntax/parser.hpp"
#include "lang/tree/scope.hpp"
#include "tests/unit/lang/random_formula.hpp"

namespace grundy::tests {
namespace {

using lang::Expr;
using lang::Int;

/// a and b have the slots 0 and 1.
Expr compiled(const std::string& text) {
  lang::Scope scope;
  scope.declare("a");
  scope.declare("b");
  return scope.resolve(lang::Parser({"test", text}).whole());
}

struct Desk {
  std::string value(const std::string& text) { return to_string(evaluator.value(*compiled(text))); }
  std::optional<Int> at(const Expr& formula, Int a, Int b) {
    evaluator[0] = a;
    evaluator[1] = b;
    return evaluator.attempt(*formula);
  }

  detail::Budget budget{1 << 20};
  lang::Evaluator evaluator{budget};
};

TEST_CASE("formulas mean what the manual says") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1_000 + 2.5e3 * 2", "6000"},
      {"-2 ** 2", "-4"},
      {"2 ** 3 ** 2", "512"},
      {"[-7 / 2, -7 % 2, 7 % -2, 7 // 2]", "[-4, 1, -1, 3]"},
      {"6 xor 3 == 5", "1"},
      {"1 | 2 xor 3 & 4 << 1 + 1", "3"},
      {"not 1 == 2", "1"},
      {"0 => 0 => 0", "1"},
      {"2 <=> 3", "1"},
      {"1 < 2 <= 2 < 3", "1"},
      {"0 ? 1 : 0 ? 2 : 3", "3"},
      {"0 and 1 / 0", "0"},
      {"1 || 1 / 0", "1"},
      {"3 ≤ 4 − 1", "1"},
      {"5 in 1..1e18", "1"},
      {"5 not in [1, 2]", "1"},
      {"[x * y for x in 1..3 if x != 2 for y in [1, 10]]", "[1, 10, 3, 30]"},
      {"sum(x for x in 1..100)", "5050"},
      {"any(x == 3 for x in 1..1e18)", "1"},
      {"[[1, 2], [3]][1] == [3]", "1"},
      {"[min(3, 1, 2), max([4, 9]), gcd(12, -18), lcm(4, 6), len([])]", "[1, 9, 6, 12, 0]"},
      {"[isqrt(9223372036854775807), fact(20), fib(92)]", "[3037000499, 2432902008176640000, 7540113804746346429]"},
      {"[ctz(48), ilog2(48), popcount(48), spf(91), primepi(100), bigomega(360)]", "[4, 5, 2, 7, 25, 6]"},
      {"[floorphi(fib(80)), floorphi(fib(81)), floorphi(-1)] == [fib(81) - 1, fib(82), -2]", "1"},
      {"[isprime(2 ** 61 - 1), isprime(3215031751), issquare(-4), isfib(144), ispow2(0)]", "[1, 0, 0, 1, 0]"},
      {"[0b101, 0xFf, nimmul(2, 3), nimmul(256, 256), nimsum([1, 2, 4])]", "[5, 255, 1, 384, 7]"},
      {"[partitions(4), partitions(5, 2), subsets([3, 1, 2], 2), subsets(1..2)]",
       "[[[1, 1, 1, 1], [1, 1, 2], [1, 3], [2, 2], [4]], [[1, 4], [2, 3]], [[1, 2], [1, 3], [2, 3]], [[], [1], [2], "
       "[1, 2]]]"},
      {"[path(3), cycle(3), complete(2), grid(2, 2)]",
       "[[[1], [0, 2], [1]], [[1, 2], [0, 2], [0, 1]], [[1], [0]], [[1, 2], [0, 3], [0, 3], [1, 2]]]"},
      {"[valuation(162, 3), valuation(-32, 4), valuation(7, 2)]", "[4, 2, 0]"},
      {"edges(wheel(5))", "[[0, 1], [0, 2], [0, 3], [0, 4], [1, 2], [1, 4], [2, 3], [3, 4]]"},
      {"components(cycle(7), [6, 2, 0, 4, 3])", "[[0, 6], [2, 3, 4]]"},
      {"[divisors(12), primes(11), primefactors(360), digits(105)]",
       "[[1, 2, 3, 4, 6, 12], [2, 3, 5, 7, 11], [2, 3, 5], [1, 0, 5]]"}};
  for (const auto& [text, wanted] : cases) {
    CAPTURE(text);
    CHECK(Desk().value(text) == wanted);
  }
}

TEST_CASE("bad formulas get their cause and place") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a == b == 1", "column 8: only < <= > >= can be chained; add parentheses"},
      {"3 * 10^6", "10**6"},
      {"max(1,000,000)", "does not group digits"},
      {"a = 1", "write =="},
      {"1.5", "no fractions"},
      {"2a", "not a number"},
      {"9223372036854775808", "overflows"},
      {"2 ** 63", "overflows"},
      {"(-9223372036854775807 - 1) / -1", "overflows"},
      {"1 << 64", "overflows"},
      {"fact(21)", "overflows"},
      {"1 % 0", "zero"},
      {"ctz(0)", "undefined"},
      {"valuation(0, 3)", "undefined"},
      {"valuation(3, 1)", "at least 2"},
      {"isqrt(-1)", "at least 0"},
      {"[1][1]", "outside"},
      {"min([])", "empty"},
      {"isprim(3)", "did you mean 'isprime'"},
      {"c", "unknown name 'c'"},
      {"1 + [2]", "a number is needed"},
      {"(1 + 2", "never closed"},
      {"1 ≈ 1", "U+2248"},
      {"primes(1e9)", "limit"},
      {std::string(300, '(') + "1" + std::string(300, ')'), "limit"}};
  for (const auto& [text, wanted] : cases) {
    const std::string message = error_of([&, formula = text] { Desk().value(formula); });
    CAPTURE(text, message);
    CHECK(has(message, wanted));
  }
}

TEST_CASE("sums are printed as a person would write them") {
  const std::vector<std::pair<std::string, std::string>> cases{{"a + -2", "a - 2"},
                                                               {"a - 0", "a"},
                                                               {"b * (0 + a)", "b * a"},
                                                               {"a - -2 * b", "a + 2 * b"},
                                                               {"a + -(a + b)", "a - (a + b)"}};
  for (const auto& [text, wanted] : cases) CHECK(to_string(*compiled(text)) == wanted);
}

TEST_CASE("every operator has one row of traits") {
  for (const lang::Traits& row : lang::operators()) CHECK(&traits(row.op) == &row);
}

void compare_forms(Desk& desk, const Expr& formula, Int b) {
  const Expr printed = compiled(to_string(*formula));
  const Expr linear = conjecture::linearize(formula);
  const Expr defined = conjecture::defined(formula);
  std::array<Int, 9> as{};
  std::iota(as.begin(), as.end(), -3);
  desk.evaluator[1] = b;
  const auto bounds = lang::bounds_of(*formula, 0, {as.front(), as.back()}, desk.evaluator);
  std::array<Int, as.size()> batched{};
  const std::array<lang::Batch::Binding, 1> column{{{0, as.data()}}};
  const std::string fault =
      error_of([&] { lang::Batch(desk.evaluator).evaluate(*formula, column, as.size(), batched.data()); });
  bool all_defined = true;
  for (std::size_t i = 0; i < as.size(); ++i) {
    const std::optional<Int> value = desk.at(formula, as[i], b);
    CAPTURE(as[i], b);
    REQUIRE(desk.at(printed, as[i], b) == value);
    all_defined = all_defined && value;
    if (!value) {
      // The prover's integers are unbounded, so only an overflow may escape it.
      REQUIRE(
          (desk.at(defined, as[i], b) != 1 || has(error_of([&] { desk.evaluator.number(*formula); }), "overflows")));
      continue;
    }
    REQUIRE(desk.at(defined, as[i], b).value_or(1) == 1);
    REQUIRE(desk.at(linear, as[i], b).value_or(*value) == *value);
    REQUIRE((!bounds || (bounds->low <= *value && *value <= bounds->high)));
    REQUIRE((fault != "no error" || batched[i] == *value));
  }
  REQUIRE(all_defined == (fault == "no error"));
}

TEST_CASE("printing, batches, intervals and the prover's form agree with the evaluator") {
  Dice dice(7);
  Desk desk;
  for (int round = 0; round < 1500; ++round) {
    const std::string text = random_formula(dice, 3);
    CAPTURE(text);
    compare_forms(desk, compiled(text), dice.between(-2, 5));
  }
}

TEST_CASE("every lemma holds by brute force") {
  Desk desk;
  for (const conjecture::Lemma& lemma : conjecture::lemmas()) {
    const Expr formula = lemma.formula();
    std::vector<std::size_t> slots;
    for (std::size_t slot = 0; slot < 6; ++slot) {
      if (lang::mentions(*formula, slot)) slots.push_back(slot);
    }
    const std::array<Int, 5> reach{0, 20, 18, 12, 8};  // by the number of variables
    std::string counterexample;
    const auto search = [&](const auto& self, std::size_t next) -> void {
      if (next == slots.size()) {
        if (desk.evaluator.attempt(*formula) != 1)
          counterexample = lang::to_string(
              *lang::list_of({desk.evaluator[0], desk.evaluator[1], desk.evaluator[2], desk.evaluator[3]}));
        return;
      }
      const Int high = lemma.first == lang::Op::fact || slots.size() > 1 ? reach.at(slots.size()) : 3000;
      for (Int value = slots[next] == 4 ? 1 : -5; value <= high; ++value) {  // a modulus is positive
        desk.evaluator[slots[next]] = value;
        self(self, next + 1);
      }
    };
    search(search, 0);
    CAPTURE(lemma.name);
    CHECK(counterexample.empty());
  }
}

TEST_CASE("text is read however it was saved") {
  using namespace std::string_literals;
  for (const std::string& bytes : {"a\né"s,
                                   "\xef\xbb\xbf"
                                   "a\r\né"s,
                                   "a\ré"s,
                                   "\xff\xfe"
                                   "a\0\r\0\n\0\xe9\0"s,
                                   "\xfe\xff\0a\0\n\0\xe9"s}) {
    CHECK(lang::decode_text("f", bytes) == "a\né");
  }
  CHECK(has(error_of([] { lang::decode_text("f", "a\0\n\0\xe9\0"s); }), "UTF-8"));
}

}  // namespace
}  // namespace grundy::tests
