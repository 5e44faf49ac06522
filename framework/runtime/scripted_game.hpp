// A rules file as a plugin table.
#pragma once

#include "runtime/game_type.hpp"

namespace grundy::runtime {

/// Unlike a class, a game of this type must be used by one thread at a time.
GameType scripted_game(const std::string& name, lang::RuleSet rules, const Budget& budget);

}  // namespace grundy::runtime
