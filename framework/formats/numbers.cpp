// Files of whole numbers, and the b-files of the OEIS. Both may have comments, blank lines and a title.
#include <fmt/format.h>

#include "formats/data_file.hpp"

namespace grundy::formats {
namespace {

constexpr std::string_view number_gaps = " \t,;|[]{}()\"'";

constexpr std::array<bool, 256> ends_number = [] {
  std::array<bool, 256> table{};
  for (const std::string_view letters : {number_gaps, std::string_view("\n#")}) {
    for (const char letter : letters) table.at(static_cast<unsigned char>(letter)) = true;
  }
  return table;
}();

bool is_end(char letter) { return ends_number[static_cast<unsigned char>(letter)]; }

/// Up to the next gap.
std::string_view first_word(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && !is_end(text[size]) && !text.substr(size).starts_with(no_break_space)) ++size;
  return text.substr(0, size);
}

bool is_comment(std::string_view text) {
  return text.starts_with('#') || text.starts_with('%') || text.starts_with("//") || text.starts_with("```");
}

/// A value that went missing, or that is written in wide digits, and so is no title.
bool is_spoilt_number(std::string_view line) {
  const bool wide =
      line.size() > 2 && line.starts_with("\xef\xbc") && (static_cast<unsigned char>(line[2]) & 0xf0) == 0x90;
  return wide || is_one_of(first_word(line), {"nan", "na", "n/a", "null", "inf", "-inf", "infinity", "-infinity"});
}

/// The text below the title, which is the lines at the top that do not start with a digit or a number.
std::string_view below_title(const DataFile& file) {
  std::string_view rest = *file.text;
  for (bool skip = file.header.value_or(false); !rest.empty(); file.budget->poll()) {
    std::string_view after = rest;
    const std::string_view line = trimmed(take_line(after), number_gaps);
    if (!line.empty() && !is_comment(line)) {
      const bool titles =
          file.header != false && !is_digit(line[0]) && !is_numeral(first_word(line)) && !is_spoilt_number(line);
      if (!std::exchange(skip, false) && !titles) break;
      const std::string_view last = line.substr(line.find_last_of(" \t,;[=:") + 1);
      if (!file.header && is_numeral(last))
        file.remark(line, "this line is taken for a title, and its numbers are not read");
    }
    rest = after;
  }
  return rest;
}

/// Goes through the numbers once. Plain digits take a short path, since a file may hold millions.
class NumberScanner {
 public:
  explicit NumberScanner(const DataFile& file) : file_(&file), rest_(below_title(file)) {}

  std::string_view rest() const { return rest_; }

  /// Calls `number(value)` for each, and `line(text)` after each line that has any.
  template <class Number, class Line>
  void scan(Number number, Line line) {
    std::size_t count = 0;
    while (!rest_.empty()) {
      file_->budget->poll();
      std::string_view after = rest_;
      if (Int alone = 0; take_plain(after, alone) && after.starts_with('\n')) {
        ++count;
        number(alone);
        line(rest_.substr(0, rest_.size() - after.size()));
        rest_ = after.substr(1);
        continue;
      }
      const std::string_view whole = take_line(rest_);
      const std::size_t before = count;
      for (std::string_view left = whole; !left.empty();) {
        Int value = 0;
        if (!take_plain(left, value) && !take_other(left, value)) continue;
        if (++count % (1 << 16) == 0) file_->budget->poll();
        number(value);
        if (!left.empty() && left[0] != ' ' && may_group_) note_separator(whole, left);
        if (left.starts_with(' ')) left.remove_prefix(1);
      }
      if (count != before) line(whole);
    }
    if (count == 0) file_->fail(*file_->text, "there are no numbers here; start a line with the first of them");
    if (!may_group_ || group_.empty()) return;
    constexpr std::string_view doubt = "this could be a number of its own, or the next digits of the one before";
    if (group_[0] == '0') file_->fail(group_, fmt::format("{}; write numbers without grouping their digits", doubt));
    file_->remark(group_, fmt::format("{}; it is read as its own", doubt));
  }

 private:
  static bool take_plain(std::string_view& text, Int& value) {
    constexpr std::size_t safe_digits = 18;
    const std::size_t most = std::min(text.size(), safe_digits);
    std::size_t size = 0;
    for (; size < most && is_digit(text[size]); ++size) value = value * 10 + (text[size] - '0');
    if (size == 0 || (size < text.size() && !is_end(text[size]))) return false;
    text.remove_prefix(size);
    return true;
  }

  /// False after a gap or a comment.
  bool take_other(std::string_view& text, Int& value) const {
    if (is_comment(text)) {
      text = {};
      return false;
    }
    if (text[0] == '"' && take_grouped(text, value)) return true;
    const std::string_view word = first_word(text);
    if (!word.empty()) value = file_->number(word);
    text.remove_prefix(!word.empty() ? word.size() : is_end(text[0]) ? 1 : no_break_space.size());
    return !word.empty();
  }

