// Replies as JSON. They are streamed, so they are put together as text; only strings need the library.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/game.hpp"

namespace grundy::cli {

/// A JSON value, already written out.
class Json {
 public:
  using Members = std::vector<std::pair<std::string, Json>>;

  Json() = default;
  Json(const std::string& text);
  Json(const char* text) : Json(std::string(text)) {}
  Json(bool truth) : text_(truth ? "true" : "false") {}
  Json(std::integral auto number) : text_(std::to_string(number)) {}
  template <class T>
  Json(const std::optional<T>& maybe) : Json(maybe ? Json(*maybe) : Json()) {}

  static Json raw(std::string text);
  static Json array(const std::vector<Json>& elements);
  static Json object(const Members& members);

  const std::string& text() const { return text_; }

 private:
  std::string text_ = "null";
};

Json json_of(const grundy_type& type, const std::int64_t*& next);
/// An object of the state's fields, or of its `board` if the game draws. Any number of parts but one is a list.
Json json_of(runtime::Game& game, const std::vector<runtime::Position>& parts);

void print_json(const Json::Members& members);

}  // namespace grundy::cli
