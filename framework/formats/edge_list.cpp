// A graph with one edge to a line: bare, below its counts or column names, or as DIMACS.
//
// The rows are read from the top down: a title, then column names or counts, then the edges. Where a row could
// be an edge as well as a header, the user must say which.
#include <fmt/format.h>

#include <map>
#include <set>
#include <variant>

#include "formats/graph.hpp"

namespace grundy::formats {
namespace {

using Label = std::variant<Int, std::string_view>;
using Rows = std::span<const Cells>;

/// Not the punctuation of another format, such as DOT, GML or JSON.
bool is_name(std::string_view cell) {
  return cell.find_first_of("[]{}<>=") == std::string_view::npos && !cell.ends_with(':') &&
         cell.find("--") == std::string_view::npos &&
         std::ranges::any_of(cell, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter > 127; });
}

bool has_number(const Cells& row) { return is_numeral(row[0]) || (row.size() > 1 && is_numeral(row[1])); }
bool is_numbered(const Cells& row) { return is_numeral(row[0]) && (row.size() == 1 || is_numeral(row[1])); }
bool is_edge(const Cells& row) { return row.size() > 1; }

/// Two names and then only numbers, which are weights.
bool fits_as_edge(const Cells& row) {
  return row.size() > 1 && is_name(row[0]) && is_name(row[1]) && std::all_of(row.begin() + 2, row.end(), is_numeral);
}

/// The columns of an edge's two ends, if the row has the usual names for them.
std::optional<std::pair<std::size_t, std::size_t>> named_columns(const Cells& row) {
  const auto column = [&](std::initializer_list<std::string_view> names) {
    return static_cast<std::size_t>(
        std::ranges::find_if(row, [&](std::string_view cell) { return is_one_of(cell, names); }) - row.begin());
  };
  const std::size_t from = column({"source", "from", "src", "node1", "node_1", "node 1", "vertex1", "vertex_1"});
  const std::size_t to =
      column({"target", "to", "dst", "dest", "destination", "node2", "node_2", "node 2", "vertex2", "vertex_2"});
  if (from == row.size() || to == row.size()) return std::nullopt;
  return std::pair(from, to);
}

Label label_of(std::string_view cell) {
  const std::optional<Int> number = whole_number(cell);
  return number ? Label(*number) : Label(cell);
}

std::set<Label> labels_in(Rows rows) {
  std::set<Label> labels;
  for (const Cells& row : rows) {
    labels.insert(label_of(row[0]));
    if (is_edge(row)) labels.insert(label_of(row[1]));
  }
  return labels;
}

class EdgeReader {
 public:
  EdgeReader(const DataFile& file, std::vector<Cells> rows) : file_(&file), all_(std::move(rows)), rows_(all_) {}

  Graph read() {
    if (rows_.empty()) file_->fail(*file_->text, "there is no graph here; write one edge a line, such as: 0 1");
    if (file_->header != false && !take_column_names()) {
      const bool titled = take_title();
      if (!take_counts() && !titled) take_other_header();
    }
    const bool numbered = rows_.empty() || is_numbered(rows_[0]);
    for (const Cells& row : rows_) check(row, numbered);
    if (!numbered && std::ranges::none_of(rows_, is_edge))
      file_->fail(rows_[0][0],
                  "there is no edge here; write one a line, as its two ends with a space or comma between");
    refuse_adjacency();
    if (!numbered) doubt_names();
    return build(numbered);
  }

 private:
  void drop(std::size_t count) { rows_ = rows_.subspan(count); }

  /// Also takes what stands above them, and leaves only those two columns.
  bool take_column_names() {
    const auto names = std::ranges::find_if(all_, [](const Cells& row) { return named_columns(row).has_value(); });
    if (names != all_.end() && all_.size() == 1) file_->fail((*names)[0], "there is no edge below these column names");
    if (names == all_.end() || names + 1 == all_.end()) return false;
    const Rows above(all_.begin(), names);
    const Rows below(names + 1, all_.end());
    if (std::ranges::any_of(above, [&](const Cells& row) { return fits_as_edge(row) && meets(row, below); }))
      return false;
    // A sentence such as "edges from one town to another" is a title.
    const auto [from, to] = *named_columns(*names);
    if (std::ranges::none_of(below, [at = std::max(from, to)](const Cells& row) { return row.size() > at; }))
      return false;
    for (Cells& row : std::span(names + 1, all_.end())) {
      if (row.size() > names->size()) file_->fail(row[names->size()], "this cell has no column name above it");
      if (row.size() <= from) file_->fail(row.back(), "this row has no vertex");
      row = row.size() > to && !row[to].empty() ? Cells{row[from], row[to]} : Cells{row[from]};
    }
    rows_ = below;
    return true;
  }

