#include <fmt/ranges.h>

#include "conjecture/automata/conditions.hpp"
#include "conjecture/automata/table.hpp"
#include "conjecture/smt/script.hpp"
#include "solve/theorem.hpp"
#include "tests/rig.hpp"

namespace grundy::tests {
namespace {

namespace automata = conjecture::automata;
using conjecture::Point;
using conjecture::Statement;
using lang::Int;

Statement statement_of_rules(const std::string& rules) {
  return {lang::parse_rules("test.game", rules), {}, lang::number(1), nullptr};
}

std::string automatic_term(Dice& dice, int depth, bool in_binary) {
  if (depth == 0) return dice.pick<std::string>({"a", "b", "a", "b", std::to_string(dice.between(0, 9))});
  const std::string anywhere = dice.pick<std::string>(
      {"{0} + {1}", "{0} - {1}", "-{0}", "3 * {0}", "{0} / 3", "{0} / -2", "{0} % 5", "{0} % -3", "min({0}, {1})",
       "max({0}, {1})", "abs({0})", "{0} < {1}", "{0} == {1}", "{0} > 2 ? {1} : 4", "{0} in [1, {1}]",
       "[4, {1}, 2][{0}]", "{0} and 6 / ({1} % 3)", "any(x == 2 * {1} for x in -3..{0})"});
  const std::string by_digits =
      in_binary ? dice.pick<std::string>({"{0} xor {1}", "{0} & {1}", "{0} | {1}", "ispow2({0})", "ctz({0}) % 3",
                                          "2 ** ctz({0})", "2 ** ilog2({0})", "popcount({0}) % 2",
                                          "ctz({0}) < ctz({1})", "{0} >> 2", "popcount({0}) >= 2"})
                : dice.pick<std::string>({"floorphi({0})", "isfib({0})"});
  const std::string left = automatic_term(dice, depth - 1, in_binary);
  const std::string right = automatic_term(dice, dice.between(0, depth - 1), in_binary);
  return "(" + fmt::format(fmt::runtime(dice.one_in(3) ? by_digits : anywhere), left, right) + ")";
}

bool fits(const conjecture::Automaton& /*found*/) { return true; }

TEST_CASE("a translated formula has the evaluator's value, and its faults", "[long][automata]") {
  const Rig rig;
  const Statement statement = statement_of_rules("state a >= -20, b >= -3\nmove -> (a - 1, b)");
  int translated = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    const bool in_binary = seed % 6 != 0;
    const std::string text = automatic_term(dice, in_binary ? 2 : 1, in_binary);
    CAPTURE(seed, text);
    lang::Scope scope = statement.rules.scope;
    const lang::Expr formula = scope.resolve(lang::Parser({"test", text}).whole());
    automata::Translator translator(statement, in_binary ? automata::binary : automata::fibonacci, *rig.context.budget);
    std::vector<automata::Condition> mistakes;
    try {
      const automata::Formula fault = translator.undefined(*formula);
      for (int i = 0; i < 8; ++i) {
        const Point point{dice.between(-20, 40), dice.between(-3, 8)};
        lang::Evaluator evaluator(*rig.context.budget);
        const auto equals = [&](const lang::Expr& term, Int value) {
          return translator.truth(*lang::make(lang::Op::equal, {term, lang::number(value)}));
        };
        automata::Formula here = automata::Formula::constant(true);
        for (std::size_t field = 0; field < point.size(); ++field)
          here &= equals(statement.variables[field], evaluator[statement.variables[field]->slot()] = point[field]);
        const std::optional<Int> value = evaluator.attempt(*formula);
        const automata::Formula other =
            translator.truth(*lang::make(lang::Op::not_equal, {formula, lang::number(value.value_or(0))}));
        mistakes.push_back({"it agrees", here & (value ? fault | other | (!equals(formula, *value)) : !fault)});
      }
    } catch (const conjecture::Unsupported&) {
      continue;
    }
    CHECK(decide(translator, mistakes, *rig.context.budget).witness.value_or(Point{}).empty());
    ++translated;
  }
  CHECK(translated >= 50);
}

TEST_CASE("every numeration's adder is proved", "[long][automata]") {
  const Rig rig;
  for (const automata::Numeration& numeration : automata::numerations()) {
    CAPTURE(numeration.name());
    CHECK(!decide_adder(numeration, *rig.context.budget).failed);
  }
}

std::string wythoff_variant(Dice& dice) {
  const auto condition = [&] {
    return dice.pick<std::string>({"min(x, y) == 0", "x * y == 0 and (x + y) % 2 == 1", "x == y", "abs(x - y) <= 1",
                                   "max(x, y) < 2 * min(x, y)", "3 - max(x, 2 * y) >= 0",
                                   "(y >= 1 ? x == 2 * y : x < a)", "min(x, y) > 0 and abs(a - b) > x + y"});
  };
  const std::string first = condition();
  const std::string second = condition();
  return fmt::format(
      "state a >= {}, b >= 0\n{}move x in 0..a + 2, y in 0..b if x + y > 0 and ({} or {}) -> (a - x, b - y)\n",
      dice.between(-2, 1), dice.one_in(4) ? "where a <= b\n" : "", first, second);
}

TEST_CASE("the sieve finds the solver's losses", "[long][automata]") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    Dice dice(seed);
    Rig rig(seed % 2 == 0 ? Convention::normal : Convention::misere);
    const std::string rules = wythoff_variant(dice);
    CAPTURE(seed, rules);
    const Statement statement = statement_of_rules(rules);
    const Int offset = automata::unknowns_of(statement)[0].offset;
    std::optional<automata::LossScan> sieve = automata::LossScan::of(statement, rig.context, 60 * engines::billion);
    REQUIRE(sieve);
    std::vector<Point> sieved;
    if (sieve) sieve->each_loss({19, 14}, [&](const Point& loss) { sieved.push_back({loss[0] + offset, loss[1]}); });
    std::vector<Point> solved;
    sweep::Sweep sweep(rig.script(rules), {fmt::format("a={}..{}", offset, offset + 18), "b=0..13"}, rig.context,
                       sweep::Sweep::Over::valid_positions);
    while (sweep.next()) {
      if (sweep.game()->outcome(sweep.state()) == sums::Result::loss)
        solved.emplace_back(sweep.state().begin(), sweep.state().end());
    }
    CHECK(sieved == solved);
  }
}

