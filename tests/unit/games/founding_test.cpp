#include "tests/rig.hpp"

namespace grundy::tests {
namespace {

/// The textbook recursion. `memo` has 0 for unsolved, 1 for a loss and 2 for a win.
bool mover_wins(int max, int remaining, unsigned used, char* memo) {
  if (memo[used] == 0) {
    memo[used] = 1;
    for (int pick = max; pick >= 1 && memo[used] == 1; --pick) {
      const unsigned bit = 1U << (pick - 1);
      if ((used & bit) == 0 && (pick >= remaining || !mover_wins(max, remaining - pick, used | bit, memo)))
        memo[used] = 2;
    }
  }
  return memo[used] == 2;
}

void compare_with_textbook(const std::string& maxima) {
  const Rig rig;
  sweep::Sweep sweep(rig.builtin("can-i-win"), {"max=" + maxima, "target=0..max * (max + 1) / 2 + 1"}, rig.context);
  while (sweep.next()) {
    const auto max = static_cast<int>(sweep.shown_values()[0].number);
    const auto target = static_cast<int>(sweep.shown_values()[1].number);
    std::vector<char> memo(std::size_t{1} << max);
    const bool reachable = target <= max * (max + 1) / 2;
    CAPTURE(max, target);
    REQUIRE(sweep.game()->outcome(sweep.state()) ==
            (reachable ? detail::loss_if(!mover_wins(max, target, 0, memo.data())) : sums::Result::draw));
  }
}

TEST_CASE("Can I Win agrees with the textbook solver up to 14") { compare_with_textbook("1..14"); }
TEST_CASE("Can I Win agrees with the textbook solver up to 20", "[long]") { compare_with_textbook("15..20"); }

TEST_CASE("Can I Win may be asked about positions in any order") {
  const Rig rig;
  CHECK(rig.check(rig.builtin("can-i-win"), {"max=9", "target=30", "used=[[9, 2], [1], [2, 3, 4], []]"}) == "holds");
}

}  // namespace
}  // namespace grundy::tests
