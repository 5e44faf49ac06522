// Can I Win (LeetCode 464). Pick an unused number from 1 to max; whoever brings the total to the target wins.
#pragma once

#include <grundy/game.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/reverse.hpp>

namespace grundy::games {

struct CanIWin {
  BOOST_HANA_DEFINE_STRUCT(CanIWin, (int, max), (std::int64_t, target));
  struct State {
    BOOST_HANA_DEFINE_STRUCT(State, (ItemSet, used));
  };

  /// Largest first, so that an immediate win is the first move tried.
  auto moves(State at) const {
    const int largest = reachable() && total(at) < target ? max : 0;
    return ranges::views::iota(1, largest + 1) | ranges::views::reverse |
           ranges::views::filter([at](int pick) { return !at.used.contains(pick); });
  }
  static State play(State at, int pick) { return {at.used.with(pick)}; }

  static State start(Refine /*tag*/) { return {}; }
  Outcome ending(Refine /*tag*/, State at) const {
    if (!reachable()) return Outcome::draw;
    return at.used == ItemSet{} ? Outcome::win : Outcome::loss;  // a target of 0 is reached by doing nothing
  }
  Items items(Refine /*tag*/) const {
    Items shape{{}, target};
    for (int pick = 1; pick <= max; ++pick) shape.items.push_back({pick});
    return shape;
  }

  void prepare(Refine /*tag*/) const {
    if (max < 0 || max > 64) throw Error("max must be from 0 to 64, not " + std::to_string(max));
  }
  void validate(Refine /*tag*/, State at) const {
    if (std::cmp_greater(std::bit_width(at.used.bits), max)) throw Error("used has a number above max");
  }

  bool reachable() const { return target <= max * (max + 1) / 2; }
  static int total(State at) {
    int sum = 0;
    for (auto bits = at.used.bits; bits != 0; bits &= bits - 1) sum += std::countr_zero(bits) + 1;
    return sum;
  }
};

}  // namespace grundy::games
