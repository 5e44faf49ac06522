// Two formats that state their counts and then list pairs, numbered from 1. DIMACS has "p edge VERTICES EDGES" and then
// "e A B". Matrix Market has "ROWS COLUMNS ENTRIES" and then "ROW COLUMN [VALUE]".
#include <fmt/format.h>

#include <set>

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

Drawing::Pair pair_among(const DataFile& file, Int vertices, std::span<const std::string_view> ends) {
  const auto vertex = [&](std::string_view cell) {
    const Int label = file.number(cell);
    if (label < 1 || label > vertices) file.fail(cell, fmt::format("the vertices here are 1 to {}", vertices));
    return label;
  };
  return {vertex(ends[0]), vertex(ends[1]), ends[1]};
}

[[noreturn]] void refuse_count(const DataFile& file, std::string_view at, std::size_t listed) {
  file.fail(
      at, fmt::format("this line promises {} pairs, but {} follow; if none is missing, correct the count", at, listed));
}

}  // namespace

std::optional<Drawing> read_dimacs(const DataFile& file, Rows rows) {
  const auto problem = std::ranges::find_if(rows, is_problem_line);
  const auto first_edge = std::ranges::find_if(rows, is_dimacs_edge);
  if (first_edge < problem &&
      (problem != rows.end() ||
       std::ranges::all_of(rows, [](const Cells& row) { return is_dimacs_edge(row) || is_aside(row); }))) {
    file.fail((*first_edge)[0], "a DIMACS file needs the line 'p edge VERTICES EDGES' before its edges");
  }
  if (problem == rows.end()) return std::nullopt;
  if (is_one_of((*problem)[1], {"cnf", "wcnf"})) file.fail((*problem)[1], "this is a formula in DIMACS, and no graph");
  Drawing drawing;
  const Int vertices = file.number((*problem)[2]);
  drawing.add_numbered_vertices(file, (*problem)[2], 1, vertices);
  std::set<std::pair<Label, Label>> edges;
  for (const Cells& row : std::span(problem + 1, rows.end())) {
    if (is_aside(row) || is_one_of(row[0], {"d", "v", "x"})) continue;  // the geometry that a graph was made from
    const std::size_t at = is_one_of(row[0], {"e", "a"}) ? 1 : 0;       // the PACE challenge leaves the letter out
    if (row.size() < at + 2 || !is_numeral(row[at])) file.fail(row[0], "a DIMACS edge is written as: e 1 2");
    const Drawing::Pair& pair = drawing.pairs.emplace_back(pair_among(file, vertices, std::span(row).subspan(at)));
    edges.insert(std::minmax(pair.from, pair.to));
  }
  // Published files list or count each edge once or twice.
  const std::array counts{std::ssize(drawing.pairs), std::ssize(edges), 2 * std::ssize(edges)};
  if (std::ranges::count(counts, file.number((*problem)[3])) == 0)
    refuse_count(file, (*problem)[3], drawing.pairs.size());
  return drawing;
}

Drawing read_matrix_market(const DataFile& file, Rows rows) {
  std::string_view text = *file.text;
  text.remove_prefix(std::min(text.size(), text.find("%%")));
  const Cells banner = words_of(take_line(text));
  if (banner.size() != 5 || !is_one_of(banner[2], {"coordinate"}) || rows.empty() || rows[0].size() != 3)
    file.fail(*file.text, "a graph in Matrix Market is a coordinate matrix, with the line ROWS COLUMNS ENTRIES");
  const Int vertices = file.number(rows[0][0]);
  if (file.number(rows[0][1]) != vertices) file.fail(rows[0][1], "the matrix of a graph is square");
  Drawing drawing{is_one_of(banner[4], {"general"}) ? Drawing::Pairs::either : Drawing::Pairs::edges};
  drawing.add_numbered_vertices(file, rows[0][0], 1, vertices);
  for (const Cells& row : rows.subspan(1)) {
    if (row.size() < 2) file.fail(row[0], "an entry has its row and its column");
    const auto is_zero = [](std::string_view cell) {
      return is_numeral(cell) &&
             cell.substr(0, cell.find_first_of("eE")).find_first_of("123456789") == std::string_view::npos;
    };
    if (row.size() == 2 || !std::all_of(row.begin() + 2, row.end(), is_zero))
      drawing.pairs.push_back(pair_among(file, vertices, row));
  }
  if (file.number(rows[0][2]) != std::ssize(rows) - 1) refuse_count(file, rows[0][2], rows.size() - 1);
  return drawing;
}

}  // namespace grundy::formats
