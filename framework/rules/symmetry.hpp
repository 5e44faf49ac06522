// Which of a rules file's `symmetric` and `canonical` lines a solver may rely on.
#pragma once

#include "lang/syntax/rule_set.hpp"

namespace grundy::rules {

/// The same game, with only the `symmetric` lines that are proved for all positions and parameters, and without
/// `canonical`. No test could stand in for a proof: to be sure of one value, it would have to visit every position
/// that the line is meant to save.
lang::RuleSet with_proved_symmetry(lang::RuleSet rules);

}  // namespace grundy::rules
