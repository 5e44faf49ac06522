// A rules file as a plugin table.
#pragma once

#include "lang/syntax/rule_set.hpp"

namespace grundy::rules {

/// Unlike a class, a game of this type must be used by one thread at a time.
std::shared_ptr<const grundy_table> interpreted_table(const std::string& name,
                                                      const std::shared_ptr<const lang::RuleSet>& rules,
                                                      Budget& budget);

/// Makes a copy of such a table offer `heap_rules` for one game that it created, or not if `takes` is empty.
void offer_heap_rules(grundy_table& table, void* game, std::function<HeapRules(std::int64_t)> takes);

/// The same rules with a `once` node around each such list.
lang::RuleSet with_constant_lists_hoisted(lang::RuleSet rules);

/// The same game, with only the `symmetric` lines that are proved for all positions and parameters, and without
/// `canonical`. No test could stand in for a proof: to be sure of one value, it would have to visit every position
/// that the line is meant to save.
lang::RuleSet with_proved_symmetry(lang::RuleSet rules);

}  // namespace grundy::rules
