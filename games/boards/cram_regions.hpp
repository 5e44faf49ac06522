// Breaks a Cram position into regions that are as small and as few in kind as can be found quickly.
//
// Three rewritings keep the game's tree. A cell with several leaves needs only one. A cell whose neighbours
// all have leaves is just one more leaf of each, and goes. Two cells of degree two at opposite corners of a
// square are twins, so each can be given one of their two neighbours, which cuts two edges and may part the
// region. The last two follow Beling's igs. Each region is then moved to the corner and turned to the least
// of its images.
#pragma once

#include <vector>

#include "games/boards/bits.hpp"

namespace grundy::games {

/// Cell (row, col) is bit row * width + col, on a board that is no wider than high. A `Set` is `Cells`, or `Lanes` of
/// them, and so the steps that take one have no branches.
template <std::size_t Words>
class CramRegions {
 public:
  using Cells = Bits<Words>;
  static constexpr int bits = 64 * Words;

  /// The least rectangle around a region.
  struct Frame {
    int top;
    int left;
    int rows;
    int cols;
  };
  /// What `least_image` needs of the frame of a region in the corner, as shifts.
  template <class Shift>
  struct Margins {
    Shift below;  // the rows under it
    Shift after;  // the bits after its last corner
  };

  explicit CramRegions(int width = 1, int height = 1) : width_(width), height_(height) {
    for (int cell = 0; cell < bits; ++cell) {
      if (cell % width == 0) first_col_ |= Cells::only(cell);
      if (cell % width == width - 1) last_col_ |= Cells::only(cell);
      if (cell < width) first_row_ |= Cells::only(cell);
      row_of_.push_back(cell / width);
    }
    diagonals_.resize(static_cast<std::size_t>(width));
    for (int row = 0; row < width; ++row) {
      for (int col = row; col < width; ++col)
        diagonals_[static_cast<std::size_t>(col - row)] |= Cells::only(row * width + col);
    }
  }

  int width() const { return width_; }
  int height() const { return height_; }
  int row_of(int cell) const { return row_of_[static_cast<std::size_t>(cell)]; }

  /// Calls `emit` with the two cells of each.
  template <class Emit>
  void each_domino(Cells free, Emit&& emit) const {
    across(free).each([&](int cell) { emit(cell, cell + 1); });
    down(free).each([&](int cell) { emit(cell, cell + width_); });
  }

  /// Calls `emit` with each region.
  template <class Emit>
  void split(Cells free, Emit&& emit) const {
    free = trimmed(free);
    const Cells cut = twin_edges(free);
    const Cells links = across(free) - cut;
    for (Cells rest = free; rest.any();) {
      Cells region = Cells::only(rest.first());
      for (Cells before; region != before && region != rest;) {
        before = region;
        for (int step = 0; step < steps_per_test; ++step) region = spread(region, links, free);
      }
      rest -= region;
      if (cut.any() && region != free) {
        split(region, emit);  // the cut made new leaves
      } else if (region != Cells::only(region.first())) {
        emit(least_image(region));
      }
    }
  }

  /// The cells whose right, or lower, neighbour is free too.
  template <class Set>
  Set across(const Set& free) const {
    return free & from_right(free);
  }
  template <class Set>
  Set down(const Set& free) const {
    return free & free >> width_;
  }
  template <class Set>
  Set from_right(const Set& cells) const {
    return (cells - Set(first_col_)) >> 1;
  }
  template <class Set>
  Set from_left(const Set& cells) const {
    return (cells - Set(last_col_)) << 1;
  }
  template <class Set>
  Set around(const Set& cells) const {
    return from_left(cells) | from_right(cells) | cells << width_ | cells >> width_;
  }
  /// One step of a flood fill. `links` are the left ends of the horizontal edges.
  template <class Set>
  Set spread(const Set& region, const Set& links, const Set& free) const {
    return region | (region & links) << 1 | (region >> 1 & links) | ((region << width_ | region >> width_) & free);
  }

