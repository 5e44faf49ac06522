// A graph as a file gave it, and the readers of each format. Those that return nothing have found another format.
#pragma once

#include <variant>

#include "formats/data_file.hpp"

namespace grundy::formats {

/// What the file calls a vertex.
using Label = std::variant<Int, std::string_view>;
Label label_of(std::string_view cell);

/// What a reader found, before it is known whether a graph or a digraph is wanted.
struct Drawing {
  enum class Pairs : std::uint8_t {
    either,  // edges or arcs, as the game wants
    edges,   // which in a digraph are an arc each way
    arcs     // which make a graph only if each has its opposite
  };
  struct Pair {
    Label from;
    Label to;
    std::string_view at;  // for messages
  };

  Pairs kind = Pairs::either;
  std::vector<Label> vertices{};  // at least those that no pair has
  std::vector<Pair> pairs{};

  void add_numbered_vertices(const DataFile& file, std::string_view at, Int first, Int count);
};

/// The vertices are numbered from 0, in ascending order of their labels.
struct Graph {
  static constexpr Int max_vertices = 1 << 16;
  static constexpr std::size_t max_edges = 1 << 20;

  using Edge = std::pair<Int, Int>;

  /// Labels the vertices from 0 on. An edge may be given twice, and either way round.
  Graph(Int vertices, const std::vector<Edge>& edges, bool directed = false);
  /// Fails at a loop or a lone arc, unless it is to be `directed`.
  Graph(const DataFile& file, const Drawing& drawing, bool directed);

  bool operator==(const Graph&) const = default;
  /// Each vertex's neighbours, ascending.
  lang::List adjacency() const;

  std::vector<std::vector<Int>> neighbours;
  std::vector<Int> labels;
  std::vector<std::string> names{};  // empty if the file numbers its vertices
};

/// Fails at `at` if the graph is past the limits.
void require_size(const DataFile& file, std::string_view at, Int vertices, std::size_t edges = 0);

using Rows = std::span<const Cells>;

/// graph6, sparse6 or digraph6. `code` is a piece of the file's text.
Graph decode_graph(const DataFile& file, std::string_view code, bool directed);
Graph read_dot(const DataFile& file, bool directed);
Graph read_graphml(const DataFile& file, bool directed);
Drawing read_matrix_market(const DataFile& file, Rows rows);
std::optional<Drawing> read_dimacs(const DataFile& file, Rows rows);
Drawing read_edge_list(const DataFile& file, std::vector<Cells> rows, bool directed);
/// A judge's input: the number of tests, and for each its counts and its edges.
std::vector<Drawing> read_graph_cases(const DataFile& file, Rows rows);

/// Several may follow each other.
std::vector<Drawing> read_matrices(const DataFile& file, Rows rows);
/// A line has a vertex, perhaps a colon, and its neighbours. With colons, several graphs may follow each other.
std::vector<Drawing> read_adjacency_lists(const DataFile& file, Rows rows);
/// The lines have the neighbours of the vertices in turn, from the `first` on.
std::optional<Drawing> read_neighbour_lists(const DataFile& file, Rows rows, Int first);
std::optional<Drawing> read_metis(const DataFile& file);

}  // namespace grundy::formats
