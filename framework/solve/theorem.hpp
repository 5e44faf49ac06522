// What has been guessed and proved of a game, put to work on positions that no table reaches.
#pragma once

#include "conjecture/automata/by_automata.hpp"
#include "solve/claim.hpp"
#include "sums/match.hpp"

namespace grundy::solve {

class Theorem {
 public:
  /// Whether the game is a rules file in whole numbers, whose play may be shown to end.
  static bool is_possible(const Game& game);

  /// Guesses and proves. If nothing is proved, `seen` says what was observed. The game must outlive the theorem.
  static std::optional<Theorem> of(Game& game, bool with_values, std::string& seen);

  bool gives_values() const { return value_ || (automaton_ && automaton_->of_values); }
  const std::string& text() const { return text_; }

  /// What the auditor objects to the values that it gives for this game, around the position and elsewhere, or nothing.
  std::string audit_at(Game& game, Words state) const;
  /// Empty if a number outgrows 64 bits, or a recurrence is too deep.
  std::optional<Assessment> assess(Words state) const;
  /// Moves to options of that value; without `gives_values`, the target must be 0. Where the moves are too many to
  /// try, a solver finds the first few.
  sums::Winning moves_to(Words state, Nimber target) const;

 private:
  class Reader;
  class MoveSearch;

  Theorem(Statement statement, Point parameters, const Context& context)
      : statement_(std::move(statement)), parameters_(std::move(parameters)), context_(&context) {}
  static std::optional<Theorem> with_symbolic(Game& game, Int past, bool with_values, std::string& seen);

  Statement statement_;  // for its rules and domain
  Point parameters_;     // the symbolic ones
  const Context* context_;
  // At least one of these is proved.
  Expr value_;
  Expr wins_;
  std::optional<Automaton> automaton_;
  std::string text_;
};

}  // namespace grundy::solve
