#include "formats/graph.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>

namespace grundy::formats {
namespace {

std::string text_of(const Label& label) {
  return std::visit([](auto name) { return fmt::to_string(name); }, label);
}

}  // namespace

Label label_of(std::string_view cell) {
  const std::optional<Int> number = whole_number(cell);
  return number ? Label(*number) : Label(cell);
}

void Drawing::add_numbered_vertices(const DataFile& file, std::string_view at, Int first, Int count) {
  if (count < 0) file.fail(at, "the number of vertices cannot be negative");
  require_size(file, at, count);
  for (Int vertex = 0; vertex < count; ++vertex) vertices.emplace_back(first + vertex);
}

Graph::Graph(Int vertices, const std::vector<Edge>& edges, bool directed)
    : neighbours(static_cast<std::size_t>(vertices)), labels(neighbours.size()) {
  std::iota(labels.begin(), labels.end(), 0);
  for (const auto& [a, b] : edges) {
    neighbours[static_cast<std::size_t>(a)].push_back(b);
    if (!directed) neighbours[static_cast<std::size_t>(b)].push_back(a);
  }
  for (std::vector<Int>& around : neighbours) {
    std::ranges::sort(around);
    around.erase(std::unique(around.begin(), around.end()), around.end());
  }
}

Graph::Graph(const DataFile& file, const Drawing& drawing, bool directed) {
  std::map<Label, Int> numbers;
  for (const Label& label : drawing.vertices) numbers[label];
  for (const auto& [from, to, at] : drawing.pairs) {
    file.budget->poll(200);
    if (from == to && !directed)
      file.fail(at, fmt::format("an edge cannot join vertex {} to itself; only a digraph has loops", text_of(from)));
    numbers[from];
    numbers[to];
  }
  require_size(file, *file.text, std::ssize(numbers),
               drawing.pairs.size() / (drawing.kind == Drawing::Pairs::arcs ? 2 : 1));
  for (Int next = 0; auto& [label, number] : numbers) number = next++;
  const auto edge_of = [&](const Drawing::Pair& pair) { return Edge(numbers.at(pair.from), numbers.at(pair.to)); };
  const std::vector<Edge> edges = drawing.pairs | transform(edge_of) | to_vector;
  const bool keeps_arcs = drawing.kind == Drawing::Pairs::arcs || (directed && drawing.kind == Drawing::Pairs::either);
  *this = Graph(std::ssize(numbers), edges, keeps_arcs);
  for (std::size_t i = 0; keeps_arcs && !directed && i < edges.size(); ++i) {
    if (std::ranges::binary_search(neighbours[static_cast<std::size_t>(edges[i].second)], edges[i].first)) continue;
    const auto& [from, to, at] = drawing.pairs[i];
    file.fail(at, fmt::format("there is an arc from {} to {} and none back, but this game takes a graph; a rules file "
                              "can declare a digraph",
                              text_of(from), text_of(to)));
  }
  const bool is_numbered = std::ranges::all_of(numbers, [](const auto& entry) { return entry.first.index() == 0; });
  for (const auto& [label, number] : numbers) {
    if (is_numbered) labels[static_cast<std::size_t>(number)] = std::get<Int>(label);
    if (!is_numbered) names.push_back(text_of(label));
    if (!is_numbered && names.back().find("\ufffd") != std::string::npos)
      throw Error(
          fmt::format("{}: the name {} is not in UTF-8; save the file in that encoding", file.name, names.back()));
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
