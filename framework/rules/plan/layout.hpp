// Lays out a game of integers as a dense table that can be filled in order.
//
// Each axis is a linear function of the fields that starts at 0, and the first may be a weighted sum that no move
// raises. The axes are so chosen that moves lead to earlier cells. Where that is not proved of a line, the generated
// code tests it at every move, so a poor choice can cost time but never give a wrong value.
#pragma once

#include "rules/plan/axis_order.hpp"
#include "rules/plan/running.hpp"

namespace grundy::rules::plan {

/// Of a line with few options, which lie the same steps back from every position that has them.
struct Stride {
  static constexpr Int most_options = 32;

  std::vector<Linear> back;  // by axis, in the line's variable and the inputs
  Int options;               // at most
  Int rows;                  // how far back they lie on the first axis, at most
  bool leaves_row;           // they differ from the position on more than the last axis
};

/// A line, in the variables of the axes. Its parts are still lists of fields.
struct TableLine {
  Line line;
  bool proved = false;  // its options are earlier cells of the table
  std::optional<Running> running{};
  std::optional<Direction> ray{};     // its options are all the positions that lie whole such steps back
  std::optional<Direction> offset{};  // its one option lies this step back
  std::optional<Stride> stride{};

  /// Whether a running set is quicker than looking at each option.
  bool wants_running_set() const {
    return running && !(stride && (stride->leaves_row || stride->options <= max_unrolled));
  }
  /// Whether it may take a long loop for each position.
  bool scans() const { return !running && !stride && !line.loops.empty(); }
};

class Layout {
 public:
  /// Empty if no order suits the game. If `diagonal`, the first axis must be a sum that every move lowers, so that the
  /// positions of a row do not depend on one another. If `turned`, the last fields are the first choice for an axis.
  static std::optional<Layout> of(const Shape& shape, bool diagonal, bool turned = false);

  /// The number of cells along each axis, for a table that holds the positions in the box and all that they reach.
  /// Empty if the box begins before the table, or the table would pass the size that the shape is for.
  std::optional<std::vector<Int>> extents(const std::vector<Range>& box) const;
  /// A formula in the fields, as one in the axes.
  Expr in_axes(const Expr& formula) const { return shape->rules->at(formula, fields); }
  /// The coordinates of a position.
  std::vector<Linear> place(const std::vector<Expr>& position) const;
  bool is_symmetric() const { return !shape->rules->symmetric.empty(); }
  /// How many rows back the options lie at most, if every line has a stride.
  std::optional<Int> look_back() const;
  /// By line, whether its loops are so short in a table of this size that running sets would only cost memory.
  std::vector<bool> short_lines(const std::vector<Int>& extents) const;
  /// Whether outcomes are best found by a sieve, without the values.
  bool suits_sieve() const;

  const Shape* shape;
  std::vector<Axis> axes{};
  std::vector<Expr> fields{};  // in the axes
  Ranges ranges;               // of the axes
  Expr filled{};               // the condition on the fields of the positions that are solved
  Expr sorted{};               // of those, the ones that are kept: symmetric fields ascend
  std::vector<TableLine> lines{};
};

}  // namespace grundy::rules::plan
