// Cram's options for the pruned search.
#pragma once

#include "engines/search/expansion.hpp"
#include "games/boards/cram.hpp"

namespace grundy::games {

/// For 1, 2 or 8 words. The game must outlive it.
template <std::size_t Words>
std::unique_ptr<engines::Expander> expander_for(const Cram<Words>& game);

}  // namespace grundy::games
