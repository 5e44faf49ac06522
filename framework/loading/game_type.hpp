// A game as it was loaded, from a class, a plugin or a rules file.
#pragma once

#include <memory>

#include "engines/search/expansion.hpp"
#include "lang/syntax/rule_set.hpp"

namespace grundy::loading {

/// A game before its parameters are set.
struct GameType {
  std::string name;  // without the variant
  std::string variant{};
  grundy_table table{};
  std::shared_ptr<const void> owner{};              // of what the table points to
  std::shared_ptr<const lang::RuleSet> symbolic{};  // a rules file, or a built-in class's twin
  bool scripted = false;                            // whether `symbolic` is the game itself

  /// The rules file with its `symmetric` and `canonical` lines taken on trust, for `check` to test. Null if all that
  /// it claims is proved.
  std::shared_ptr<const GameType> as_claimed{};

  engines::MakeExpander expander{};  // a built-in class's own, for the pruned search

  /// The same game with roomier states, for parameters that `table` refuses as past its limit.
  std::vector<std::pair<grundy_table, engines::MakeExpander>> roomier{};

  /// Tells this game from others of its name, in a stored file. It is empty for a built-in game, and throws where
  /// nothing can.
  std::function<std::string()> checksum = [] { return std::string(); };

  /// A parameter that is bound to the path of a graph file, or empty. It gets a list for each vertex: its label,
  /// and then the numbers of its neighbours. A move is a label.
  std::string graph_file{};

  std::string full_name() const { return variant.empty() ? name : name + ":" + variant; }
  bool takes_variant() const;
  /// The label of the move's line in a rules file, or empty.
  std::string label_of(Words move) const;
};

/// The game of a rules file. It relies on no claim of the file that is not proved.
GameType scripted_game(const std::string& name, lang::RuleSet rules, Budget& budget);

}  // namespace grundy::loading
