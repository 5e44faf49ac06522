// The auditor must object to what is false, and never to what is true.
#include <fmt/format.h>

#include "conjecture/audit/referee.hpp"
#include "conjecture/verdicts.hpp"
#include "misere/quotient.hpp"
#include "tests/rig.hpp"
#include "tests/unit/lang/random_formula.hpp"
#include "tests/unit/rules/random_rules.hpp"

namespace grundy::tests {
namespace {

namespace audit = conjecture::audit;
using lang::Int;

constexpr const char* two_heaps = "state a >= 0, b >= 0\nmove x in 1..a -> (a - x, b)\nmove x in 1..b -> (a, b - x)\n";
constexpr const char* take_up_to = "param k\nstate n >= 0\nmove x in 1..k -> n - x\n";

struct Told {
  std::string rules;
  std::string claim;
  std::string value;  // the hypothesis
  std::string assume{};
  Convention convention = Convention::normal;
};

/// What the auditor says when it is told that the claim was proved by that formula for g.
std::string objection_to(const Told& told) {
  Rig rig(told.convention);
  const loading::GameType type = rig.script(told.rules);
  const auto game = audit::define(type.symbolic, {}, rig.budget);
  std::vector<std::string> bindings;
  for (const std::string& name : game->names) bindings.push_back(name + "=1");
  sweep::Sweep sweep(type, bindings, rig.context);
  sweep::Answers answers(sweep);
  const audit::Theorem theorem{told.convention,
                               answers.compile("claim", told.claim),
                               answers.compile("assumption", told.assume),
                               {.of_values = true, .formula = answers.compile("value", told.value)}};
  return audit::check(theorem, *game, {audit::usual_steps, rig.budget}).value_or("");
}

std::string objection_to_value(const std::string& rules, const std::string& value) {
  return objection_to({rules, "g == (" + value + ")", value});
}

std::shared_ptr<sums::Game> heap_game(Rig& rig, const std::string& name) {
  sweep::Sweep sweep(rig.builtin(name), {"n=0"}, rig.context);
  sweep.next();
  return sweep.game();
}

TEST_CASE("an enclosure has every value of a formula") {
  detail::Budget budget(1 << 24);
  std::size_t bounded = 0;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    Dice dice(seed);
    const std::string text = random_formula(dice, 3);
    lang::Scope scope;
    const std::size_t a = scope.declare("a")->slot();
    const std::size_t b = scope.declare("b")->slot();
    const lang::Expr formula = scope.resolve(lang::Parser({"test", text}).whole());
    const auto stretch = [&] {
      const Int low = dice.between(-6, 40);
      return audit::Enclosure{low, low + dice.between(0, 5)};
    };
    const std::array ranges{stretch(), stretch()};
    lang::Evaluator evaluator(budget);
    audit::Encloser encloser(evaluator);
    encloser.open(a, ranges[0]);
    encloser.open(b, ranges[1]);
    const audit::Enclosure values = encloser.of(*formula);
    bounded += values.high < INT64_MAX ? 1 : 0;
    bool has_all = true;
    for (Int x = ranges[0].low; x <= ranges[0].high; ++x) {
      for (Int y = ranges[1].low; y <= ranges[1].high; ++y) {
        evaluator[a] = x;
        evaluator[b] = y;
        has_all = has_all && values.has(evaluator.attempt(*formula).value_or(values.low));
      }
    }
    CAPTURE(seed, text);
    REQUIRE(has_all);
  }
  CHECK(bounded > 2000);
}

TEST_CASE("the referee agrees with the general solver on random games") {
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < 90; ++seed) {
    RulesMaker maker(seed);
    const RandomRules rules = seed % 3 == 0 ? maker.heap() : seed % 3 == 1 ? maker.numbers() : maker.collections();
    Rig rig(seed % 2 == 0 ? Convention::normal : Convention::misere);
    rig.context.plain = true;
    CAPTURE(seed, rules.text);
    error_of([&] {  // some of these games have cycles, or overflow
      sweep::Sweep sweep(rig.script(rules.text), rules.bindings, rig.context);
      if (!sweep.next() || sweep.game()->can().scores) return;
      const auto definition = conjecture::definition_of(*sweep.game());
      audit::Referee referee(*definition, rig.context.convention);
      audit::Allowance allowance(5000, rig.budget);
      for (bool more = true; more; more = sweep.next_position()) {
        const std::optional<Int> value = referee.value(sweep.state(), allowance);
        if (!value) return;
        REQUIRE(sweep.game()->grundy(sweep.state()) == static_cast<Nimber>(*value));
        ++compared;
      }
    });
  }
  CHECK(compared > 2000);
}

