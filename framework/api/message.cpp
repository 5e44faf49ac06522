#include "api/message.hpp"

#include "formats/json.hpp"

namespace grundy::api {

void Message::put_text(const std::string& text) {
  put(text.size());
  bytes_ += text;
}

std::string Message::get_text() {
  const auto size = get<std::size_t>();
  return bytes_.substr(std::exchange(next_, next_ + size), size);
}

/// Nearly every cell is a number, a word or null; the rest go as JSON.
void Message::put_value(const Value& value) {
  if (value.is<std::int64_t>()) {
    put('i');
    put(value.as<std::int64_t>());
  } else if (value.is_null()) {
    put('n');
  } else {
    put(value.is<std::string>() ? 's' : 'j');
    put_text(value.is<std::string>() ? value.as<std::string>() : value.json());
  }
}

Value Message::get_value() {
  switch (get<char>()) {
    case 'i': return get<std::int64_t>();
    case 'n': return {};
    case 's': return get_text();
    default: return formats::parse_json(get_text()).value();
  }
}

/// Of an option, only what the command line shows is sent.
void Message::put_evaluation(const Evaluation& evaluation) {
  put(evaluation.outcome);
  put(evaluation.grundy);
  put(evaluation.margin);
  put(evaluation.exits.has_value());
  if (!evaluation.exits) return;
  put(evaluation.exits->size());
  for (const Nimber exit : *evaluation.exits) put(exit);
}

Evaluation Message::get_evaluation() {
  Evaluation evaluation{get<std::optional<Outcome>>(), get<std::optional<Nimber>>(),
                        get<std::optional<std::int64_t>>()};
  if (!get<bool>()) return evaluation;
  for (Nimber& exit : evaluation.exits.emplace(get<std::size_t>())) exit = get<Nimber>();
  return evaluation;
}

void Message::put_row(const Row& row) {
  put(row.cells.size());
  for (const Value& cell : row.cells) put_value(cell);
  put_evaluation(row.evaluation);
  put(row.options.first.size());
  for (const Option& option : row.options.first) {
    put_text(option.move.text);
    put_evaluation(option.evaluation);
  }
  put(row.options.complete);
  put_text(row.options.omitted);
}

Row Message::get_row() {
  Row row{.cells = std::vector<Value>(get<std::size_t>())};
  for (Value& cell : row.cells) cell = get_value();
  row.evaluation = get_evaluation();
  row.options.first.resize(get<std::size_t>());
  for (Option& option : row.options.first) {
    option.move.text = get_text();
    option.evaluation = get_evaluation();
  }
  row.options.complete = get<bool>();
  row.options.omitted = get_text();
  return row;
}

}  // namespace grundy::api
