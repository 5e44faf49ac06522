#include "engines/choice.hpp"

#include <fmt/format.h>

#include "engines/heap_engine.hpp"
#include "engines/loopy_engine.hpp"
#include "engines/misere_heap_engine.hpp"
#include "engines/search/search_engine.hpp"
#include "engines/subset_engine.hpp"

namespace grundy::engines {

Capabilities::Capabilities(const grundy_table& table)
    : splits((table.flags & GRUNDY_SPLITS) != 0),
      scores((table.flags & GRUNDY_SCORES) != 0),
      loopy((table.flags & GRUNDY_LOOPY) != 0),
      has_values(!scores && !loopy && table.ending == nullptr),
      heaps(has_values && table.heap_rules != nullptr),
      items(!scores && !loopy && !splits && table.items != nullptr),
      prunes(has_values && splits && (table.difficulty != nullptr || table.index == nullptr)),
      threads(table.difficulty != nullptr) {}

Choice choose_engine(const detail::Rules& rules, const GameName& name, const Context& context, const Extras& extras) {
  const Capabilities can(rules.table());
  const bool is_usual = !context.misere() && !context.plain;
  if (can.heaps && is_usual) {
    auto engine = std::make_unique<HeapEngine>(rules, name.shown, context);
    HeapEngine* const heaps = engine.get();
    return {std::move(engine), heaps};
  }
  if (!context.checkpoint.empty() && !(can.prunes && is_usual)) {
    throw Error(context.plain
                    ? "the plain engine keeps no checkpoint"
                    : fmt::format("a checkpoint needs a take-and-break game or another that splits, in normal "
                                  "play, which {}{} is not",
                                  context.misere() ? "misère " : "", name.shown));
  }
  if (can.loopy) return {loopy_engine(rules, context)};
  if (context.plain) return {detail::general_engine(rules, context.convention)};
  const auto general = [&] {
    return extras.planned && !(context.misere() && can.splits) ? extras.planned()
                                                               : detail::general_engine(rules, context.convention);
  };
  if (can.heaps) return {misere_heap_engine(rules, general())};
  if (can.items) return {subset_engine(rules, context)};
  if (!can.prunes || !is_usual || extras.planned) return {general()};
  return {std::make_unique<SearchEngine>(
      rules, context, name,
      SearchEngine::Method{
          .threads = can.threads ? context.threads : 1, .expander = extras.expander, .shares = !can.threads})};
}

std::string describe_engine(const Capabilities& can, const Context& context) {
  if (can.loopy) return "Play may run in cycles, so positions are solved backwards from the ends of play.";
  if (context.plain) return "The general solver searches depth first, with nothing assumed.";
  if (can.heaps && !context.misere())
    return "The heap engine solves it heap by heap, and uses a period once one is proved.";
  if (can.items) return "The subset engine sweeps over the sets of items.";
  if (can.prunes && can.threads && !context.misere())
    return "The search engine proves values by pruning, on every thread.";
  if (can.prunes && !context.misere()) {
    return "The general solver takes sweeps and small numbers, and the search engine proves other values by pruning. "
           "With 'difficulty' that would use every thread.";
  }
  return "The general solver searches depth first, and keeps the positions in a table.";
}

}  // namespace grundy::engines
