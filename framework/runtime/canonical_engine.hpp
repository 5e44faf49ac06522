// The engine of a rules file whose `canonical` line is not proved. A job that is small without the line is solved
// without it. A larger one uses the line only if it passes a test on the positions at hand.
#pragma once

#include "runtime/game.hpp"

namespace grundy::runtime {

/// Whether the line can save so much that it is worth a test. On numbers it cannot, since they fill a dense table.
bool needs_canonical(const Game& game);

/// `exact` solves the game without the line. The game must outlive the result.
std::unique_ptr<detail::Engine> canonical_engine(Game& game, std::unique_ptr<detail::Engine> exact);

}  // namespace grundy::runtime
