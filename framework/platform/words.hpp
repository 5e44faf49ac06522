// Small things done to words, for the library's messages and the front ends' alike.
#pragma once

#include <grundy/detail/vocabulary.hpp>
#include <string_view>
#include <vector>

namespace grundy::platform {

/// Asks the user to say whether a data file has a header. A front end adds its way to say so.
class UnclearHeader : public Error {
 public:
  using Error::Error;
};

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// "; did you mean 'x'?" for the closest of the candidates, or nothing if none is close.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

/// "3 positions" or "1 position".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace grundy::platform
