// A text file of data: its lines, its numbers, and messages that point into it.
#pragma once

#include <functional>
#include <optional>

#include "lang/eval/list.hpp"

namespace grundy::formats {

struct DataFile {
  std::string name;
  std::shared_ptr<const std::string> text;  // UTF-8, with '\n' line ends
  Budget* budget = nullptr;
  std::optional<bool> header{};  // whether the first line holds counts or column names, if the user said
  std::function<void(const std::string&)> warn{};

  // In these, `at` is a piece of the text.
  [[noreturn]] void fail(std::string_view at, std::string_view message) const;
  void remark(std::string_view at, std::string_view message) const;
  /// Refuses a line that could be `taken` as data or be a header, unless the user has said which.
  void doubt_header(std::string_view at, std::string_view taken, std::string_view header_of) const;
  /// As people and programs write one: 12, +12, 12.0 or 1.2e1. Fails on anything else.
  Int number(std::string_view at) const;
};

inline constexpr std::string_view no_break_space = "\xc2\xa0";

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
/// Empty unless the word is a whole number of 64 bits.
std::optional<Int> whole_number(std::string_view word);
/// Whether the word is meant as a number, whole or not.
bool is_numeral(std::string_view word);

/// Removes the first line from `text`, and returns it without its end.
std::string_view take_line(std::string_view& text);
/// Without spaces, tabs and any of `also` at either end.
std::string_view trimmed(std::string_view text, std::string_view also = "");

/// Pieces of the file's text, without quotes. Only the last is sure not to be empty.
using Cells = std::vector<std::string_view>;

/// Commas, semicolons or tabs part the cells, and else spaces do. Comments, empty rows and networkx's
/// {attributes} are left out.
std::vector<Cells> read_rows(const DataFile& file);

/// Whether the cell is one of these lower-case words, in any case.
bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words);

/// All the numbers, of which there is at least one. If `by_line`, a list for each line that has any.
lang::List read_numbers(const DataFile& file, bool by_line = false);

struct Terms {
  lang::List indices;
  lang::List terms;
};

/// A line has an index and its term.
Terms read_bfile(const DataFile& file);

}  // namespace grundy::formats
