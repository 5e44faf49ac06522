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

std::string read_file(const std::string& path, std::size_t max_bytes);
/// From UTF-8, or the encoding of a byte-order mark, to UTF-8 with '\n' line ends. `name` is for messages.
std::string decode_text(const std::string& name, std::string bytes);
std::string with_plain_line_ends(std::string text);

}  // namespace grundy::lang
