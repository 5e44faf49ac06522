// Finding a game by the name or path that the user gave.
#pragma once

#include "loading/game_type.hpp"

namespace grundy::loading {

/// The built-in games. The framework knows them only through this.
struct Catalogue {
  /// Later classes of the same name are its roomier forms.
  struct Class {
    grundy_table table;
    std::string limits;
    std::string graph_file{};  // see `GameType` for these two
    engines::MakeExpander expander{};
  };
  /// A rules file with the name of a class is that class's twin, for the prover.
  struct Script {
    std::string name;
    std::string text;
  };
  struct Alias {
    std::string name;
    std::string target;
  };

  std::vector<Class> classes;
  std::vector<Script> scripts;
  std::vector<Alias> aliases;

  std::vector<std::string> names() const;
  /// A built-in name, or the path of a .game, .cpp or .so file.
  GameType load(const std::string& name, const Context& context) const;
};

}  // namespace grundy::loading

namespace grundy::games {

/// games/catalogue.cpp defines it.
const loading::Catalogue& catalogue();

}  // namespace grundy::games
