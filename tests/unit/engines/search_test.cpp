#include <grundy/plugin.hpp>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view/iota.hpp>
#include <set>
#include <thread>

#include "engines/choice.hpp"
#include "engines/search/search_engine.hpp"
#include "games/boards/cram_expander.hpp"
#include "games/graphs/kayles_expander.hpp"
#include "rules/planned_engine.hpp"
#include "sums/game.hpp"
#include "tests/oracle.hpp"
#include "tests/rig.hpp"

namespace grundy::tests {
namespace {

template <class G>
struct Search {
  Search(const G& given, int threads, std::size_t buckets = SIZE_MAX, bool by_table = false)
      : game(given),
        engine(detail::Rules(table, &game, budget), {.budget = &budget}, {},
               {.threads = threads, .expander = by_table ? nullptr : own_expander(), .max_buckets = buckets}) {
    detail::encode(game.start(Refine{}), [&](std::int64_t word) { start.push_back(word); });
  }

  engines::MakeExpander own_expander() const {
    if constexpr (requires { expander_for(game); }) {
      return [this](const detail::Rules& /*rules*/) { return expander_for(game); };
    } else {
      return nullptr;
    }
  }

  G game;
  grundy_table table = detail::Adapter<G>::rules();
  detail::Budget budget{1 << 28};
  engines::SearchEngine engine;
  detail::Position start;
};

template <class G>
void compare(const G& game, unsigned seed) {
  const Nimber truth = Oracle(game).grundy({game.start(Refine{})});
  for (const std::size_t buckets : {std::size_t{2}, SIZE_MAX}) {
    for (const bool by_table : {false, true}) {
      Search search(game, 1 + static_cast<int>(seed % 3), buckets, by_table);
      CAPTURE(seed, buckets, by_table);
      REQUIRE(search.engine.has_value(search.start, seed % 4) == (truth == seed % 4));
      REQUIRE(search.engine.grundy(search.start) == truth);
    }
  }
}

template <std::size_t Words>
games::Cram<Words> cram(int rows, int cols, const std::function<bool(int, int)>& free) {
  games::Cram<Words> game;
  game.board = games::Board(rows, cols, {}, 1000).draw(free);
  game.prepare(Refine{});
  return game;
}

games::Cram<1> full_cram(int rows, int cols) {
  return cram<1>(rows, cols, [](int /*row*/, int /*col*/) { return true; });
}

TEST_CASE("random Cram boards agree with the definition") {
  for (unsigned seed = 0; seed < 80; ++seed) {
    Dice dice(seed);
    // A patch of about 15 cells, somewhere on a board that may be far past 64 cells.
    const int height = dice.between(2, 5);
    const int width = 20 / height;
    const int top = dice.pick({0, 0, 3, 11});
    const int left = dice.pick({0, 0, 3, 11});
    std::vector<bool> patch(static_cast<std::size_t>(height * width));
    std::generate(patch.begin(), patch.end(), [&] { return !dice.one_in(4); });
    // Some are their own half-turn, as the mirror strategy needs.
    if (seed % 3 == 0) std::copy_n(patch.begin(), patch.size() / 2, patch.rbegin());
    const auto free = [&](int row, int col) {
      return row >= top && col >= left && patch[static_cast<std::size_t>((row - top) * width + col - left)];
    };
    const int cells = (top + height) * (left + width);
    if (cells <= 64) compare(cram<1>(top + height, left + width, free), seed);
    if (cells <= 128) compare(cram<2>(top + height, left + width, free), seed);
    if (cells > 128) compare(cram<8>(top + height, left + width, free), seed);
  }
}

TEST_CASE("random graphs agree with the definition") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Dice dice(seed);
    games::FileKayles game;
    const int size = seed % 25 == 0 ? 70 + 2 * static_cast<int>(seed) : dice.between(0, 14);
    game.network = games::Graph(size);
    for (int a = 0; a < size; ++a) {
      for (int b = 0; b < a; ++b) {
        if (size > 14 ? !dice.one_in(16) : dice.one_in(2 + static_cast<int>(seed % 3))) game.network.join(a, b);
      }
    }
    compare(game, seed);
  }
}

TEST_CASE("symmetric graphs, with some vertices gone, agree with the definition") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    games::FileKayles game;
    const int size = dice.between(3, 8);
    game.network = seed % 3 == 0   ? games::Graph::queens(size)
                   : seed % 3 == 1 ? games::Graph::grid(size, 16 / size)
                                   : games::Graph::petersen(size, dice.between(1, (size - 1) / 2));
    Search search(game, 1, seed % 2 == 0 ? 2 : SIZE_MAX);
    games::Graph::Vertices left{game.start(Refine{})};
    for (int gone = dice.between(0, 3) + (left.count() > 36 ? 12 : 0); gone > 0; --gone) {
      const int vertex = dice.between(0, game.network.size() - 1);
      left -= games::Graph::Vertices::only(vertex) | games::Graph::Vertices::only(game.network.size() - 1 - vertex);
    }
    CAPTURE(seed);
    REQUIRE(search.engine.grundy(left.as_state()) == Oracle(game).grundy({left.words}));
  }
}

