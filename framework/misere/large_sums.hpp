// Decides how a misère sum is answered: by tameness, by playing it out, or by its quotient.
#pragma once

#include "sums/match.hpp"

namespace grundy::misere {

/// For a match that starts from these terms. Null where theory has nothing to add to play.
std::unique_ptr<sums::Match::Shortcut> shortcut_for(const std::vector<sums::Term>& terms);

// Each covers the sums of the followers of some terms, whose games must outlive it.

/// Null if a follower is not tame.
std::unique_ptr<sums::Theory> theory_by_tameness(std::span<const sums::Term> terms, Budget& budget);
/// Throws at a limit. The quotient also takes in the Nim heaps below `values`, and so gives a misère Grundy value that
/// is below it.
std::unique_ptr<sums::Theory> theory_by_quotient(std::span<const sums::Term> terms, Budget& budget, Nimber values = 0);

}  // namespace grundy::misere
