// graph6, sparse6 and digraph6, as Brendan McKay defines them in the formats.txt of nauty. Nauty's own readers end the
// process on bad input, so a library cannot call them.
#include <fmt/format.h>

#include "formats/graph.hpp"

namespace grundy::formats {
namespace {

/// Each character holds six bits, the highest first.
class SixBits {
 public:
  explicit SixBits(std::string_view code) : code_(code) {}

  Int left() const { return 6 * std::ssize(code_) - next_; }
  Int take(int bits) {
    Int number = 0;
    for (; bits > 0; --bits, ++next_)
      number = 2 * number + (((code_[static_cast<std::size_t>(next_ / 6)] - '?') >> (5 - next_ % 6)) & 1);
    return number;
  }

 private:
  std::string_view code_;
  Int next_ = 0;
};

/// Removes the number of vertices from the front of the code.
Int take_order(const DataFile& file, std::string_view& code) {
  const std::size_t marks = code.starts_with("~~") ? 2 : code.starts_with('~') ? 1 : 0;
  const std::size_t size = marks == 0 ? 1 : 3 * marks;
  if (code.size() < marks + size) file.fail(code, "this code is cut short");
  const Int order = SixBits(code.substr(marks)).take(6 * static_cast<int>(size));
  require_size(file, code, order);
  code.remove_prefix(marks + size);
  return order;
}

/// graph6 has the upper triangle of the adjacency matrix, column by column. digraph6 has all of it, row by row.
Graph decode_dense(const DataFile& file, std::string_view code, bool has_arcs) {
  std::string_view body = code.substr(has_arcs ? 1 : 0);
  const Int order = take_order(file, body);
  if (const Int length = ((has_arcs ? order * order : order * (order - 1) / 2) + 5) / 6; std::ssize(body) != length) {
    file.fail(code,
              fmt::format("a {}graph6 code of {} vertices has {} characters, but this has {}; start a heading with #",
                          has_arcs ? "di" : "", order, length + std::ssize(code) - std::ssize(body), code.size()));
  }
  SixBits bits(body);
  std::vector<Graph::Edge> edges;
  for (Int a = 0; a < order; ++a) {
    file.budget->poll();
    for (Int b = 0; b < (has_arcs ? order : a); ++b) {
      if (bits.take(1) != 0) edges.emplace_back(a, b);
    }
    require_size(file, code, order, edges.size());
  }
  if (bits.take(static_cast<int>(bits.left())) != 0)
    file.fail(code, "this code is not padded with zeros, so it is damaged or no graph; start a heading with #");
  return {order, edges, has_arcs};
}

/// Pairs of a bit, which steps the present vertex on, and a vertex: a later one to jump to, or a neighbour. The
/// padding is too short for a pair, or leads past the last vertex, or jumps to it.
Graph decode_sparse(const DataFile& file, std::string_view code, bool directed) {
  std::string_view body = code.substr(1);
  const Int order = take_order(file, body);
  const auto width = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::max<Int>(order - 1, 0))));
  SixBits bits(body);
  std::vector<Graph::Edge> edges;
  for (Int present = 0; bits.left() > width && present < order;) {
    file.budget->poll();
    present += bits.take(1);
    const Int other = bits.take(width);
    if (other > present) {
      present = other;
    } else if (present < order) {
      if (other == present && !directed)
        file.fail(code, fmt::format("an edge cannot join vertex {} to itself; only a digraph has loops", other));
      edges.emplace_back(other, present);
      require_size(file, code, order, edges.size());
    }
  }
  return {order, edges};
}

}  // namespace

Graph decode_graph(const DataFile& file, std::string_view code, bool directed) {
  const bool has_arcs = code.starts_with('&');
  if (has_arcs && !directed)
    file.fail(code, "this is digraph6, but this game takes a graph; a rules file can declare a digraph");
  const bool sparse = code.starts_with(':');
  for (std::size_t i = sparse || has_arcs ? 1 : 0; i < code.size(); ++i) {
    if (code[i] < '?' || code[i] > '~')
      file.fail(code.substr(i), "graph6 and sparse6 have only the characters from ? to ~; start a heading with #");
  }
  return sparse ? decode_sparse(file, code, directed) : decode_dense(file, code, has_arcs);
}

}  // namespace grundy::formats
