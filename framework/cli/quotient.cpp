#include <fmt/ranges.h>

#include <grundy/engine/misere.hpp>

#include "cli/console.hpp"
#include "cli/sheet.hpp"

namespace grundy::cli {
namespace {

constexpr std::size_t page_width = 100;

/// `opening`, then the items with commas, in lines that are indented under the first item.
std::string wrapped_list(const std::string& opening, const std::vector<std::string>& items, const char* closing) {
  constexpr std::size_t indent = 6;
  std::string text = opening;
  for (std::size_t i = 0, line = 0; i < items.size(); ++i) {
    const bool full = text.size() - line + items[i].size() + 2 > page_width;
    if (i > 0) text += full ? "," : ", ";
    if (full) {
      line = text.size() + 1;
      text += "\n" + std::string(indent, ' ');
    }
    text += items[i];
  }
  return text + closing;
}

/// A period that fits the page is one row, so that the columns settle down it.
void print_heaps(const QuotientResult& result) {
  const auto period = static_cast<std::size_t>(result.period);
  const auto preperiod = static_cast<std::size_t>(result.preperiod);
  const std::size_t shown = std::min(result.phi.size(), period == 0 ? SIZE_MAX : preperiod + period);
  std::size_t width = 2;
  for (std::size_t heap = 0; heap < shown; ++heap) width = std::max(width, result.phi[heap].size());
  const std::size_t label = std::to_string(shown).size();
  const std::size_t room = std::max<std::size_t>(1, (page_width - label - 4) / (width + 2));
  std::size_t columns = std::min<std::size_t>(room, 10);
  if (period != 0 && period <= room) columns = period * std::max<std::size_t>(1, columns / period);
  const auto print_row = [&](const std::string& head, std::size_t cells, auto cell) {
    std::string line = fmt::format("{:>{}} |", head, label + 1);
    for (std::size_t column = 0; column < cells; ++column) line += fmt::format(" {:<{}} ", cell(column), width);
    print(line.erase(line.find_last_not_of(' ') + 1) + "\n");
  };
  print_row("", std::min(columns, shown), [](std::size_t column) { return column; });
  for (std::size_t first = 0; first < shown; first += columns) {
    print_row(fmt::format("{}+", first), std::min(columns, result.phi.size() - first), [&](std::size_t column) {
      return result.phi[first + column].empty() ? "-" : result.phi[first + column];
    });
  }
}

void print_followers(const QuotientResult& result) {
  constexpr std::size_t max_shown = 8;
  std::map<std::pair<std::size_t, std::string>, std::vector<std::string>> by_element;
  for (std::size_t i = 0; i < result.phi.size(); ++i)
    by_element[{result.phi[i].size(), result.phi[i]}].push_back(result.positions[i]);
  for (auto& [element, positions] : by_element) {
    std::ranges::sort(positions, {},
                      [](const std::string& text) { return std::pair(text.size(), std::string_view(text)); });
    const std::size_t more = positions.size() - std::min(positions.size(), max_shown);
    positions.resize(positions.size() - more);
    print(fmt::format("  {}: {}{}\n", element.second, fmt::join(positions, ", "),
                      more == 0 ? "" : fmt::format(" and {} more, which --format json lists", more)));
  }
}

void print_quotient(const QuotientResult& result) {
  std::string of = result.whole ? "the misère quotient" : "the partial quotient";
  if (!result.whole && result.last_heap) of += fmt::format(" of the heaps up to {}", *result.last_heap);
  if (!result.last_heap) of += fmt::format(" of {} followers", result.positions.size());
  print(fmt::format("{}: {} has order {}, with a P-portion of {}.\n", result.game, of, result.order,
                    result.p_portion.size()));
  if (result.period != 0) {
    print(fmt::format("Φ has period {} from heap {}, proved by the theorem of Plambeck and Siegel.\n", result.period,
                      result.preperiod));
  }
  if (!result.stopped.empty()) print(fmt::format("The search ended there: {}.\n", result.stopped));
  print(wrapped_list("\nQ = < ", result.generators, " |\n"));
  print(wrapped_list("      ", result.relations, " >\n"));
  print(wrapped_list("P = { ", result.p_portion, " }\n"));
  print("\nΦ:\n");
  result.last_heap ? print_heaps(result) : print_followers(result);
  std::vector<std::string> steps;
  steps.reserve(result.growth.size());
  for (const auto& step : result.growth) steps.push_back(fmt::format("{} at {}", step.order, step.heap));
  if (!steps.empty()) print(wrapped_list("\nThe order by heap: ", steps, ".\n"));
}

}  // namespace

Exit run_quotient(const Request& request) {
  FamilyPrinter printer(request);
  const QuotientResult result = request.game().quotient({.bindings = request.bindings(),
                                                         .max = request.number("max", 0),
                                                         .patience = request.seconds("patience"),
                                                         .out = request.text("out"),
                                                         .as_family = printer.wants_family(),
                                                         .where = request.text("where"),
                                                         .stream = printer.stream()});
  if (result.family) return printer.finish(*result.family);
  if (!request.leads) return answered;
  request.json() ? print_json(to_value(result)) : print_quotient(result);
  return result.whole || (request.has("max") && result.stopped.empty()) ? answered : undecided;
}

}  // namespace grundy::cli
