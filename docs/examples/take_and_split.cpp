#include <grundy/plugin.hpp>
#include <range/v3/view/iota.hpp>

/// Take one counter and split what is left in two.
struct TakeAndSplit {
  using State = int;
  static auto moves(State n) { return ranges::views::iota(1, n < 3 ? 1 : (n + 1) / 2); }
  static grundy::Sum<State> play(State n, int smaller) { return {smaller, n - 1 - smaller}; }

  // The same rules as an octal digit, which brings the heap engine and proofs of periods.
  static grundy::HeapRules heap_rules(grundy::Refine /*tag*/, std::int64_t /*last*/) { return {.takes = {{1, 4}}}; }
};

GRUNDY_PLUGIN(grundy::entry<TakeAndSplit>("take-and-split", "Take one counter and split the rest"))
