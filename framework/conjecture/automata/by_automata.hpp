// Proofs by finite automata: the rules and the claim, or an automaton learnt from the table, are put to MONA.
#pragma once

#include "conjecture/automata/numeration.hpp"
#include "conjecture/automata/unknowns.hpp"
#include "conjecture/prove/proof.hpp"

namespace grundy::conjecture {

/// Reads the unknowns and accepts the losses, or reads them and then g.
struct Automaton {
  automata::Dfa dfa;
  automata::Numeration numeration;
  std::vector<automata::Unknown> unknowns;
  bool of_values = false;
  Expr assumption{};  // of the symbolic parameters, or null
  Proof proof{};      // its reason says why the automaton is only observed

  bool proved() const { return proof.verdict == Proof::Verdict::proved; }
  std::size_t states() const { return dfa.live_states(); }
  /// What it says of the game, as a sentence without a full stop.
  std::string description() const;
  /// At a position of the domain: g, or else 1 for a win and 0 for a loss. Empty past 64 bits.
  std::optional<Int> at(const Point& point) const;
  /// For the auditor. A position for which it accepts no value gets -1.
  audit::Hypothesis hypothesis() const;
};

// These two need MONA, and throw `LeftOpen` or `Unsupported` unless the result is a proof.

/// The claim is its own induction hypothesis.
Proof prove_by_translation(const Statement& statement, const Context& context, Steps effort);
/// For a claim that says too little for that. It is derived from an automaton that is learnt from a table.
Proof prove_by_learning(const Statement& statement, const Context& context, Steps effort);

/// An automaton for the outcomes or the values in the statement's domain: a proved one, or else one that a table
/// several times larger than its own bore out, that MONA did not refute, and that `fits` what the caller knows. The
/// claim plays no part.
std::optional<Automaton> find_automaton(const Statement& statement, bool of_values, const Context& context,
                                        Steps effort, const std::function<bool(const Automaton&)>& fits);

/// It has neither if the solver cannot tell.
struct Solution {
  std::optional<Point> values{};
  bool is_impossible = false;
};
/// Of the `variables` that make `wanted` true at the point. The `automaton`, unless it is null, answers its questions.
Solution solve_by_automata(const Statement& statement, const Point& point, const Automaton* automaton,
                           const Expr& wanted, const std::vector<Expr>& variables, const Context& context,
                           Steps effort);

}  // namespace grundy::conjecture