TEST_CASE("the auditor accepts true theorems") {
  CHECK(objection_to_value(two_heaps, "a xor b").empty());
  CHECK(objection_to({take_up_to, "g == 0 => n % (k + 1) == 0", "n % (k + 1)", "k >= 1000"}).empty());
  CHECK(objection_to({take_up_to, "g == n", "n % (k + 1)", "k >= 1 and n <= k"}).empty());
  CHECK(objection_to_value("state n >= 1\nmove x in divisors(n) if x < n -> n - x", "ctz(n)").empty());
  CHECK(objection_to_value("state n >= 1e12\nmove x in 1..1e18 -> n - x", "n - 1e12").empty());
  CHECK(objection_to_value("state n >= 0\nmove x in 1..n / 2 -> n - x", "n % 2 == 0 ? n / 2 : g(n / 2)").empty());
  CHECK(objection_to({"state n >= 0\nmove x in 1..2 -> n - x", "lose <=> n % 3 == 1", "[1, 0, 2][n % 3]", "",
                      Convention::misere})
            .empty());
}

TEST_CASE("the auditor finds where a theorem is false") {
  CHECK(has(objection_to_value(two_heaps, "a + b"), "at a=1 b=1,"));
  CHECK(has(objection_to({take_up_to, "g == 0 => n == 0", "n % (k + 1)", "k >= 1000"}), "the claim is false"));
  CHECK(has(objection_to({take_up_to, "g == n", "n", "k >= 1e9"}), "no move leads to the value 0"));
  CHECK(has(objection_to_value(two_heaps, "a > 100000 ? -1 : a xor b"), "no natural number"));
  CHECK(has(objection_to({take_up_to, "win", "1", "k < 0 and k > 0"}), "no position"));
  for (const char* wrong : {"0", "(a xor b) + 1", "(a xor b) - 1"}) {
    const std::string objection =
        objection_to_value(two_heaps, fmt::format("a == 2 ** 50 + 3 and b == 7 ? {} : a xor b", wrong));
    CAPTURE(wrong, objection);
    CHECK(has(objection, "a=1125899906842627 b=7"));
  }
  const std::string three = "state n >= 0\nmove x in 1..3 -> n - x\n";
  CHECK(has(objection_to_value(three, "3 * n + 7 == 3e12 + 10 ? 0 : n % 4"), "at n=100000000000"));
  CHECK_FALSE(objection_to_value(three, "n % 1000003 == 700001 ? 5 : n % 4").empty());
  CHECK(has(objection_to_value(three + "move if n == 1e15 -> 0", "n % 4"), "the move to n=0"));
  CHECK(has(objection_to_value(three + "move if n == 1e15 and 1 / (n - n) == 2 -> 1", "n % 4"), "undefined"));
  CHECK(has(objection_to_value(three + "move if n == 5 -> 6", "n % 4"), "need not end"));
}

TEST_CASE("the auditor holds a period against the terms and the rules") {
  Rig rig;
  const auto kayles = heap_game(rig, "octal:0.77");
  const analysis::PeriodReport right = analysis::find_period(*kayles, 1000, false);
  const auto objection = [&](const std::function<void(analysis::PeriodReport&)>& change) {
    analysis::PeriodReport report = right;
    change(report);
    return conjecture::audit_period(report, kayles.get(), false, false);
  };
  CHECK(objection([](auto& /*report*/) {}).empty());
  CHECK(has(objection([](auto& report) { --report.period->preperiod; }), "at 70, the period fails"));
  CHECK(has(objection([](auto& report) { ++report.period->preperiod; }), "already holds"));
  CHECK(has(objection([](auto& report) { report.period->period *= 2; }), "the period 12 holds too"));
  CHECK(has(objection([](auto& report) { report.period->saltus = 1; }), "the period fails"));
  const auto misread = [&](auto& report) { report.term = [&](Int n) { return n == 9 ? 5 : right.term(n); }; };
  CHECK(has(objection(misread), "at n=9,"));
  const auto early = [](auto& report) {  // the terms from 58 to 69 do come round again, all but the next
    report.last_heap = 69;
    report.period = {57 + 1 - 12, 12};
    report.window_start = 58;
  };
  CHECK_FALSE(objection(early).empty());
}

TEST_CASE("the auditor plays a quotient out") {
  Rig rig(Convention::misere);
  const auto game = heap_game(rig, "octal:0.123");
  const std::vector<sums::Term> position{{game, {9}}};
  for (const bool of_heaps : {true, false}) {
    const QuotientResult right = of_heaps ? misere::quotient_of_heaps(*game, 100, rig.budget)
                                          : misere::quotient_of_followers(position, rig.budget);
    const auto objection = [&](const std::function<void(QuotientResult&)>& change) {
      QuotientResult quotient = right;
      change(quotient);
      return conjecture::audit_quotient(quotient, *game, std::span(position).first(of_heaps ? 0 : 1), false);
    };
    CAPTURE(of_heaps);
    CHECK(objection([](auto& /*quotient*/) {}).empty());
    CHECK(has(objection([](auto& quotient) { ++quotient.order; }), "elements"));
    CHECK(has(objection([](auto& quotient) { quotient.p_portion.pop_back(); }), "a loss, and not a win"));
    CHECK_FALSE(objection([](auto& quotient) { quotient.phi[3] = "1"; }).empty());
    if (of_heaps) CHECK_FALSE(objection([](auto& quotient) { --quotient.period; }).empty());
  }
}

}  // namespace
}  // namespace grundy::tests
