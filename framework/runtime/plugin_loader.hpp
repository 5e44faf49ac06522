#pragma once

#include "runtime/game_type.hpp"

namespace grundy::runtime {

/// Opens a built plugin, which stays loaded until the process ends. `name` is for messages.
GameType load_plugin(const std::string& library, const std::string& name);

}  // namespace grundy::runtime
