// What a game can do, and the engine that follows from it. Nothing else reads a table to pick a method.
#pragma once

#include <grundy/detail/engine.hpp>

#include "engines/checkpoint_file.hpp"
#include "engines/search/expansion.hpp"

namespace grundy::engines {

class HeapEngine;

struct Capabilities {
  explicit Capabilities(const grundy_table& table);

  bool splits;      // a move may leave any number of parts
  bool scores;      // moves earn points
  bool loopy;       // play may run in cycles
  bool has_values;  // every position has a Grundy value: none of the last two, and play ends in a loss
  bool heaps;       // a take-and-break game with values
  bool items;       // the state is a set of used items
  bool prunes;      // it splits and has values, and has no `index` unless it estimates difficulty
  bool threads;     // it estimates difficulty, which is a promise that threads may share it
};

struct Choice {
  std::unique_ptr<detail::Engine> engine;
  HeapEngine* heaps = nullptr;  // the same engine, if it keeps a sequence of heaps
};

/// What a game has beside its table. Each may be null.
struct Extras {
  std::function<std::unique_ptr<detail::Engine>()> planned{};  // stands in for the general solver and the pruned search
  MakeExpander expander{};
};

Choice choose_engine(const detail::Rules& rules, const GameName& name, const Context& context, const Extras& extras);

/// A sentence on that choice, for a game without a plan of its own.
std::string describe_engine(const Capabilities& can, const Context& context);

}  // namespace grundy::engines