TEST_CASE("threads and the table's size do not change the answer", "[threads]") {
  for (const int threads : {2, 4}) {
    for (const std::size_t buckets : {std::size_t{600}, SIZE_MAX}) {
      Search search(full_cram(4, 7), threads, buckets);
      CHECK(search.engine.grundy(search.start) == 3);  // as published by Beling, impartial-games
    }
  }
}

struct Signature {
  Nimber value;
  std::uint64_t nodes;
};

Signature dominoes_by_rules(int threads) {
  Rig rig;
  rig.context.threads = threads;
  rig.context.patience = {};
  sums::Game game(rig.script("def G() = grid(7, 4)\nstate left: set\nmove v in left, w in G()[v] if v < w and w in left"
                             " -> parts(components(G(), left - [v, w]))\n"),
                  {}, rig.context);
  const Nimber value = game.grundy(std::array<std::int64_t, 1>{(1 << 28) - 1}).value_or(99);
  return {value, game.planned_engine()->nodes()};
}

TEST_CASE("threads share a rules file", "[threads]") { CHECK(dominoes_by_rules(3).value == 3); }

// A change that alters these counts has altered the search; a mere speed-up must not.
TEST_CASE("the search's signature") {
  Search board(full_cram(5, 6), 1);
  CHECK(board.engine.grundy(board.start) == 2);
  CHECK(board.engine.nodes() == 13231);

  games::FileKayles game;
  game.network = games::Graph::queens(10);
  Search queens(game, 1);
  CHECK(queens.engine.grundy(queens.start) == 0);  // OEIS A344227
  CHECK(queens.engine.nodes() == 2022);

  const Signature rules = dominoes_by_rules(1);
  CHECK(rules.value == 3);
  CHECK(rules.nodes == 178814);
}

/// Lasker's Nim, whose values are about as large as its heaps.
struct Splitter {
  using State = int;
  int heap;

  static std::vector<int> moves(State n) { return ranges::to_vector(ranges::views::iota(-(n / 2), n)); }
  static Sum<State> play(State n, int move) { return move < 0 ? Sum<State>{-move, n + move} : Sum<State>{move}; }
  State start(Refine /*tag*/) const { return heap; }
};

TEST_CASE("values may be too large for the table's sets, or for the table") {
  for (const int heap : {7, 10, 11, 12, 63, 64, 100, 2047}) {
    Search search(Splitter{heap}, 1);
    const int value = heap + (heap % 4 == 3 ? 1 : 0) - (heap % 4 == 0 ? 1 : 0);  // Winning Ways, chapter 4
    CHECK_FALSE(search.engine.has_value(search.start, static_cast<Nimber>(value + 1)));
    CHECK(search.engine.grundy(search.start) == value);
  }
}

/// Dominoes on a board 7 cells wide. It offers no `difficulty`, and notes what a second thread would break.
struct Unshared {
  using State = std::uint64_t;
  std::set<std::thread::id>* callers;

  std::vector<State> moves(State free) const {
    callers->insert(std::this_thread::get_id());
    std::vector<State> dominoes;
    for (int cell = 0; cell < 28; ++cell) {
      for (const State domino : {State{0x81} << cell, State{cell % 7 == 6 ? 0U : 3U} << cell}) {
        if (domino != 0 && (free & domino) == domino) dominoes.push_back(domino);
      }
    }
    return dominoes;
  }
  static Sum<State> play(State free, State domino) { return {free - domino}; }
};

TEST_CASE("a class without difficulty is searched on the caller's thread", "[threads]") {
  std::set<std::thread::id> callers;
  const Unshared game{&callers};
  const grundy_table table = detail::Adapter<Unshared>::rules();
  Rig rig;
  rig.context.threads = 4;
  const detail::Rules rules(table, &game, rig.budget);
  const engines::Choice choice = *drive(engines::engines_for(rules, {}, rig.context, {}), rig.budget).answer;
  const Unshared::State board = 0xfdfbf80;
  const Nimber value = choice.engine->required_grundy(std::array{static_cast<std::int64_t>(board)});
  CHECK(dynamic_cast<engines::SearchEngine&>(*choice.engine).nodes() > 1000);
  CHECK(callers == std::set{std::this_thread::get_id()});
  CHECK(value == Oracle(game).grundy({board}));
}

struct Corridor {
  using State = int;
  static std::vector<int> moves(State n) { return std::vector<int>(n > 0 ? 1 : 0); }
  static Sum<State> play(State n, int /*move*/) { return {n - 1}; }
  static int difficulty(Refine /*tag*/, State n) { return n; }
  static State start(Refine /*tag*/) { return 50'001; }
};

TEST_CASE("play too long for recursion goes to the general solver") {
  Search search(Corridor{}, 2);
  CHECK(search.engine.grundy(search.start) == 1);
}

}  // namespace
}  // namespace grundy::tests