TEST_CASE("a learnt automaton is proved, and agrees with the solver", "[long][automata]") {
  struct Example {
    std::string rules;
    std::string numeration;
    bool of_values = false;
    Convention convention = Convention::normal;
  };
  const std::string nim = "state a >= 0, b >= 0\nmove x in 1..a -> (a - x, b)\nmove x in 1..b -> (a, b - x)\n";
  for (const auto& [rules, numeration, of_values, convention] : std::vector<Example>{
           {nim + "move x in 1..a -> (a - x, b - x)", "fibonacci", false, Convention::misere},
           {nim + "move x in 1..a, y in max(1, x - 1)..x + 1 -> (a - x, b - y)", "u(n) = 2 u(n-1) + u(n-2)"},
           {"state a >= 0, b >= 0\nmove x in 1..min(a, b) -> (a - x, 2 * x)", "fibonacci"},
           {"state a >= -4, 0 <= b <= 0\nmove x in 1..2 -> (a - x, b)\nmove if a > 0 -> (a / 3, b)", "base 3"},
           {nim, "binary", true, Convention::misere}}) {
    CAPTURE(rules);
    Rig rig(convention);
    const auto found =
        conjecture::find_automaton(statement_of_rules(rules), of_values, rig.context, 120 * engines::billion, fits);
    REQUIRE((found && found->proved()));
    if (!found) continue;
    CHECK(found->numeration.name() == numeration);
    sweep::Sweep sweep(rig.script(rules), {"a=-4..40", "b=0..30"}, rig.context, sweep::Sweep::Over::valid_positions);
    while (sweep.next()) {
      const sums::Assessment solved = sweep.game()->assess(sweep.state(), of_values);
      REQUIRE(found->at({sweep.state().begin(), sweep.state().end()}) ==
              static_cast<Int>(solved.grundy.value_or(solved.outcome == sums::Result::win ? 1 : 0)));
    }
  }
}

TEST_CASE("an automaton that is wrong only far out is neither proved nor reported", "[long][automata]") {
  const Rig rig;
  const Statement statement = statement_of_rules("state n >= 0\nmove -> n - 1\nmove if n > 1e12 -> 0");
  CHECK(!conjecture::find_automaton(statement, false, rig.context, 1 * engines::billion, fits));
}

}  // namespace
}  // namespace grundy::tests
