// A monoid in words, as the tables of Plambeck and Siegel give it.
#include <map>

#include "misere/monoid.hpp"

namespace grundy::misere {
namespace {

using Powers = std::map<std::size_t, std::size_t>;  // by generator

Powers powers_of(const Monoid& monoid, Element x) {
  Powers powers;
  for (; x != 0; x = monoid.rest(x)) ++powers[monoid.top(x)];
  return powers;
}

std::string spelt(const Powers& powers) {
  std::string word;
  for (const auto& [generator, power] : powers)
    word += generator_name(generator) + (power == 1 ? "" : "^" + std::to_string(power));
  return word.empty() ? "1" : word;
}

/// Whether the word, with one copy less of a generator, is that of its element.
bool is_least_without(const Monoid& monoid, const Powers& powers, std::size_t dropped) {
  Element x = 0;
  for (const auto& [generator, power] : powers) {
    for (std::size_t copies = generator == dropped ? 1 : 0; copies < power; ++copies) {
      const Element next = monoid.generators()[generator].times[x];
      if (next == 0 || monoid.rest(next) != x || monoid.top(next) != generator) return false;
      x = next;
    }
  }
  return true;
}

}  // namespace

std::string generator_name(std::size_t index) {
  constexpr std::size_t letters = 26;
  return static_cast<char>('a' + index % letters) + (index < letters ? "" : std::to_string(index / letters));
}

std::string word_of(const Monoid& monoid, Element x) { return spelt(powers_of(monoid, x)); }

std::vector<std::string> relations_of(const Monoid& monoid) {
  std::vector<std::string> relations;
  for (std::size_t top = 0; top < monoid.generators().size(); ++top) {
    const Monoid::Generator& generator = monoid.generators()[top];
    for (Element x = 0; x < generator.reach; ++x) {
      const Element product = generator.times[x];
      if (product != 0 && monoid.rest(product) == x && monoid.top(product) == top) continue;
      Powers left = powers_of(monoid, x);
      ++left[top];
      if (std::ranges::all_of(left, [&](const auto& power) { return is_least_without(monoid, left, power.first); }))
        relations.push_back(spelt(left) + "=" + word_of(monoid, product));
    }
  }
  return relations;
}

}  // namespace grundy::misere
