#include "formats/data_file.hpp"

#include <fmt/format.h>

#include <charconv>

#include "lang/syntax/source.hpp"

namespace grundy::formats {
namespace {

/// A number in decimal notation, in its pieces.
struct Numeral {
  bool negative = false;
  std::string_view whole{};
  std::string_view fraction{};
  std::optional<int> exponent{};
};

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Whether the sign, if there is one, is a minus.
bool take_sign(std::string_view& text) {
  return !take_prefix(text, "+") && (take_prefix(text, "-") || take_prefix(text, "\u2212"));
}

std::optional<Numeral> numeral(std::string_view word) {
  Numeral found{.negative = take_sign(word), .whole = take_digits(word)};
  if (take_prefix(word, ".")) found.fraction = take_digits(word);
  if (take_prefix(word, "e") || take_prefix(word, "E")) {
    const bool negative = take_sign(word);
    const std::string_view digits = take_digits(word);
    if (digits.empty() || digits.size() > 3) return std::nullopt;
    found.exponent = std::stoi(std::string(digits)) * (negative ? -1 : 1);
  }
  if (!word.empty() || (found.whole.empty() && found.fraction.empty())) return std::nullopt;
  return found;
}

std::string place_in(const DataFile& file, std::string_view at) {
  return fmt::format("{}:{}", file.name,
                     std::count(file.text->begin(), file.text->begin() + (at.data() - file.text->data()), '\n') + 1);
}

}  // namespace

void DataFile::fail(std::string_view at, std::string_view message) const {
  constexpr std::size_t shown = 100;
  const auto offset = static_cast<std::size_t>(at.data() - text->data());
  lang::fail({std::make_shared<lang::Source>(lang::Source{name, text->substr(0, offset + shown), true}), offset},
             message);
}

void DataFile::ask(std::string_view at, std::string_view message, Setting setting) const {
  throw platform::Unclear(fmt::format("{}: {}", place_in(*this, at), message), setting);
}

void DataFile::doubt_header(std::string_view at, std::string_view taken, std::string_view header_of) const {
  if (settings.header) return;
  ask(at, fmt::format("this line could be {}, or {}; say whether the file has a header", taken, header_of),
      Setting::header);
}

void DataFile::doubt_cases(std::string_view at) const {
  if (settings.header == false) return;
  ask(at, "this could be the number of tests in a judge's input; say whether the file has test cases, or is all data",
      Setting::cases);
}

void DataFile::doubt_index(std::string_view at) const {
  if (settings.index || settings.header == false) return;
  ask(at, "the first column could be data, or only number the rows; say whether it is an index", Setting::index);
}

Int DataFile::number(std::string_view at) const {
  if (const std::optional<Int> found = whole_number(at)) return *found;
  fail(at, is_numeral(at) ? "this is not plainly a whole number of 64 bits; write all its digits, without a point"
                          : "this is not a whole number; start a heading or comment with #");
}

std::optional<Int> whole_number(std::string_view word) {
  const std::optional<Numeral> found = numeral(word);
  if (!found) return std::nullopt;
  const int shift = found->exponent.value_or(0) - static_cast<int>(found->fraction.size());
  // 1.000 may be a thousand, and a spreadsheet's 1.23457E+11 has lost digits.
  if (!found->exponent && found->fraction.size() == 3 && found->whole != "0") return std::nullopt;
  if (shift > 0 && found->fraction.size() > 3) return std::nullopt;
  std::string digits = fmt::format("{}0{}{}", found->negative ? "-" : "", found->whole, found->fraction);
  digits.append(static_cast<std::size_t>(std::max(shift, 0)), '0');
  for (int left = -shift; left > 0 && digits != "0"; --left) {
    if (!digits.ends_with('0')) return std::nullopt;
    digits.pop_back();
  }
  Int value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) return std::nullopt;
  return value;
}

bool is_numeral(std::string_view word) { return numeral(word).has_value(); }

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string_view trimmed(std::string_view text, std::string_view also) {
  const auto is_gap = [&](char letter) {
    return letter == ' ' || letter == '\t' || also.find(letter) != std::string_view::npos;
  };
  while (!text.empty() && (is_gap(text.front()) || text.starts_with(no_break_space)))
    text.remove_prefix(is_gap(text.front()) ? 1 : no_break_space.size());
  while (!text.empty() && (is_gap(text.back()) || text.ends_with(no_break_space)))
    text.remove_suffix(is_gap(text.back()) ? 1 : no_break_space.size());
  return text;
}

}  // namespace grundy::formats