  /// Whether any cell of the row is a vertex of the others.
  static bool meets(const Cells& row, Rows others) {
    return std::ranges::any_of(others, [&](const Cells& other) {
      return std::ranges::any_of(row, [&](std::string_view cell) {
        return !is_numeral(cell) && (cell == other[0] || (is_edge(other) && cell == other[1]));
      });
    });
  }

  /// Above numbered vertices, any words. Above named ones, what cannot be an edge or a vertex.
  bool take_title() {
    constexpr std::size_t longest_title = 20;
    const auto first_numbered = std::ranges::find_if(rows_, is_numbered);
    const bool numbered =
        first_numbered != rows_.end() &&
        std::none_of(first_numbered, rows_.end(), [](const Cells& row) { return !row[0].empty() && !has_number(row); });
    std::size_t count = 0;
    for (; count + 1 < rows_.size() && count < longest_title && !is_numbered(rows_[count]); ++count) {
      const Cells& row = rows_[count];
      const bool fits = fits_as_edge(row) || (row.size() == 1 && is_name(row[0]));
      if ((row[0].empty() && has_number(row)) || (fits && (!numbered || has_number(row)))) break;
      if (row.size() > 2 && !numbered && meets({row[0]}, rows_.subspan(count + 1))) break;
      if (fits && meets(row, rows_.subspan(count + 1))) break;
    }
    drop(count);
    return count != 0;
  }

  /// The vertices that the rows below would lack, if the first row can be "VERTICES EDGES" or "VERTICES".
  std::optional<std::vector<Label>> missing_by_counts() const {
    const Cells& row = rows_[0];
    const Rows below = rows_.subspan(1);
    const std::optional<Int> vertices = whole_number(row[0]);
    if (!vertices || row.size() > 2 || *vertices > Graph::max_vertices) return std::nullopt;
    if (is_edge(row)) {
      const std::optional<Int> edges = whole_number(row[1]);
      if (edges != std::ranges::count_if(below, is_edge) && edges != std::ssize(below)) return std::nullopt;
    }
    const std::set<Label> labels = labels_in(below);
    std::vector<Label> missing;
    if (std::ssize(labels) == *vertices) return missing;
    const Int first = labels.contains(Int{0}) ? 0 : 1;
    const bool named = !labels.empty() && labels.rbegin()->index() == 1;
    for (Int label = first; label < first + *vertices; ++label) {
      if (!labels.contains(label)) missing.emplace_back(label);
    }
    if (named && std::ssize(labels) < *vertices) {
      file_->fail(row[0], fmt::format("of these {} vertices only {} are named; put each of the others on a line alone",
                                      *vertices, labels.size()));
    }
    if (std::ssize(labels) + std::ssize(missing) != *vertices) return std::nullopt;
    return missing;
  }

  bool take_counts() {
    const Cells& row = rows_[0];
    const std::optional<std::vector<Label>> missing = missing_by_counts();
    if (!missing) return false;
    const bool loop = is_edge(row) && label_of(row[0]) == label_of(row[1]);
    const bool above_names = rows_.size() > 1 && !has_number(rows_[1]);
    if (file_->header == true || loop || above_names) {
      unlisted_ = *missing;
      drop(1);
      return true;
    }
    const bool same_graph = !is_edge(row) && missing->empty() && labels_in(rows_.subspan(1)).contains(label_of(row[0]));
    if (!same_graph) file_->doubt_header(row[0], is_edge(row) ? "an edge" : "a vertex", "the graph's counts");
    return false;
  }

  void take_other_header() {
    const Cells& row = rows_[0];
    if (file_->header == true) {
      if (is_numbered(row)) file_->remark(row[0], "this header is passed over, though it is not the graph's counts");
      drop(1);
    } else if (!is_numbered(row) && rows_.size() > 1 && !meets(row, rows_.subspan(1))) {
      file_->doubt_header(row[0], is_edge(row) ? "an edge" : "a vertex", "a title or the names of columns");
    }
  }

