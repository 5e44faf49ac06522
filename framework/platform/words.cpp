#include "platform/words.hpp"

#include <fmt/format.h>

#include <numeric>

namespace grundy::platform {
namespace {

/// Insertions, deletions, changes and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto differ = [&](std::size_t i, std::size_t j) { return (a[i] | ' ') != (b[j] | ' '); };
  std::vector<std::size_t> older;
  std::vector<std::size_t> old(b.size() + 1);
  std::iota(old.begin(), old.end(), 0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::vector<std::size_t> row{i + 1};
    for (std::size_t j = 0; j < b.size(); ++j) {
      std::size_t cost = std::min({row[j] + 1, old[j + 1] + 1, old[j] + (differ(i, j) ? 1 : 0)});
      if (i > 0 && j > 0 && !differ(i, j - 1) && !differ(i - 1, j)) cost = std::min(cost, older[j - 1] + 1);
      row.push_back(cost);
    }
    older = std::exchange(old, std::move(row));
  }
  return old.back();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    pieces.push_back(text.substr(0, end));
  }
  return pieces;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_word = 100;
  const std::string* closest = nullptr;
  std::size_t best = std::max<std::size_t>(1, word.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    if (word.size() > longest_word || candidate.size() > longest_word) continue;
    if (const std::size_t distance = edit_distance(word, candidate); distance < best) {
      best = distance;
      closest = &candidate;
    }
  }
  return closest == nullptr ? "" : fmt::format("; did you mean '{}'?", *closest);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace grundy::platform
