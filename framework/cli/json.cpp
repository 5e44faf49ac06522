#include "cli/json.hpp"

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "runtime/fields.hpp"

namespace grundy::cli {

Json::Json(const std::string& text)
    : text_(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

Json Json::raw(std::string text) {
  Json json;
  json.text_ = std::move(text);
  return json;
}

Json Json::array(const std::vector<Json>& elements) {
  std::string text;
  for (const Json& element : elements) text += (text.empty() ? "" : ", ") + element.text_;
  return raw("[" + text + "]");
}

Json Json::object(const Members& members) {
  std::string text;
  for (const auto& [name, value] : members) text += (text.empty() ? "" : ", ") + Json(name).text_ + ": " + value.text_;
  return raw("{" + text + "}");
}

Json json_of(const grundy_type& type, const std::int64_t*& next) {
  if (type.kind == GRUNDY_CHOICE) {
    const grundy_type& chosen = type.members[*next++];
    return json_of(chosen, next);
  }
  if (type.kind == GRUNDY_STRUCT) {
    Json::Members fields;
    for (const grundy_type& member : runtime::members(type)) fields.emplace_back(member.name, json_of(member, next));
    return Json::object(fields);
  }
  if (type.kind != GRUNDY_LIST && type.kind != GRUNDY_ARRAY) return Json::raw(runtime::read_text(type, next));
  std::vector<Json> elements(type.kind == GRUNDY_LIST ? static_cast<std::size_t>(*next++) : type.count);
  for (Json& element : elements) element = json_of(*type.members, next);
  return Json::array(elements);
}

Json json_of(runtime::Game& game, const std::vector<runtime::Position>& parts) {
  std::vector<Json> all;
  for (const runtime::Position& part : parts) {
    Json::Members fields;
    if (game.table().draw != nullptr) fields.emplace_back("board", game.show(part));
    const std::int64_t* next = part.data();
    for (const runtime::Field& field : runtime::state_fields(game.table()))
      fields.emplace_back(field.name, json_of(*field.type, next));
    all.push_back(Json::object(fields));
  }
  return all.size() == 1 ? all[0] : Json::array(all);
}

void print_json(const Json::Members& members) { print(Json::object(members).text() + "\n"); }

}  // namespace grundy::cli
