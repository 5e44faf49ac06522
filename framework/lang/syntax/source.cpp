#include "lang/syntax/source.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <filesystem>
#include <fstream>

namespace grundy::lang {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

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

static_assert(U_CHARSET_IS_UTF8);

std::string decode_text(const std::string& name, std::string bytes) {
  constexpr std::size_t growth = 3;  // of a byte that is no character, which becomes U+FFFD
  if (bytes.size() > INT32_MAX) throw Error(name + " is over the limit of 2 GiB; split it");
  const auto size = static_cast<std::int32_t>(bytes.size());
  const auto room = static_cast<std::int32_t>(std::min<std::size_t>(growth * bytes.size() + 1, INT32_MAX));
  const auto decoded = std::make_unique_for_overwrite<char[]>(static_cast<std::size_t>(room));
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark = 0;
  // ICU names the encoding of a byte-order mark. Without one the name is null, which is its default: UTF-8.
  const char* const encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  const std::int32_t length =
      ucnv_convert("UTF-8", encoding, decoded.get(), room, bytes.data() + mark, size - mark, &status);
  if (U_FAILURE(status) != 0) throw Error(fmt::format("{} cannot be decoded: {}", name, u_errorName(status)));
  std::string text = std::move(bytes.assign(decoded.get(), static_cast<std::size_t>(length)));
  if (text.find('\0') != std::string::npos)
    throw Error(name + " is no text, or is UTF-16 without a byte-order mark; save it as UTF-8");
  return with_plain_line_ends(std::move(text));
}

std::string with_plain_line_ends(std::string text) {
  if (text.find('\r') == std::string::npos) return text;
  boost::algorithm::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string read_file(const std::string& path, std::size_t max_bytes) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw Error(fmt::format("{} is a folder, not a file", path));
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error(fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  std::string bytes(max_bytes + 1, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  if (bytes.size() > max_bytes) throw Error(fmt::format("{} is over the limit of {} KiB", path, max_bytes >> 10));
  return bytes;
}

}  // namespace grundy::lang
