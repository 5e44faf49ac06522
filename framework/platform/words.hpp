// Small things done to words, for the library's messages and the front ends' alike.
#pragma once

#include <grundy/detail/vocabulary.hpp>
#include <string_view>
#include <vector>

namespace grundy::platform {

/// Refuses a data file that has two readings, and asks the user to choose. A front end adds its way to do that.
class Unclear : public Error {
 public:
  enum class Setting : std::uint8_t { header, cases, header_or_cases, index, thousands, graph_format };

  Unclear(const std::string& message, Setting wanted) : Error(message), setting(wanted) {}

  Setting setting;
};

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// "; did you mean 'x'?" for the closest of the candidates, or nothing if none is close.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

/// "3 positions" or "1 position".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace grundy::platform
