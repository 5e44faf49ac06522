#include <fmt/format.h>

#include "sums/match.hpp"
#include "tests/oracle.hpp"
#include "tests/rig.hpp"

namespace grundy::tests {
namespace {

using sums::Result;

/// A random game twice over: as a rules file, and as a class that shares no code with the interpreter.
struct TwoHeaps {
  using State = std::array<int, 2>;
  struct Line {
    int last;  // of x
    int modulus;
    State step;
    bool squares;
    bool splits;
  };

  TwoHeaps(Dice& dice, bool may_split) : cap(dice.between(8, 40)) {
    for (int left = dice.between(1, 3); left > 0; --left) {
      lines.push_back({dice.pick({2, 5, 9, 1000}),
                       dice.between(1, 4),
                       {dice.between(1, 2), dice.between(-1, 2)},
                       dice.one_in(4),
                       may_split && dice.one_in(2)});
    }
  }

  std::string text() const {
    std::string rules =
        fmt::format("def apart(u, v) = u != v or u < 3\nstate a >= 0, 0 <= b <= {}\nwhere apart(a, b)\n", cap);
    for (const Line& line : lines) {
      const std::string result =
          fmt::format("(a - {} * x{}, b - {} * x)", line.step[0], line.squares ? " * x" : "", line.step[1]);
      rules += fmt::format("move x in 1..{} if (a + x) % {} == 0 -> {}\n", line.last, line.modulus,
                           line.splits ? "parts(" + result + ", (x - 1, 0))" : result);
    }
    return rules;
  }

  bool allows(State at) const { return at[0] >= 0 && at[1] >= 0 && at[1] <= cap && (at[0] != at[1] || at[0] < 3); }
  std::vector<std::vector<State>> moves(State at) const {
    std::vector<std::vector<State>> results;
    for (const Line& line : lines) {
      for (int x = 1; x <= std::min(line.last, at[0]); ++x) {
        const State next{at[0] - line.step[0] * x * (line.squares ? x : 1), at[1] - line.step[1] * x};
        if ((at[0] + x) % line.modulus != 0 || !allows(next)) continue;
        results.push_back({next});
        if (line.splits) results.back().push_back({x - 1, 0});
      }
    }
    return results;
  }
  static Sum<State> play(State /*at*/, const std::vector<State>& parts) {
    return {parts.data(), parts.data() + parts.size()};
  }

  int cap;
  std::vector<Line> lines;
};

TEST_CASE("random rules files agree with the definition") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    const bool may_split = seed % 3 == 0;
    const TwoHeaps twin(dice, may_split);
    Rig rig(seed % 2 == 0 ? Convention::normal : Convention::misere);
    Oracle oracle(twin, rig.context.convention);
    sweep::Sweep sweep(rig.script(twin.text()), {may_split ? "a=8,0..7" : "a=30,0..29", "b=0..8"}, rig.context);
    CAPTURE(twin.text());
    while (sweep.next()) {
      const TwoHeaps::State at{static_cast<int>(sweep.state()[0]), static_cast<int>(sweep.state()[1])};
      CAPTURE(at);
      REQUIRE(sweep.game()->outcome(sweep.state()) == detail::to_result(oracle.outcome({at})));
      REQUIRE(sweep.game()->grundy(sweep.state()) == oracle.grundy({at}));
    }
  }
}

TEST_CASE("sums of different games agree with the definition") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    const TwoHeaps twin(dice, true);
    Rig rig(seed % 2 == 0 ? Convention::normal : Convention::misere);
    Oracle oracle(twin, rig.context.convention);
    std::vector<TwoHeaps::State> parts;
    std::vector<sums::Term> terms;
    for (int i = 0; i < 3; ++i) {
      parts.push_back({dice.between(0, 5), dice.between(0, 2)});
      terms.push_back({std::make_shared<sums::Game>(rig.script(twin.text()), detail::Words(), rig.context),
                       {parts.back()[0], parts.back()[1]}});
    }
    sums::Match match(terms, false);
    CAPTURE(twin.text(), parts);
    REQUIRE(match.assess(true).grundy == oracle.grundy(parts));
    const auto wins = std::ranges::count_if(match.plays(), [&](const sums::Play& play) {
      std::vector<TwoHeaps::State> after = parts;
      after.erase(after.begin() + static_cast<std::ptrdiff_t>(play.part));
      for (const detail::Position& state : play.result)
        after.push_back({static_cast<int>(state[0]), static_cast<int>(state[1])});
      return oracle.outcome(after) == Outcome::loss;
    });
    REQUIRE(std::ssize(match.winning_plays().plays) == wins);
  }
}

