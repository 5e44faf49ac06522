#include <fmt/ranges.h>

#include "sums/match.hpp"
#include "sweep/totals/survey.hpp"
#include "tests/rig.hpp"

namespace grundy::tests {
namespace {

using Arcs = std::vector<std::vector<int>>;

/// By definition: whether the player to move can force a win, or cannot escape a loss, within so many moves.
bool is_over_within(const Arcs& arcs, int from, int moves, bool wins, bool misere) {
  const std::vector<int>& options = arcs[static_cast<std::size_t>(from)];
  if (options.empty()) return wins == misere;
  const auto follows = [&](int to) { return is_over_within(arcs, to, moves - 1, !wins, misere); };
  return moves > 0 && (wins ? std::ranges::any_of(options, follows) : std::ranges::all_of(options, follows));
}

/// -1 for a draw.
int plain_remoteness(const Arcs& arcs, int from, bool misere) {
  for (int moves = 0; moves <= std::ssize(arcs); ++moves) {
    if (is_over_within(arcs, from, moves, true, misere) || is_over_within(arcs, from, moves, false, misere))
      return moves;
  }
  return -1;
}

/// -1 for an empty cell.
std::vector<lang::Int> shown_column(Rig& rig, const loading::GameType& type, const std::string& binding,
                                    const std::string& formula) {
  sweep::Sweep sweep(type, {binding}, rig.context);
  std::vector<lang::Int> column;
  sweep::Survey(sweep, {.show = {formula}, .lists = true, .with_values = false}).run([&](const sweep::Row& row) {
    column.push_back(row.shown[0].value_or(lang::Value{-1}).number);
  });
  return column;
}

TEST_CASE("remoteness agrees with the definition on random digraphs", "[sweep]") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    Dice dice(seed);
    const bool loopy = seed % 3 != 0;
    const bool misere = seed % 2 != 0;
    Arcs arcs(9);
    std::string rules = fmt::format("{}state n >= 0\nmove if n > 8 -> 0\n", loopy ? "loopy\n" : "");
    for (int from = loopy ? 0 : 1; from < 9; ++from) {
      for (int left = dice.between(0, 3); left > 0; --left) {
        const int to = arcs[static_cast<std::size_t>(from)].emplace_back(dice.between(0, loopy ? 8 : from - 1));
        rules += fmt::format("move if n == {} -> {}\n", from, to);
      }
    }
    CAPTURE(rules, misere);
    Rig rig(misere ? Convention::misere : Convention::normal);
    const std::vector<int> order{4, 8, 0, 1, 7, 3, 2, 6, 5};
    std::vector<lang::Int> expected;
    expected.reserve(order.size());
    for (const int from : order) expected.push_back(plain_remoteness(arcs, from, misere));
    CHECK(shown_column(rig, rig.script(rules), fmt::format("n={}", fmt::join(order, ",")), "remoteness") == expected);

    // Under a bound, an answer may be missing but never wrong.
    rig.context.bound = 5;
    const std::vector<lang::Int> bounded = shown_column(rig, rig.script(rules), "n=4,0,1,3", "remoteness");
    for (std::size_t i = 0; const int from : {4, 0, 1, 3}) {
      const lang::Int found = bounded[i++];
      CHECK((found == -1 || found == plain_remoteness(arcs, from, misere)));
    }
  }
}

TEST_CASE("the remoteness of a position that splits is that of the whole", "[sweep]") {
  Rig rig;
  // Every play of this game from n lasts n - 1 moves.
  const loading::GameType type = rig.script("state n >= 1\nmove x in 1..n - 1 -> parts(x, n - x)");
  CHECK(shown_column(rig, type, "n=1..7", "remoteness") == std::vector<lang::Int>{0, 1, 2, 3, 4, 5, 6});
}

TEST_CASE("a compact sum plays as its heaps do one by one", "[sweep]") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const Rig rig;
    sweep::Sweep sweep(rig.builtin(dice.pick<std::string>({"nim", "kayles", "subtract:1,3,4", "grundys-game"})),
                       {"n=1"}, rig.context);
    sweep.next();
    std::vector<lang::Int> heaps(static_cast<std::size_t>(dice.between(2, 1500)));
    std::vector<sums::Term> terms{{sweep.game(), {3}}};
    for (lang::Int& heap : heaps) terms.push_back({sweep.game(), {heap = dice.between(1, 14)}});
    sums::Match plain(terms, true);
    sums::Match compact({terms[0], {sweep.game(), {}, lang::List(heaps)}}, true);
    CHECK(compact.assess(true).grundy == plain.assess(true).grundy);
    const auto listed = [](sums::Match& match) {
      std::vector<std::string> plays;
      const sums::Winning winning = match.winning_plays();
      plays.reserve(winning.plays.size());
      for (const sums::Play& play : winning.plays)
        plays.push_back(fmt::format("{} {} {}", play.part, play.move, play.result));
      return plays;
    };
    CHECK(listed(compact) == listed(plain));
  }
}

TEST_CASE("groups have the totals of the rows that fall in them", "[sweep]") {
  Rig rig;
  const loading::GameType type = rig.builtin("wythoff");
  const std::vector<std::string> bindings{"a=0..9", "b=2*a..14"};
  for (const char* const by : {"a", "b", "g", "(a + b) % 3"}) {
    CAPTURE(by);
    std::map<lang::Int, std::pair<std::uint64_t, lang::Int>> expected;
    for (lang::Int value = 0; by[1] == 0 && by[0] != 'g' && value <= (by[0] == 'a' ? 9 : 14); ++value) expected[value];
    sweep::Sweep rows(type, bindings, rig.context);
    sweep::Survey(rows, {.where = "g % 3 == 0", .show = {by, "a + g"}, .lists = true}).run([&](const sweep::Row& row) {
      auto& [count, sum] = expected[row.shown[0].value().number];
      ++count;
      sum += row.shown[1].value().number;
    });
    std::vector<std::pair<const lang::Int, std::pair<std::uint64_t, lang::Int>>> found;
    sweep::Sweep groups(type, bindings, rig.context);
    sweep::Survey(groups, {.where = "g % 3 == 0", .sum = "a + g", .by = by})
        .run_groups([&](const lang::Value& key, const sweep::Tally& tally) {
          found.emplace_back(key.number, std::pair(tally.selected, tally.sum));
        });
    CHECK(std::ranges::equal(found, expected));
  }
}

}  // namespace
}  // namespace grundy::tests
