#pragma once

#include "loading/game_type.hpp"
#include "platform/library.hpp"

namespace grundy::loading {

/// The game of a built plugin. `name` is for messages.
GameType load_plugin(const platform::Library& library, const std::string& name);

/// The game of a table from outside the library, which may be shorter than this version's.
GameType adopt_table(const grundy_table& given, const std::string& name);

/// Compiles a C++ plugin, unless the cache has it, and loads it.
GameType compile_plugin(const std::string& source, const Context& context);

}  // namespace grundy::loading
