// One list in brackets. Commas or spaces part its elements, so JSON, Python's lists and tuples, and numpy's arrays all
// read alike.
#include <fmt/format.h>

#include <charconv>

#include "formats/data_file.hpp"
#include "lang/tree/type.hpp"

namespace grundy::formats {
namespace {

class ListReader {
 public:
  ListReader(const DataFile& file, std::string_view text) : file_(&file), rest_(text), charge_(*file.budget) {}

  std::string_view rest() const { return rest_; }

  /// From an opening bracket to its partner.
  PastedList take_list(int level) {
    const std::string_view start = std::exchange(rest_, rest_.substr(1));
    if (level > lang::Type::max_depth) file_->fail(start, "the lists nest too deep");
    std::vector<Int> numbers;
    std::vector<lang::List> lists;
    int depth = 1;
    for (skip_gaps(start); rest_[0] != ']' && rest_[0] != ')'; skip_gaps(start)) {
      const std::string_view element = rest_;
      const bool is_list = rest_[0] == '[' || rest_[0] == '(';
      count(element, is_list);
      if (is_list) {
        PastedList inner = take_list(level + 1);
        if (depth > 1 && inner.list.size() != 0 && inner.depth + 1 != depth && any_is_filled(lists))
          file_->fail(element, "this list is not nested as deep as those before it");
        depth = std::max(depth, inner.depth + 1);
        lists.push_back(std::move(inner.list));
      } else {
        numbers.push_back(take_number());
      }
      if (!numbers.empty() && !lists.empty()) file_->fail(element, "a list holds numbers or lists, but not both");
    }
    rest_.remove_prefix(1);
    return {lists.empty() ? lang::List(std::move(numbers)) : lang::List(std::move(lists)), depth, start};
  }

 private:
  static bool any_is_filled(const std::vector<lang::List>& lists) {
    return std::ranges::any_of(lists, [](const lang::List& list) { return list.size() != 0; });
  }

  void count(std::string_view element, bool is_list) {
    constexpr std::size_t per_list = 160;
    if (++elements_ > lang::List::max_stored)
      file_->fail(element, fmt::format("the limit is {} elements", lang::List::max_stored));
    file_->budget->poll();
    charge_.add(is_list ? per_list : 2 * sizeof(Int));
  }

  void skip_gaps(std::string_view start) {
    for (;; take_line(rest_)) {
      rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\n,\"'")));
      if (rest_.empty()) file_->fail(start, "this bracket is never closed");
      if (rest_[0] != '#') return;
    }
  }

  Int take_number() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\n,\"'[]()#"));
    rest_.remove_prefix(word.size());
    if (word.size() == 3 && word[0] == '0' && is_digit(word[1]))
      file_->fail(word, "in a list, write numbers without grouping their digits");
    Int plain = 0;
    const auto [end, problem] = std::from_chars(word.begin(), word.end(), plain);
    return problem == std::errc() && end == word.end() ? plain : file_->number(word);
  }

  const DataFile* file_;
  std::string_view rest_;
  Charge charge_;
  Int elements_ = 0;
};

/// The text from the bracket on, if one opens the first line with any data, perhaps after `NAME =` or `NAME:`.
std::optional<std::string_view> opening_of(const DataFile& file) {
  for (std::string_view rest = *file.text; !rest.empty(); file.budget->poll()) {
    const std::string_view line = trimmed(take_line(rest));
    if (line.empty() || line[0] == '#' || line[0] == '%') continue;
    if (is_digit(line[0]) || line[0] == '-') break;
    const std::size_t bracket = line.find('[');
    if (bracket == std::string_view::npos) continue;
    const std::string_view before = trimmed(line.substr(0, bracket), "(");
    const std::string_view inside = trimmed(line.substr(bracket), "[(\"'+-");
    const bool is_named = before.empty() || before.ends_with('=') || before.ends_with(':') || before.ends_with("array");
    if (is_named && (inside.empty() || is_digit(inside[0]) || inside[0] == ']'))
      return std::string_view(line.data() + bracket, std::to_address(file.text->end()));
  }
  return std::nullopt;
}

/// A number of its own, and not one in a name such as nums1.
std::optional<std::string_view> first_number_in(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_digit(text[at]) && (at == 0 || std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0))
      return text.substr(at);
  }
  return std::nullopt;
}

}  // namespace

std::optional<PastedList> read_pasted_list(const DataFile& file) {
  const std::optional<std::string_view> opening = opening_of(file);
  if (!opening) return std::nullopt;
  ListReader reader(file, *opening);
  PastedList found = reader.take_list(1);
  const std::string_view above(file.text->data(), opening->begin());
  const std::string_view name = trimmed(above.substr(above.rfind('\n') + 1));
  const char* const advice = "this is a second value beside the list; keep one in the file, and bind the other by name";
  for (std::string_view rest = above; !rest.empty(); file.budget->poll()) {
    const std::string_view line = before_comment(take_line(rest));
    if (const auto other = first_number_in(line.substr(std::min(line.size(), line.find('=')))))
      file.fail(*other, advice);
  }
  for (std::string_view rest = reader.rest(); !rest.empty(); file.budget->poll()) {
    const std::string_view line = trimmed(before_comment(take_line(rest)), ",;");
    if (is_one_of(line.substr(0, line.find(':')), {"output", "explanation"})) break;
    if (const auto other = first_number_in(line)) {
      if (name.empty() && found.depth == 1 && line.starts_with('['))
        return std::nullopt;  // rows of numbers, in brackets
      file.fail(*other, advice);
    }
  }
  return found;
}

}  // namespace grundy::formats
