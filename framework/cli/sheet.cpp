#include "cli/sheet.hpp"

#include "cli/console.hpp"

namespace grundy::cli {
namespace {

constexpr std::size_t max_held = 2000;
constexpr std::chrono::milliseconds max_hold{500};

bool is_text(const Cell& cell) { return cell.kind == Cell::Kind::word || cell.kind == Cell::Kind::text; }

void add_csv(const Cell& cell, std::string& line) {
  if (cell.kind != Cell::Kind::text && cell.kind != Cell::Kind::list) {
    line += cell.text;
    return;
  }
  const bool quoted = cell.text.find_first_of(",\"\r\n") != std::string::npos;
  if (quoted) line += '"';
  if (cell.text.find_first_of("=+-@\t\r") == 0) line += '\'';  // a spreadsheet would run it as a formula
  for (const char letter : cell.text) line.append(letter == '"' ? 2 : 1, letter);
  if (quoted) line += '"';
}

}  // namespace

Json Cell::json() const {
  if (kind == Kind::none) return {};
  if (kind == Kind::text) return text;
  return Json::raw(kind == Kind::word ? '"' + text + '"' : text);
}

Json json_row(const std::vector<std::string>& names, const Cells& cells) {
  Json::Members members;
  for (std::size_t i = 0; i < names.size(); ++i) members.emplace_back(names[i], cells[i].json());
  return Json::object(members);
}

Sheet::Sheet(std::string format, std::vector<std::string> names, std::string list)
    : format_(std::move(format)), names_(std::move(names)), list_(std::move(list)) {
  for (const std::string& name : names_) {
    keys_.push_back((keys_.empty() ? "{" : ", ") + Json(name).text() + ": ");
    widths_.push_back(name.size());
  }
}

Sheet::~Sheet() {
  try {
    if (!finished_ && (started_ || !held_.empty())) finish({{"complete", false}});
  } catch (const std::exception&) {
    return;  // the failure that is already on its way says more
  }
}

void Sheet::add(Cells cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) widths_[i] = std::max(widths_[i], cells[i].text.size());
  if (started_) {
    write(cells);
    return;
  }
  held_.push_back(std::move(cells));
  if (format_ != "text" || held_.size() == max_held || std::chrono::steady_clock::now() - made_ > max_hold) start();
}

void Sheet::start() {
  started_ = true;
  if (format_ == "json") {
    print("{" + Json(list_).text() + ": [");
  } else {
    Cells heading;
    for (std::size_t i = 0; i < names_.size(); ++i)
      heading.push_back({names_[i], !held_.empty() && is_text(held_[0][i]) ? Cell::Kind::word : Cell::Kind::number});
    write(heading);
  }
  for (const Cells& cells : std::exchange(held_, {})) write(cells);
}

void Sheet::write(const Cells& cells) {
  const bool json = format_ == "json";
  const bool csv = format_ == "csv";
  line_.clear();
  if (json) line_ += written_ == 0 ? "\n  " : ",\n  ";
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Cell& cell = cells[i];
    if (json) {
      (line_ += keys_[i]) += cell.json().text();
    } else if (csv) {
      if (i > 0) line_ += ',';
      add_csv(cell, line_);
    } else {
      const std::string_view shown = cell.kind == Cell::Kind::none ? "-" : std::string_view(cell.text);
      const std::size_t gap = widths_[i] - shown.size();
      line_.append((i > 0 ? 2 : 0) + (is_text(cell) ? 0 : gap), ' ').append(shown).append(is_text(cell) ? gap : 0, ' ');
    }
  }
  if (!json && !csv) line_.erase(line_.find_last_not_of(' ') + 1);
  line_ += json ? '}' : '\n';
  print(line_);
  ++written_;
}

void Sheet::finish(const Json::Members& more) {
  finished_ = true;
  if (!started_) start();
  if (format_ != "json") return;
  print(written_ == 0 ? "]" : "\n]");
  print(more.empty() ? "}\n" : ", " + Json::object(more).text().substr(1) + "\n");
}

}  // namespace grundy::cli
