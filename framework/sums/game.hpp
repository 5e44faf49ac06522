// A game with its parameters set, and the engine that suits it. Every command reaches a game through this.
#pragma once

#include "engines/choice.hpp"
#include "loading/game_type.hpp"

namespace grundy::rules {
class PlanAudit;
class Planner;
class PlannedEngine;
}  // namespace grundy::rules

namespace grundy::sums {

using detail::Result;
using loading::GameType;

const char* to_string(Result result);

/// What is known of a position, for the player to move.
struct Assessment {
  Result outcome = Result::unknown;
  std::optional<Nimber> grundy{};
  std::optional<std::int64_t> margin{};
  std::optional<std::vector<Nimber>> exits{};  // if the value is known to be infinite
};

class Game : boost::noncopyable {
 public:
  Game(GameType type, Words parameters, const Context& context);
  ~Game();

  const GameType& type() const { return type_; }
  const grundy_table& table() const { return type_.table; }
  Words parameters() const { return parameters_; }
  const Context& context() const { return context_; }
  detail::Rules& rules() { return rules_; }
  engines::Capabilities can() const { return engines::Capabilities(table()); }
  /// Null unless the game is solved as a sequence of heaps.
  engines::HeapEngine* heap_engine();
  /// Empty unless the game has heap rules that the theorem covers.
  std::optional<kernels::PeriodTheorem> period_theorem();
  /// Null unless the game is a rules file that is solved by its own plan.
  rules::PlannedEngine* planned_engine();
  /// Whether each is surely a position: `state` with any number from its word `field` to `last` as that word.
  bool admits_all(Words state, std::size_t field, std::int64_t last);
  /// A sentence or two on how the game is solved, and what would make that faster. That can depend on the position.
  std::string plan(Words state = {});

  /// Runs `question(engine)`. A cycle comes out with its positions written as the user would.
  template <class Question>
  decltype(auto) ask(Question question) {
    try {
      return question(choice_.engine ? *choice_.engine : engine());
    } catch (const detail::Cycle& cycle) {
      explain(cycle);
    }
  }

  std::optional<Nimber> grundy(Words state) {
    return ask([&](detail::Engine& engine) { return engine.grundy(state); });
  }
  Result outcome(Words state) {
    return ask([&](detail::Engine& engine) { return engine.outcome(state); });
  }
  Assessment assess(Words state, bool with_value);

  /// As bindings, such as "a=3 b=4", or as rows joined by '/' if the game draws.
  std::string show(Words state);
  std::string show(const std::vector<Position>& parts);
  /// With its label, if it has one.
  std::string show_move(Words move) const;
  /// For a game whose moves are the numbers from 0: what the user calls them.
  void name_moves(std::vector<std::string> names) { move_names_ = std::move(names); }
  bool has_move_names() const { return !move_names_.empty(); }

 private:
  void make_plan();
  template <class Use>
  auto with_engines(std::optional<Words> to_describe, Use use);
  detail::Engine& engine();
  [[noreturn]] void explain(const detail::Cycle& cycle);

  GameType type_;
  Position parameters_;
  Context context_;
  std::unique_ptr<void, void (*)(void*)> instance_;
  detail::Rules rules_;
  std::unique_ptr<rules::Planner> planner_;
  std::unique_ptr<rules::PlanAudit> audit_;
  engines::Choice choice_;
  std::vector<std::string> move_names_;
  rules::PlannedEngine* planned_ = nullptr;
};

/// Whether the line can save so much that it is worth a test. On numbers it cannot, since they fill a dense table.
bool needs_canonical(const Game& game);

/// The game must outlive the result.
std::unique_ptr<detail::Engine> canonical_engine(Game& game);

/// What to do about a number of a rules file that has no bound, or nothing if there is none.
std::string bound_advice(const GameType& type);
/// Throws if it has one, and every position has a move.
void refuse_if_endless(const GameType& type, Words parameters);
/// Warns if play from the position takes that number far below 0.
void warn_if_endless(Game& game, Words state);

}  // namespace grundy::sums
