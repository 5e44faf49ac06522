// Finding a game by the name or path that the user gave.
#pragma once

#include "lang/rule_set.hpp"
#include "runtime/context.hpp"

namespace grundy::runtime {

/// A game before its parameters are set.
struct GameType {
  std::string name;  // without the variant
  std::string variant{};
  grundy_table table{};
  std::shared_ptr<const void> owner{};              // of what the table points to
  std::shared_ptr<const lang::RuleSet> symbolic{};  // a rules file, or a built-in class's twin
  bool scripted = false;                            // whether `symbolic` is the game itself

  /// The same game with roomier states, for parameters that `table` refuses as past its limit.
  std::vector<grundy_table> roomier{};

  std::string full_name() const { return variant.empty() ? name : name + ":" + variant; }
  bool takes_variant() const;
};

/// The built-in games. The framework knows them only through this.
struct Catalogue {
  /// Later classes of the same name are its roomier forms.
  struct Class {
    grundy_table table;
    std::string limits;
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
  std::vector<std::string> examples;  // command lines for the help

  std::vector<std::string> names() const;
  /// A built-in name, or the path of a .game, .cpp or .so file.
  GameType load(const std::string& name, const Context& context) const;
};

}  // namespace grundy::runtime
