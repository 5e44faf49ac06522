// A graph with one edge to a line: bare, below its counts or column names, or as the tests of a judge.
//
// The rows are read from the top down: a title, then column names or counts, then the edges. Where a row could
// be an edge as well as a header, the user must say which.
#include <fmt/format.h>
#include <unicode/normalizer2.h>

#include <map>
#include <ranges>
#include <set>

#include "formats/graph.hpp"

namespace grundy::formats {
namespace {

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

/// What is left of a name without its letter case, its choice of accents' encoding and a final point.
std::string folded(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (U_FAILURE(status) != 0) throw Error(fmt::format("names cannot be compared: {}", u_errorName(status)));
  std::string text;
  return normalizer->normalize(icu::UnicodeString::fromUTF8(trimmed(name, ".")), status).toUTF8String(text);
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
  EdgeReader(const DataFile& file, std::vector<Cells> rows, bool directed)
      : file_(&file), directed_(directed), all_(std::move(rows)), rows_(all_) {}

  Drawing read() {
    if (rows_.empty()) file_->fail(*file_->text, "there is no graph here; write one edge a line, such as: 0 1");
    if (file_->settings.header == false || !take_column_names()) {
      const bool is_indexed = take_index_header();
      const bool titled = is_indexed || (file_->settings.header != false && take_title());
      if (file_->settings.index.value_or(is_indexed)) drop_first_column();
      if (!is_indexed && file_->settings.header != false && !take_counts() && !titled) take_other_header();
      if (!is_indexed) doubt_index();
      if (file_->settings.header != false && !has_counts_) doubt_stray_counts();
    }
    const bool numbered = std::ranges::all_of(rows_, is_numbered);
    for (const Cells& row : rows_) check(row, numbered || is_numbered(rows_[0]));
    if (!numbered && std::ranges::none_of(rows_, is_edge))
      file_->fail(rows_[0][0],
                  "there is no edge here; write one a line, as its two ends with a space or comma between");
    if (!numbered && file_->settings.graph_format.empty()) doubt_names();
    Drawing drawing{.vertices = unlisted_};
    for (const Cells& row : rows_) {
      is_edge(row) ? drawing.pairs.push_back({label_of(row[0]), label_of(row[1]), row[1]})
                   : drawing.vertices.push_back(label_of(row[0]));
    }
    return drawing;
  }

 private:
  void drop(std::size_t count) { rows_ = rows_.subspan(count); }

  /// Whether the first cells count up from 0 or 1.
  static bool are_counted(Rows rows) {
    const Int first = whole_number(rows[0][0]) == 0 ? 0 : 1;
    return std::ranges::equal(rows, std::views::iota(first, first + std::ssize(rows)), {},
                              [](const Cells& row) { return whole_number(row[0]); });
  }

  /// pandas and R leave the index without a name, in an empty cell or in none. This takes what stands above too.
  bool take_index_header() {
    if (file_->settings.header == false) return false;
    for (std::size_t line = 0; line + 1 < rows_.size(); ++line) {
      const Cells& row = rows_[line];
      const Rows below = rows_.subspan(line + 1);
      const bool has_empty_name =
          row.size() > 2 && names_an_index(row[0]) && below[0].size() == row.size() && !below[0][0].empty();
      const bool lacks_name =
          row.size() == 2 && !has_number(row) && below[0].size() == 3 && is_quoted(below[0][0]) && are_counted(below);
      if (has_empty_name || lacks_name) {
        drop(line + 1);
        return true;
      }
      if (has_number(row) || meets(row, below)) break;
    }
    return false;
  }

  bool is_quoted(std::string_view cell) const { return cell.data() != file_->text->data() && cell.data()[-1] == '"'; }

  void drop_first_column() {
    for (Cells& row : std::span(all_).last(rows_.size())) {
      if (row.size() < 2) file_->fail(row[0], "this row has nothing but its index");
      row.erase(row.begin());
    }
  }

  /// Three columns may be an index and an edge, or an edge and its weight.
  void doubt_index() const {
    const auto fits = [](const Cells& row) { return row.size() == 3 && (whole_number(row[2]) || !is_numeral(row[2])); };
    const bool is_named =
        rows_.size() < all_.size() && (all_[all_.size() - rows_.size() - 1].size() == 3 || has_counts_);
    if (rows_.size() > 2 && !is_named && std::ranges::all_of(rows_, fits) && are_counted(rows_))
      file_->doubt_index(rows_[0][0]);
  }

  /// A judge's input may have counts that fit no layout: a number above the edges, or more below them, such as queries.
  void doubt_stray_counts() const {
    if (rows_.size() < 3 || !is_numbered(rows_[0]) || !is_edge(rows_[1]) || !file_->settings.graph_format.empty())
      return;
    const Int count = whole_number(rows_[0].back()).value_or(0);
    const Int edges = std::ranges::find_if_not(rows_.subspan(1), is_edge) - rows_.begin() - 1;
    const bool has_more = edges + 1 < std::ssize(rows_) &&
                          std::ranges::any_of(rows_.subspan(static_cast<std::size_t>(edges) + 1), is_edge);
    const bool counts_vertices =
        is_edge(rows_[0]) ? count == edges && has_more : count > 0 && count != std::ssize(labels_in(rows_.subspan(1)));
    if (counts_vertices)
      ask(rows_[0][0], "this line could be a count, but the rest does not fit it; keep only the graph in the file");
  }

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
      if (!meets(row, rows_.subspan(count + 1))) continue;
      if (fits) break;
      if (!numbered && file_->settings.graph_format.empty() && !file_->settings.header)
        file_->ask(
            row[0],
            "this line could be a title, in the format edges, or a vertex and its neighbours, in the format adjacency",
            Setting::graph_format);
    }
    drop(count);
    return count != 0;
  }

