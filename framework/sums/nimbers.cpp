#include "sums/nimbers.hpp"

namespace grundy::sums {

Theory::Class SmithValues::with_exits(std::vector<Nimber> exits) const {
  const auto [known, is_new] = classes_.try_emplace(std::move(exits), infinite + exits_.size());
  if (is_new) exits_.push_back(&known->first);
  return known->second;
}

std::optional<Theory::Class> SmithValues::of(Game& game, Words state) {
  if (!game.can().loopy) {
    const std::optional<Class> value = computes(game) ? game.grundy(state) : Nimbers::of(game, state);
    return value < infinite ? value : std::nullopt;
  }
  if (const std::optional<Nimber> value = game.grundy(state)) return value;
  auto exits = game.ask([&](detail::Engine& engine) { return engine.exits(state); });
  missed_ = missed_ || !exits;
  return exits ? std::optional(with_exits(std::move(*exits))) : std::nullopt;
}

std::optional<Theory::Class> SmithValues::of_sum(std::span<const Term> terms) {
  return Theory::of_sum(terms);  // NOLINT(bugprone-parent-virtual-call): the parts do not all add by xor
}

Theory::Class SmithValues::plus(Class a, Class b) const {
  const auto [low, high] = std::minmax(a, b);
  if (high < infinite) return a ^ b;
  if (low >= infinite) return with_exits({});
  std::vector<Nimber> exits = *exits_[high - infinite];
  for (Nimber& exit : exits) exit ^= low;
  std::ranges::sort(exits);
  return with_exits(std::move(exits));
}

Assessment SmithValues::assess(Class sum) const {
  if (sum < infinite) return Nimbers::assess(sum);
  const std::vector<Nimber>& exits = *exits_[sum - infinite];
  return {.outcome = !exits.empty() && exits[0] == 0 ? Result::win : Result::draw, .exits = exits};
}

/// No sum with an infinite part is a loss.
std::size_t SmithValues::search(const Part& part, Winning& winning) {
  return part.others >= infinite ? 0 : Nimbers::search(part, winning);
}

bool SmithValues::wins(const Part& part, const detail::MoveView& move) {
  // NOLINTNEXTLINE(bugprone-parent-virtual-call): an infinite option has no value to ask about
  return part.game.can().loopy ? Theory::wins(part, move) : Nimbers::wins(part, move);
}

}  // namespace grundy::sums
