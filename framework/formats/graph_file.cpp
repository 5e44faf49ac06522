#include "formats/graph_file.hpp"

#include <fmt/ranges.h>

namespace grundy::formats {
namespace {

/// What the line would be as a code: empty for a comment, or for the log that nauty's programs write.
std::string_view code_on(std::string_view line) {
  line = trimmed(line.substr(0, line.find_first_of("#%")), ",;\"");
  for (const std::string_view mark : {">>graph6<<", ">>sparse6<<", ">>digraph6<<"}) {
    if (line.starts_with(mark)) return trimmed(line.substr(mark.size()));
  }
  return line.starts_with('>') ? line.substr(0, 0) : line;
}

/// Words that no list of edges would have on one line.
bool is_title(std::string_view line) {
  return std::ranges::count(line, ' ') >= 2 && line.find_first_of(",;\t{") == std::string_view::npos &&
         !line.starts_with("p ") && !is_numeral(line.substr(line.rfind(' ') + 1));
}

/// A bracket opens a list, unless the line is the code of a graph of 28 vertices.
bool is_of_28(std::string_view code) {
  constexpr std::size_t length = 1 + 28 * 27 / 2 / 6;
  return code[0] == '[' && code.size() == length && std::ranges::none_of(code, is_digit);
}

/// Calls `visit(code)` for each. False, and at once, at a line that shows the file to be of another format.
template <class Visit>
bool each_code(const DataFile& file, Visit visit) {
  bool skip = file.settings.header.value_or(false);
  bool any = false;
  for (std::string_view rest = *file.text; !rest.empty();) {
    file.budget->poll();
    const std::string_view code = code_on(take_line(rest));
    if (code.empty()) continue;
    const bool has_cells = code.find_first_of(" \t,;\xc2") != std::string_view::npos;
    if (!any && has_cells && (std::exchange(skip, false) || is_title(code))) continue;
    if (has_cells || (!any && (code[0] < '?' || code[0] == '[') && !is_of_28(code) && code[0] != ':' && code[0] != '&'))
      return false;
    any = true;
    visit(code);
  }
  return any;
}

struct Format {
  std::string_view name;
  std::string_view in_words;
};
constexpr auto graph_formats = std::to_array<Format>({{"edges", "a list of edges"},
                                                      {"adjacency", "adjacency lists"},
                                                      {"neighbours", "lists of neighbours"},
                                                      {"matrix", "an adjacency matrix"},
                                                      {"metis", "METIS"},
                                                      {"dimacs", "DIMACS"},
                                                      {"mtx", "Matrix Market"},
                                                      {"dot", "DOT"},
                                                      {"graphml", "GraphML"},
                                                      {"graph6", "graph6"}});

/// The format that the first words of the file announce, if any.
std::string announced_format(const DataFile& file) {
  const std::string_view text = *file.text;
  if (is_one_of(trimmed(text.substr(0, 64), "\n").substr(0, 14), {"%%matrixmarket"})) return "mtx";
  if (trimmed(text, "\n").starts_with('<') && text.find("<graphml") != std::string_view::npos) return "graphml";
  constexpr int first_lines = 20;
  std::string_view rest = text;
  for (int lines = 0; lines < first_lines && !rest.empty(); ++lines) {
    const std::string_view line = trimmed(take_line(rest));
    const std::string_view word = line.substr(0, line.find_first_of(" \t{["));
    if (is_one_of(word, {"*vertices", "*network"}))
      file.fail(line, "this is Pajek's format, which is not read; save the graph as GraphML or a list of edges");
    if (!is_one_of(word, {"graph", "digraph", "strict"})) continue;
    const std::string_view after = trimmed({line.data() + word.size(), std::to_address(text.end())}, "\n");
    if (after.starts_with('[') && after.find("node") != std::string_view::npos)
      file.fail(line, "this is GML, which is not read; save the graph as GraphML or a list of edges");
    if (after.substr(0, after.find('\n', after.find('\n') + 1)).find('{') != std::string_view::npos &&
        trimmed(after, "\n;").ends_with('}') && after.find("{}") == std::string_view::npos)
      return "dot";
  }
  return "";
}

/// The inner lists of a list in brackets, with their numbers as the file has them.
std::vector<Cells> rows_of(const DataFile& file, const PastedList& pasted) {
  if (pasted.depth != 2)
    file.fail(pasted.at, "a graph in brackets is a list of its edges, or of each vertex's neighbours");
  std::vector<Cells> rows;
  std::string_view rest = pasted.at;
  for (Int i = 0; i < pasted.list.size(); ++i) {
    rest.remove_prefix(rest.find_first_of("[(", 1));
    Cells& row = rows.emplace_back(split_at(rest.substr(1, rest.find_first_of("])") - 1), " \t\n,"));
    std::erase(row, "");
  }
  return rows;
}

}  // namespace

void require_graph_format(const std::string& name) {
  if (name.empty() || std::ranges::count(graph_formats, name, &Format::name) != 0) return;
  throw Error(fmt::format("there is no graph format '{}'; choose one of: {}", name,
                          fmt::join(graph_formats | transform(&Format::name), ", ")));
}

GraphFile::GraphFile(DataFile file, bool directed)
    : file_(std::move(file)), directed_(directed), format_(file_.settings.graph_format), charge_(*file_.budget) {
  if (format_.empty()) format_ = announced_format(file_);
  if (!file_.settings.cases && (format_.empty() || format_ == "graph6") && read_codes()) return;
  if (file_.text->size() > max_listed_bytes)
    throw Error(fmt::format("{} is over the limit of {} KiB for a graph that is not in graph6 or sparse6", file_.name,
                            max_listed_bytes >> 10));
  read_listed();
}

bool GraphFile::read_codes() {
  std::size_t count = 0;
  if (!each_code(file_, [&](std::string_view /*code*/) { ++count; })) return false;
  charge_.add(file_.text->size() + count * sizeof(std::size_t));
  starts_.reserve(count);
  each_code(file_, [&](std::string_view code) {
    starts_.push_back(static_cast<std::size_t>(code.data() - file_.text->data()));
  });
  format_ = "graph6";
  at(0);
  return true;
}

void GraphFile::read_listed() {
  if (!file_.settings.cases && (format_ == "dot" || format_ == "graphml")) {
    listed_.push_back((format_ == "dot" ? read_dot : read_graphml)(file_, directed_));
    return;
  }
  const std::optional<PastedList> pasted = read_pasted_list(file_);
  std::vector<Cells> rows = pasted ? rows_of(file_, *pasted) : read_rows(file_);
  Reading reading{format_, pasted ? std::vector<Drawing>() : read_graph_cases(file_, rows)};
  if (file_.settings.cases) {
    if (reading.drawings.empty())
      file_.fail(*file_.text,
                 "this file does not have the layout of test cases: their number, and then for each a line VERTICES "
                 "EDGES and so many edges");
    reading.format = "edges";
  } else if (format_ == "mtx") {
    reading.drawings = {read_matrix_market(file_, rows)};
  } else if (const auto dimacs =
                 !pasted && (format_.empty() || format_ == "dimacs") ? read_dimacs(file_, rows) : std::nullopt) {
    reading = {"dimacs", {*dimacs}};
  } else if (format_ == "dimacs" || format_ == "graph6") {
    file_.fail(*file_.text, "this does not have the layout of the format " + format_);
  } else {
    if (!reading.drawings.empty() && (format_.empty() || format_ == "edges")) file_.doubt_cases(rows[0][0]);
    DataFile file = file_;
    if (pasted) file.settings.header = false;
    reading = choose_layout(file, std::move(rows), directed_, pasted.has_value());
  }
  format_ = reading.format;
  for (const Drawing& drawing : reading.drawings) listed_.emplace_back(file_, drawing, directed_);
}

Graph GraphFile::at(Int index) const {
  return listed_.empty() ? decode_graph(file_, code(index), directed_) : listed_[static_cast<std::size_t>(index)];
}

std::string_view GraphFile::code(Int index) const {
  std::string_view rest = std::string_view(*file_.text).substr(starts_[static_cast<std::size_t>(index)]);
  return code_on(take_line(rest));
}

std::string GraphFile::label(Int index) const {
  return listed_.empty() ? std::string(code(index)) : fmt::format("{}#{}", file_.name, index + 1);
}

std::string GraphFile::description() const {
  std::string_view format = std::ranges::find(graph_formats, format_, &Format::name)->in_words;
  if (listed_.empty() && code(0)[0] < '?') format = code(0)[0] == ':' ? "sparse6" : "digraph6";
  const std::string opening = fmt::format("Read {} as {}", file_.name, format);
  if (size() > 1) return fmt::format("{}: {} graphs.", opening, size());
  const Graph graph = at(0);
  std::size_t pairs = 0;
  for (const std::vector<Int>& around : graph.neighbours) pairs += around.size();
  const std::size_t vertices = graph.labels.size();
  return fmt::format("{}: {} {} and {}.", opening, vertices, vertices == 1 ? "vertex" : "vertices",
                     directed_ ? platform::counted(pairs, "arc") : platform::counted(pairs / 2, "edge"));
}

}  // namespace grundy::formats
