#include "games/graphs/small_kayles.hpp"

namespace grundy::games {
namespace {

using engines::Knowledge;

constexpr int cache_bits = 12;

}  // namespace

Knowledge SmallKayles::settle(const Rows& closed, std::size_t size, Nimber asked) {
  constexpr std::size_t moves_to_clear = 5;  // at the mean degree
  std::size_t degrees = 0;
  for (const std::uint32_t row : closed) degrees += static_cast<std::size_t>(std::popcount(row));
  if (degrees * moves_to_clear < size * size) return {};
  closed_ = closed;
  if (cache_.empty() || ++graph_ == 0) cache_.assign(std::size_t{1} << cache_bits, {});
  const std::uint32_t all = (std::uint32_t{1} << size) - 1;
  if (asked != engines::any_value)
    return has_value(all, static_cast<unsigned>(asked)) ? Knowledge::exactly(asked)
                                                        : Knowledge(std::uint64_t{1} << asked);
  unsigned value = 0;
  while (!has_value(all, value)) ++value;
  return Knowledge::exactly(value);
}

inline bool SmallKayles::has_value(std::uint32_t left, unsigned value) {
  const auto size = static_cast<unsigned>(std::popcount(left));
  if (size < value) return false;
  if (size <= 1) return value == size;
  if (size == 2) return value == ((closed_[static_cast<std::size_t>(std::countr_zero(left))] & left) == left ? 1U : 0U);
  Entry& entry = cache_[left * 0x9e3779b1 >> (32 - cache_bits)];
  Knowledge facts(entry.left == left && entry.graph == graph_ ? entry.facts : 0);
  if (facts.decides(value)) return facts.is(value);
  const bool has = search(left, value);
  if (has) {
    facts = Knowledge::exactly(value);
  } else {
    facts.exclude(value);
  }
  entry = {left, graph_, static_cast<std::uint16_t>(facts.bits())};
  return has;
}

/// It tries the smallest options first, which it sorts by a list for each size.
bool SmallKayles::search(std::uint32_t left, unsigned value) {
  std::array<std::uint32_t, max_vertices> movers{};  // by the size of the option
  std::uint32_t sizes = 0;
  for (std::uint32_t rest = left; rest != 0; rest &= rest - 1) {
    const int size = std::popcount(left & ~closed_[static_cast<std::size_t>(std::countr_zero(rest))]);
    movers[static_cast<std::size_t>(size)] |= rest & -rest;
    sizes |= std::uint32_t{1} << size;
  }
  const auto has_option = [&](unsigned wanted) {
    for (std::uint32_t untried = sizes >> wanted << wanted; untried != 0; untried &= untried - 1) {
      for (std::uint32_t rest = movers[static_cast<std::size_t>(std::countr_zero(untried))]; rest != 0;
           rest &= rest - 1) {
        if (has_value(left & ~closed_[static_cast<std::size_t>(std::countr_zero(rest))], wanted)) return true;
      }
    }
    return false;
  };
  if (has_option(value)) return false;
  for (unsigned less = 0; less < value; ++less) {
    if (!has_option(less)) return false;
  }
  return true;
}

}  // namespace grundy::games
