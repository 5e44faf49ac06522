#include "cli/positions.hpp"

#include <fmt/ranges.h>

#include "cli/console.hpp"
#include "platform/words.hpp"

namespace grundy::cli {

std::string text_of(const Value& value) { return value.is<std::string>() ? value.as<std::string>() : value.json(); }

std::string show_boards(const std::vector<std::string>& boards) {
  std::string text;
  for (const std::string& board : boards)
    text += fmt::format("  {}\n\n", fmt::join(platform::split(board, '/'), "\n  "));
  return text;
}

std::string show_options(const Options& options) {
  if (!options.omitted.empty()) return fmt::format("Its options are not shown: {}.\n", options.omitted);
  if (options.first.empty()) return "It has no options.\n";
  std::size_t width = 0;
  for (const Option& option : options.first) width = std::max(width, option.move.text.size());
  std::string text = "Options, each valued for the player who moves next:\n";
  for (const auto& [move, evaluation] : options.first)
    text += fmt::format("  {:{}}  {}\n", move.text, width, evaluation.text());
  return options.complete ? text : text + "  and more\n";
}

std::string show_bound(const Heading& heading, const Row& row) {
  std::string text;
  for (std::size_t i = 0; i < heading.bound; ++i)
    text += fmt::format(" {}={}", heading.names[i], text_of(row.cells[i]));
  return text;
}

std::string show_counterexample(const Heading& heading, const Row& row) {
  std::string found = row.evaluation.text();
  for (const std::size_t column : heading.asked) {
    if (column >= heading.bound && heading.names[column] != "g")
      found += fmt::format(", {} = {}", heading.names[column], text_of(row.cells[column]));
  }
  return fmt::format("Refuted at{} ({}).\n{}", show_bound(heading, row), found, show_options(row.options));
}

std::optional<std::int64_t> height_of(const Heading& heading, const Row& row) {
  if (!heading.asked.empty()) {
    const Value& cell = row.cells[heading.asked[0]];
    if (cell.is<Value::List>())
      throw Error(fmt::format("{} is a list, but a number is needed here", height_name(heading)));
    return cell.is<std::int64_t>() ? std::optional(cell.as<std::int64_t>()) : std::nullopt;
  }
  const auto& [outcome, grundy, margin, exits] = row.evaluation;
  if (heading.has_values) return grundy;
  if (heading.has_margins) return margin;
  if (!outcome || outcome == Outcome::draw) return std::nullopt;
  return outcome == Outcome::win ? 1 : 0;
}

std::string height_name(const Heading& heading) {
  if (!heading.asked.empty()) return heading.names[heading.asked[0]];
  if (heading.has_values) return "g";
  return heading.has_margins ? "margin" : "win";
}

void report_unknown(std::uint64_t positions, std::int64_t bound) {
  if (positions == 0) return;
  complain(fmt::format("the answer for {} depends on positions past --bound {}; raise it",
                       platform::counted(positions, "position"), bound));
}

}  // namespace grundy::cli
