#include <grundy/solver.hpp>
#include <range/v3/view/iota.hpp>

#include "games/divisor.hpp"
#include "games/stone_game.hpp"
#include "tests/catch.hpp"
#include "tests/oracle.hpp"

namespace grundy::tests {
namespace {

/// A move is the list of smaller nodes that it leads to. Nodes are spread out, to miss or hit the dense table.
struct RandomGraph {
  using State = std::int64_t;

  RandomGraph(Dice& dice, int nodes, int most_parts)
      : spread(dice.pick<State>({1, -1, 1'000'003})), edges(static_cast<std::size_t>(nodes)) {
    for (int node = 1; node < nodes; ++node) {
      for (int left = dice.between(0, 4); left > 0; --left) {
        auto& parts = edges[static_cast<std::size_t>(node)].emplace_back();
        const int count = most_parts == 1 ? 1 : dice.between(0, most_parts);
        for (int i = 0; i < count; ++i) parts.push_back(spread * dice.between(0, (node - 1) / count));
      }
    }
  }
  const std::vector<std::vector<State>>& moves(State at) const { return edges[static_cast<std::size_t>(at / spread)]; }

  State spread;
  std::vector<std::vector<std::vector<State>>> edges;
};

struct Plain : RandomGraph {
  using RandomGraph::RandomGraph;
  static State play(State /*at*/, const std::vector<State>& move) { return move[0]; }
};

struct WithEndings : Plain {
  using Plain::Plain;
  Outcome ending(Refine /*tag*/, State at) const { return static_cast<Outcome>(at / spread % 3); }
};

struct Breaking : RandomGraph {
  using RandomGraph::RandomGraph;
  static Sum<State> play(State /*at*/, const std::vector<State>& move) {
    return {move.data(), move.data() + move.size()};
  }
};

template <class G>
void compare_with_oracle(int nodes, int most_parts) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const G game(dice, nodes, most_parts);
    const Convention convention = seed % 2 == 0 ? Convention::normal : Convention::misere;
    Solver<G> solver(game, {convention});
    Oracle<G> oracle(game, convention);
    for (int query = 0; query < nodes; ++query) {
      const std::int64_t at = game.spread * dice.between(0, nodes - 1);
      CAPTURE(seed, at);
      REQUIRE(solver.outcome(at) == oracle.outcome({at}));
      if (!Ended<G>) REQUIRE(solver.grundy(at) == oracle.grundy({at}));
      std::vector<MoveOf<G>> winning;
      std::ranges::copy_if(game.moves(at), std::back_inserter(winning), [&](const auto& move) {
        return oracle.outcome(oracle.parts_of(game.play(at, move))) == Outcome::loss;
      });
      REQUIRE(solver.winning_moves(at) == winning);
    }
  }
}

TEST_CASE("random games agree with the definition") {
  compare_with_oracle<Plain>(60, 1);
  compare_with_oracle<WithEndings>(60, 1);
  compare_with_oracle<Breaking>(14, 3);
}

TEST_CASE("margins agree with the definition") {
  Dice dice(1);
  for (int round = 0; round < 50; ++round) {
    games::StoneGame game;
    game.piles.resize(static_cast<std::size_t>(dice.between(0, 12)));
    for (std::int64_t& pile : game.piles) pile = dice.between(-5, 1000);
    const auto start = game.start(Refine{});
    CHECK(Solver(game).margin(start) == Oracle(game).margin(start));
  }
  const games::StoneGame huge{{INT64_MAX, INT64_MIN + 1}};
  CHECK(has(error_of([&] { Solver(huge).margin({1, 2}); }), "overflows"));
}

struct Countdown {
  int loop_at = -1;
  using State = int;
  static auto moves(State n) { return ranges::views::iota(0, n == 0 ? 0 : 1); }
  State play(State n, int /*move*/) const { return n == loop_at ? n + 6 : n - 1; }
};

TEST_CASE("long play needs no recursion") { CHECK(Solver<Countdown>().grundy(1'000'001) == 1); }

TEST_CASE("the solver stays usable after an error") {
  Solver<Countdown> looping({100});
  CHECK(has(error_of([&] { looping.grundy(500); }), "cycle of length 7"));
  CHECK(has(error_of([&] { looping.outcome(103); }), "cycle of length 7"));
  CHECK(looping.grundy(99) == 1);

  Solver<Countdown> cramped({}, {.memory = 1 << 20});
  CHECK(has(error_of([&] { cramped.grundy(50'000'000); }), "memory limit"));
  CHECK(cramped.grundy(1001) == 1);

  Solver<games::Divisor> divisor;
  CHECK(has(error_of([&] { divisor.grundy(0); }), "at least 1"));
  CHECK(divisor.grundy(96) == 5);
}

