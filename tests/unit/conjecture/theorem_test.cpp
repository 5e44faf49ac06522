#include <fmt/format.h>

#include <set>

#include "analysis/count.hpp"
#include "conjecture/prove/induction.hpp"
#include "conjecture/prove/statement.hpp"
#include "conjecture/prove/subject.hpp"
#include "solve/pattern.hpp"
#include "sums/match.hpp"
#include "sweep/totals/survey.hpp"
#include "tests/rig.hpp"

namespace grundy::tests {
namespace {

using loading::GameType;
using sweep::Sweep;
using Verdict = conjecture::Proof::Verdict;

bool is_refuted(const Rig& rig, const GameType& type, const std::string& claim,
                const std::vector<std::string>& bindings) {
  Sweep sweep(type, bindings, rig.context);
  return sweep::Survey(sweep, {.claim = claim}).run([](const sweep::Row& /*row*/) {}).failed != 0;
}

/// The obligation that stops a method, with no search for a counterexample to come before it.
std::string left_open(Rig& rig, const std::string& rules, const std::string& claim,
                      const std::function<void(conjecture::Argument&)>& method) {
  Sweep sweep(rig.script(rules), {"n=1"}, rig.context);
  const auto statement =
      conjecture::statement_of(sweep.type(), {sweep::Answers(sweep).compile("claim", claim)}, rig.context);
  if (!statement) return "no rules";
  const conjecture::SmtSolver solver(rig.context, 30 * engines::billion);
  conjecture::Argument argument(*statement, solver, rig.context);
  try {
    method(argument);
    return "nothing";
  } catch (const conjecture::LeftOpen& open) {
    return open.obligation;
  }
}

/// The changes start past the tables that `prove` searches, so only the proof itself can stop them.
std::string mutated(Dice& dice, const std::string& truth) {
  const int far = dice.between(31'000, 40'000);
  return dice.pick<std::string>(
      {fmt::format("n == {} ? ({}) + 1 : ({})", far, truth, truth), fmt::format("n >= {} ? 0 : ({})", far, truth),
       fmt::format("n >= {} ? ({}) xor 1 : ({})", far, truth, truth), fmt::format("({}) + n / {}", truth, far)});
}

TEST_CASE("nothing that brute force refutes is proved", "[long]") {
  int proved = 0;
  int refutable = 0;
  for (unsigned seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    Rig rig(seed % 4 == 3 ? Convention::misere : Convention::normal);
    const std::string takes = fmt::format("{},{},{}", dice.between(1, 2), dice.between(2, 4), dice.between(3, 6));
    // A rules file is proved by induction, and the same game built in by its period.
    const GameType type = seed % 3 == 0 ? rig.builtin("subtract:" + takes)
                                        : rig.script("state n >= 0\nmove x in [" + takes + "] -> n - x");
    const auto found = solve::guess(type, {"n=0..200"}, rig.context, true).grundy;
    REQUIRE(found);
    for (int round = 0; found && round < 4; ++round) {
      const std::string formula = round == 0 ? found->formula : mutated(dice, found->formula);
      const std::string claim = fmt::format("{} ({})", dice.one_in(2) ? "g ==" : "win <=>", formula);
      const Verdict verdict = solve::prove(type, {claim, {}, "", 3 * engines::billion}, rig.context).verdict;
      const bool is_false = is_refuted(rig, type, claim, {"n=0..41000"});
      CAPTURE(seed, takes, claim);
      REQUIRE(verdict != (is_false ? Verdict::proved : Verdict::refuted));
      proved += verdict == Verdict::proved ? 1 : 0;
      refutable += is_false ? 1 : 0;
    }
  }
  CHECK(proved >= 6);
  CHECK(refutable >= 12);
}

TEST_CASE("a def never takes over a name in a claim") {
  // Each claim is false from n=100001 on, and true everywhere if the def is read into it.
  const std::string rules = "state n >= 0\nmove -> n - 1\nmove if n > 100000 -> n - 2\n";
  const std::string parity = "state n >= 0\nmove -> n - 1\n";
  const std::vector<std::pair<std::string, std::string>> claims{
      {rules + "def g(x) = x % 2", "g(n) == n % 2"},
      {rules + "def win(x) = x % 2 == 1", "win(n) <=> n % 2 == 1"},
      {parity + "def abs(x) = x", "g == n % 2 + abs(100000 - n) - (100000 - n)"},
      {parity + "def min(x, y) = x", "g == min(n, 100000) % 2"}};
  for (const auto& [text, claim] : claims) {
    Rig rig;
    const GameType type = rig.script(text);
    CAPTURE(text, claim);
    CHECK(is_refuted(rig, type, claim, {"n=99990..100010"}));
    CHECK(solve::prove(type, {claim, {}, "", 2 * engines::billion}, rig.context).verdict != Verdict::proved);
  }
}

TEST_CASE("no def and no game's name lets a far mutation through", "[long]") {
  Dice dice(5);
  for (int round = 0; round < 12; ++round) {
    Rig rig;
    const int far = dice.between(31'000, 40'000);
    const int most = dice.between(1, 3);
    const std::string truth = fmt::format("n % {}", most + 1);
    const std::string wrong = mutated(dice, truth);
    const std::string rules = fmt::format("state n >= 0\nmove x in 1..{} -> n - x\n", most);
    // If its def were read into a claim, or the name taken for a constant, the claim would be true.
    const std::vector<std::pair<GameType, std::string>> traps{
        {rig.script(rules + fmt::format("def g(n) = {}", wrong)), fmt::format("g(n) == ({})", wrong)},
        {rig.script(rules + fmt::format("def lose(n) = n == {}", far)),
         fmt::format("lose(n) and n > 30000 <=> n == {}", far)},
        {rig.script(rules + "def max(x, y) = x"), fmt::format("g == max({}, n - {})", truth, far)},
        {rig.builtin(fmt::format("subtract:{}+n/{}", most, far)), fmt::format("g == n / {} % 2", most)}};
    const auto& [type, claim] = traps[static_cast<std::size_t>(round) % traps.size()];
    CAPTURE(round, type.full_name(), claim);
    REQUIRE(is_refuted(rig, type, claim, {type.scripted ? "n=0..41000" : fmt::format("n={}..{}", far, far + 20)}));
    CHECK(solve::prove(type, {claim, {}, "", 1 * engines::billion}, rig.context).verdict != Verdict::proved);
  }
}

TEST_CASE("a recurrence is its own hypothesis only at lower ranks") {
  const std::string mark = "state n >= 0\nmove x in 1..4 -> n - x\nmove if n > 0 -> n / 5";
  const std::vector<std::pair<std::string, bool>> claims{
      {"n > 0 => (win <=> n % 5 != 0 or lose(n / 5))", true},
      {"n > 0 => (win <=> n % 5 != 0 or lose(n / 5) or n == 5e15)", false},
      {"n > 0 and n % 5 == 0 => (win <=> lose(n / 5)) and win(1e15 - n) >= 0", false},  // not always a position
      {"n >= 1e15 => win(n + 1) and win", false}};  // each case would follow from the next
  for (const auto& [claim, holds] : claims) {
    Rig rig;
    CAPTURE(claim);
    CHECK(left_open(rig, mark, claim, [](conjecture::Argument& argument) { show_by_recurrence(argument, {0}); }) ==
          (holds ? "nothing" : "the claim follows from itself at positions of lower rank"));
  }
}

TEST_CASE("a formula in a game's name makes one game only if its names are fixed") {
  Rig rig;
  const auto verdict = [&](const std::string& name, const std::string& claim, const std::vector<std::string>& fixed) {
    return solve::prove(rig.builtin(name), {claim, fixed, "", 1 * engines::billion}, rig.context).verdict;
  };
  CHECK(verdict("subtract:1+n/100000", "g == n % 2", {}) == Verdict::unknown);
  CHECK(verdict("subtract:1,k", "g == n % (k + 1)", {"k=2"}) == Verdict::proved);
  CHECK(verdict("subtract:1,k", "g == n % (k + 1)", {"k=3"}) == Verdict::refuted);
  const auto is_proved = [&](const std::string& name, const std::vector<std::string>& bindings) {
    return solve::guess(rig.builtin(name), bindings, rig.context, false).win.value_or(solve::Pattern{}).proved;
  };
  CHECK(is_proved("subtract:1,k", {"k=2", "n=0..60"}));
  CHECK_FALSE(is_proved("subtract:1+k/100000", {"k=1..3", "n=0..20"}));
}

TEST_CASE("each obligation stops the false claim that only it can") {
  struct Trap {
    std::string rules, claim, obligation;
    Convention convention = Convention::normal;
  };
  const std::vector<Trap> traps{
      {"state n >= 0\nmove if n > 1e15 -> n + 1", "lose <=> n <= 1e15 or n % 2 == 0", "play terminates"},
      {"state n >= 0\nmove if n > 1e15 -> n + 1 - 2 * (n % 2)\nmove if n > 1e15 -> 0", "win <=> n > 1e15",
       "play terminates"},
      {"state n >= 0\nmove -> n - 1", "g == n % 2 + 0 * (1 / (n - 1e15))", "no divisor is zero"},
      {"state n >= 0\nmove if false -> n", "g == (n > 1e15 ? -1 : 0)", "not negative"},
      {"state n >= 0\nmove if n > 1e15 -> 0", "g == 0", "no option has the claimed value"},
      {"state n >= 0\nmove if false -> n", "g == (n > 1e15)", "every smaller value is reached"},
      {"state n >= 0\nmove if false -> n", "lose <=> n > 1e15", "has a move", Convention::misere},
      {"state n >= 0\nmove -> n - 1", "g == (n - 1) % -2 + 1 + (n > 1e15 ? (n - 1) % -2 : 0)", "not negative"}};
  for (const Trap& trap : traps) {
    Rig rig(trap.convention);
    const std::string open = left_open(rig, trap.rules, trap.claim, [](conjecture::Argument& argument) {
      show_foundations(argument, {0}, argument.statement().sides());
      show_step_exactly(argument);
    });
    CAPTURE(trap.rules, trap.claim, open);
    CHECK(has(open, trap.obligation));
  }
}

TEST_CASE("a weak claim is proved through a stronger one, and only if it follows", "[long]") {
  const std::string takes = "state n >= 0\nmove x in 1..2 -> n - x";
  const std::string splits = "state n >= 1\nmove x in 1..n - 1 -> parts(x, n - x)";
  const std::vector<std::tuple<std::string, std::string, bool>> claims{
      {takes, "n % 3 == 1 => win", true},
      {takes, "n >= 3 => g(n - 3) == g", true},
      {splits, "win <=> n % 2 == 0", true},
      {takes, "n % 3 == 1 or n == 3e15 => win", false},
      {takes, "not draw(n) and (n == 3e15 => draw)", false},
      {takes, "g(1e15 - n) < 3", false},  // not always a position
      // The table suggests g == n % 3, from which this would follow.
      {takes + "\nmove if n == 3e15 -> 0", "n % 3 == 0 => lose", false}};
  for (const auto& [rules, claim, holds] : claims) {
    Rig rig;
    Sweep sweep(rig.script(rules), {"n=1"}, rig.context);
    sweep::Answers answers(sweep);
    conjecture::Conjecture request{answers.compile("claim", claim)};
    if (rules == takes && !holds) request.stronger = {answers.compile("claim", "g == n % 3")};
    const conjecture::Proof proof = solve::prove(sweep.type(), request, rig.context);
    CAPTURE(rules, claim, proof.reason);
    CHECK((proof.verdict == Verdict::proved) == holds);
  }
}

TEST_CASE("guess finds sums of heaps", "[long]") {
  Rig rig;
  const GameType type = rig.script(
      "param k\nstate a >= 0, b >= 0\nmove x in 1..k -> (a - x, b)\nmove x in 1..b if x % 2 == 0 -> (a, b - x)");
  const auto found = solve::guess(type, {"k=1..3", "a=0..12", "b=0..12"}, rig.context, false).win;
  REQUIRE(found);
  CHECK_FALSE(
      is_refuted(rig, type, "win <=> " + found.value_or(solve::Pattern{}).formula, {"k=1..9", "a=0..50", "b=0..50"}));
}

std::set<std::multiset<std::int64_t>> options_of(sums::Game& game, std::int64_t heap) {
  std::set<std::multiset<std::int64_t>> options;
  detail::each_move(game.rules().moves(std::array{heap}), [&](const detail::MoveView& move) {
    std::multiset<std::int64_t> heaps;
    for (const detail::Position& part : move.parts()) heaps.insert(part[0]);
    heaps.erase(0);
    options.insert(heaps);
  });
  return options;
}

TEST_CASE("each twin has the moves of its class") {
  for (const char* name : {"divisor", "nim", "subtract:2,5", "allbut:2,3", "lasker", "grundys-game", "kayles",
                           "octal:c.1a69", "octal:0.0"}) {
    Rig rig;
    Sweep sweep(rig.builtin(name), {"n=1..60"}, rig.context);
    REQUIRE(sweep.next());
    const auto rules =
        sweep.type().symbolic ? std::optional(*sweep.type().symbolic) : conjecture::heap_twin(*sweep.game());
    REQUIRE(rules);
    sums::Game twin(loading::scripted_game("twin", rules.value_or(lang::RuleSet{}), rig.budget), {}, rig.context);
    for (std::int64_t heap = 1; heap <= 60; ++heap) {
      CAPTURE(name, heap);
      REQUIRE(options_of(twin, heap) == options_of(*sweep.game(), heap));
    }
  }
}

TEST_CASE("counts agree with trying every position") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const Rig rig(seed % 4 == 0 ? Convention::misere : Convention::normal);
    const GameType type = rig.builtin(dice.pick({"kayles", "nim", "divisor", "subtract:2,3"}));
    const int last = dice.between(1, 6);
    const analysis::CountRequest request{3, dice.one_in(2), dice.pick<lang::Int>({1, 4, 6, 7, 1000})};
    Sweep triples(type,
                  {fmt::format("a=1..{}", last), fmt::format("b={}..{}", request.unordered ? "a" : "1", last),
                   fmt::format("n=0 * a + {}..{}", request.unordered ? "b" : "0 * b + 1", last)},
                  rig.context);
    std::array<lang::Int, 2> by_outcome{};
    while (triples.next()) {
      std::vector<sums::Term> terms;
      for (const lang::Value& heap : triples.shown_values()) terms.push_back({triples.game(), {heap.number}});
      ++by_outcome.at(static_cast<std::size_t>(sums::Match(terms, false).assess(false).outcome));
    }
    Sweep heaps(type, {fmt::format("n=1..{}", last)}, rig.context);
    const analysis::Counts counts = analysis::count_positions(heaps, request);
    CAPTURE(seed);
    CHECK(counts.loss == std::to_string(by_outcome[0] % request.modulus.value_or(1)));
    CHECK(counts.win == std::to_string(by_outcome[1] % request.modulus.value_or(1)));
  }
}

}  // namespace
}  // namespace grundy::tests
