// Node Kayles. Delete a vertex and its neighbours.
#pragma once

#include "games/boards/board.hpp"
#include "games/graphs/graph.hpp"

namespace grundy::games {

/// The rules, on any graph. The classes below say which, and how its vertices are named and drawn.
struct NodeKayles {
  using Vertices = Graph::Vertices;
  using State = std::array<std::uint64_t, Graph::words>;

  Graph network;

  State without(const State& left, int vertex) const {
    return (Vertices{left} - network.closed[static_cast<std::size_t>(vertex)]).words;
  }

  template <class Emit>
  void options(Refine /*tag*/, const State& left, Emit emit) const {
    Vertices{left}.each([&](int vertex) { emit(without(left, vertex)); });
  }
  Sum<State> split(Refine /*tag*/, const State& left) const {
    Sum<State> parts;
    const auto add = [&](const auto& part) { parts.push_back(Vertices::from(network.least_image(part).words).words); };
    if (network.size() <= 64) {
      network.each_component(Bits<1>::from(left), add);
    } else {
      network.each_component(Vertices{left}, add);
    }
    return parts;
  }
  static std::int64_t difficulty(Refine /*tag*/, const State& left) {
    const std::int64_t size = Vertices{left}.count();
    return size * size;
  }
  State start(Refine /*tag*/) const {
    Vertices all;
    for (const Vertices& closed : network.closed) all |= closed;
    return all.words;
  }
};

/// A move is the label of a vertex, and a position is drawn as one row in the order of the labels.
struct LabelledKayles : NodeKayles {
  std::vector<std::int64_t> moves(const State& left) const {
    std::vector<std::int64_t> labels;
    Vertices{left}.each([&](int vertex) { labels.push_back(network.labels[static_cast<std::size_t>(vertex)]); });
    return labels;
  }
  State play(const State& left, std::int64_t label) const {
    return without(left, static_cast<int>(std::lower_bound(network.labels.begin(), network.labels.end(), label) -
                                          network.labels.begin()));
  }
  std::string draw(Refine /*tag*/, const State& left) const {
    std::string row(network.labels.size(), '#');
    Vertices{left}.each([&](int vertex) { row[static_cast<std::size_t>(vertex)] = '.'; });
    return row;
  }
};

/// A move is a cell.
struct BoardKayles : NodeKayles {
  Board shape;

  std::vector<Cell> moves(const State& left) const {
    std::vector<Cell> cells;
    for (int row = 0; row < shape.rows; ++row) {
      for (int col = 0; col < shape.cols; ++col) {
        if (Vertices{left}.has(vertex(row, col))) cells.push_back({row + 1, col + 1});
      }
    }
    return cells;
  }
  State play(const State& left, Cell cell) const { return without(left, vertex(cell.row - 1, cell.col - 1)); }
  std::string draw(Refine /*tag*/, const State& left) const {
    return shape.draw([&](int row, int col) { return Vertices{left}.has(vertex(row, col)); });
  }
  int vertex(int row, int col) const { return grid_vertex(shape.rows, shape.cols, row, col); }
};

/// The host reads the file, and gives its graph.
struct FileKayles : LabelledKayles {
  BOOST_HANA_DEFINE_STRUCT(FileKayles, (std::vector<std::vector<std::int64_t>>, graph));
  void prepare(Refine /*tag*/) { network = Graph::labelled(graph); }
};

struct PetersenKayles : LabelledKayles {
  BOOST_HANA_DEFINE_STRUCT(PetersenKayles, (int, n), (int, k));
  void prepare(Refine /*tag*/) { network = Graph::petersen(n, k); }
};

struct GridKayles : BoardKayles {
  BOOST_HANA_DEFINE_STRUCT(GridKayles, (int, rows), (int, cols));
  void prepare(Refine /*tag*/) {
    network = Graph::grid(rows, cols);
    shape.rows = rows;
    shape.cols = cols;
  }
};

struct QueensKayles : BoardKayles {
  BOOST_HANA_DEFINE_STRUCT(QueensKayles, (int, n));
  void prepare(Refine /*tag*/) {
    network = Graph::queens(n);
    shape.rows = shape.cols = n;
  }
};

}  // namespace grundy::games
