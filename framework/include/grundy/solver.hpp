// Solving games from C++. See docs/cpp-api.md.
#pragma once

#include <functional>
#include <grundy/detail/adapter.hpp>
#include <grundy/detail/engine.hpp>
#include <grundy/game.hpp>

namespace grundy {

struct Settings {
  Convention convention = Convention::normal;
  std::size_t memory = 0;  ///< in bytes; 0 means most of what the machine or container allows
};

/// Solves positions of one game and remembers what it has solved. A call takes time linear in the moves of
/// the positions that it is first to reach. It throws `Error` for an invalid position, a cycle or the
/// memory limit, and stays usable afterwards. One thread may use it at a time.
template <class G>
class Solver {
  static_assert(detail::require_game<G>());

 public:
  using State = StateOf<G>;
  using Move = MoveOf<G>;

  explicit Solver(G game = {}, Settings settings = {}) : core_(std::make_unique<Core>(std::move(game), settings)) {}

  /// Throws for a position that has no Grundy value. In misère play, an end position counts as 1.
  Nimber grundy(const State& state) {
    if (const auto value = core_->engine->grundy(admit(state))) return *value;
    throw Error("the position has no Grundy value: it is scored, or can end in a win or a draw");
  }

  /// Looks no further than the first winning move of each position.
  Outcome outcome(const State& state) { return static_cast<Outcome>(core_->engine->outcome(admit(state))); }

  /// In the order of `moves`.
  std::vector<Move> winning_moves(const State& state) {
    std::vector<Move> winning;
    detail::each_move(core_->rules.moves(admit(state)), [&](const detail::MoveView& move) {
      if (core_->engine->judge(move) == detail::Result::win) {
        winning.push_back(detail::decoded<Move>(move.move.data()));
      }
    });
    return winning;
  }

  /// The mover's points less the opponent's, under best play.
  std::int64_t margin(const State& state)
    requires Scored<G>
  {
    return core_->engine->margin(admit(state)).value_or(0);
  }

  const G& game() const { return core_->game; }

 private:
  /// Its members point at one another, so it stays put when the solver moves.
  struct Core {
    Core(G given, Settings settings)
        : game(std::move(given)),
          budget(settings.memory != 0 ? settings.memory : detail::default_memory()),
          rules(table, &game, budget),
          engine(detail::general_engine(rules, settings.convention)) {
      if constexpr (Prepared<G>) game.prepare(Refine{});
    }

    G game;
    grundy_table table = detail::Adapter<G>::rules();
    detail::Budget budget;
    detail::Rules rules;
    std::unique_ptr<detail::Engine> engine;
    detail::Position words;
  };

  detail::Words admit(const State& state) {
    core_->words.clear();
    detail::encode(state, [&](std::int64_t word) { core_->words.push_back(word); });
    core_->rules.admits(core_->words);
    return core_->words;
  }

  std::unique_ptr<Core> core_;
};

template <class State>
struct Verdict {
  std::uint64_t checked = 0;  ///< the counterexample included
  std::optional<State> counterexample;
};

/// Tests a claim on each of `states` and stops at the first that fails it. The claim is called with
/// `(state)` or with `(solver, state)`.
template <class G, class States, class Claim>
Verdict<StateOf<G>> verify(Solver<G>& solver, States&& states, Claim claim) {
  Verdict<StateOf<G>> verdict;
  for (const StateOf<G> state : states) {
    ++verdict.checked;
    bool holds = false;
    if constexpr (std::invocable<Claim&, Solver<G>&, const StateOf<G>&>) {
      holds = std::invoke(claim, solver, state);
    } else {
      holds = std::invoke(claim, state);
    }
    if (!holds) {
      verdict.counterexample = state;
      break;
    }
  }
  return verdict;
}

}  // namespace grundy
