// Compares a plan with the interpreter on a sample of positions, before the plan's answers are used. It sees the plan
// only through its results, and the game only through the interpreter and the rules as they were parsed.
//
// The test is local, so it reaches positions that the interpreter could never solve: what the plan says of a position
// must follow from what it says of the options that the interpreter lists.
#pragma once

#include <grundy/detail/engine.hpp>
#include <grundy/detail/rules.hpp>
#include <random>
#include <set>

#include "engines/context.hpp"
#include "rules/interpret/positions.hpp"

namespace grundy::rules {

/// It is no `Error`, since the engine that catches it carries on with the interpreter.
class Disagreement : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Each comparison throws `Disagreement`. It is for one thread at a time.
class PlanAudit {
 public:
  struct Answers {
    enum class Kind : std::uint8_t { values, outcomes, margins };  // an outcome is 0 for a loss and 1 for a win

    Kind kind;
    std::function<std::optional<Int>(Words state)> find;  // empty if the plan has not solved the position
    bool is_search = false;                               // so it must have solved the options that an answer needs
  };
  /// A part of a dense table.
  struct Rows {
    Int first;
    std::vector<Int> ends;  // by axis
    std::function<Position(Words cell)> position;
  };
  /// A sweep's formulas, in the fields. An `ask` is for one of the `Answers`. All but the first may be null.
  struct Formulas {
    Expr swept, where, sum, claim, by;
    Int first_key;
    std::span<const std::pair<Expr, Int>> inputs;  // other variables, with their values
  };
  /// The positions that are selected, those that are left out, the sum, and the sum of the keys less the first.
  using Tally = std::array<Int, 4>;
  /// Each is its parts in ascending order.
  using Options = std::set<std::vector<Position>>;

  /// The rules, their interpreter's game and the context must outlive it.
  PlanAudit(const lang::RuleSet& rules, Words parameters, const detail::Rules& interpreter, const Context& context);

  /// `takes(last)` claims to give the moves of the heaps up to `last`.
  void heaps(const std::function<std::shared_ptr<const HeapRules>(Int last)>& takes);
  /// False if it is not yet time to, and then these rows should be part of the next.
  bool table(const Rows& rows, const Answers& answers);
  /// The same for the outcomes of a game with cycles.
  void loopy_table(const Rows& rows, const std::function<detail::Result(Words state)>& find);
  /// `tally(cell, length)` is over so many cells along the last axis, and is empty if native code gives up there.
  void totals(const Rows& rows, const Answers& answers, const Formulas& formulas,
              const std::function<std::optional<Tally>(Words cell, Int length)>& tally);
  /// So many positions of random play from this one. A single one is checked only if there are steps to spare.
  void play(Words state, int count, const Answers& answers);
  /// `list` is empty if native code gives up.
  void options(Words state, const std::function<std::optional<Options>()>& list);

 private:
  template <class Compare>
  bool take_turn(bool is_first, Compare compare, Steps kept_back = 0);
  void check_cells(const Rows& rows, const std::function<void(const Position&)>& visit);
  void check_options(Words state, const std::function<std::optional<Options>()>& list);
  void check_totals(const Rows& rows, const Answers& answers, const Formulas& formulas,
                    const std::function<std::optional<Tally>(Words, Int)>& tally);
  bool is_position(Words state);
  std::optional<Int> find_image(Words option, const Answers& answers) const;
  std::optional<detail::Options> options_of(Words state);
  std::optional<Position> check(Words state, const Answers& answers);
  void check_margin(Words state, Int margin, const Answers& answers);
  void check_heap(Int heap, const HeapRules& takes);
  std::optional<Tally> tally_of(Words state, const Answers& answers, const Formulas& formulas);
  std::vector<Int> random_cell(const Rows& rows);
  Int random_below(Int end) { return static_cast<Int>(random_() % static_cast<std::uint64_t>(end)); }
  const std::vector<Int>& landmarks();
  [[noreturn]] void disagree(Words state);

  const lang::RuleSet* rules_;
  detail::Rules interpreter_;
  const Context* context_;
  Positions positions_;
  lang::Evaluator evaluator_;
  std::mt19937_64 random_;
  std::vector<Int> landmarks_;  // the numbers beside the constants of the rules, ascending
  std::int64_t listings_ = 0;
  double too_large_ = 0;  // a position with a larger number has too many options for this turn
};

}  // namespace grundy::rules
