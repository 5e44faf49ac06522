#include "games/graphs/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <grundy/detail/vocabulary.hpp>

namespace grundy::games {
namespace {

template <class Map>
void add_symmetry(Graph& graph, Map map) {
  std::vector<int>& image = graph.symmetries.emplace_back();
  for (int vertex = 0; vertex < graph.size(); ++vertex) image.push_back(map(vertex));
}

/// The mirror images of a board whose rows are `width` long, and its transposes if it is square.
void add_board_symmetries(Graph& graph, int width) {
  const int height = graph.size() / width;
  for (int kind = 1; kind < (width == height ? 8 : 4); ++kind) {
    add_symmetry(graph, [&](int vertex) {
      const int row = (kind & 1) != 0 ? height - 1 - vertex / width : vertex / width;
      const int col = (kind & 2) != 0 ? width - 1 - vertex % width : vertex % width;
      return (kind & 4) != 0 ? col * width + row : row * width + col;
    });
  }
}

}  // namespace

Graph::Graph(std::int64_t vertices) {
  if (vertices > max_vertices)
    throw Error(fmt::format("the graph has {} vertices, over the limit of {}", vertices, max_vertices));
  for (int vertex = 0; vertex < vertices; ++vertex) {
    closed.push_back(Vertices::only(vertex));
    labels.push_back(vertex);
  }
}

void Graph::join(int a, int b) {
  if (!closed[static_cast<std::size_t>(a)].has(b)) ++edges;
  closed[static_cast<std::size_t>(a)] |= Vertices::only(b);
  closed[static_cast<std::size_t>(b)] |= Vertices::only(a);
}

Graph Graph::grid(int rows, int cols) {
  if (rows < 1 || cols < 1) throw Error("rows and cols must be at least 1");
  Graph graph(std::int64_t{rows} * cols);
  graph.stride = std::min(rows, cols);
  for (int vertex = 0; vertex < graph.size(); ++vertex) {
    if (vertex % graph.stride > 0) graph.join(vertex, vertex - 1);
    if (vertex >= graph.stride) graph.join(vertex, vertex - graph.stride);
  }
  add_board_symmetries(graph, graph.stride);
  return graph;
}

Graph Graph::queens(int n) {
  if (n < 0) throw Error("n must be at least 0");
  Graph graph(std::int64_t{n} * n);
  for (int a = 0; a < graph.size(); ++a) {
    for (int b = 0; b < a; ++b) {
      const int down = a / n - b / n;
      const int across = std::abs(a % n - b % n);
      if (down == 0 || across == 0 || down == across) graph.join(a, b);
    }
  }
  if (n > 0) add_board_symmetries(graph, n);
  return graph;
}

/// Vertices 0 to n - 1 are the outer cycle, and vertex n + i is the inner end of spoke i.
Graph Graph::petersen(int n, int k) {
  if (n < 3 || k < 1 || k >= n) throw Error("a generalised Petersen graph needs n >= 3 and 1 <= k < n");
  Graph graph(std::int64_t{2} * n);
  for (int i = 0; i < n; ++i) {
    graph.join(i, (i + 1) % n);
    graph.join(i, n + i);
    graph.join(n + i, n + (i + k) % n);
    add_symmetry(graph, [&](int vertex) { return vertex / n * n + (i + n - vertex % n) % n; });
    if (i > 0) add_symmetry(graph, [&](int vertex) { return vertex / n * n + (i + vertex) % n; });
  }
  return graph;
}

Graph Graph::labelled(const std::vector<std::vector<std::int64_t>>& rows) {
  Graph graph(std::ssize(rows));
  for (std::size_t vertex = 0; vertex < rows.size(); ++vertex) {
    graph.labels[vertex] = rows[vertex].at(0);
    for (std::size_t i = 1; i < rows[vertex].size(); ++i)
      graph.join(static_cast<int>(vertex), static_cast<int>(rows[vertex][i]));
  }
  return graph;
}

}  // namespace grundy::games