/// Wins and losses by repeated passes over a whole graph; the rest are draws.
std::vector<Result> by_iteration(const std::vector<std::vector<int>>& options, Convention convention) {
  std::vector<Result> results(options.size(), Result::draw);
  for (std::size_t pass = 0; pass < options.size(); ++pass) {
    for (std::size_t node = 0; node < options.size(); ++node) {
      const auto leading_to = [&](Result result) {
        return std::ranges::count(options[node], result,
                                  [&](int next) { return results[static_cast<std::size_t>(next)]; });
      };
      if (leading_to(Result::win) == std::ssize(options[node]))
        results[node] = detail::loss_if(!options[node].empty() || convention == Convention::normal);
      if (leading_to(Result::loss) > 0) results[node] = Result::win;
    }
  }
  return results;
}

TEST_CASE("loopy games are right wherever the bound lets them answer") {
  constexpr int nodes = 14;
  std::set<Result> seen;
  for (unsigned seed = 0; seed < 120; ++seed) {
    Dice dice(seed);
    std::vector<std::vector<int>> options(nodes);
    std::string text = "loopy\nstate n >= 0\n";
    for (int edge = 0; edge < 20; ++edge) {
      const int from = dice.between(0, nodes - 1);
      text += fmt::format("move if n == {} -> {}\n", from,
                          options[static_cast<std::size_t>(from)].emplace_back(dice.between(0, nodes - 1)));
    }
    Rig rig(seed % 2 == 0 ? Convention::normal : Convention::misere);
    rig.context.bound = dice.pick({nodes, nodes - 4});
    sums::Game game(rig.script(text), {}, rig.context);
    const std::vector<Result> truth = by_iteration(options, rig.context.convention);
    for (std::int64_t node = 0; node < nodes; ++node) {
      const Result found = game.outcome(std::array{node});
      CAPTURE(text, node);
      REQUIRE(
          (found == truth[static_cast<std::size_t>(node)] || (found == Result::unknown && rig.context.bound < nodes)));
      seen.insert(found);
    }
  }
  CHECK(seen.size() == 4);
}

TEST_CASE("values that the bounds exclude are not scanned") {
  Rig rig;
  sums::Game game(rig.script("state n >= 0\nmove x in 1..1e18 -> n - x * x"), {}, rig.context);
  CHECK(game.grundy(std::array<std::int64_t, 1>{34}) == 0);
}

TEST_CASE("bad rules files get their line, column and mend") {
  std::string doubling = "def f0(x) = x + x\n";
  for (int level = 1; level < 40; ++level)
    doubling += fmt::format("def f{}(x) = f{}(x) + f{}(x)\n", level, level - 1, level - 1);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "no 'state' line"},
      {"state n", "no 'move' line"},
      {"state n\nmoev -> n", "test.game:2:1: a line starts with"},
      {"state n\nmove x in 1..3 -> m - x", "test.game:2:19: unknown name 'm'"},
      {"state a, b\nmove -> a", "has 1 fields, but the state has 2"},
      {"state n\nmove x in 3 -> n", "a list is needed"},
      {"state n\nmove n in 1..2 -> 0", "already declared"},
      {"state g\nmove -> g", "choose another name"},
      {"def f(x) = f(x)\nstate n\nmove -> f(n)", "calls itself"},
      {"state n\nsymmetric n, m\nmove -> n", "takes fields"},
      {"state n\nmove x in 1..2 n - x", "expected '->'"},
      {doubling + "state n\nmove -> f39(n)", "limit"}};
  for (const auto& [text, wanted] : cases) {
    const std::string message = error_of([rules = text] { lang::parse_rules("test.game", rules); });
    CAPTURE(text, message);
    CHECK(has(message, wanted));
  }
}

}  // namespace
}  // namespace grundy::tests
