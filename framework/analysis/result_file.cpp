#include "analysis/result_file.hpp"

#include <fmt/format.h>

#include "formats/json.hpp"
#include "platform/words.hpp"

namespace grundy::analysis {
namespace {

constexpr std::size_t version = 1;
constexpr std::string_view line_start = R"({"version": )";
constexpr std::size_t block_bytes = 1 << 16;
constexpr std::chrono::seconds sync_interval{1};  // a sync for each game would cost more than a small game does

}  // namespace

Inquiry Inquiry::of_line(const Value& line) {
  const auto is_text = [&](const char* name) { return line[name].is<std::string>(); };
  if (!line.is<Value::Record>()) throw Error("it is not a result of grundy's, or is damaged");
  if (const std::string found = line["version"].json(); found != std::to_string(version))
    throw Error(fmt::format("it has version {}, but this grundy reads version {}", found, version));
  if (!std::ranges::all_of(std::array{"game", "rules", "convention", "of", "verdict"}, is_text) ||
      !line["max"].is<std::int64_t>() || line["max"].as<std::int64_t>() < 0) {
    throw Error("it is damaged");
  }
  return {line["game"].as<std::string>(), line["rules"].as<std::string>(),
          line["convention"].as<std::string>() == "misere", line["of"].as<std::string>(),
          static_cast<std::size_t>(line["max"].as<std::int64_t>())};
}

std::string Inquiry::line(const Value& findings) const {
  Value::Record fields{{"version", version}, {"game", game},
                       {"rules", rules},     {"convention", misere ? "misere" : "normal"},
                       {"of", of},           {"max", max}};
  std::ranges::copy(findings.as<Value::Record>(), std::back_inserter(fields));
  return Value(std::move(fields)).json();
}

std::string Inquiry::key() const { return fmt::format("{} {} {} {}", Value(game).json(), rules, misere, of); }

ResultFile::ResultFile(const std::string& path, const Inspect& inspect, const Context& context)
    : file_(platform::File::open_log(path)) {
  std::string pending;
  std::size_t number = 1;
  try {
    for (std::string block; !(block = file_.read(end_ + pending.size(), block_bytes)).empty();) {
      pending += block;
      const std::vector<std::string_view> lines = platform::split(pending, '\n');
      for (const std::string_view line : std::span(lines).first(lines.size() - 1)) {
        remember(line, inspect);
        end_ += line.size() + 1;
        ++number;
      }
      pending = std::string(lines.back());
      if (pending.size() > max_line_bytes) throw Error("it is too long to be a result");
    }
    const bool starts_well = pending.starts_with(line_start) || line_start.starts_with(pending);
    if (!pending.empty() && starts_well && !formats::parse_json(pending)) {
      context.warn(fmt::format("the last line of {} was cut off, so its game is solved again", path));
    } else if (!pending.empty()) {
      remember(pending, inspect);
      end_ += pending.size();
      lacks_newline_ = true;
    }
  } catch (const Error& error) {
    throw Error(fmt::format("{}:{}: {}; the file was left untouched, so remove that line or name another file", path,
                            number, error.what()));
  }
}

void ResultFile::remember(std::string_view line, const Inspect& inspect) {
  if (line.find_first_not_of(" \t\r") == std::string_view::npos) return;
  const Value stored = formats::parse_json(line).value_or(Value());
  const Inquiry inquiry = Inquiry::of_line(stored);
  inspect(inquiry, stored);
  const Entry entry{end_, line.size(), stored["verdict"].as<std::string>() == "proved" ? SIZE_MAX : inquiry.max};
  Entry& kept = entries_.try_emplace(platform::checksum(inquiry.key()), entry).first->second;
  if (entry.reach > kept.reach) kept = entry;
}

std::optional<std::string> ResultFile::find(const Inquiry& wanted) const {
  const auto found = entries_.find(platform::checksum(wanted.key()));
  if (found == entries_.end() || found->second.reach < wanted.max) return std::nullopt;
  std::string line = file_.read(found->second.offset, found->second.length);
  return Inquiry::of_line(formats::parse_json(line).value_or(Value())).key() == wanted.key()
             ? std::optional(std::move(line))
             : std::nullopt;
}

void ResultFile::append(const std::string& line) {
  const std::string bytes = (lacks_newline_ ? "\n" : "") + line + "\n";
  file_.write_from(end_, bytes);
  end_ += bytes.size();
  lacks_newline_ = false;
  if (std::chrono::steady_clock::now() - synced_ >= sync_interval) sync();
}

void ResultFile::sync() {
  file_.sync();
  synced_ = std::chrono::steady_clock::now();
}

}  // namespace grundy::analysis
