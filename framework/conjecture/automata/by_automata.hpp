// Proofs by finite automata: the rules and the claim, or an automaton learnt from the table, are put to MONA.
#pragma once

#include "conjecture/automata/numeration.hpp"
#include "conjecture/automata/unknowns.hpp"
#include "conjecture/prove/prove.hpp"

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

/// Translates the claim. If it says too little to carry its own induction, an automaton is learnt for up to `effort`,
/// and the claim is derived from that. Throws `LeftOpen` or `Unsupported` unless the result is a proof.
Proof prove_by_automata(const Statement& statement, const Context& context, engines::Seconds effort);

/// An automaton for the outcomes or the values in the statement's domain: a proved one, or else one that a table
/// several times larger than its own bore out, that MONA did not refute, and that `fits` what the caller knows. The
/// claim plays no part.
std::optional<Automaton> find_automaton(const Statement& statement, bool of_values, const Context& context,
                                        engines::Seconds effort, const std::function<bool(const Automaton&)>& fits);

/// Values of the `variables` that make `wanted` true at the point, or nothing if there are none. The `automaton`,
/// unless it is null, answers its questions. Throws `Unsupported` if MONA cannot tell.
std::optional<Point> solve_by_automata(const Statement& statement, const Point& point, const Automaton* automaton,
                                       const Expr& wanted, const std::vector<Expr>& variables, const Context& context,
                                       engines::Seconds effort);

}  // namespace grundy::conjecture