struct Heaps {
  using State = std::vector<int>;
  static std::vector<std::array<int, 2>> moves(const State& heaps) {
    std::vector<std::array<int, 2>> all;
    for (std::size_t heap = 0; heap < heaps.size(); ++heap) {
      for (int left = 0; left < heaps[heap]; ++left) all.push_back({static_cast<int>(heap), left});
    }
    return all;
  }
  static State play(State heaps, std::array<int, 2> move) {
    heaps[static_cast<std::size_t>(move[0])] = move[1];
    return heaps;
  }
  static State canonical(Refine /*tag*/, State heaps) {
    std::ranges::sort(heaps);
    return heaps;
  }
};

TEST_CASE("states may be lists, and values may pass a byte") {
  Solver<Heaps> solver;
  CHECK(solver.grundy({5, 3, 9}) == (5 ^ 3 ^ 9));
  CHECK(solver.grundy({300}) == 300);
  CHECK(solver.grundy({}) == 0);
}

TEST_CASE("verify stops at the first counterexample") {
  Solver<games::Divisor> solver;
  const auto holds = verify(solver, ranges::views::iota(1, 1001),
                            [&](std::int64_t n) { return (solver.outcome(n) == Outcome::win) == (n % 2 == 0); });
  CHECK((holds.checked == 1000 && !holds.counterexample));
  const auto fails =
      verify(solver, ranges::views::iota(1, 1001), [](auto& own, std::int64_t n) { return own.grundy(n) < 3; });
  CHECK((fails.checked == 8 && fails.counterexample == 8));
}

TEST_CASE("sieved and factored divisors agree with trial division") {
  const auto expect = [](std::int64_t n) {
    std::set<std::int64_t> wanted;
    for (std::int64_t d = 1; d * d <= n; ++d) {
      if (n % d == 0) wanted.insert({d, n / d});
    }
    CAPTURE(n);
    REQUIRE(std::ranges::equal(divisors(n), wanted));
    std::multiset<std::int64_t> visited{n};
    each_proper_divisor(n, [&](std::int64_t d) {
      visited.insert(d);
      for (int i = 0; n == 16'000 && i < 100; ++i) divisors(1'000'000 + i);  // which would move the window
    });
    REQUIRE(std::ranges::equal(visited, wanted));
  };
  for (std::int64_t n = 1; n < 17'000; ++n) expect(n);
  for (std::int64_t n = 720'800; n > 720'600; --n) expect(n);
  for (std::int64_t n = 200; n > 0; --n) expect(n);  // the lowest window again, after a higher one
  for (std::int64_t n = (std::int64_t{1} << 32) - 16'500; n < (std::int64_t{1} << 32) - 16'300; ++n) expect(n);
  CHECK(std::ranges::equal(divisors(999'999'937LL * 1'000'000'007),
                           std::vector<std::int64_t>{1, 999'999'937, 1'000'000'007, 999'999'937LL * 1'000'000'007}));
}

TEST_CASE("sieved primes agree with a test of each number") {
  std::vector<std::int64_t> wanted;
  for (std::int64_t last = 0; last <= 140'000; ++last) {
    if (last > 1 && detail::is_prime(static_cast<std::uint64_t>(last))) wanted.push_back(last);
    if (last < 200 || last % 9'973 < 2) REQUIRE(detail::primes_up_to(last) == wanted);
  }
}

// A field outside the Hana macro would drop out of the memo key, even where it hides in padding.
struct Padded {
  BOOST_HANA_DEFINE_STRUCT(Padded, (std::int64_t, big), (char, small));
  char forgotten;
};
static_assert(!detail::is_value<Padded>() && !detail::is_value<double>() &&
              detail::is_value<std::vector<games::StoneGame::State>>());

// A member without the tag is no refinement.
struct Unrefined : Countdown {
  static int canonical(int /*n*/) { return 0; }
};
static_assert(Game<Unrefined> && !Canonical<Unrefined> && Canonical<Heaps>);

}  // namespace
}  // namespace grundy::tests
