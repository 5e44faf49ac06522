// Stone Game (LeetCode 877). Take the pile at either end of the row; the larger total wins.
#pragma once

#include <grundy/game.hpp>

namespace grundy::games {

struct StoneGame {
  BOOST_HANA_DEFINE_STRUCT(StoneGame, (std::vector<std::int64_t>, piles));
  /// The piles that are left, numbered from 1. A move is the number of a pile.
  struct State {
    BOOST_HANA_DEFINE_STRUCT(State, (int, first), (int, last));
  };

  static Sum<int> moves(State at) {
    if (at.first > at.last) return {};
    return at.first == at.last ? Sum<int>{at.first} : Sum<int>{at.first, at.last};
  }
  static State play(State at, int pile) {
    return pile == at.first ? State{pile + 1, at.last} : State{at.first, pile - 1};
  }

  std::int64_t score(Refine /*tag*/, State /*at*/, int pile) const { return piles[static_cast<std::size_t>(pile) - 1]; }
  State start(Refine /*tag*/) const { return {1, static_cast<int>(piles.size())}; }
  /// Row by row of a triangle.
  static std::int64_t index(Refine /*tag*/, State at) {
    return std::int64_t{at.last} * (at.last + 1) / 2 + at.first - 1;
  }

  void validate(Refine /*tag*/, State at) const {
    if (at.first < 1 || at.last > std::ssize(piles) || at.first - 1 > at.last)
      throw Error("first and last must mark a stretch of the piles");
  }
};

}  // namespace grundy::games
