// Cram. Place a domino on two free cells that are side by side.
#pragma once

#include "games/boards/board.hpp"
#include "games/boards/cram_regions.hpp"

namespace grundy::games {

/// For boards of up to 64 * Words cells.
template <std::size_t Words>
struct Cram {
  BOOST_HANA_DEFINE_STRUCT(Cram, (std::optional<int>, rows), (std::optional<int>, cols),
                           (std::optional<std::string>, board));
  using Cells = Bits<Words>;
  /// The free cells. A board that is wider than tall is stored transposed.
  using State = std::array<std::uint64_t, Words>;

  /// The domino covers (row, col) and the cell to its right, or the one below if `down`.
  struct Move {
    BOOST_HANA_DEFINE_STRUCT(Move, (int, row), (int, col), (bool, down));
  };

  Board shape;
  int width = 1;
  CramRegions<Words> regions;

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
    Sum<State> parts;
    regions.split(Cells{free}, [&](Cells region) { parts.push_back(region.words); });
    return parts;
  }
  template <class Emit>
  void options(Refine /*tag*/, const State& free, Emit emit) const {
    regions.each_domino(Cells{free}, [&](int first, int second) {
      emit((Cells{free} - Cells::only(first) - Cells::only(second)).words);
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
    shape = Board(rows, cols, board, 64 * Words);
    width = std::min(shape.rows, shape.cols);
    regions = CramRegions<Words>(width, std::max(shape.rows, shape.cols));
  }

  int cell(int row, int col) const { return shape.cols == width ? row * width + col : col * width + row; }
};

}  // namespace grundy::games
