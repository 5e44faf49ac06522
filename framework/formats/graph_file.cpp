#include "formats/graph_file.hpp"

#include <fmt/format.h>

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

/// Calls `visit(code)` for each. False, and at once, at a line that shows the file to be of another format.
template <class Visit>
bool each_code(const DataFile& file, Visit visit) {
  bool skip = file.header.value_or(false);
  bool any = false;
  for (std::string_view rest = *file.text; !rest.empty();) {
    file.budget->poll();
    const std::string_view code = code_on(take_line(rest));
    if (code.empty()) continue;
    const bool has_cells = code.find_first_of(" \t,;\xc2") != std::string_view::npos;
    if (!any && has_cells && (std::exchange(skip, false) || is_title(code))) continue;
    if (has_cells || (!any && code[0] < '?' && code[0] != ':' && code[0] != '&')) return false;
    any = true;
    visit(code);
  }
  return any;
}

}  // namespace

GraphFile::GraphFile(DataFile file) : file_(std::move(file)) {
  std::size_t count = 0;
  if (each_code(file_, [&](std::string_view /*code*/) { ++count; })) {
    charge_.emplace(*file_.budget, file_.text->size() + count * sizeof(std::size_t));
    starts_.reserve(count);
    each_code(file_, [&](std::string_view code) {
      starts_.push_back(static_cast<std::size_t>(code.data() - file_.text->data()));
    });
    at(0);
  } else if (file_.text->size() > max_listed_bytes) {
    throw Error(fmt::format("{} is over the limit of {} KiB for a list of edges", file_.name, max_listed_bytes >> 10));
  } else {
    listed_ = read_edge_list(file_);
  }
}

Graph GraphFile::at(Int index) const { return listed_ ? *listed_ : decode_graph(file_, code(index)); }

std::string_view GraphFile::code(Int index) const {
  if (listed_) return {};
  std::string_view rest = std::string_view(*file_.text).substr(starts_[static_cast<std::size_t>(index)]);
  return code_on(take_line(rest));
}

}  // namespace grundy::formats
