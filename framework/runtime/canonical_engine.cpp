// The test of a position is that it and its canonical form have the same moves, once those are made canonical too. If
// that holds wherever play can go, the line is right under any convention.
#include "runtime/canonical_engine.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

namespace grundy::runtime {
namespace {

constexpr std::int64_t small_job = 300'000;  // moves; the interpreter lists them in about 0.2 s
constexpr std::int64_t first_test = 40'000;  // moves
constexpr std::int64_t later_test = 2'000;   // moves, each time that the number of questions has doubled

class CanonicalEngine final : public detail::Engine {
 public:
  using Parts = std::vector<Position>;

  CanonicalEngine(Game& game, std::unique_ptr<detail::Engine> exact)
      : rules_(game.rules().fork()),
        exact_(std::move(exact)),
        claimed_(*game.type().as_claimed, game.parameters(), game.context()),
        random_(detail::hash(game.parameters())) {}

  std::optional<Nimber> grundy(Words state) override { return for_sum({detail::owned(state)}).grundy(state); }
  Result outcome(Words state) override { return for_sum({detail::owned(state)}).outcome(state); }
  std::optional<std::int64_t> margin(Words state) override { return for_sum({detail::owned(state)}).margin(state); }
  bool has_value(Words state, Nimber value) override { return for_sum({detail::owned(state)}).has_value(state, value); }
  std::optional<Nimber> grundy_of_sum(const Parts& parts) override { return for_sum(parts).grundy_of_sum(parts); }
  Result outcome_of_sum(const Parts& parts) override { return for_sum(parts).outcome_of_sum(parts); }

 private:
  detail::Engine& for_sum(const Parts& parts) {
    if (is_dropped_ || (trusted_ == 0 && is_small(parts))) return *exact_;
    const std::int64_t moves = trusted_ == 0 ? first_test : std::has_single_bit(trusted_) ? later_test : 0;
    const std::optional<Position> breach = find_breach(parts, moves);
    if (breach && trusted_ != 0) {
      throw Error(
          fmt::format("the line 'canonical' cannot be used, since {} has other moves than its canonical form; "
                      "correct the line or take it out",
                      claimed_.show(*breach)));
    }
    is_dropped_ = breach.has_value();
    if (is_dropped_) return *exact_;
    ++trusted_;
    return claimed_.ask([](detail::Engine& engine) -> detail::Engine& { return engine; });
  }

  /// Where the rules fail, the engine is left to say so, if it has to go there.
  Parts followers(const Position& state, std::int64_t& moves_left) try {
    Parts all;
    --moves_left;
    rules_.budget().poll();
    detail::each_move(rules_.moves(state), [&](const detail::MoveView& move) {
      --moves_left;
      std::ranges::move(move.parts(), std::back_inserter(all));
    });
    return all;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    return {};
  }

  /// Whether play from these and from all earlier positions has few moves.
  bool is_small(Parts open) {
    while (!open.empty() && moves_left_ > 0) {
      const auto [here, is_new] = seen_.insert(std::move(open.back()));
      open.pop_back();
      if (is_new) std::ranges::move(followers(*here, moves_left_), std::back_inserter(open));
    }
    return open.empty() && moves_left_ > 0;
  }

  /// Tries the parts themselves, and then random play from them for so many moves.
  std::optional<Position> find_breach(const Parts& parts, std::int64_t moves_left) {
    for (const Position& part : parts) {
      if (!plays_alike(part)) return part;
    }
    for (Parts next = parts; moves_left > 0 && !parts.empty();) {
      const Position here = next[random_() % next.size()];
      if (!plays_alike(here)) return here;
      next = followers(here, moves_left);
      if (next.empty()) next = parts;
    }
    return std::nullopt;
  }

  bool plays_alike(const Position& state) try {
    const Parts form = claimed_.rules().reduce(state);
    return form.size() == 1 && (form[0] == state || canonical_moves(form[0]) == canonical_moves(state));
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    return false;
  }

  /// The score and the result of each.
  std::set<std::pair<std::int64_t, Parts>> canonical_moves(const Position& state) {
    std::set<std::pair<std::int64_t, Parts>> all;
    detail::each_move(rules_.moves(state), [&](const detail::MoveView& move) {
      Parts result;
      for (const Position& part : move.parts())
        std::ranges::move(claimed_.rules().reduce(part), std::back_inserter(result));
      std::ranges::sort(result);
      all.emplace(move.score, std::move(result));
    });
    return all;
  }

  detail::Rules rules_;
  std::unique_ptr<detail::Engine> exact_;
  Game claimed_;
  std::mt19937_64 random_;
  std::set<Position> seen_;
  std::int64_t moves_left_ = small_job;
  std::uint64_t trusted_ = 0;  // answers that rest on the line
  bool is_dropped_ = false;
};

}  // namespace

bool needs_canonical(const Game& game) {
  const GameType& type = game.type();
  if (!type.as_claimed || type.as_claimed->symbolic->canonical.empty() || game.context().plain) return false;
  return game.can().loopy || std::ranges::any_of(type.symbolic->fields, &lang::Node::depth);
}

std::unique_ptr<detail::Engine> canonical_engine(Game& game, std::unique_ptr<detail::Engine> exact) {
  return std::make_unique<CanonicalEngine>(game, std::move(exact));
}

}  // namespace grundy::runtime
