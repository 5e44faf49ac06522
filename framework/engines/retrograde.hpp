// Retrograde analysis: wins and losses spread back from the ends of play, in order of length, so it serves games with
// cycles too.
//
// It takes two views. A position past the bound is never decided in the first, and decided both ways at once in the
// second. What the first view reaches is certain, what even the second misses is a draw, and the rest is unknown.
#pragma once

#include <functional>
#include <grundy/detail/engine.hpp>

#include "platform/vocabulary.hpp"

namespace grundy::engines {

class Retrograde {
 public:
  using Length = std::uint32_t;
  static constexpr Length never = UINT32_MAX;

  /// Calls `link` for each option of a state. Returns its outcome if there is none, or nothing if it is past the bound.
  using Expand = std::function<std::optional<Outcome>(Words state, const std::function<void(Words)>& link)>;

  struct Verdict {
    detail::Result result;
    std::optional<Length> remoteness;  // `never` for a draw; empty if it depends on positions past the bound
  };

  Retrograde(Budget& budget, Expand expand)
      : expand_(std::move(expand)), numbers_(budget), nodes_(budget), edges_(budget) {}

  /// Solves every new position that can be reached.
  Verdict of(Words state);

 private:
  /// The fewest moves in which the player to move is sure to win, and to lose.
  struct Lengths {
    Length win = never;
    Length loss = never;
    Length delay = 0;           // the longest way to lose, of those seen so far
    std::uint32_t escapes = 0;  // options not yet known to win for the opponent
  };
  struct Node {
    detail::WordMap::Handle entry;
    std::size_t last_edge;  // into it, plus one
    std::array<Lengths, 2> views;
  };
  struct Edge {
    std::size_t from;
    std::size_t before;  // the edge into the same node, plus one
  };

  std::size_t number(Words state);
  void explore();
  void link(std::size_t from, std::size_t to);
  void spread(std::size_t view);

  Expand expand_;
  detail::WordMap numbers_;  // each position's place in `nodes_`, plus one
  Buffer<Node> nodes_;
  Buffer<Edge> edges_;  // between unsolved positions
  std::size_t edge_count_ = 0;
  std::size_t solved_ = 0;
  bool meets_bound_ = false;  // until then the views are the same
};

}  // namespace grundy::engines
