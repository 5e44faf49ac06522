// A simple graph as a file gave it.
#pragma once

#include "formats/data_file.hpp"

namespace grundy::formats {

/// The vertices are numbered from 0, in ascending order of their labels.
struct Graph {
  static constexpr Int max_vertices = 1 << 16;
  static constexpr std::size_t max_edges = 1 << 20;

  using Edge = std::pair<Int, Int>;

  /// Labels the vertices from `first_label` on. An edge may be given twice, and either way round.
  Graph(Int vertices, const std::vector<Edge>& edges, Int first_label = 0);

  /// Each vertex's neighbours, ascending.
  lang::List adjacency() const;

  std::vector<std::vector<Int>> neighbours;
  std::vector<Int> labels;
  std::vector<std::string> names{};  // empty if the file numbers its vertices
};

/// Fails at `at` if the graph is past the limits.
void require_size(const DataFile& file, std::string_view at, Int vertices, std::size_t edges = 0);

/// Empty if the rows are of another format.
std::optional<Graph> read_dimacs(const DataFile& file, const std::vector<Cells>& rows);

Graph read_edge_list(const DataFile& file);

/// `code` is a piece of the file's text.
Graph decode_graph(const DataFile& file, std::string_view code);

}  // namespace grundy::formats
