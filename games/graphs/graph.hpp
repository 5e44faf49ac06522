// Graphs for Node Kayles: the named families, and those that the host has read.
#pragma once

#include <vector>

#include "games/boards/bits.hpp"

namespace grundy::games {

struct Graph {
  static constexpr std::size_t words = 5;
  static constexpr int max_vertices = 64 * words;
  using Vertices = Bits<words>;

  Graph() = default;
  /// Without edges. Throws past the limit.
  explicit Graph(std::int64_t vertices);

  static Graph grid(int rows, int cols);
  static Graph queens(int n);
  static Graph petersen(int n, int k);
  /// From a row for each vertex: its label, and then the numbers of its neighbours.
  static Graph labelled(const std::vector<std::vector<std::int64_t>>& rows);

  int size() const { return static_cast<int>(closed.size()); }
  void join(int a, int b);
  /// Whether play in it is short, and two images of a small position hardly ever both arise.
  bool is_dense() const {
    constexpr int sparse_degree = 6;
    return edges > size() * sparse_degree / 2;
  }

  // A `Set` has at least as many bits as there are vertices.

  template <class Set>
  Set around(int vertex) const {
    return Set::from(closed[static_cast<std::size_t>(vertex)].words);
  }
  template <class Set, class Visit>
  void each_component(Set rest, Visit visit) const {
    while (rest.any()) {
      Set part = Set::only(rest.first());
      for (Set done; part != done && part != rest;) {
        const Set edge = part - done;
        done = part;
        edge.each([&](int vertex) { part |= around<Set>(vertex); });
        part = part & rest;
      }
      rest -= part;
      visit(part);
    }
  }
  template <class Set>
  static Set image(const Set& part, const std::vector<int>& symmetry) {
    Set moved;
    part.each([&](int vertex) { moved |= Set::only(symmetry[static_cast<std::size_t>(vertex)]); });
    return moved;
  }
  template <class Set>
  Set least_image(const Set& part) const {
    const auto lowered = [&](Set set) {
      return stride == 0 ? set
                         : set >> (set.first() - static_cast<int>(static_cast<unsigned>(set.first()) %
                                                                  static_cast<unsigned>(stride)));
    };
    Set least = lowered(part);
    if (is_dense() && 4 * part.count() < size()) return least;
    for (const std::vector<int>& symmetry : symmetries) least = lesser(least, lowered(image(part, symmetry)));
    return least;
  }

  std::vector<Vertices> closed;              // each vertex with its neighbours
  std::vector<std::int64_t> labels;          // what the user calls each vertex
  std::vector<std::vector<int>> symmetries;  // automorphisms other than the identity
  int edges = 0;
  int stride = 0;  // if not 0, lowering all numbers by this keeps adjacency
};

/// The number of a cell of a board, along its shorter side first.
inline int grid_vertex(int rows, int cols, int row, int col) {
  return cols <= rows ? row * cols + col : col * rows + row;
}

}  // namespace grundy::games
