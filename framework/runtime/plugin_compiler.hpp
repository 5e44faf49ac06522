#pragma once

#include "runtime/game_type.hpp"

namespace grundy::runtime {

/// Compiles a C++ plugin, unless the cache has it, and loads it.
GameType compile_plugin(const std::string& source, const Context& context);

}  // namespace grundy::runtime
