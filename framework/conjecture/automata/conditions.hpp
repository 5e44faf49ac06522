// What makes claimed outcomes or values the true ones, in a game whose play ends.
#pragma once

#include "conjecture/automata/mona.hpp"

namespace grundy::conjecture::automata {

/// The xor of the values of the line's result.
Expr value_after(const lang::MoveLine& line);

/// That some move, from a position of the domain, does not lower the terms lexicographically.
Expr stalls(const Statement& statement, const std::vector<Expr>& ranks);
/// That there is a legal move. Unlike the others, this formula can be evaluated.
Expr has_move(const Statement& statement);
/// That some legal move has the property.
Expr some_move(const Statement& statement, const std::function<Expr(const lang::MoveLine&)>& property);

/// The domain is not empty, and the rules are defined in it. Throws `Unsupported` for rules to which the other
/// conditions do not apply.
std::vector<Condition> rule_conditions(const Statement& statement, Translator& translator, bool misere);

/// Those of P-positions or of mex, for what the translator answers.
std::vector<Condition> game_conditions(const Statement& statement, Translator& translator, bool misere);

/// The same moves wherever the rules are defined. They have endless ranges, and their variables other meanings.
std::vector<lang::MoveLine> recast_moves(const Statement& statement);

}  // namespace grundy::conjecture::automata
