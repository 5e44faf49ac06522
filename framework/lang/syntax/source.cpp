#include "lang/syntax/source.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/endian/arithmetic.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <filesystem>
#include <fstream>

namespace grundy::lang {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

template <class Unit>
std::string from_utf16(std::string_view bytes) {
  const auto* const units = reinterpret_cast<const Unit*>(bytes.data());
  return boost::locale::conv::utf_to_utf<char>(units, units + bytes.size() / sizeof(Unit));
}

}  // namespace

std::string located(const Place& place, std::string_view message) {
  if (!place.source) return std::string(message);
  constexpr std::size_t context = 60;  // bytes shown on each side in a long line
  const std::string_view text = place.source->text;
  const std::string_view before = text.substr(0, place.offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  const auto characters = [&](std::size_t from) {
    return std::ranges::count_if(before.substr(from), starts_character);
  };
  std::size_t first = std::max(line_start, before.size() - std::min(before.size(), context));
  std::size_t last = std::min({text.find('\n', before.size()), text.size(), before.size() + context});
  while (first < before.size() && !starts_character(text[first])) ++first;
  while (last < text.size() && !starts_character(text[last])) ++last;
  std::string shown(text.substr(first, last - first));
  std::ranges::replace_if(shown, [](char byte) { return static_cast<unsigned char>(byte) < ' '; }, ' ');
  const auto column = characters(line_start) + 1;
  const std::string where =
      place.source->is_file ? fmt::format("{}:{}:{}", place.source->name, std::ranges::count(before, '\n') + 1, column)
                            : fmt::format("{}, column {}", place.source->name, column);
  return fmt::format("{}: {}\n  {}\n  {:>{}}", where, message, shown, '^', characters(first) + 1);
}

void fail(const Place& place, std::string_view message) { throw Error(located(place, message)); }

std::string decode_text(std::string bytes) {
  // Without a byte-order mark, UTF-16 shows by the zero byte in its first character.
  std::string text = std::move(bytes);
  if (text.starts_with("\xfe\xff") || (text.size() > 1 && text[0] == 0)) {
    text = from_utf16<boost::endian::big_uint16_t>(text);
  } else if (text.starts_with("\xff\xfe") || (text.size() > 1 && text[1] == 0)) {
    text = from_utf16<boost::endian::little_uint16_t>(text);
  }
  constexpr std::string_view mark = "\xef\xbb\xbf";
  std::size_t marks = 0;
  while (std::string_view(text).substr(marks).starts_with(mark)) marks += mark.size();
  text.erase(0, marks);
  if (text.ends_with('\x1a')) text.pop_back();  // the end-of-file mark of DOS
  if (text.find('\r') == std::string::npos) return text;
  boost::algorithm::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string read_text_file(const std::string& path, std::size_t max_bytes) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw Error(fmt::format("{} is a folder, not a file", path));
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error(fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  std::string bytes(max_bytes + 1, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  if (bytes.size() > max_bytes) throw Error(fmt::format("{} is over the limit of {} KiB", path, max_bytes >> 10));
  return decode_text(std::move(bytes));
}

}  // namespace grundy::lang
