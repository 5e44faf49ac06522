// Breaks a Cram position into regions that are as small and as few in kind as can be found quickly.
//
// Three rewritings keep the game's tree. A cell with several leaves needs only one. A cell whose neighbours
// all have leaves is just one more leaf of each, and goes. Two cells of degree two at opposite corners of a
// square are twins, so each can be given one of their two neighbours, which cuts two edges and may part the
// region. The last two follow Beling's igs. Each region is then moved to the corner and turned to the least
// of its images.
#pragma once

#include <algorithm>
#include <vector>

#include "games/bits.hpp"

namespace grundy::games {

/// Cell (row, col) is bit row * width + col, and the width is less than 64.
template <std::size_t Words>
class CramRegions {
 public:
  using Cells = Bits<Words>;

  explicit CramRegions(int width = 1) : width_(width) {
    for (int cell = 0; cell < bits; ++cell) {
      if (cell % width == 0) first_col_ |= Cells::only(cell);
      if (cell % width == width - 1) last_col_ |= Cells::only(cell);
      if (cell < width) first_row_ |= Cells::only(cell);
      row_of_.push_back(cell / width);
    }
    if (Words > 1 || width * width > bits) return;
    as_column_.resize(std::size_t{1} << width);
    for (std::size_t row = 0; row < as_column_.size(); ++row) {
      Cells{{row}}.each([&](int col) { as_column_[row] |= Cells::only(col * width); });
    }
  }

  /// The cells whose right, or lower, neighbour is free too.
  Cells across(Cells free) const { return free & from_right(free); }
  Cells down(Cells free) const { return free & free >> width_; }

  /// Calls `emit` with each region.
  template <class Emit>
  void split(Cells free, Emit&& emit) const {
    free = trimmed(free);
    const Cells cut = twin_edges(free);
    const Cells links = across(free) - cut;
    for (Cells rest = free; rest.any();) {
      Cells region = Cells::only(rest.first());
      for (Cells before; region != before;) {
        before = region;
        region |= (region & links) << 1 | (region >> 1 & links) | ((region << width_ | region >> width_) & free);
      }
      rest -= region;
      if (cut.any() && region != free) {
        split(region, emit);  // the cut made new leaves
      } else if (region != Cells::only(region.first())) {
        emit(least_image(region));
      }
    }
  }

 private:
  static constexpr int bits = 64 * Words;

  Cells from_right(Cells cells) const { return (cells - first_col_) >> 1; }
  Cells from_left(Cells cells) const { return (cells - last_col_) << 1; }
  Cells around(Cells cells) const { return from_left(cells) | from_right(cells) | cells << width_ | cells >> width_; }

  Cells trimmed(Cells free) const {
    const Cells up = free & free << width_;
    const Cells left = free & from_left(free);
    const Cells below = down(free);
    const Cells right = across(free);
    // Leaves, by the side that their one neighbour is on. Each stem keeps the first leaf that it is given.
    const Cells over = below - (up | left | right);
    const Cells before = right - (up | left | below);
    const Cells after = left - (up | right | below);
    const Cells under = up - (left | right | below);
    Cells stems = over << width_;
    Cells spare = (before << 1 & stems) >> 1;
    stems |= before << 1;
    spare |= (after >> 1 & stems) << 1;
    stems |= after >> 1;
    spare |= (under >> width_ & stems) << width_;
    stems |= under >> width_;
    const Cells inner = free - (over | before | after | under | stems);
    return free - spare - (inner - around(inner));
  }

  /// The left ends of the two horizontal edges in each square that has twins.
  Cells twin_edges(Cells free) const {
    const Cells squares = down(across(free));
    const Cells no_up = free - (free << width_);
    const Cells no_down = free - (free >> width_);
    const Cells no_left = free - from_left(free);
    const Cells no_right = free - from_right(free);
    const Cells falling = no_up & no_left & (no_down & no_right) >> width_ >> 1;
    const Cells rising = (no_up & no_right) >> 1 & (no_down & no_left) >> width_;
    const Cells twinned = squares & (falling | rising);
    return twinned | twinned << width_;
  }

  Cells to_left_edge(Cells cells) const {
    while (!(cells & first_col_).any()) cells = cells >> 1;
    return cells;
  }

  int height(Cells cells) const { return row_of_[static_cast<std::size_t>(cells.last())] + 1; }

  Cells half_turn(Cells cells, int rows) const {
    Cells turned;
    for (std::size_t i = 0; i < Words; ++i) {
      std::uint64_t word = __builtin_bswap64(cells.words[Words - 1 - i]);
      word = (word >> 4 & 0x0f0f0f0f0f0f0f0f) | (word & 0x0f0f0f0f0f0f0f0f) << 4;
      word = (word >> 2 & 0x3333333333333333) | (word & 0x3333333333333333) << 2;
      turned.words[i] = (word >> 1 & 0x5555555555555555) | (word & 0x5555555555555555) << 1;
    }
    return to_left_edge(turned >> (bits - rows * width_));
  }

  Cells least_mirror(Cells cells, int rows) const {
    Cells flipped;
    Cells rest = cells;
    for (int row = 0; row < rows; ++row, rest = rest >> width_) flipped = flipped << width_ | (rest & first_row_);
    return std::min({cells, flipped, half_turn(cells, rows), half_turn(flipped, rows)});
  }

  Cells least_image(Cells cells) const {
    cells = to_left_edge(cells >> (row_of_[static_cast<std::size_t>(cells.first())] * width_));
    const int rows = height(cells);
    const Cells least = least_mirror(cells, rows);
    if (rows > width_ || as_column_.empty()) return least;
    Cells transposed;
    for (int row = 0; row < rows; ++row, cells = cells >> width_)
      transposed |= as_column_[(cells & first_row_).words[0]] << row;
    return std::min(least, least_mirror(transposed, height(transposed)));
  }

  int width_;
  Cells first_col_;
  Cells last_col_;
  Cells first_row_;
  std::vector<int> row_of_;       // spares a division
  std::vector<Cells> as_column_;  // by a row's cells; empty where regions are not transposed
};

}  // namespace grundy::games
