// Tells the layouts apart that are nothing but rows of vertices. Each that fits the rows is a reading of them. If two
// readings are likely and give different graphs, the user must choose.
#include <fmt/ranges.h>

#include <set>

#include "formats/graph_file.hpp"

namespace grundy::formats {
namespace {

bool has_opposites(const Drawing& drawing) {
  std::set<std::pair<Label, Label>> pairs;
  for (const auto& [from, to, at] : drawing.pairs) pairs.emplace(from, to);
  const auto has_opposite = [&](const auto& pair) {
    return pair.first != pair.second && pairs.contains({pair.second, pair.first});
  };
  return pairs.size() == drawing.pairs.size() && std::ranges::all_of(pairs, has_opposite);
}

bool is_bit(std::string_view cell) {
  return whole_number(cell) == 1 || cell.find_first_not_of("01.") == std::string_view::npos;
}

class LayoutChooser {
 public:
  LayoutChooser(const DataFile& file, std::vector<Cells> rows, bool directed, bool pasted)
      : file_(&file), all_(std::move(rows)), rows_(all_), directed_(directed), pasted_(pasted) {
    // Above rows of numbers, words are a title. The last of them may also label the columns of a matrix.
    const auto has_numbers = [](const Cells& row) {
      return row.empty() || is_numeral(trimmed(row[0].substr(0, row[0].find(':'))));
    };
    const auto first = std::ranges::find_if(rows_, has_numbers);
    if (std::all_of(first, rows_.end(), has_numbers) && first != rows_.end()) rows_ = Rows(first, rows_.end());
  }

  Reading choose() {
    if (const std::string& format = file_->settings.graph_format; !format.empty()) {
      Reading chosen = read_as(format);
      if (chosen.drawings.empty())
        file_->fail(*file_->text, fmt::format("this does not have the layout of the format {}", format));
      return format == "neighbours" ? without_empty_lines(std::move(chosen)) : chosen;
    }
    if (is_ragged()) return choose_among_pasted();
    std::vector<Reading> likely;
    for (const char* const format : {"matrix", "metis", "adjacency", "neighbours"}) {
      Reading reading = read_as(format);
      if (!reading.drawings.empty() && is_likely(reading)) likely.push_back(std::move(reading));
      if (!likely.empty() && is_certain(likely.back())) return likely.back();
    }
    if (likely.empty()) return edges_without_doubt();
    // Nearly any lines fit the neighbours in a digraph.
    const bool is_loose = directed_ && !pasted_ && likely[0].format == "neighbours";
    const bool may_be_edges = could_be_edges() || is_loose;
    const auto is_same = [&](const Reading& other) { return gives_same(likely[0], other); };
    if (std::ranges::all_of(likely, is_same) && !is_loose && (!may_be_edges || edges_give_same(likely[0])))
      return likely[0].format == "neighbours" ? without_empty_lines(likely[0]) : likely[0];
    std::vector<std::string> formats = likely | transform(&Reading::format) | to_vector;
    if (may_be_edges) formats.insert(formats.begin(), "edges");
    file_->ask(rows_[0][0], fmt::format("these lines fit the formats {}; name one", fmt::join(formats, " and ")),
               Setting::graph_format);
  }

 private:
  /// Whether this is a list in brackets whose lists are too short or too unlike to be a matrix or edges.
  bool is_ragged() const {
    const auto differs = [this](const Cells& row) { return row.size() < 2 || row.size() != all_[0].size(); };
    return pasted_ && std::ranges::any_of(all_, differs);
  }
  Reading choose_among_pasted() const {
    Reading reading = read_as("neighbours");
    if (reading.drawings.empty())
      file_->fail(*file_->text, "these are neither edges nor the neighbours of each vertex");
    return reading;
  }

  Reading without_empty_lines(Reading neighbours) const {
    const std::string_view text = *file_->text;
    const std::size_t at = text.starts_with('\n') ? 0 : text.find("\n\n");
    if (pasted_ || at == std::string_view::npos) return neighbours;
    file_->fail(text.substr(at == 0 ? 0 : at + 1),
                "this empty line could be a vertex without neighbours; take it out, or start each line with its vertex "
                "and a colon");
  }

