// How a position or a sum is answered: by computing, or by a theorem if it is too large for that.
#pragma once

#include <grundy/engine/solving.hpp>

#include "sums/match.hpp"

namespace grundy::solve {

/// Reads all that is wanted off a match. It may be stopped, and called again with another.
using Reading = std::function<SolveResult(sums::Match&)>;

SolveResult answer(sums::Match& match, bool with_value, const Reading& read);

/// A sentence on how `answer` would begin, or nothing if it would just ask the game's engine.
std::string describe(sums::Match& match);

}  // namespace grundy::solve
