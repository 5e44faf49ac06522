// What a game can do, and the engine that follows from it. Nothing else reads a table to pick a method.
#pragma once

#include <grundy/detail/engine.hpp>

#include "engines/checkpoint_file.hpp"
#include "engines/driver.hpp"
#include "engines/search/expansion.hpp"
#include "engines/smith.hpp"
#include "kernels/heap/periodicity.hpp"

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

/// The positions of a game with cycles, as the nodes of a graph.
class Numbering : boost::noncopyable {
 public:
  virtual ~Numbering() = default;
  /// So far.
  virtual std::size_t size() const = 0;
  /// Of a canonical position.
  virtual Smith::Node number(Words state) = 0;
  /// See `Smith::Expand`.
  virtual bool expand(Smith::Node node, Smith::Options& options) = 0;
  /// If it has a quicker way to find that.
  virtual detail::Result outcome(Smith::Node /*node*/) { return detail::Result::unknown; }
};
/// Gives null if there is none, at least without a compiler. `with_value` tells what will be asked first.
using MakeNumbering = std::function<std::unique_ptr<Numbering>(bool may_compile, bool with_value)>;

/// What a game has beside its table. Each may be empty.
struct Extras {
  std::function<std::unique_ptr<detail::Engine>()> planned{};  // stands in for the general solver and the pruned search
  std::function<std::string()> plan{};                         // its sentence for `check`
  std::function<std::unique_ptr<detail::Engine>()> canonical{};  // for a `canonical` line that is worth a test
  std::optional<kernels::PeriodTheorem> misere_period{};
  MakeExpander expander{};
  MakeNumbering numbering{};  // quicker than a hash table
};

/// The engines, in order of preference. The arguments must outlive the list.
Methods<Choice> engines_for(const detail::Rules& rules, const GameName& name, const Context& context,
                            const Extras& extras);

/// Whether a field, or in a rules file an element or the length of a list, is past the bound.
bool is_beyond(const grundy_table& table, Words state, std::int64_t bound);

std::unique_ptr<detail::Engine> loopy_engine(const detail::Rules& rules, const Context& context,
                                             MakeNumbering quicker = {});

/// For sums in which some part is loopy.
std::unique_ptr<detail::ProductEngine> loopy_sum_engine(const detail::Rules& rules, const Context& context);

/// For misère play of a heap game whose moves leave one heap. The subtraction window then still proves a period, which
/// answers any heap.
std::unique_ptr<detail::Engine> misere_heap_engine(const detail::Rules& rules, kernels::PeriodTheorem theorem,
                                                   std::unique_ptr<detail::Engine> general);

/// For a game that offers `items`. It sweeps all subsets of the unused items, unless so few can be reached
/// that walking them is quicker.
std::unique_ptr<detail::Engine> subset_engine(const detail::Rules& rules, const Context& context);

}  // namespace grundy::engines
