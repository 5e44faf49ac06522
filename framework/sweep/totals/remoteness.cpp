#include "sweep/totals/remoteness.hpp"

namespace grundy::sweep {

Remoteness::Remoteness(std::shared_ptr<sums::Game> game)
    : game_(std::move(game)),
      rules_(game_->rules().fork()),
      analysis_(rules_.budget(), std::bind_front(&Remoteness::expand, this)) {}

std::optional<std::int64_t> Remoteness::of(Words state) {
  const auto length = analysis_.of(sum_of(std::vector<Position>(1, detail::owned(state)))).remoteness;
  return length == engines::Retrograde::never ? never : std::optional<std::int64_t>(length);
}

/// A sum is kept as its parts in order, each after its length. A game that never splits needs no length.
Position Remoteness::sum_of(std::vector<Position> parts) const {
  if (!rules_.splits()) return std::move(parts.at(0));
  std::ranges::sort(parts);
  Position sum;
  for (const Position& part : parts) {
    sum.push_back(std::ssize(part));
    sum.insert(sum.end(), part.begin(), part.end());
  }
  return sum;
}

std::optional<Outcome> Remoteness::expand(Words sum, const std::function<void(Words)>& link) {
  std::vector<Position> parts;
  if (!rules_.splits()) parts.push_back(detail::owned(sum));
  for (const std::int64_t* next = sum.data(); rules_.splits() && next != sum.data() + sum.size();)
    parts.push_back(detail::owned(detail::take_words(next)));
  const auto is_beyond = [&](const Position& part) {
    return engines::is_beyond(rules_.table(), part, game_->context().bound);
  };
  if (rules_.loopy() && std::ranges::any_of(parts, is_beyond)) return std::nullopt;
  bool ends = true;
  const auto add = [&](Words option) {
    ends = false;
    link(option);
  };
  if (!rules_.splits() && rules_.table().reduce == nullptr) {
    rules_.options(parts[0]).each(add, [] { return true; });
  } else {
    for (std::size_t moved = 0; moved < parts.size(); ++moved) {
      detail::each_move(rules_.moves(parts[moved]), [&](const detail::MoveView& move) {
        rules_.budget().poll(200);
        std::vector<Position> option = move.parts();
        for (std::size_t other = 0; other < parts.size(); ++other) {
          if (other != moved) option.push_back(parts[other]);
        }
        add(sum_of(std::move(option)));
      });
    }
  }
  const Convention convention = game_->context().convention;
  if (ends && parts.size() == 1) return rules_.ending(parts[0], convention);
  return convention == Convention::normal ? Outcome::loss : Outcome::win;
}

}  // namespace grundy::sweep
