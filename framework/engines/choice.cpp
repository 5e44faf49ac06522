#include "engines/choice.hpp"

#include <fmt/format.h>

#include "engines/choice.hpp"
#include "engines/heap_engine.hpp"
#include "engines/search/search_engine.hpp"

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

constexpr const char* loopy_plan = "Play may run in cycles, so positions are solved backwards from the ends of play.";

Methods<Choice> engines_for(const detail::Rules& rules, const GameName& name, const Context& context,
                            const Extras& extras) {
  const Capabilities can(rules.table());
  const bool is_usual = !context.misere() && !context.plain;
  if (!context.checkpoint.empty() && !((can.heaps || can.prunes) && is_usual)) {
    throw Error(context.plain
                    ? "the plain engine keeps no checkpoint"
                    : fmt::format("a checkpoint needs a take-and-break game or another that splits, in normal "
                                  "play, which {}{} is not",
                                  context.misere() ? "misère " : "", name.shown));
  }
  const auto engine = [&](bool applies, const char* how, auto make) {
    return Method<Choice>{[&extras, applies, how] {
                            return Fit{applies, how != nullptr ? how : applies && extras.plan ? extras.plan() : ""};
                          },
                          [make] { return Attempt<Choice>{Choice{make()}}; }};
  };
  const bool is_planned = extras.planned && !(context.misere() && can.splits);
  const auto& theorem = extras.misere_period;
  const auto general = [&] { return detail::general_engine(rules, context.convention); };
  const auto by_heaps = [&] {
    auto heaps = std::make_unique<HeapEngine>(rules, name.shown, context);
    HeapEngine* const same = heaps.get();
    return Choice{std::move(heaps), same};
  };
  const auto by_pruning = [&, can] {
    const SearchEngine::Method method{
        .threads = can.threads ? context.threads : 1, .expander = extras.expander, .shares = !can.threads};
    return std::make_unique<SearchEngine>(rules, context, name, method);
  };
  return {
      engine(can.heaps && is_usual,
             extras.planned ? nullptr : "The heap engine solves it heap by heap, and uses a period once one is proved.",
             by_heaps),
      engine(extras.canonical != nullptr, can.loopy ? loopy_plan : nullptr, [&] { return extras.canonical(); }),
      {[&extras, can] { return Fit{can.loopy, loopy_plan + (can.loopy && extras.plan ? extras.plan() : "")}; },
       [&] { return Attempt<Choice>{Choice{loopy_engine(rules, context, extras.numbering)}}; }},
      engine(context.plain, "The general solver searches depth first, with nothing assumed.", general),
      engine(theorem && theorem->most_parts() == 1,
             "The misère heap engine solves the heaps in order, and uses a period once one is proved.",
             [&, theorem, is_planned, general] {
               return misere_heap_engine(rules, *theorem, is_planned ? extras.planned() : general());
             }),
      engine(can.items, "The subset engine sweeps over the sets of items.",
             [&] { return subset_engine(rules, context); }),
      engine(is_planned, nullptr, [&] { return extras.planned(); }),
      engine(can.prunes && is_usual,
             can.threads ? "The search engine proves values by pruning, on every thread."
                         : "The general solver takes sweeps and small numbers, and the search engine proves other "
                           "values by pruning. With 'difficulty' that would use every thread.",
             by_pruning),
      engine(true,
             context.misere() && can.splits
                 ? "Misère play of a game that splits is searched depth first, with each sum as one position."
                 : "The general solver searches depth first, and keeps the positions in a table.",
             general)};
}

}  // namespace grundy::engines