  /// A spreadsheet's cell such as "1,234".
  static bool take_grouped(std::string_view& text, Int& value) {
    constexpr std::size_t longest = 27;
    const std::size_t end = text.substr(0, longest).find('"', 1);
    if (end == std::string_view::npos || end % 4 == 1) return false;
    std::string digits;
    for (std::size_t i = 1; i < end; ++i) {
      if ((end - i) % 4 == 0 ? text[i] != ',' : !is_digit(text[i])) return false;
      if (text[i] != ',') digits += text[i];
    }
    const std::optional<Int> found = whole_number(digits);
    if (!found) return false;
    value = *found;
    text.remove_prefix(end + 1);
    return true;
  }

  /// Commas may group digits for as long as each has one to three digits before it, and three after it.
  void note_separator(std::string_view line, std::string_view left) {
    if (left[0] != ',' && !left.starts_with(no_break_space)) return;
    const std::string_view before = line.substr(0, line.size() - left.size());
    const std::string_view after = first_word(left.substr(left[0] == ',' ? 1 : no_break_space.size()));
    if (after.empty()) return;
    may_group_ = after.size() == 3 && std::ranges::all_of(after, is_digit) &&
                 before.size() - (before.find_last_not_of("0123456789") + 1) <= 3;
    if (group_.empty() || after[0] == '0') group_ = after;
  }

  const DataFile* file_;
  std::string_view rest_;
  bool may_group_ = true;
  std::string_view group_;
};

/// Numbers whose memory is checked against the budget as they come.
class NumberStore {
 public:
  /// No text holds more numbers than half its bytes, and pages that are never touched cost nothing.
  NumberStore(const DataFile& file, std::string_view text) : file_(&file), text_(*file.budget, file.text->size()) {
    numbers_.reserve(std::min({text.size() / 2 + 1, limit, file.budget->room() / sizeof(Int)}));
  }

  void add(Int number) {
    if (numbers_.size() == numbers_.capacity()) [[unlikely]] {
      throw Error(numbers_.size() == limit
                      ? fmt::format("{} has over {} numbers, which is the limit", file_->name, limit)
                      : fmt::format("the numbers of {} do not fit the memory limit of {} MiB", file_->name,
                                    file_->budget->limit() >> 20),
                  Error::Kind::limit);
    }
    numbers_.push_back(number);
  }
  std::vector<Int>& numbers() { return numbers_; }

 private:
  static constexpr auto limit = static_cast<std::size_t>(lang::List::max_stored);

  const DataFile* file_;
  Charge text_;
  std::vector<Int> numbers_;
};

}  // namespace

lang::List read_numbers(const DataFile& file, bool by_line) {
  constexpr std::size_t max_lines = 1 << 20;
  NumberScanner scanner(file);
  const std::string_view above = trimmed({file.text->data(), scanner.rest().data()}, "\n");
  const bool names_column = !above.empty() && !is_comment(above) && first_word(above) == above;
  NumberStore store(file, scanner.rest());
  std::vector<Int>& numbers = store.numbers();
  std::vector<lang::Value> lines;
  std::size_t done = 0;
  std::string_view lone_first;
  scanner.scan([&](Int number) { store.add(number); },
               [&](std::string_view line) {
                 if (numbers.size() == 1) lone_first = line;
                 if (!by_line) return;
                 if (lines.size() == max_lines) file.fail(line, fmt::format("the limit is {} lists", max_lines));
                 const auto first = numbers.begin() + static_cast<std::ptrdiff_t>(std::exchange(done, numbers.size()));
                 lines.push_back({0, lang::List(std::vector<Int>(first, numbers.end()))});
               });
  const Int others = (by_line ? std::ssize(lines) : std::ssize(numbers)) - 1;
  if (!names_column && !lone_first.empty() && others > 1 && numbers[0] == others)
    file.doubt_header(lone_first, "data", "the count of what follows");
  return by_line ? lang::List::of(lines) : lang::List(std::move(numbers));
}

Terms read_bfile(const DataFile& file) {
  NumberScanner scanner(file);
  NumberStore store(file, scanner.rest());
  const std::vector<Int>& numbers = store.numbers();
  std::size_t lines = 0;
  scanner.scan([&](Int number) { store.add(number); },
               [&](std::string_view line) {
                 if (numbers.size() != 2 * ++lines) file.fail(line, "a line of a b-file has an index and one term");
               });
  const Charge copies(*file.budget, 2 * numbers.size() * sizeof(Int));
  std::vector<Int> indices(lines);
  std::vector<Int> terms(lines);
  for (std::size_t line = 0; line < lines; ++line) {
    indices[line] = numbers[2 * line];
    terms[line] = numbers[2 * line + 1];
  }
  return {lang::List(std::move(indices)), lang::List(std::move(terms))};
}

}  // namespace grundy::formats
