// The theories of normal play: Grundy values, and Smith's values where play may run in cycles.
#pragma once

#include "sums/theory.hpp"

namespace grundy::sums {

/// Grundy values from the engines, or from a game's own theorem.
class Nimbers : public Theory {
 public:
  /// The options of a position that is too large are taken from the theorem too, however small they are.
  Nimbers(bool by_theorem, bool may_steer) : by_theorem_(by_theorem), may_steer_(may_steer) {}

  std::optional<Class> of(Game& game, Words state) override {
    if (!computes(game)) return static_cast<Nimber>(game.rules().ask_number(game.table().theorem, state));
    return game.ask([&](detail::Engine& engine) { return engine.required_grundy(state); });
  }

  std::optional<Class> of_sum(std::span<const Term> terms) override {
    Class total = 0;
    for (const Term& term : terms) {
      if (term.heaps.size() != 0 && computes(*term.game))
        term.game->ask([&](detail::Engine& engine) { engine.expect(term.largest_word()); });
      term.each_part([&](Words state) {
        total ^= *of(*term.game, state);
        return true;
      });
    }
    return total;
  }

 protected:
  bool computes(const Game& game) const { return !by_theorem_ || game.table().theorem == nullptr; }

  /// That an option has one value may be far easier to decide than its value.
  bool wins(const Part& part, const detail::MoveView& move) override {
    const std::int64_t* next = move.result;
    if (*next++ != 1 || part.game.table().theorem != nullptr) return Theory::wins(part, move);
    return part.game.ask(
        [&](detail::Engine& engine) { return engine.has_value(detail::take_words(next), part.others); });
  }

  std::size_t search(const Part& part, Winning& winning) override {
    const bool steers = may_steer_ && part.game.table().moves_to != nullptr;
    return steers ? try_moves_to(part, part.others, winning) : Theory::search(part, winning);
  }

 private:
  bool by_theorem_;
  bool may_steer_;
};

/// Finite values add by xor. An infinite one in a sum with the value k has each exit changed by xor with k, and two
/// infinite ones leave no exit. A sum is then won if 0 is an exit, and is otherwise a draw.
class SmithValues final : public Nimbers {
 public:
  using Nimbers::Nimbers;

  std::optional<Class> of(Game& game, Words state) override;
  std::optional<Class> of_sum(std::span<const Term> terms) override;
  Class plus(Class a, Class b) const override;
  Assessment assess(Class sum) const override;

  /// Whether a move was passed over since the last call, because the value of its result depends on the bound.
  bool has_missed() { return std::exchange(missed_, false); }

 private:
  /// The classes from this one on are places among the sets of exits.
  static constexpr Class infinite = Class{1} << 63;

  bool adds_by_xor() const override { return false; }
  std::size_t search(const Part& part, Winning& winning) override;
  bool wins(const Part& part, const detail::MoveView& move) override;
  Class with_exits(std::vector<Nimber> exits) const;

  mutable std::map<std::vector<Nimber>, Class> classes_;
  mutable std::vector<const std::vector<Nimber>*> exits_;
  bool missed_ = false;
};

}  // namespace grundy::sums
