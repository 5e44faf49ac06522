// Cram. Place a domino on two free cells that are side by side.
#pragma once

#include "games/board.hpp"
#include "games/cram_regions.hpp"

namespace grundy::games {

struct Cram {
  BOOST_HANA_DEFINE_STRUCT(Cram, (std::optional<int>, rows), (std::optional<int>, cols),
                           (std::optional<std::string>, board));
  static constexpr std::size_t words = 8;
  using Cells = Bits<words>;
  /// The free cells. A board that is wider than tall is stored transposed.
  using State = std::array<std::uint64_t, words>;

  /// The domino covers (row, col) and the cell to its right, or the one below if `down`.
  struct Move {
    BOOST_HANA_DEFINE_STRUCT(Move, (int, row), (int, col), (bool, down));
  };

  Board shape;
  int width = 1;
  CramRegions<1> small;  // for positions within the first 64 cells, which are nearly all that are searched
  CramRegions<words> large;

  std::vector<Move> moves(const State& free) const {
    std::vector<Move> dominoes;
    for (int row = 0; row < shape.rows; ++row) {
      for (int col = 0; col < shape.cols; ++col) {
        if (!Cells{free}.has(cell(row, col))) continue;
        if (col + 1 < shape.cols && Cells{free}.has(cell(row, col + 1))) dominoes.push_back({row + 1, col + 1, false});
        if (row + 1 < shape.rows && Cells{free}.has(cell(row + 1, col))) dominoes.push_back({row + 1, col + 1, true});
      }
    }
    return dominoes;
  }
  State play(const State& free, Move move) const {
    const int other = move.down ? cell(move.row, move.col - 1) : cell(move.row - 1, move.col);
    return (Cells{free} - Cells::only(cell(move.row - 1, move.col - 1)) - Cells::only(other)).words;
  }

  Sum<State> split(Refine /*tag*/, const State& free) const {
    Sum<State> regions;
    with_regions(free, [&](const auto& method, auto cells) {
      method.split(cells, [&](auto region) { regions.push_back(Cells::from(region.words).words); });
    });
    return regions;
  }
  /// Central moves first: they are the likeliest to part the board soon.
  template <class Emit>
  void options(Refine /*tag*/, const State& free, Emit emit) const {
    with_regions(free, [&]<class Set>(const auto& method, Set cells) {
      detail::SmallVector<std::uint32_t, 128> dominoes;  // distance from the centre, then the two cells
      const Centre centre = centre_of(cells);
      const auto add = [&](int a, int b) {
        dominoes.push_back(
            static_cast<std::uint32_t>(std::min(centre.distance(a, b, *this), 4095) << 20 | a << 10 | b));
      };
      method.across(cells).each([&](int a) { add(a, a + 1); });
      method.down(cells).each([&](int a) { add(a, a + width); });
      std::sort(dominoes.begin(), dominoes.end());
      for (const std::uint32_t domino : dominoes) {
        emit(Cells::from(
                 (cells - Set::only(static_cast<int>(domino >> 10 & 1023)) - Set::only(static_cast<int>(domino & 1023)))
                     .words)
                 .words);
      }
    });
  }
  static std::int64_t difficulty(Refine /*tag*/, const State& free) {
    const std::int64_t size = Cells{free}.count();
    return size * size;
  }

  State start(Refine /*tag*/) const {
    Cells free;
    for (int row = 0; row < shape.rows; ++row) {
      for (int col = 0; col < shape.cols; ++col) {
        if (shape.is_free(row, col)) free |= Cells::only(cell(row, col));
      }
    }
    return free.words;
  }
  std::string draw(Refine /*tag*/, const State& free) const {
    return shape.draw([&](int row, int col) { return Cells{free}.has(cell(row, col)); });
  }
  void prepare(Refine /*tag*/) {
    shape = Board(rows, cols, board, 64 * words);
    width = std::min(shape.rows, shape.cols);
    small = CramRegions<1>(width);
    large = CramRegions<words>(width);
    for (int at = 0; at < shape.rows * shape.cols; ++at) places.push_back({at / width, at % width});
  }

  std::vector<Cell> places;
  struct Centre {
    int row = 0, col = 0, count = 0;
    int distance(int a, int b, const Cram& game) const {
      const Cell p = game.places[a], q = game.places[b];
      const int dr = (p.row + q.row) * 2 - row, dc = (p.col + q.col) * 2 - col;
      return dr * dr + dc * dc;
    }
  };
  template <class Set>
  Centre centre_of(Set cells) const {
    Centre c;
    cells.each([&](int a) {
      c.row += places[a].row;
      c.col += places[a].col;
      ++c.count;
    });
    if (c.count) {
      c.row = (8 * c.row + c.count) / (2 * c.count);
      c.col = (8 * c.col + c.count) / (2 * c.count);
    }
    return c;
  }

  int cell(int row, int col) const { return shape.cols == width ? row * width + col : col * width + row; }

  template <class Use>
  void with_regions(const State& free, Use use) const {
    const auto near = Bits<1>::from(free);
    if (Cells::from(near.words) == Cells{free} &&
        (shape.rows * shape.cols <= 64 || (near.words[0] >> (64 - width)) == 0)) {
      use(small, near);
    } else {
      use(large, Cells{free});
    }
  }
};

}  // namespace grundy::games
