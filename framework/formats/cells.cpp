// The rows of a table that was typed by hand, or saved by a spreadsheet or by networkx.

#include "formats/data_file.hpp"

namespace grundy::formats {
namespace {

bool is_letter(unsigned char letter) { return std::isalpha(letter) != 0 || letter > 127; }

/// Calls `visit(place)` for each character outside quotes and brackets, such as those of the vertex (0, 1).
template <class Visit>
void each_bare(std::string_view line, Visit visit) {
  char closing = 0;
  for (std::size_t place = 0; place < line.size(); ++place) {
    if (closing != 0) {
      closing = line[place] == closing ? '\0' : closing;
    } else if (line[place] == '"' || line[place] == '(') {
      closing = line[place] == '"' ? '"' : ')';
    } else {
      visit(place);
    }
  }
}

/// How many bytes a separator takes at the start of the text, or 0. Some scripts have wide ones of their own.
std::size_t separator_at(std::string_view text, std::string_view separators) {
  constexpr std::array<std::pair<char, std::string_view>, 5> wide{
      {{' ', no_break_space}, {' ', "\u3000"}, {',', "\uff0c"}, {',', "\u060c"}, {';', "\uff1b"}}};
  if (static_cast<unsigned char>(text[0]) < 128) return separators.find(text[0]) != std::string_view::npos ? 1 : 0;
  for (const auto& [plain, written] : wide) {
    if (text.starts_with(written) && separators.find(plain) != std::string_view::npos) return written.size();
  }
  return 0;
}

/// The separator that parts the most rows. Names may hold spaces, so those must part twice as many.
std::string_view main_separator(const std::vector<std::string_view>& lines) {
  const auto parted_by = [&](std::string_view separator) {
    return std::ranges::count_if(lines,
                                 [&](std::string_view line) { return split_at(trimmed(line), separator).size() > 1; });
  };
  std::string_view best = " ";
  std::ptrdiff_t most = 0;
  for (const std::string_view separator : {"\t", ";", ",", "|", " "}) {
    if (const std::ptrdiff_t rows = parted_by(separator); rows > most * (separator == " " ? 2 : 1)) {
      best = separator;
      most = rows;
    }
  }
  return best;
}

/// One or two numbers are a row of numbers, whatever mix of separators stands between and after them.
Cells or_numbers(Cells cells, std::string_view line) {
  const auto is_plain = [](std::string_view cell) { return cell.empty() || is_numeral(cell); };
  if (std::ranges::all_of(cells, is_plain) || cells[0].empty()) return cells;
  Cells words = split_at(line, " \t,;");
  std::erase(words, "");
  return words.size() <= 2 && std::ranges::all_of(words, is_numeral) ? words : cells;
}

Cells cells_of(std::string_view line, std::string_view separator) {
  Cells cells = split_at(line, separator == " " || separator == "\t" ? ",;" : separator);
  if (separator == "\t" && split_at(line, "\t").size() > 1) {
    cells = split_at(line, "\t");
    // Tabs also indent and align, so only one before a lone cell marks an empty cell.
    if (std::ranges::count(cells, "") + 1 < std::ssize(cells)) std::erase(cells, "");
  }
  if (cells.size() == 1) {
    // Rows may differ in their separator, or be quoted whole. Only a name keeps its spaces.
    Cells words = words_of(trimmed(line, ",;"));
    if (words.size() == 1) words = split_at(words[0], " \t,;");
    std::erase(words, "");
    if (std::ranges::all_of(words, is_numeral)) return words;
    if (separator == " ") return words_of(trimmed(line, ",;"));
    if (Cells others = split_at(line, ",;"); others.size() > 1 && std::ranges::all_of(others, is_numeral))
      return others;
  }
  return cells;
}

}  // namespace

/// The # of a name such as C# starts no comment.
std::string_view before_comment(std::string_view line) {
  std::size_t end = line.size();
  each_bare(line, [&](std::size_t place) {
    const bool comments = (line[place] == '#' || line[place] == '%') && (place == 0 || !is_letter(line[place - 1]));
    const bool attributes = line[place] == '{' && place > 0 && std::strchr(" \t,;", line[place - 1]) != nullptr;
    if (comments || attributes) end = std::min(end, place);
  });
  return line.substr(0, end);
}

Cells split_at(std::string_view line, std::string_view separators) {
  Cells cells;
  std::size_t start = 0;
  each_bare(line, [&](std::size_t place) {
    const std::size_t size = separator_at(line.substr(place), separators);
    if (size == 0) return;
    cells.push_back(trimmed(line.substr(start, place - start), "\""));
    start = place + size;
  });
  cells.push_back(trimmed(line.substr(start), "\""));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

Cells words_of(std::string_view text) {
  Cells words = split_at(text, " \t");
  std::erase(words, "");
  return words;
}

std::vector<Cells> read_rows(const DataFile& file) {
  std::vector<std::string_view> lines;
  for (std::string_view rest = *file.text; !rest.empty();) {
    const std::string_view line = before_comment(take_line(rest));
    const std::string_view bare = trimmed(line, ",;|\"");
    if (!bare.empty() && bare[0] != '#' && !bare.starts_with("```")) lines.push_back(line);
  }
  const std::string_view separator = main_separator(lines);
  std::vector<Cells> rows;
  for (const std::string_view line : lines) {
    file.budget->poll();
    if (Cells cells = or_numbers(cells_of(line, separator), line); !cells.empty()) rows.push_back(std::move(cells));
  }
  return rows;
}

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return std::ranges::equal(cell, word, {}, [](unsigned char letter) { return std::tolower(letter); });
  });
}

}  // namespace grundy::formats
