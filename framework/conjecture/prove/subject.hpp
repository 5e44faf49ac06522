#pragma once

#include "conjecture/prove/trials.hpp"

namespace grundy::conjecture {

/// The one game that a conjecture is about.
struct Subject {
  Subject(const Trials& trials, const Conjecture& conjecture, const Context& context);

  /// There is one if there are `rules` or a period theorem.
  std::unique_ptr<audit::Definition> definition(const GameType& type, const Context& context) const;

  std::map<std::string, Expr> fixed;
  audit::Constants constants;  // the same as values
  std::shared_ptr<Game> game;  // unless some parameter is symbolic
  std::optional<lang::RuleSet> rules;
  std::string no_rules;  // why there are none
  bool has_period_theorem = false;
};

/// Empty if the game has no rules that the prover can read.
std::optional<Statement> statement_of(const GameType& type, const Conjecture& conjecture, const Context& context);

/// What the auditor objects to a hypothesis for the conjecture's game and assumption, or nothing.
std::string audit_hypothesis(const GameType& type, const Conjecture& conjecture, const audit::Hypothesis& hypothesis,
                             bool is_proved, const Context& context);

}  // namespace grundy::conjecture
