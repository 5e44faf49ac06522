// A program written against release 1.0, which uses each public name. It exits with 0 if all is as it was.
#include <grundy/game.hpp>
#include <grundy/plugin.hpp>
#include <grundy/solver.hpp>

namespace {

using grundy::Refine;

struct Split {
  using State = int;
  static std::vector<int> moves(State n) {
    std::vector<int> smaller;
    for (int heap = 1; 2 * heap < n; ++heap) smaller.push_back(heap);
    return smaller;
  }
  static grundy::Sum<State> play(State n, int smaller) {
    grundy::Sum<State> parts{smaller};
    parts.push_back(n - smaller);
    return parts;
  }
  static State least(Refine /*tag*/) { return 0; }
  static std::int64_t difficulty(Refine /*tag*/, State n) { return n; }
  static grundy::Sum<State> split(Refine /*tag*/, State n) {
    return n < 3 ? grundy::Sum<State>{} : grundy::Sum<State>{n};
  }
  static grundy::HeapRules heap_rules(Refine /*tag*/, std::int64_t /*last*/) {
    return {.takes = {grundy::HeapRules::Take{.count = 0, .digit = 4}},
            .any_other_take = false,
            .unequal = true,
            .finite = true};
  }
};
static_assert(grundy::Ranked<Split> && grundy::Ordered<Split> && grundy::Splitting<Split> && grundy::HeapGame<Split>);

struct Pick {
  BOOST_HANA_DEFINE_STRUCT(Pick, (grundy::Variant, kind), (std::optional<int>, extra), (std::string, label));
  using State = grundy::ItemSet;
  static std::vector<int> moves(State used) { return used.contains(1) ? std::vector<int>{} : std::vector<int>{1}; }
  static State play(State used, int item) { return used.with(item); }
  void prepare(Refine /*tag*/) { label += kind.text; }
  static void validate(Refine /*tag*/, State used) {
    if (used.bits > 1) throw grundy::Error("one item", grundy::Error::Kind::bad_input);
  }
  static State start(Refine /*tag*/) { return {}; }
  static State canonical(Refine /*tag*/, State used) { return used; }
  static grundy::Outcome ending(Refine /*tag*/, State /*used*/) { return grundy::Outcome::loss; }
  static std::int64_t index(Refine /*tag*/, State used) { return used.contains(1) ? 1 : 0; }
  static std::string draw(Refine /*tag*/, State used) { return used.contains(1) ? "#" : "."; }
  static grundy::Nimber theorem(Refine /*tag*/, State used) { return used.contains(1) ? 0 : 1; }
  static std::vector<int> moves_to(Refine /*tag*/, State used, grundy::Nimber value) {
    return value == 0 ? moves(used) : std::vector<int>{};
  }
  static grundy::Items items(Refine /*tag*/) {
    return {.items = {grundy::Items::Item{.weight = 1, .blockers = {}}}, .limit = 1};
  }
  template <class Emit>
  static void options(Refine /*tag*/, State used, Emit emit) {
    if (!used.contains(1)) emit(used.with(1));
  }
};
static_assert(grundy::Game<Pick> && grundy::Prepared<Pick> && grundy::Validated<Pick> && grundy::Started<Pick> &&
              grundy::Canonical<Pick> && grundy::Ended<Pick> && grundy::Indexed<Pick> && grundy::Drawn<Pick> &&
              grundy::Solved<Pick> && grundy::Steered<Pick> && grundy::ItemGame<Pick> && grundy::Bulk<Pick>);
static_assert(std::same_as<grundy::StateOf<Pick>, grundy::ItemSet> && std::same_as<grundy::MoveOf<Pick>, int>);

struct Collect {
  using State = std::int64_t;
  static auto moves(State n) { return n > 0 ? grundy::divisors(n) : decltype(grundy::divisors(n))(); }
  static State play(State n, State taken) { return n - taken; }
  static std::int64_t score(Refine /*tag*/, State /*n*/, State taken) { return taken; }
};
static_assert(grundy::Scored<Collect>);

bool refuses(grundy::Solver<Pick>& solver) {
  try {
    solver.outcome({2});
  } catch (const grundy::Error& error) {
    return error.kind() == grundy::Error::Kind::bad_input;
  }
  return false;
}

}  // namespace

GRUNDY_PLUGIN(grundy::entry<Pick>("pick", "Pick the one item"))

int main() try {
  grundy::Solver<Split> normal;
  grundy::Solver<Split> misere(Split{}, grundy::Settings{.convention = grundy::Convention::misere, .memory = 1 << 24});
  grundy::Solver<Pick> pick;
  const grundy::Verdict<int> verdict =
      grundy::verify(normal, std::vector{3, 5, 7, 8}, [](auto& solver, int n) { return solver.grundy(n) != 0; });
  const bool fine = verdict.checked == 3 && verdict.counterexample == 7 && misere.outcome(6) == grundy::Outcome::loss &&
                    normal.winning_moves(6) == std::vector{2} && pick.grundy({}) == 1 && refuses(pick) &&
                    pick.game().label.empty() && grundy::Solver<Collect>().margin(6) == 6 &&
                    grundy_plugin()->version == GRUNDY_TABLE_VERSION;
  return fine ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
