// Whatever the algebra says of a random formula must be true wherever the interpreter evaluates it.
#include "lang/algebra/facts.hpp"
#include "lang/syntax/parser.hpp"
#include "lang/tree/scope.hpp"
#include "tests/unit/lang/random_formula.hpp"

namespace grundy::tests {
namespace {

/// A random box of values for a and b, and formulas in them.
class AlgebraCase {
 public:
  explicit AlgebraCase(unsigned seed) : dice_(seed) {
    for (const char* name : {"a", "b"}) {
      const Int low =
          dice_.one_in(12) ? dice_.pick<Int>({INT64_MIN, INT64_MAX - 7, Int{1} << 31}) : dice_.between(-9, 9);
      box.push_back({low, low + dice_.between(0, 7)});
      ranges.set(scope_.declare(name)->slot(), box.back());
    }
  }

  Expr formula(int depth) { return scope_.resolve(lang::Parser({"test", random_formula(dice_, depth)}).whole()); }
  std::optional<Int> value(const Expr& formula) { return evaluator.attempt(*formula); }
  void each_point(const std::function<void()>& visit) {
    for (Int128 a = box[0].low; a <= box[0].high; ++a) {
      for (Int128 b = box[1].low; b <= box[1].high; ++b) {
        CAPTURE(evaluator[0] = static_cast<Int>(a), evaluator[1] = static_cast<Int>(b));
        visit();
      }
    }
  }

  Budget budget{std::size_t{1} << 28};
  lang::Evaluator evaluator{budget};
  lang::Constants constants{budget};
  lang::Ranges ranges{constants};
  std::vector<lang::Range> box;

 private:
  Dice dice_;
  lang::Scope scope_;
};

/// `check` says whether the algebra had something to say, which it must for a twentieth of the formulas.
void for_random_formulas(const std::function<bool(AlgebraCase&, const Expr&)>& check) {
  constexpr unsigned count = 3000;
  unsigned telling = 0;
  for (unsigned seed = 0; seed < count; ++seed) {
    AlgebraCase given(seed);
    const Expr formula = given.formula(1 + static_cast<int>(seed % 3));
    CAPTURE(seed, to_string(*formula));
    try {
      telling += check(given, formula) ? 1 : 0;
    } catch (const lang::Unsupported&) {
      continue;  // a coefficient overflows
    }
  }
  CHECK(telling > count / 20);
}

bool holds_value(const lang::Range& range, Int value) { return range.low <= value && value <= range.high; }

TEST_CASE("a range holds every value, and a safe formula has one everywhere", "[algebra]") {
  for_random_formulas([](AlgebraCase& given, const Expr& formula) {
    const lang::Range range = given.ranges.of(formula);
    given.each_point([&] {
      const std::optional<Int> value = given.value(formula);
      REQUIRE((value ? holds_value(range, *value) : !range.safe));
      const std::optional<lang::Range> along = bounds_of(*formula, 0, given.box[0], given.evaluator);
      if (along && value) REQUIRE(holds_value(*along, *value));
    });
    return range.safe && range.within(-1000, 1000);
  });
}

TEST_CASE("an extent holds every value that meets the facts", "[algebra]") {
  for_random_formulas([](AlgebraCase& given, const Expr& formula) {
    const Expr facts = given.formula(2);
    CAPTURE(to_string(*facts));
    const auto [low, high] = extent_of(formula, facts);
    const lang::Range range{low.value_or(INT64_MIN), high.value_or(INT64_MAX)};
    given.each_point([&] {
      const std::optional<Int> value = given.value(formula);
      if (value && given.value(facts).value_or(0) != 0) REQUIRE(holds_value(range, *value));
    });
    return low && high;
  });
}

TEST_CASE("a trend is kept from each value to the next", "[algebra]") {
  for_random_formulas([](AlgebraCase& given, const Expr& formula) {
    const lang::Trend trend = given.ranges.trend(formula, 0);
    if (trend == lang::Trend::unknown || !given.ranges.of(formula).safe) return false;
    given.each_point([&] {
      if (given.evaluator[0] == given.box[0].high) return;
      const Int before = given.evaluator.number(*formula);
      ++given.evaluator[0];
      const Int after = given.evaluator.number(*formula);
      REQUIRE((after == before || trend == (after > before ? lang::Trend::rising : lang::Trend::falling)));
    });
    return trend != lang::Trend::flat;
  });
}

TEST_CASE("simplifying keeps the value", "[algebra]") {
  for_random_formulas([](AlgebraCase& given, const Expr& formula) {
    const Expr plainer = in_plainer_terms(formula);
    const std::array simpler{folded(formula), tidied(formula), given.constants.fold(formula), simplified(formula),
                             lang::Linear(formula).formula()};
    given.each_point([&] {
      const std::optional<Int> value = given.value(formula);
      if (!value) return;
      for (const Expr& other : simpler) REQUIRE(given.value(other).value_or(*value) == *value);
      if (plainer) REQUIRE((given.value(plainer).value_or(*value) != 0) == (*value != 0));
    });
    return simpler[1]->size < formula->size;
  });
}

TEST_CASE("what facts imply is true where they hold", "[algebra]") {
  for_random_formulas([](AlgebraCase& given, const Expr& formula) {
    const Expr known = given.formula(2);
    CAPTURE(to_string(*known));
    if (!given.ranges.of(known).safe || !given.ranges.of(formula).safe) return false;
    const lang::Facts facts = lang::Facts(given.ranges).with(known);
    const bool is_true = facts.imply(formula);
    const bool is_natural = facts.imply(lang::Linear(formula));
    given.each_point([&] {
      if (!given.evaluator.truth(*known)) return;
      if (is_true) REQUIRE(given.evaluator.truth(*formula));
      if (is_natural) REQUIRE(given.evaluator.number(*formula) >= 0);
    });
    return is_true;
  });
}

}  // namespace
}  // namespace grundy::tests
