#include "formats/graph.hpp"

#include <fmt/format.h>

namespace grundy::formats {

Graph::Graph(Int vertices, const std::vector<Edge>& edges, Int first_label)
    : neighbours(static_cast<std::size_t>(vertices)), labels(neighbours.size()) {
  std::iota(labels.begin(), labels.end(), first_label);
  for (const auto& [a, b] : edges) {
    neighbours[static_cast<std::size_t>(a)].push_back(b);
    neighbours[static_cast<std::size_t>(b)].push_back(a);
  }
  for (std::vector<Int>& around : neighbours) {
    std::ranges::sort(around);
    around.erase(std::unique(around.begin(), around.end()), around.end());
  }
}

lang::List Graph::adjacency() const {
  return lang::List(std::vector<lang::List>(neighbours.begin(), neighbours.end()));
}

void require_size(const DataFile& file, std::string_view at, Int vertices, std::size_t edges) {
  if (vertices > Graph::max_vertices)
    file.fail(at, fmt::format("the graph has {} vertices, over the limit of {}", vertices, Graph::max_vertices));
  if (edges > Graph::max_edges)
    file.fail(at, fmt::format("the graph has over {} edges, which is the limit", Graph::max_edges));
}

}  // namespace grundy::formats
