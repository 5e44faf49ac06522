// The options of Node Kayles for the pruned search.
#pragma once

#include "engines/search/expansion.hpp"
#include "games/graphs/node_kayles.hpp"

namespace grundy::games {

/// The game must outlive it.
std::unique_ptr<engines::Expander> expander_for(const NodeKayles& game);

}  // namespace grundy::games