  void check(const Cells& row, bool numbered) const {
    for (const std::string_view cell : std::span(row).first(std::min<std::size_t>(row.size(), 2))) {
      if (cell.empty()) file_->fail(cell, "this cell is empty; a lone vertex goes in the first cell of its row");
      if (numbered && whole_number(cell).value_or(-1) < 0)
        file_->fail(cell,
                    "a vertex is a whole number from 0, unless the first edge has a name; start a comment with #");
      if (!is_name(cell)) file_->fail(cell, "this is no name of a vertex; a line has the two ends of an edge");
    }
    if (is_edge(row) && label_of(row[0]) == label_of(row[1]))
      file_->fail(row[1], "an edge cannot join a vertex to itself; for a lone vertex write it once");
    if (row.size() > 3 || (row.size() == 3 && !is_numeral(row[2])))
      file_->fail(row[2], "a line has the two ends of an edge and perhaps its weight, or one vertex alone");
  }

  /// Warns of a slip that makes a vertex of its own: one word among numbers, or a name in two spellings.
  void doubt_names() const {
    std::map<std::string, std::string_view> spellings;
    std::vector<std::string_view> words;
    for (const Cells& row : rows_) {
      for (const std::string_view cell : std::span(row).first(std::min<std::size_t>(row.size(), 2))) {
        if (is_numeral(cell)) continue;
        words.push_back(cell);
        std::string folded(trimmed(cell, "."));
        for (char& letter : folded) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        const std::string_view first = spellings.try_emplace(folded, cell).first->second;
        if (first == cell || folded.size() < 2) continue;
        file_->remark(cell, fmt::format("'{}' and '{}' are read as two vertices", first, cell));
        return;
      }
    }
    if (words.size() == 1 && rows_.size() > 2)
      file_->remark(words[0], fmt::format("'{}' is read as a vertex, though all others are numbers", words[0]));
  }

  /// Adjacency lists and a small adjacency matrix look like edges with weights.
  void refuse_adjacency() const {
    const auto weighted = std::ranges::find(rows_, 3U, &Cells::size);
    if (weighted == rows_.end()) return;
    const std::set<Label> labels = labels_in(rows_);
    std::set<Label> heads;
    for (const Cells& row : rows_) heads.insert(label_of(row[0]));
    const auto ends_in_vertex = [&](const Cells& row) { return row.size() < 3 || labels.contains(label_of(row[2])); };
    const bool ragged = std::ranges::any_of(rows_, [](const Cells& row) { return row.size() < 3; });
    const bool lists = ragged && heads.size() == rows_.size();
    const bool matrix = rows_.size() == 3 && labels == std::set<Label>{Int{0}, Int{1}};
    if ((lists || matrix) && std::ranges::all_of(rows_, ends_in_vertex))
      file_->fail((*weighted)[2],
                  "this could be a weight or a further neighbour; write one edge a line, as its two ends");
  }

  /// The vertices are the labels that occur, so numbering from 1 adds no stray vertex 0.
  Graph build(bool numbered) const {
    std::map<Label, Int> vertices;
    for (const Label& label : labels_in(rows_)) vertices[label];
    for (const Label& label : unlisted_) vertices[label];
    require_size(*file_, *file_->text, std::ssize(vertices), rows_.size());
    Int next = 0;
    for (auto& [label, vertex] : vertices) vertex = next++;
    std::vector<Graph::Edge> edges;
    for (const Cells& row : rows_) {
      if (is_edge(row)) edges.emplace_back(vertices.at(label_of(row[0])), vertices.at(label_of(row[1])));
    }
    Graph graph(next, edges);
    for (const auto& [label, vertex] : vertices) {
      if (numbered) {
        graph.labels[static_cast<std::size_t>(vertex)] = std::get<Int>(label);
      } else {
        graph.names.push_back(std::visit([](auto name) { return fmt::to_string(name); }, label));
      }
    }
    return graph;
  }

  const DataFile* file_;
  std::vector<Cells> all_;
  Rows rows_;                    // those not yet taken for a title or a header
  std::vector<Label> unlisted_;  // lone vertices that only the counts tell of
};

}  // namespace

Graph read_edge_list(const DataFile& file) {
  std::vector<Cells> rows = read_rows(file);
  if (std::optional<Graph> graph = read_dimacs(file, rows)) return *graph;
  return EdgeReader(file, std::move(rows)).read();
}

}  // namespace grundy::formats
