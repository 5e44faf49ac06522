#include "platform/process.hpp"
#include "rules/planned_engine.hpp"
#include "sums/match.hpp"
#include "sweep/totals/survey.hpp"
#include "tests/rig.hpp"
#include "tests/unit/rules/nested_rules.hpp"

namespace grundy::tests {
namespace {

enum class Asked : std::uint8_t { values, outcomes, sum, losses };

/// The second compiles at once too, but leaves a heap game to the heap engine.
enum class Solved : std::uint8_t { plainly, by_plan, natively };

struct Transcript {
  std::vector<std::string> lines;
  bool failed = false;
  std::optional<std::uint64_t> interpreted;  // questions that native code left to the interpreter, if it was asked
};

std::string answer_at(sweep::Sweep& sweep, Asked asked, bool with_moves) {
  const sums::Assessment found = sweep.game()->assess(sweep.state(), asked == Asked::values);
  std::string text = fmt::format("{}: {} {} {}", sweep.show_bindings(), sums::to_string(found.outcome),
                                 found.grundy.value_or(999), found.margin.value_or(0));
  if (!with_moves) return text;
  for (const sums::Play& play : sums::Match({{sweep.game(), sweep.state()}}, false).winning_plays().plays)
    text += fmt::format(" [{}]", fmt::join(play.move, " "));
  return text;
}

Transcript transcript_of(const RandomRules& rules, Convention convention, Asked asked, Solved solved) {
  Rig rig(convention);
  rig.context.plain = solved == Solved::plainly;
  rig.context.native = solved == Solved::natively;
  rig.context.patience = {};
  rig.context.warn = [](const std::string& message) { FAIL(message); };
  Transcript transcript;
  sweep::Sweep sweep(rig.script(rules.text), rules.bindings, rig.context);
  std::shared_ptr<sums::Game> game;
  try {
    if (asked == Asked::sum || asked == Asked::losses) {
      sweep::Survey survey(sweep, {.where = asked == Asked::sum ? "" : "lose",
                                   .sum = (asked == Asked::sum ? "g * " : "") + rules.bindings.back().substr(0, 1)});
      const sweep::Tally tally = survey.run({});
      transcript.lines.push_back(fmt::format("{} {} {}", tally.selected, tally.left_out, tally.sum));
    }
    while ((asked == Asked::values || asked == Asked::outcomes) && sweep.next()) {
      game = sweep.game();
      transcript.lines.push_back(answer_at(sweep, asked, asked == Asked::values && transcript.lines.size() % 16 == 0));
    }
  } catch (const Error& error) {
    transcript.lines.emplace_back(error.what());
    transcript.failed = true;
  }
  if (const auto* engine = game ? game->planned_engine() : nullptr) transcript.interpreted = engine->interpreted();
  return transcript;
}

/// Returns whether the game was played through without an error.
bool compare_with_plain(const RandomRules& rules, Convention convention, Asked asked,
                        Solved solved = Solved::natively) {
  INFO(fmt::format("{}{} misère {} question {}", rules.text, fmt::join(rules.bindings, " "),
                   convention == Convention::misere, static_cast<int>(asked)));
  const Transcript plain = transcript_of(rules, convention, asked, Solved::plainly);
  const Transcript planned = transcript_of(rules, convention, asked, solved);
  // An outcome needs only some of the options, so a search for it may meet an error that another never does.
  const bool skips_options = asked == Asked::outcomes || asked == Asked::losses;
  std::size_t common = plain.lines.size() - (skips_options && plain.failed ? 1 : 0);
  if (skips_options && planned.failed && transcript_of(rules, convention, Asked::values, Solved::plainly).failed)
    common = std::min(common, planned.lines.size() - 1);
  REQUIRE(planned.lines.size() >= common);
  if (!skips_options) REQUIRE(planned.lines.size() == common);
  for (std::size_t i = 0; i < common; ++i) REQUIRE(planned.lines[i] == plain.lines[i]);
  const bool is_native = solved == Solved::natively && !has(rules.text, "canonical");  // whose engine hides the plan
  if (asked == Asked::values && !plain.failed && is_native) CHECK(planned.interpreted == 0U);
  return !plain.failed && !planned.failed && common > 0;
}

/// GRUNDY_PLAN_SEEDS=FIRST and GRUNDY_PLAN_GAMES=COUNT try others, at about half a second each.
template <class Check>
void for_each_seed(int games, Check check) {
  const int first = std::stoi(platform::environment("GRUNDY_PLAN_SEEDS", "1"));
  games = std::stoi(platform::environment("GRUNDY_PLAN_GAMES", std::to_string(games)));
  int played = 0;
  for (int seed = first; seed < first + games; ++seed) {
    INFO("seed " << seed);
    RulesMaker maker(static_cast<unsigned>(seed));
    played += check(maker, seed) ? 1 : 0;
  }
  CHECK(8 * played > games);  // two errors agree too, and show little
}

Convention convention_for(const RandomRules& rules, int seed) {
  return seed % 5 == 0 && !has(rules.text, "parts") && !has(rules.text, "score") ? Convention::misere
                                                                                 : Convention::normal;
}

std::string plan_of(const std::string& text) {
  Rig rig;
  return sums::Game(rig.script(text), {}, rig.context).plan();
}

}  // namespace

TEST_CASE("plans for one heap agree with the interpreter", "[plan]") {
  for_each_seed(16, [](RulesMaker& maker, int seed) {
    const RandomRules rules = maker.heap();
    return compare_with_plain(rules, convention_for(rules, seed), static_cast<Asked>(seed % 2 == 0 ? 0 : seed / 2 % 4),
                              Solved::by_plan);
  });
}

TEST_CASE("every game that is taken for a heap game is one", "[plan]") {
  for_each_seed(300, [&](RulesMaker& maker, int seed) {
    const RandomRules rules = maker.heap();
    if (!has(plan_of(rules.text), "heap engine")) return false;
    return compare_with_plain(rules, Convention::normal, static_cast<Asked>(seed % 4), Solved::by_plan);
  });
}

TEST_CASE("plans for several numbers agree with the interpreter", "[plan]") {
  for_each_seed(20, [](RulesMaker& maker, int seed) {
    const RandomRules rules = maker.numbers();
    return compare_with_plain(rules, convention_for(rules, seed), static_cast<Asked>(seed % 4));
  });
}

TEST_CASE("native code for collections agrees with the interpreter", "[plan]") {
  for_each_seed(8, [](RulesMaker& maker, int seed) {
    const RandomRules rules = maker.collections();
    return compare_with_plain(rules, convention_for(rules, seed), seed % 4 == 0 ? Asked::outcomes : Asked::values);
  });
}

TEST_CASE("plans for nested definitions and hidden names agree with the interpreter", "[plan]") {
  for_each_seed(12, [](RulesMaker& /*maker*/, int seed) {
    const RandomRules rules = NestedRulesMaker(static_cast<unsigned>(seed)).game();
    INFO(rules.text);
    const std::string plan = plan_of(rules.text);
    if (has(plan, "heap engine")) compare_with_plain(rules, Convention::normal, Asked::values, Solved::by_plan);
    return !has(plan, "too long") &&
           compare_with_plain(rules, convention_for(rules, seed), static_cast<Asked>(seed % 2 == 0 ? 0 : seed / 2 % 4));
  });
}

TEST_CASE("a definition may use its list inside a loop over that list", "[plan]") {
  const std::string twins =
      "state n >= 0\ndef twins(L) = [p for p in L if p + 2 in L]\n"
      "move x in twins([k for k in 1..200 if k % 2 == 1]) -> n - x\n";
  for (const Solved solved : {Solved::by_plan, Solved::natively})
    CHECK(compare_with_plain({twins, {"n=0..420"}}, Convention::normal, Asked::values, solved));
  Rig rig;
  CHECK(sums::Game(rig.script(twins), {}, rig.context).grundy(std::array<std::int64_t, 1>{1}) == 1);
}

TEST_CASE("the pruned search of a rules file agrees with the interpreter", "[plan]") {
  const std::string node_kayles =
      "param G: graph\nstate left: set\nstart left = 0..len(G) - 1\n"
      "move v in left -> parts(c for c in components(G, left - [v] - G[v]))\n";
  for (const auto& [text, position] : std::vector<std::pair<std::string, std::string>>{
           {node_kayles, "G=grid(3,7)"},
           {node_kayles, "G=path(70)"},
           {"state row: list\nmove i in 0..len(row) - 1 if row[i] % 2 == len(row) % 2 -> parts(row[:i], row[i + 1:])\n",
            "row=[3,1,4,1,5,9,2,6,5,3,5,8,9,7,9,3]"}}) {
    CHECK(compare_with_plain({text, {position}}, Convention::normal, Asked::values));
  }
}

TEST_CASE("a line of play may be deeper than the stack, or run in a cycle", "[plan]") {
  const std::string deep = "state h: list\nmove x in [1, 3] if x <= h[0] -> [h[0] - x]\n";
  CHECK(compare_with_plain({deep, {"h=[40000]"}}, Convention::normal, Asked::values));
  CHECK_FALSE(
      compare_with_plain({"state n >= 0\nmove -> (n + 1) % 9000\n", {"n=0"}}, Convention::normal, Asked::values));
}

TEST_CASE("moves that pass counters on are ordered by their sum", "[plan]") {
  const std::string text =
      "state a >= 0, b >= 0, c >= 0\nmove x in 1..a -> (a - x, b, c)\nmove x in 1..b -> (a + x, b - x, c)\n"
      "move x in 1..c -> (a, b + x, c - x)\n";
  CHECK(has(plan_of(text), "3 kinds of move by a running set"));
  CHECK(compare_with_plain({text, {"a=0..9", "b=0..9", "c=0..9"}}, Convention::normal, Asked::values));
}

TEST_CASE("totals over fixed offsets keep only a few rows", "[plan]") {
  const std::string text =
      "state a >= 0, b >= 0\nmove x in [1, 3] -> (a - x, b)\nmove -> (a, b - 2)\nmove -> (a - 2, b + 1)\n";
  CHECK(compare_with_plain({text, {"a=0..420", "b=0..400"}}, Convention::normal, Asked::sum));
}

TEST_CASE("cells widen as values grow", "[plan]") {
  CHECK(compare_with_plain({"state n >= 0\nmove x in 1..n if (x * n) % 97 != 5 -> n - x\n", {"n=0..700"}},
                           Convention::normal, Asked::values));
  Rig rig;
  rig.context.patience = {};
  CHECK(sums::Game(rig.script("state n >= 0\nmove x in 1..n -> n - x\n"), {}, rig.context)
            .grundy(std::array<std::int64_t, 1>{70000}) == 70000);
}

TEST_CASE("a shape is recognised however it is spelt", "[plan]") {
  for (const char* move : {"x in 1..3 -> n - x", "x in 1..min(n, 3) -> n - x", "y in 0..n - 1 if n - y < 4 -> y",
                           "x in 1..n if issquare(x) -> n - x", "k in 1..n if k ** 2 <= n -> n - k ** 2",
                           "k in 0..ilog2(max(n, 1)) -> n - (1 << k)", "p in primes(n) -> n - p",
                           "a in 1..n - 1 if a != n - a -> parts(a, n - a)", "a in 0..n - 2 -> parts(n - a - 2, a)",
                           "a in 1..n, b in a..n if a + b == n -> parts(a, b)"}) {
    INFO(move);
    CHECK(has(plan_of(fmt::format("state n >= 0\nmove {}\n", move)), "heap engine"));
  }
  for (const char* move : {"x in 1..3 if n != 150001 -> n - x", "x in 1..3 if n * n * n != 2 -> n - x",
                           "a in 2..n / 2 -> parts(a, n - a)", "x in 1..isqrt(n) -> n - x"}) {
    INFO(move);
    CHECK(has(plan_of(fmt::format("state n >= 0\nmove {}\n", move)), "dense table"));
  }
  for (const char* move :
       {"x in 1..a -> (a - x, b)", "y in 0..a if y != a -> (y, b)", "x in 1..1e9 -> (a - 2 * x, b - x)",
        "x in 1..a if x % 3 == 1 -> (a - x, b)", "x in 1..min(a, b) -> (a - x, 2 * x)", "x in 5..500 -> (a, b - x)",
        "x in 0..a - 1 -> (x, a - 1 - x)"}) {
    INFO(move);
    CHECK(
        has(plan_of(fmt::format("state a >= 0, b >= 0\nmove {}\n", move)), "handles 1 kind of move by a running set"));
  }
}

}  // namespace grundy::tests
