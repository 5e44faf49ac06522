// The engine of a rules file whose `canonical` line is not proved. A job that is small without the line is solved
// without it. A larger one uses the line only if it passes a test on the positions at hand.
//
// The test of a position is that it and its canonical form have the same moves, once those are made canonical too. If
// that holds wherever play can go, the line is right under any convention.
#include <fmt/format.h>

#include <random>

#include "sums/game.hpp"

namespace grundy::sums {
namespace {

constexpr Steps small_job = 500 * engines::million;  // for all the games of a command
constexpr Steps tiny_job = 20 * engines::million;    // for each game after that
constexpr std::int64_t first_test = 100'000;         // moves
constexpr std::int64_t later_test = 2'000;           // moves, each time that the number of questions has doubled

class CanonicalEngine final : public detail::Engine {
 public:
  using Parts = std::vector<Position>;

  explicit CanonicalEngine(Game& game)
      : game_(&game),
        rules_(game.rules().fork()),
        claimed_(*game.type().as_claimed, game.parameters(), game.context()),
        random_(detail::hash(game.parameters())) {}

  std::optional<Nimber> grundy(Words state) override { return ask({detail::owned(state)}, &Engine::grundy, state); }
  Result outcome(Words state) override { return ask({detail::owned(state)}, &Engine::outcome, state); }
  std::optional<std::int64_t> margin(Words state) override {
    return ask({detail::owned(state)}, &Engine::margin, state);
  }
  std::optional<std::vector<Nimber>> exits(Words state) override {
    return ask({detail::owned(state)}, &Engine::exits, state);
  }
  bool has_value(Words state, Nimber value) override {
    return ask({detail::owned(state)}, &Engine::has_value, state, value);
  }
  std::optional<Nimber> grundy_of_sum(const Parts& parts) override { return ask(parts, &Engine::grundy_of_sum, parts); }
  Result outcome_of_sum(const Parts& parts) override { return ask(parts, &Engine::outcome_of_sum, parts); }

 private:
  template <class Answer, class... Wanted, class... Given>
  Answer ask(const Parts& parts, Answer (Engine::*question)(Wanted...), const Given&... given) {
    const auto put = [&](Engine& engine) { return (engine.*question)(given...); };
    if (!is_dropped_ && trusted_ == 0) {
      const Share trying(engines::all_steps);
      Answer answer{};
      const Steps left = std::max(small_job - game_->context().work->exact, tiny_job - own_steps_);
      const bool is_small = left > 0 && engines::within(left, rules_.budget(), [&] { answer = exact().ask(put); });
      own_steps_ += trying.used();
      game_->context().work->exact += trying.used();
      if (is_small && !is_unknown(answer)) return answer;
    }
    return (passes_test(parts) ? claimed_ : exact()).ask(put);
  }

  /// Play may pass the bound only without the line.
  static bool is_unknown(Result outcome) { return outcome == Result::unknown; }
  static bool is_unknown(const auto& /*other*/) { return false; }

  Game& exact() {
    if (exact_) return *exact_;
    GameType type = game_->type();
    type.as_claimed.reset();
    return exact_.emplace(std::move(type), game_->parameters(), game_->context());
  }

  bool passes_test(const Parts& parts) {
    if (is_dropped_) return false;
    exact_.reset();
    const std::int64_t moves = trusted_ == 0 ? first_test : std::has_single_bit(trusted_) ? later_test : 0;
    const std::optional<Position> breach = find_breach(parts, moves);
    if (breach && trusted_ != 0) {
      throw Error(
          fmt::format("the answers so far cannot be trusted, since the line 'canonical' is false: {} has other moves "
                      "than its canonical form; correct the line or take it out",
                      claimed_.show(*breach)));
    }
    is_dropped_ = breach.has_value();
    trusted_ += is_dropped_ ? 0 : 1;
    return !is_dropped_;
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

  /// Tries the parts and the positions nearest to them for so many moves, and then as many of random play.
  std::optional<Position> find_breach(const Parts& parts, std::int64_t moves) {
    Parts near = parts;
    std::set<Position> seen;
    for (std::int64_t i = 0, left = moves; i < std::ssize(near) && (left > 0 || i < std::ssize(parts)); ++i) {
      Position here = near[static_cast<std::size_t>(i)];
      if (!seen.insert(here).second) continue;
      if (!plays_alike(here)) return here;
      if (left > 0) std::ranges::move(followers(here, left), std::back_inserter(near));
    }
    for (Parts next = parts; moves > 0 && !parts.empty();) {
      Position here = next[random_() % next.size()];
      if (!plays_alike(here)) return here;
      next = followers(here, moves);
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

  Game* game_;
  detail::Rules rules_;
  std::optional<Game> exact_;  // without the line
  Game claimed_;
  std::mt19937_64 random_;
  Steps own_steps_ = 0;
  std::uint64_t trusted_ = 0;  // answers that rest on the line
  bool is_dropped_ = false;
};

}  // namespace

bool needs_canonical(const Game& game) {
  const GameType& type = game.type();
  if (!type.as_claimed || type.as_claimed->symbolic->canonical.empty() || game.context().plain) return false;
  return game.can().loopy || std::ranges::any_of(type.symbolic->fields, &Node::depth);
}

std::unique_ptr<detail::Engine> canonical_engine(Game& game) { return std::make_unique<CanonicalEngine>(game); }

}  // namespace grundy::sums
