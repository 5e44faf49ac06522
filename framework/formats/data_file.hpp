// A text file of data: its lines, its numbers, and messages that point into it.
#pragma once

#include <functional>
#include <grundy/detail/budget.hpp>
#include <optional>

#include "lang/eval/list.hpp"

namespace grundy::formats {

using lang::Int;

struct DataFile {
  std::string name;
  std::shared_ptr<const std::string> text;  // UTF-8, with '\n' line ends
  detail::Budget* budget = nullptr;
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

/// Memory that counts against a budget for as long as this lives.
class Charge {
 public:
  Charge(detail::Budget& budget, std::size_t bytes) : budget_(&budget), bytes_(bytes) { budget.charge(bytes); }
  Charge(Charge&& other) noexcept : budget_(other.budget_), bytes_(std::exchange(other.bytes_, 0)) {}
  Charge& operator=(Charge&&) = delete;
  ~Charge() { budget_->refund(bytes_); }

 private:
  detail::Budget* budget_;
  std::size_t bytes_;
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

}  // namespace grundy::formats
