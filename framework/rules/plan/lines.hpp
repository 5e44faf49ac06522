// A game's move lines in a normal form, from which every plan starts. They give the same set of options as the
// lines that were written, in another order and perhaps with repeats.
#pragma once

#include "lang/algebra/facts.hpp"
#include "lang/syntax/rule_set.hpp"

namespace grundy::rules::plan {

using namespace lang;  // for its formulas and their algebra

/// For variables that a plan adds. Rules that have nearly this many get no plan.
inline constexpr std::size_t first_spare_slot = 1 << 16;

struct Loop {
  Expr variable;
  Expr list{};     // null for all the integers that the line's limits allow, which bound it on both sides
  Expr pattern{};  // a list of the variables that take an element apart, if any
};

struct Line {
  std::vector<Loop> loops{};
  /// Each is at least 0 at a move, and is linear in the innermost loop variable that it has.
  std::vector<Linear> limits{};
  std::vector<Expr> guards{};  // any other conditions
  std::vector<std::vector<Expr>> parts{};
  Expr score{};  // which may fault even if the line is safe
  bool generated = false;
  /// If not, it might fault. It is then as it was written, and its guard belongs inside all the loops.
  bool safe = true;

  /// How many loops must have been entered to evaluate it.
  std::size_t level_of(const Node& formula) const;
  std::size_t level_of(const Linear& limit) const { return level_of(*limit.formula()); }
  /// The least and the greatest value of a loop without a list.
  std::pair<Expr, Expr> ends_of(std::size_t loop) const;
  /// Adds what the first `level` loops and their limits say about the variables.
  void narrow(Ranges& ranges, std::size_t level) const;
  /// The guards that belong just inside so many loops, and the limits there that are not the ends of a range.
  std::vector<Expr> conditions_at(std::size_t level) const;
  /// The guards of a range that fail for the rest of it once they have failed.
  std::vector<Expr> ending_guards(std::size_t loop, Ranges ranges) const;
  /// The facts, and that the line gives a move.
  Facts added_to(Facts facts) const;
  /// Whether they imply all its limits and guards.
  bool follows_from(const Facts& facts) const;

  /// Replaces each formula.
  void change(const std::function<Expr(const Expr&)>& replacement);
  /// With a formula in place of a variable. The limits become guards.
  Line with(const Expr& variable, const Expr& value) const;
};

/// A parameter that is left open, so that one program serves all its values in a range.
struct Input {
  Expr variable;
  Range range;
  Int value;
};

/// A game with its parameters set, for the positions in which no number is over some size.
struct Shape {
  struct Scope {
    Int largest;
    Int unfaulting = INT64_MAX;  // a line counts as safe if it cannot fault while the fields are within this too
    bool by_cases = false;       // a result such as max(0, n - x) gives a line for each case
    std::vector<Input> inputs{};
  };

  Shape(const lang::RuleSet& written, Constants& constants, Scope scope);

  bool is_safe() const { return std::ranges::all_of(lines, &Line::safe); }

  const lang::RuleSet* rules;
  Int largest;
  std::vector<Input> inputs;
  Ranges ranges;  // of the fields and the inputs
  Expr valid;     // that the fields are a position
  std::vector<Line> lines;
};

/// Loops over the variables, outermost first, through the values that meet the condition. The caller adds limits
/// that bound each variable on both sides.
Line nest_of(const std::vector<Expr>& variables, const Expr& condition, const Ranges& ranges);

inline constexpr Int max_unrolled = 16;  // a wider range is better served by a running set
inline constexpr Int max_listed = 64;    // values of a list that become lines of their own
inline constexpr std::size_t max_lines = 256;

/// Lines that give the same options between them. Empty if they would be too many.
std::optional<std::vector<Line>> rewritten(Line line, const Ranges& fields, bool by_cases);

}  // namespace grundy::rules::plan