  /// The vertices that the rows below would lack, if the first row can be "VERTICES EDGES" or "VERTICES".
  std::optional<std::vector<Label>> missing_by_counts() const {
    const Cells& row = rows_[0];
    const Rows below = rows_.subspan(1);
    const std::optional<Int> vertices = whole_number(row[0]);
    // A third number, such as where a token starts, cannot be a weight if no edge has one.
    const bool is_short =
        row.size() <= 2 || (row.size() == 3 && std::ranges::count(below, 2U, &Cells::size) == std::ssize(below));
    if (!vertices || !is_short || *vertices > Graph::max_vertices) return std::nullopt;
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

  /// The two counts may have a line each.
  void join_counts() {
    if (rows_.size() < 3 || is_edge(rows_[0]) || is_edge(rows_[1]) || !is_numbered(rows_[0])) return;
    if (whole_number(rows_[1][0]) != std::ssize(rows_) - 2 || !is_edge(rows_[2])) return;
    file_->doubt_header(rows_[0][0], "a vertex", "the first of the graph's counts");
    Cells& second = all_[all_.size() - rows_.size() + 1];
    second.insert(second.begin(), rows_[0][0]);
    drop(1);
  }

  bool take_counts() {
    join_counts();
    const Cells& row = rows_[0];
    const std::optional<std::vector<Label>> missing = missing_by_counts();
    if (!missing) return false;
    const bool loop = !directed_ && is_edge(row) && label_of(row[0]) == label_of(row[1]);
    const bool above_names = rows_.size() > 1 && !has_number(rows_[1]);
    if (file_->settings.header == true || loop || above_names) {
      unlisted_ = *missing;
      has_counts_ = true;
      drop(1);
      return true;
    }
    const bool same_graph = !is_edge(row) && missing->empty() && labels_in(rows_.subspan(1)).contains(label_of(row[0]));
    if (!same_graph) file_->doubt_header(row[0], is_edge(row) ? "an edge" : "a vertex", "the graph's counts");
    return false;
  }

  void take_other_header() {
    const Cells& row = rows_[0];
    if (file_->settings.header == true) {
      if (is_numbered(row) && !(row.size() > 1 && row[0] == "0" && row[1] == "1"))  // pandas numbers its columns
        file_->fail(row[0],
                    "this header is not the counts of the vertices and edges that follow; correct it, or take it out");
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
    if (!is_edge(row) && std::string_view(row[0].end(), std::to_address(file_->text->end())).starts_with(" {"))
      file_->fail(row[0], "adjacency lists of several lines each are not read; save the graph as a list of edges");
    if (row.size() > 3 || (row.size() == 3 && !is_numeral(row[2])))
      file_->fail(row[2], "a line has the two ends of an edge and perhaps its weight, or one vertex alone");
  }

  /// Refuses what may be a slip that makes a vertex of its own: one word among numbers, or a name in two spellings.
  void doubt_names() const {
    std::map<std::string, std::string_view> spellings;
    std::vector<std::string_view> words;
    for (const Cells& row : rows_) {
      for (const std::string_view cell : std::span(row).first(std::min<std::size_t>(row.size(), 2))) {
        if (is_numeral(cell)) continue;
        words.push_back(cell);
        file_->budget->poll(500);
        const std::string_view first = spellings.try_emplace(folded(cell), cell).first->second;
        if (first != cell && cell.size() > 1)
          ask(cell, fmt::format("'{}' and '{}' could be one vertex or two; spell them alike", first, cell));
      }
    }
    if (words.size() == 1 && rows_.size() > 2)
      ask(words[0], fmt::format("'{}' is the only vertex that is no number; correct it", words[0]));
  }

  void ask(std::string_view at, const std::string& doubt) const {
    file_->ask(at, doubt + ", or have the file read as it stands, in the format edges", Setting::graph_format);
  }

  const DataFile* file_;
  bool directed_;
  std::vector<Cells> all_;
  Rows rows_;                    // those not yet taken for a title or a header
  std::vector<Label> unlisted_;  // lone vertices that only the counts tell of
  bool has_counts_ = false;
};

}  // namespace

Drawing read_edge_list(const DataFile& file, std::vector<Cells> rows, bool directed) {
  return EdgeReader(file, std::move(rows), directed).read();
}

/// A tree has no count of edges. The vertices start from 1, unless the file has a vertex 0.
std::vector<Drawing> read_graph_cases(const DataFile& file, Rows rows) {
  const Int tests = rows.size() > 1 && rows[0].size() == 1 ? whole_number(rows[0][0]).value_or(0) : 0;
  std::vector<std::pair<Int, Rows>> found;  // how many vertices each has, and its edges
  Int first = 1;
  for (rows = rows.subspan(tests > 0 ? 1 : rows.size()); !rows.empty();
       rows = rows.subspan(1 + found.back().second.size())) {
    const Int vertices = whole_number(rows[0][0]).value_or(-1);
    const Int edges = is_edge(rows[0]) ? whole_number(rows[0][1]).value_or(-1) : std::max<Int>(vertices, 1) - 1;
    if (rows[0].size() > 2 || vertices < 0 || edges < 0 || edges >= std::ssize(rows)) return {};
    for (const Cells& row : found.emplace_back(vertices, rows.subspan(1, static_cast<std::size_t>(edges))).second) {
      if (!is_edge(row) || row.size() > 3 || !whole_number(row[0]) || !whole_number(row[1])) return {};
      if (whole_number(row[0]) == 0 || whole_number(row[1]) == 0) first = 0;
    }
  }
  if (std::ssize(found) != tests) return {};
  std::vector<Drawing> all;
  Charge charge(*file.budget);
  for (const auto& [vertices, edges] : found) {
    if (vertices > Graph::max_vertices) return {};
    charge.add(static_cast<std::size_t>(vertices) * 4 * sizeof(Label));
    Drawing& drawing = all.emplace_back();
    drawing.add_numbered_vertices(file, *file.text, first, vertices);
    for (const Cells& row : edges) {
      const auto [least, most] = std::minmax({file.number(row[0]), file.number(row[1])});
      if (least < first || most >= first + vertices) return {};
      drawing.pairs.push_back({label_of(row[0]), label_of(row[1]), row[1]});
    }
  }
  return all;
}

}  // namespace grundy::formats
