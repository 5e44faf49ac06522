#include <fmt/format.h>

#include "conjecture/fit/observations.hpp"
#include "conjecture/guess/sweep_choice.hpp"
#include "solve/pattern.hpp"
#include "tests/rig.hpp"

namespace grundy::tests {
namespace {

using conjecture::Observations;
using lang::Int;

/// The square of that side, with the inner rows fitted.
Observations observed(const lang::Node& wins, Int side, const detail::Budget& budget) {
  Observations data;
  data.variables = {lang::variable("a", 0), lang::variable("b", 1)};
  data.truth_valued = true;
  lang::Evaluator evaluator(budget);
  const auto add = [&](Int a, Int b) {
    evaluator[0] = a;
    evaluator[1] = b;
    data.add({a, b}, evaluator.truth(wins) ? 1 : 0);
  };
  for (Int shell = 0; shell < side; ++shell) {
    for (Int other = 0; other <= shell; ++other) {
      add(shell, other);
      if (other != shell) add(other, shell);
    }
  }
  data.fitted = conjecture::fitted_rows(data.points.size());
  return data;
}

std::string random_piece(Dice& dice) {
  const std::array numbers{dice.between(0, 4), dice.between(2, 3), dice.between(0, 1)};
  const auto shape = dice.pick<std::string>({"a == b + {0} and a % {1} == {2}", "b == 2 * a + {0}",
                                             "a == {0} and b % {1} == {2}", "a > b + {0} and b % {1} == {2}",
                                             "a == {0} and b == {1}", "a % 2 == {2} and b % {1} == 0 and b > {0}"});
  return fmt::format(fmt::runtime(shape), numbers[0], numbers[1], numbers[2]);
}

TEST_CASE("a union of linear pieces is found, and holds far beyond its table", "[guess]") {
  const Rig rig;
  lang::Scope scope;
  scope.declare("a");
  scope.declare("b");
  for (unsigned seed = 0; seed < 25; ++seed) {
    Dice dice(seed);
    std::string losses = random_piece(dice);
    for (int more = 0; more < 2; ++more) losses += " or " + random_piece(dice);
    CAPTURE(losses);
    const lang::Expr wins = scope.resolve(lang::Parser({"test", "not (" + losses + ")"}).whole());
    const lang::Expr found = conjecture::fit_sectors(observed(*wins, 70, rig.budget), rig.budget);
    REQUIRE(found);
    const lang::Expr reread = scope.resolve(lang::Parser({"test", to_string(*found)}).whole());
    CHECK(conjecture::fits(observed(*wins, 150, rig.budget), reread, rig.budget));
  }
}

TEST_CASE("no formula is offered for noise", "[guess]") {
  const Rig rig;
  Dice dice(3);
  Observations data = observed(*lang::number(1), 30, rig.budget);
  for (Int& result : data.results) result = dice.one_in(9) ? 0 : 1;
  CHECK(conjecture::fit_formulas(data, {}, rig.budget).empty());
}

TEST_CASE("ranges are chosen for what is unbound and has no default or start", "[guess]") {
  Rig rig;
  const auto chosen = [&](const std::string& rules, const std::vector<std::string>& given) {
    std::string names;
    for (const sweep::Argument& argument :
         conjecture::SweepChoice(rig.script(rules + "\nmove -> (a - 1, b)"), given, false).first()) {
      const std::string binding = argument.to_string();
      names += binding.substr(0, binding.find("..")) + " ";
    }
    return names;
  };
  CHECK(chosen("param k\nparam d = 2\nstate a >= 3, b >= -2", {}) == "k=1 a=3 b=-2 ");
  CHECK(chosen("param k\nstate a >= 0, b >= 0", {"k=7", "b=a-1"}) == "k=7 a=0 b=a-1 ");
  CHECK(chosen("state a >= 0, b >= 0\nstart b = a", {}) == "a=0 ");
}

TEST_CASE("guess proves what a person would write", "[guess][long]") {
  const std::string two = "state a >= 0, b >= 0\n";
  const std::vector<std::pair<std::string, std::string>> games{
      {"state a >= 0, b >= 0, c >= 0\nmove i in 0..1, j in 0..1, k in 0..1 if i + j + k > 0 -> (a - i, b - j, c - k)",
       "a % 2 != 0 or b % 2 != 0 or c % 2 != 0"},
      {two + "move x in 1..10 -> (a - x, b)\nmove x in 1..8 -> (a, b - x)", "a % 11 != b % 9"},
      // The first table ends before the period does.
      {"state n >= 0\nmove x in 1..700 -> n - x", "n % 701 != 0"}};
  for (const auto& [rules, formula] : games) {
    Rig rig;
    const solve::Pattern found = solve::guess(rig.script(rules), {}, rig.context, false).win.value_or(solve::Pattern{});
    CAPTURE(rules, found.proof.reason);
    CHECK(found.formula == formula);
    CHECK(found.proved);
  }
}

TEST_CASE("a counterexample leads guess to a larger table", "[guess][long]") {
  Rig rig;
  const solve::Guess found =
      solve::guess(rig.script("state n >= 0\nmove -> n - 1\nmove if n == 1000 -> 0"), {"n=0..100"}, rig.context, false);
  const solve::Pattern win = found.win.value_or(solve::Pattern{});
  CAPTURE(win.formula);
  CHECK(win.proved);
  REQUIRE(found.range.size() == 1);
  CHECK(found.range[0].to_string() == "n=0..100");
}

}  // namespace
}  // namespace grundy::tests
