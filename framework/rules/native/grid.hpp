// What the programs over a dense table share: its cells, the loops over them, and the look-up of an option.
//
// Such a program's arguments are the extents, the first and the last row to visit, the number of values that a set
// must hold, and then its own. It calls the cells `t`, the extents e0, e1, ... and the strides s0, s1, ...
#pragma once

#include "rules/native/code.hpp"
#include "rules/plan/layout.hpp"

namespace grundy::rules::native {

/// How a table keeps each position.
enum class Cell : std::uint8_t { loss_bit, below_64, two_bytes, four_bytes, margin };

class Grid : boost::noncopyable {
 public:
  using Text = std::string;
  using Texts = std::vector<Text>;
  /// Gets the place inside the outer loops, and the place inside the last too.
  using Row = std::function<Text(const Code& outer, const Code& inner)>;

  /// With `limits`, the own arguments from that one on are the first and the last place on each axis but the first.
  Grid(const plan::Layout& layout, Cell cell, std::optional<std::size_t> limits = {});

  std::size_t size() const { return layout_->axes.size(); }
  Code::Unit& unit() { return unit_; }
  Code& top() { return top_; }
  /// The names of the axes, u0, u1, ...
  const Texts& here() const { return here_; }

  /// The loops over the cells whose fields meet the condition.
  plan::Line nest(const Expr& condition, const lang::Ranges& ranges) const;
  /// All but the last loop. In `row`, that one runs from `low` to `high`, and `row` is the index of its cell 0.
  Text rows(const plan::Line& nest, const Row& row) const;
  /// The last loop, in which `cell` is the index.
  Text along_row(const Text& body) const;

  /// The coordinates of the position with these fields.
  Texts place(const Texts& fields) const;
  Text index(const Texts& place) const;
  /// An expression for the index of a position, after its symmetric fields are sorted. It halts unless the index is
  /// below `bound`, if there is one.
  Text find(const Code& code, const std::vector<Expr>& position, const Text& bound, bool is_sorted = false) const;

  /// The number of the chain of steps through a place, and how many such numbers there are. Along the last axis
  /// they are consecutive, unless the step leads with that.
  std::pair<Text, Text> chain(const plan::Direction& step, const Texts& place) const;

  Program finish(const Text& body);

 private:
  Text outer_loops(const plan::Line& nest, const Code& code, std::size_t level, const Row& row) const;

  const plan::Layout* layout_;
  Cell cell_;
  Code::Unit unit_;
  Code top_;
  Texts here_;
  std::vector<lang::Linear> within_;  // limits that keep to the table and to the rows that are asked for
};

/// Fills rows with values or margins. Cells of two or four bytes use the running sets of all but the `short_lines`.
Program value_program(const plan::Layout& layout, Cell cell, bool misere, const std::vector<bool>& short_lines);
/// Margins do not overflow in a table of fewer cells, if the program has no checks for that.
inline constexpr double most_margins = 0x1p40;
/// Sets the bits of the losing positions.
Program sieve_program(const plan::Layout& layout);

/// Formulas in a game's fields. In them an `ask` is for the value or the margin, or if that is not kept, for whether it
/// is not 0.
struct Survey {
  Expr swept;  // the condition on the positions, which may use `inputs`
  Expr where{};
  Expr sum{};
  Expr claim{};
  Expr by{};
  Int first_key = 0;  // `by` must be this or one of the next
  Int keys = 0;
  bool asks_others = false;                    // about other positions than the one in hand
  std::vector<std::pair<Expr, Int>> inputs{};  // variables for numbers, so that one program serves any sizes
};

/// In place of the number of values, it takes that of the cells that are filled. Its own arguments are the
/// inputs, and then the first and the last place to visit on each axis but the first, and then the first key, the
/// number of keys, and the address of a count and a sum for each. Adds to those, and to the results: the positions that
/// are selected, those that the game leaves out, the sum, and the sum of the keys. It halts if the claim fails.
Program survey_program(const plan::Layout& layout, Cell cell, const Survey& survey);

}  // namespace grundy::rules::native