  template <class Set>
  Set trimmed(const Set& free) const {
    const Set up = free & free << width_;
    const Set left = free & from_left(free);
    const Set below = down(free);
    const Set right = across(free);
    // Leaves, by the side that their one neighbour is on. Each stem keeps the first leaf that it is given.
    const Set over = below - (up | left | right);
    const Set before = right - (up | left | below);
    const Set after = left - (up | right | below);
    const Set under = up - (left | right | below);
    Set stems = over << width_;
    Set spare = (before << 1 & stems) >> 1;
    stems |= before << 1;
    spare |= (after >> 1 & stems) << 1;
    stems |= after >> 1;
    spare |= (under >> width_ & stems) << width_;
    stems |= under >> width_;
    const Set inner = free - (over | before | after | under | stems);
    return free - spare - (inner - around(inner));
  }

  /// The left ends of the two horizontal edges in each square that has twins.
  template <class Set>
  Set twin_edges(const Set& free) const {
    const Set squares = down(across(free));
    const Set no_up = free - (free << width_);
    const Set no_down = free - (free >> width_);
    const Set no_left = free - from_left(free);
    const Set no_right = free - from_right(free);
    const Set falling = no_up & no_left & (no_down & no_right) >> width_ >> 1;
    const Set rising = (no_up & no_right) >> 1 & (no_down & no_left) >> width_;
    const Set twinned = squares & (falling | rising);
    return twinned | twinned << width_;
  }

  /// The columns that have a cell, as cells of the first row.
  template <class Set>
  Set columns_of(Set cells) const {
    for (int span = 1; span < height_; span *= 2) cells |= cells >> (span * width_);
    return cells & Set(first_row_);
  }
  Frame frame_of(Cells cells, Cells columns) const {
    const int top = row_of(cells.first());
    return {top, columns.first(), row_of(cells.last()) - top + 1, columns.last() - columns.first() + 1};
  }
  /// Within the first `most_rows` of the board.
  Margins<int> margins_of(int rows, int cols, int most_rows) const {
    return {(most_rows - rows) * width_, bits - (rows - 1) * width_ - cols};
  }

  /// Of a region in the corner, given its half-turn. The loop is the same for every region, and so is predicted.
  template <class Set, class Shift>
  Set least_mirror(const Set& cells, const Set& turned, const Margins<Shift>& margins, int most_rows) const {
    Set flipped;
    for (int row = 0; row < most_rows; ++row)
      flipped |= (cells >> (row * width_) & Set(first_row_)) << ((most_rows - 1 - row) * width_);
    flipped = flipped >> margins.below;
    return lesser(lesser(cells, flipped), lesser(turned, reversed(flipped) >> margins.after));
  }
  /// The same for its transpose, if it is no higher than the board is wide. The margins are the transpose's.
  template <class Set, class Shift>
  Set least_transposed(const Set& cells, const Margins<Shift>& margins) const {
    Set moved;
    for (int away = 0; const Cells& diagonal : diagonals_) {
      moved |= (cells & Set(diagonal)) << away | (cells >> away & Set(diagonal));
      away += width_ - 1;
    }
    return least_mirror(moved, reversed(moved) >> margins.after, margins, width_);
  }

  /// Whether the second player wins a region by copying each move, half a turn round. That needs the region to be its
  /// own half-turn, and to have no domino that meets its copy.
  bool is_mirrored(Cells cells) const {
    const auto [top, left, rows, cols] = frame_of(cells, columns_of(cells));
    cells = cells >> (top * width_ + left);
    return cells == reversed(cells) >> margins_of(rows, cols, rows).after &&
           ((rows % 2 == 0 && cols % 2 == 0) || !cells.has((rows - 1) / 2 * width_ + (cols - 1) / 2));
  }

 private:
  static constexpr int steps_per_test = 5;  // of a flood fill; a spare step costs less than a wrong prediction

  Cells least_image(Cells cells) const {
    const auto [top, left, rows, cols] = frame_of(cells, columns_of(cells));
    cells = cells >> (top * width_ + left);
    const int most_rows = Words == 1 ? height_ : rows;
    const Margins<int> margins = margins_of(rows, cols, most_rows);
    const Cells least = least_mirror(cells, reversed(cells) >> margins.after, margins, most_rows);
    // NOLINTNEXTLINE(readability-suspicious-call-argument)
    return rows > width_ ? least : lesser(least, least_transposed(cells, margins_of(cols, rows, width_)));
  }

  int width_;
  int height_;
  Cells first_col_;
  Cells last_col_;
  Cells first_row_;
  std::vector<int> row_of_;       // spares a division
  std::vector<Cells> diagonals_;  // of the top square, from the main one to the right
};

}  // namespace grundy::games
