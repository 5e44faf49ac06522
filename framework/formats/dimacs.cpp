// The DIMACS format for graphs: "p edge VERTICES EDGES", and then "e A B" for each edge, numbered from 1.
#include <fmt/format.h>

#include "formats/graph.hpp"

namespace grundy::formats {
namespace {

bool is_problem_line(const Cells& row) {
  return row.size() == 4 && is_one_of(row[0], {"p"}) && !is_numeral(row[1]) && is_numeral(row[2]) && is_numeral(row[3]);
}

bool is_dimacs_edge(const Cells& row) {
  return row.size() >= 3 && is_one_of(row[0], {"e"}) && is_numeral(row[1]) && is_numeral(row[2]);
}

/// Comments, and the weights or colours of vertices. A comment with a comma was not parted at its spaces.
bool is_aside(const Cells& row) { return is_one_of(row[0].substr(0, row[0].find(' ')), {"c", "n"}); }

}  // namespace

std::optional<Graph> read_dimacs(const DataFile& file, const std::vector<Cells>& rows) {
  const auto problem = std::ranges::find_if(rows, is_problem_line);
  const auto first_edge = std::ranges::find_if(rows, is_dimacs_edge);
  if (first_edge < problem &&
      (problem != rows.end() ||
       std::ranges::all_of(rows, [](const Cells& row) { return is_dimacs_edge(row) || is_aside(row); }))) {
    file.fail((*first_edge)[0], "a DIMACS file needs the line 'p edge VERTICES EDGES' before its edges");
  }
  if (problem == rows.end()) return std::nullopt;
  const Int vertices = file.number((*problem)[2]);
  if (vertices < 0) file.fail((*problem)[2], "the number of vertices cannot be negative");
  require_size(file, (*problem)[2], vertices);
  const auto vertex = [&](std::string_view cell) {
    const Int label = file.number(cell);
    if (label < 1 || label > vertices) file.fail(cell, fmt::format("the vertices here are 1 to {}", vertices));
    return label - 1;
  };
  std::vector<Graph::Edge> edges;
  for (const Cells& row : std::span(problem + 1, rows.end())) {
    if (is_aside(row)) continue;
    const std::size_t at = is_one_of(row[0], {"e", "a"}) ? 1 : 0;  // the PACE challenge leaves the letter out
    if (row.size() < at + 2 || !is_numeral(row[at])) file.fail(row[0], "a DIMACS edge is written as: e 1 2");
    const Graph::Edge edge{vertex(row[at]), vertex(row[at + 1])};
    if (edge.first == edge.second) file.fail(row[at + 1], "an edge cannot join a vertex to itself");
    edges.push_back(edge);
  }
  // Published files list or count each edge once or twice.
  const Int listed = std::ssize(edges);
  if (const Int said = file.number((*problem)[3]);
      said != listed && said != 2 * listed && (listed % 2 != 0 || said != listed / 2))
    file.remark((*problem)[3], fmt::format("this line promises {} edges, but {} follow", said, listed));
  return Graph(vertices, edges, 1);
}

}  // namespace grundy::formats
