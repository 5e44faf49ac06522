// The misère quotient of a game's heaps, or of a position's followers. At a limit, each gives the last quotient that
// it verified, and says so in `stopped`.
#pragma once

#include <grundy/engine/misere.hpp>

#include "sums/match.hpp"

namespace grundy::misere {

/// How far `quotient_of_heaps` goes unless told: far where heaps are cheap and a proof is possible.
std::size_t default_last_heap(sums::Game& game);

/// The state must be one integer. Stops early if it proves a period.
QuotientResult quotient_of_heaps(sums::Game& game, std::size_t last, Budget& budget);

QuotientResult quotient_of_followers(std::span<const sums::Term> terms, Budget& budget);

}  // namespace grundy::misere