  /// A list of edges has no need to give a vertex alone that it has elsewhere, so such lines mean something else. In
  /// adjacency lists they do not change the graph.
  Reading edges_without_doubt() const {
    Reading edges = read_as("edges");
    std::multiset<Label> heads;
    std::multiset<Label> all(edges.drawings[0].vertices.begin(), edges.drawings[0].vertices.end());
    for (const Cells& row : edges.drawings[0].pairs.empty() ? rows_ : below_count()) heads.insert(label_of(row[0]));
    for (const auto& [from, to, at] : edges.drawings[0].pairs) all.insert({from, to});
    const bool are_lists = std::ranges::adjacent_find(heads) == heads.end();
    for (const Cells& row : rows_.subspan(1)) {
      if (!are_lists && row.size() == 1 && is_numeral(row[0]) && all.count(label_of(row[0])) > 1)
        file_->ask(row[0],
                   "this number is a vertex already, so it may mean something else; take it out, or have the file read "
                   "as it stands, in the format edges",
                   Setting::graph_format);
    }
    return edges;
  }

  static Reading one(const std::string& format, std::optional<Drawing> drawing) {
    return {format, drawing ? std::vector{std::move(*drawing)} : std::vector<Drawing>()};
  }

  /// Without a first line that counts the others.
  Rows below_count() const {
    const bool counts = rows_.size() > 1 && rows_[0].size() == 1 && whole_number(rows_[0][0]) == std::ssize(rows_) - 1;
    return counts && file_->settings.header != false ? rows_.subspan(1) : rows_;
  }

  Reading read_as(const std::string& format) const {
    if (format == "neighbours") {
      const Rows rows = pasted_ ? rows_ : below_count();
      const bool has_zero =
          std::ranges::any_of(rows, [](const Cells& row) { return std::ranges::count(row, "0") != 0; });
      std::optional<Drawing> drawing = has_zero || pasted_ ? read_neighbour_lists(*file_, rows, 0) : std::nullopt;
      if (!drawing) drawing = read_neighbour_lists(*file_, rows, 1);
      // What seemed a count may be the one neighbour of the first vertex.
      const bool is_sound = drawing && (directed_ || has_opposites(*drawing));
      if (!is_sound && rows.size() != rows_.size()) drawing = read_neighbour_lists(*file_, rows_, has_zero ? 0 : 1);
      return one(format, drawing);
    }
    if (std::ranges::any_of(all_, &Cells::empty)) return {format, {}};
    if (format == "edges") return one(format, read_edge_list(*file_, all_, directed_));
    if (format == "metis") return one(format, read_metis(*file_));
    if (format == "adjacency")
      return {format, read_adjacency_lists(*file_, file_->settings.header == true && rows_.size() == all_.size()
                                                       ? rows_.subspan(1)
                                                       : below_count())};
    constexpr std::size_t longest_title = 20;
    for (std::size_t above = 0; above < std::min(all_.size(), longest_title); ++above) {
      std::vector<Drawing> matrices = read_matrices(*file_, Rows(all_).subspan(above));
      if (!matrices.empty() || is_numeral(all_[above][0])) return {format, std::move(matrices)};
    }
    return {format, {}};
  }

  bool has_colons() const {
    return std::ranges::any_of(rows_.back(),
                               [](std::string_view cell) { return cell.find(':') != std::string_view::npos; });
  }

  bool has_bits_only(const Drawing& matrix) const {
    return std::ranges::all_of(matrix.pairs, is_bit, &Drawing::Pair::at);
  }

  /// No list of edges has three rows of nothing but zeros and ones, or a colon after its first vertex.
  bool is_certain(const Reading& reading) const {
    if (reading.format == "adjacency") return has_colons();
    const Drawing& first = reading.drawings[0];
    return reading.format == "matrix" && has_bits_only(first) &&
           (first.vertices.size() > 2 || rows_.back().size() == 1);
  }

