// A game on one set, whose elements all come from a few that are known in advance. They may be anything, such as pairs
// or large numbers. A position is then a word, and each way to make a move is a test and a change of its bits.
#pragma once

#include "rules/plan/lines.hpp"

namespace grundy::rules::plan {

struct Universe {
  using Bits = std::uint64_t;
  static constexpr std::size_t max_elements = 63;

  /// It is legal if the set has all of `needed` and no other bits of `tested`.
  struct Move {
    Bits tested;
    Bits needed;
    Bits kept;
    Bits added;

    auto operator<=>(const Move&) const = default;
  };

  /// Of the elements of `root`, and any that moves add. Throws `Unsupported` unless all moves are of that form, and
  /// either all make the set smaller or all make it larger. So play ends within 63 moves.
  Universe(const RuleSet& rules, Constants& constants, const View& root);

  /// Empty if the set has other elements.
  std::optional<Bits> bits_of(const View& set) const;

  std::vector<lang::Value> elements;
  std::vector<Move> moves;
};

}  // namespace grundy::rules::plan
