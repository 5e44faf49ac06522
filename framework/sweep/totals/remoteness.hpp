// Smith's remoteness: the length of play when the winner hurries and the loser delays.
#pragma once

#include "engines/retrograde.hpp"
#include "sweep/bindings/sweep.hpp"

namespace grundy::sweep {

/// A position of several parts is played as a whole, and none is made canonical, since that need only keep the Grundy
/// value.
class Remoteness {
 public:
  static constexpr std::int64_t never = INT64_MAX;  // best play is a draw

  explicit Remoteness(std::shared_ptr<sums::Game> game);

  const std::shared_ptr<sums::Game>& game() const { return game_; }
  /// Empty if it depends on positions past the bound.
  std::optional<std::int64_t> of(Words state);

 private:
  Position sum_of(std::vector<Position> parts) const;
  std::optional<Outcome> expand(Words sum, const std::function<void(Words)>& link);

  std::shared_ptr<sums::Game> game_;
  detail::Rules rules_;
  engines::Retrograde analysis_;
};

}  // namespace grundy::sweep
