#include <grundy/solver.hpp>
#include <numeric>

#include "tests/catch.hpp"

namespace grundy::tests {
namespace {

/// Its values pass 64, 128 and then 256, so they need each kind of set and of cell.
struct TakeFromEither {
  using State = std::array<int, 2>;
  static std::vector<State> moves(State heaps) {
    std::vector<State> options;
    options.reserve(static_cast<std::size_t>(heaps[0]) + static_cast<std::size_t>(heaps[1]));
    for (int left = 0; left < heaps[0]; ++left) options.push_back({left, heaps[1]});
    for (int left = 0; left < heaps[1]; ++left) options.push_back({heaps[0], left});
    return options;
  }
  static State play(State /*heaps*/, State option) { return option; }
};

/// Take any number, or split the heap: Lasker's game.
struct TakeOrCut {
  using State = int;
  static std::vector<int> moves(State n) {
    std::vector<int> all(static_cast<std::size_t>(std::max(2 * n - 1, 0)));
    std::iota(all.begin(), all.end(), 1 - n);
    return all;
  }
  static Sum<State> play(State n, int move) { return move <= 0 ? Sum<State>{-move} : Sum<State>{move, n - move}; }
};

template <class G>
std::vector<std::int64_t> values_of_run(detail::Engine& engine, detail::Position state, std::size_t count) {
  REQUIRE(detail::Adapter<G>::rules().solve_run != nullptr);
  std::vector<std::int64_t> numbers(count);
  std::vector<std::int64_t> values(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::size_t last = state.size() - 1;
  engine.fill_values(std::move(state), last, numbers, values.data());
  return values;
}

template <class G, class Test>
void with_general_engine(Test test) {
  const G game;
  const grundy_table table = detail::Adapter<G>::rules();
  detail::Budget budget(1 << 26);
  detail::WalkEngine engine({table, &game, budget}, Convention::normal);
  test(engine);
}

}  // namespace

TEST_CASE("the fused loop gives the known values of two heaps", "[fused]") {
  for (const std::size_t count : {50U, 100U, 200U, 300U}) {  // the rows skipped leave options unsolved in each kind
    with_general_engine<TakeFromEither>([&](detail::Engine& engine) {
      for (const std::int64_t a : {0, 1, 2, 9, 5, 40}) {
        const std::vector<std::int64_t> values = values_of_run<TakeFromEither>(engine, {a, 0}, count);
        for (std::size_t b = 0; b < count; ++b) REQUIRE(values[b] == (a ^ static_cast<std::int64_t>(b)));
      }
    });
  }
}

TEST_CASE("the fused loop gives the known values of a game that splits", "[fused]") {
  with_general_engine<TakeOrCut>([](detail::Engine& engine) {
    const std::vector<std::int64_t> values = values_of_run<TakeOrCut>(engine, {0}, 700);
    for (std::int64_t n = 1; n < 700; ++n)
      REQUIRE(values[static_cast<std::size_t>(n)] == (n % 4 == 0 ? n - 1 : n % 4 == 3 ? n + 1 : n));
  });
}

}  // namespace grundy::tests
