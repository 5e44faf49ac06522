// The layouts that have a line for each vertex: adjacency matrices, and lists of neighbours.
#include <ranges>
#include <set>

#include "formats/graph.hpp"

namespace grundy::formats {
namespace {

bool is_count(const Cells& row, std::size_t count) {
  return row.size() == 1 && whole_number(row[0]) == static_cast<Int>(count);
}

/// Its digits may stand side by side, as in 0110.
Cells entries_of(const Cells& row) {
  if (row.size() != 1 || row[0].find_first_not_of("01") != std::string_view::npos) return row;
  Cells digits;
  for (std::size_t i = 0; i < row[0].size(); ++i) digits.push_back(row[0].substr(i, 1));
  return digits;
}

/// The rows may start with the labels that stand above the columns.
std::optional<Drawing> matrix_of(const DataFile& file, Rows rows, const Cells& labels) {
  Drawing drawing{Drawing::Pairs::arcs, labels | transform(label_of) | to_vector};
  if (labels.empty()) drawing.add_numbered_vertices(file, rows[0][0], 0, std::ssize(rows));
  if (std::set(drawing.vertices.begin(), drawing.vertices.end()).size() != rows.size()) return std::nullopt;
  for (std::size_t from = 0; from < rows.size(); ++from) {
    file.budget->poll();
    Cells entries = entries_of(rows[from]);
    if (!labels.empty() && entries.size() == rows.size() + 1 && entries[0] == labels[from])
      entries.erase(entries.begin());
    if (entries.size() != rows.size() || !std::ranges::all_of(entries, is_numeral)) return std::nullopt;
    for (std::size_t to = 0; to < rows.size(); ++to) {
      if (entries[to] != "0" && whole_number(entries[to]) != 0)
        drawing.pairs.push_back({drawing.vertices[from], drawing.vertices[to], entries[to]});
    }
  }
  return drawing;
}

/// The vertex of a line such as "1: 2 3", and its neighbours.
std::optional<Cells> parted_at_colon(const Cells& row) {
  const std::string_view line(row[0].begin(), row.back().end());
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;
  const std::string_view others = trimmed(line.substr(colon + 1), "[]{}");
  Cells cells = split_at(others, others.find_first_of(",;") == std::string_view::npos ? " \t" : ",;");
  std::erase(cells, "");
  cells.insert(cells.begin(), trimmed(line.substr(0, colon), "\""));
  for (std::string_view& cell : cells) cell = trimmed(cell, "'[]");
  return cells;
}

void add_list(const Cells& row, Drawing& drawing) {
  drawing.vertices.push_back(label_of(row[0]));
  for (const std::string_view other : std::span(row).subspan(1)) {
    if (!other.empty()) drawing.pairs.push_back({label_of(row[0]), label_of(other), other});
  }
}

}  // namespace

std::vector<Drawing> read_matrices(const DataFile& file, Rows rows) {
  std::vector<Drawing> all;
  while (!rows.empty()) {
    std::optional<Drawing> found;
    std::size_t used = 0;
    const auto attempt = [&](std::size_t above, std::size_t size, const Cells& labels) {
      if (found || size == 0 || above + size > rows.size()) return;
      found = matrix_of(file, rows.subspan(above, size), labels);
      used = above + size;
    };
    const Cells labels(rows[0].begin() + (rows[0][0].empty() ? 1 : 0), rows[0].end());
    const bool are_numbered =
        labels.size() > 2 &&
        std::ranges::equal(labels, std::views::iota(Int{0}, std::ssize(labels)), {}, whole_number) &&
        rows.size() == labels.size() + 1;
    const bool are_labels =
        are_numbered || rows[0][0].empty() || !is_numeral(rows[0][0]) || (all.empty() && file.settings.header == true);
    if (are_labels) attempt(1, labels.size(), labels);
    if (rows.size() > 1 && is_count(rows[0], entries_of(rows[1]).size())) attempt(1, entries_of(rows[1]).size(), {});
    attempt(0, entries_of(rows[0]).size(), {});
    if (!found) return {};
    all.push_back(std::move(*found));
    rows = rows.subspan(used);
  }
  return all;
}

std::vector<Drawing> read_adjacency_lists(const DataFile& file, Rows rows) {
  const bool has_colons = !rows.empty() && parted_at_colon(rows.back());
  std::vector<Drawing> all(1);
  std::set<Label> heads;
  for (const Cells& row : rows) {
    file.budget->poll();
    const std::optional<Cells> cells = has_colons ? parted_at_colon(row) : row;
    if (!cells || cells->at(0).empty()) return {};
    if (!heads.insert(label_of(cells->at(0))).second) {
      if (!has_colons || label_of(cells->at(0)) != all.back().vertices[0]) return {};
      heads = {all.back().vertices[0]};
      all.emplace_back();
    }
    add_list(*cells, all.back());
  }
  return all;
}

std::optional<Drawing> read_neighbour_lists(const DataFile& file, Rows rows, Int first) {
  if (std::ssize(rows) > Graph::max_vertices) return std::nullopt;
  Drawing drawing{Drawing::Pairs::arcs};
  drawing.add_numbered_vertices(file, *file.text, first, std::ssize(rows));
  for (Int vertex = first; const Cells& row : rows) {
    file.budget->poll();
    for (const std::string_view cell : row) {
      const Int other = whole_number(cell).value_or(-1);
      if (other < first || other >= first + std::ssize(rows)) return std::nullopt;
      drawing.pairs.push_back({vertex, other, cell});
    }
    ++vertex;
  }
  return drawing;
}

/// The first line is "VERTICES EDGES", and perhaps three digits that say whether the lines have a size, weights of the
/// vertex, and a weight after each neighbour; and then how many weights a vertex has. An empty line is a lone vertex.
std::optional<Drawing> read_metis(const DataFile& file) {
  std::vector<Cells> lines;
  for (std::string_view rest = *file.text; !rest.empty(); file.budget->poll()) {
    const std::string_view line = trimmed(take_line(rest));
    if (!line.starts_with('%') && !line.starts_with('#') && !(line.empty() && lines.empty()))
      lines.push_back(words_of(line));
  }
  if (lines.empty() || lines[0].size() < 2 || lines[0].size() > 4) return std::nullopt;
  std::array<Int, 4> counts{0, 0, 0, 1};
  std::ranges::transform(lines[0], counts.begin(),
                         [](std::string_view cell) { return whole_number(cell).value_or(-1); });
  const auto [vertices, edges, digits, weights] = counts;
  if (std::ranges::min(counts) < 0 || std::ranges::max(counts) > INT32_MAX || vertices > Graph::max_vertices)
    return std::nullopt;
  while (std::ssize(lines) > vertices + 1 && lines.back().empty()) lines.pop_back();
  if (std::ssize(lines) > vertices + 1) return std::nullopt;
  const auto skipped = static_cast<std::size_t>(digits / 100 % 2 + digits / 10 % 2 * weights);
  std::vector<Cells> rows(static_cast<std::size_t>(vertices));
  for (std::size_t line = 1; line < lines.size(); ++line) {
    for (std::size_t i = skipped; i < lines[line].size(); i += 1 + static_cast<std::size_t>(digits % 2))
      rows[line - 1].push_back(lines[line][i]);
  }
  std::optional<Drawing> drawing = read_neighbour_lists(file, rows, 1);
  return drawing && std::ssize(drawing->pairs) == 2 * edges ? drawing : std::nullopt;
}

}  // namespace grundy::formats