  /// Any rows can be read as lists of neighbours, so more is asked of them than that they fit.
  bool is_likely(const Reading& reading) const {
    const Drawing& first = reading.drawings[0];
    if (reading.format == "matrix") {
      if (first.vertices.size() < 3 && (reading.drawings.size() > 1 || first.vertices.size() == 1)) return false;
      return has_bits_only(first) || has_opposites(first) || (directed_ && first.vertices.size() > 3);
    }
    const auto is_loop = [](const Drawing::Pair& pair) { return pair.from == pair.to; };
    if (reading.format == "metis") return !first.pairs.empty() && has_opposites(first);
    if (reading.format == "neighbours") {
      if (first.pairs.size() > 2 && has_opposites(first)) return true;
      // Adjacency lists would have a loop at every vertex.
      const Int loops = std::ranges::count_if(first.pairs, is_loop);
      const bool are_alike =
          std::ranges::count(rows_.subspan(1), rows_.back().size(), &Cells::size) == std::ssize(rows_) - 1;
      return directed_ && (are_alike ? pasted_ && loops == 0 : loops < std::ssize(first.vertices));
    }
    if (has_colons()) return true;
    const Rows rows = below_count();
    const std::set<Label> heads(first.vertices.begin(), first.vertices.end());
    std::set<Label> ends = heads;
    for (const Cells& row : rows) {
      if (std::set(row.begin(), row.end()).size() != row.size() && !directed_) return false;
      if (row.size() > 1) ends.insert(label_of(row[1]));
    }
    const auto is_long = [](const Cells& row) { return row.size() > 2; };
    const auto leads_into = [&](const std::set<Label>& labels) {
      return std::ranges::all_of(first.pairs, [&](const Label& to) { return labels.contains(to); }, &Drawing::Pair::to);
    };
    return std::ranges::any_of(rows, is_long) &&
           (leads_into(heads) || (!std::ranges::all_of(rows, is_long) && leads_into(ends)));
  }

  /// Not with a long row, a name for a weight, a line that comes twice, or a lone vertex that an edge has too.
  bool could_be_edges() const {
    std::set<Cells> seen;
    std::set<std::string_view> ends;
    std::size_t weighted = 0;
    for (const Cells& row : rows_) {
      if (row.size() > 3 || (row.size() == 3 && !is_numeral(row[2])) || !seen.insert(row).second) return false;
      if (row.size() > 1) ends.insert({row[0], row[1]});
      weighted += row.size() == 3 ? 1 : 0;
    }
    const auto is_repeated = [&](const Cells& row) { return row.size() == 1 && ends.contains(row[0]); };
    return weighted != 0 || std::ranges::none_of(below_count(), is_repeated);
  }

  bool gives_same(const Reading& a, const Reading& b) const {
    if (&a == &b) return true;
    bool is_same = false;
    detail::succeeds(Error::Kind::bad_input, [&] {
      is_same = a.drawings.size() == b.drawings.size() &&
                Graph(*file_, a.drawings[0], directed_) == Graph(*file_, b.drawings[0], directed_);
    });
    return is_same;
  }

  /// Also if they give no graph at all. A doubt about their first line counts as another graph.
  bool edges_give_same(const Reading& reading) const try {
    const Reading edges = read_as("edges");
    const Graph graph(*file_, edges.drawings[0], directed_);
    return gives_same(reading, edges);
  } catch (const platform::Unclear&) {
    return false;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    return true;
  }

  const DataFile* file_;
  std::vector<Cells> all_;
  Rows rows_;  // below any title
  bool directed_;
  bool pasted_;
};

}  // namespace

Reading choose_layout(const DataFile& file, std::vector<Cells> rows, bool directed, bool pasted) {
  if (rows.empty()) file.fail(*file.text, "there is no graph here; write one edge a line, such as: 0 1");
  return LayoutChooser(file, std::move(rows), directed, pasted).choose();
}

}  // namespace grundy::formats
