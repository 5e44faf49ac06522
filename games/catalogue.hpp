#pragma once

#include "runtime/game_type.hpp"

namespace grundy::games {

/// The built-in games.
const runtime::Catalogue& catalogue();

}  // namespace grundy::games
