// Text that a user wrote, and errors that point into it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "platform/words.hpp"

namespace grundy::lang {

using platform::split;
using platform::suggestion;

struct Source {
  std::string name;  // a path, or what the text is for, such as "claim"
  std::string text;
  bool is_file = false;
};

struct Place {
  std::shared_ptr<const Source> source;  // null for a formula that grundy built itself
  std::size_t offset = 0;
};

/// The message with its file, line and column, then the line and a caret.
std::string located(const Place& place, std::string_view message);
[[noreturn]] void fail(const Place& place, std::string_view message);

/// A text file of at most `max_bytes`, as UTF-8 with '\n' line ends however it was saved.
std::string read_text_file(const std::string& path, std::size_t max_bytes);
std::string decode_text(std::string bytes);

}  // namespace grundy::lang
