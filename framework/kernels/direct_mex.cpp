#include "kernels/direct_mex.hpp"

#include "kernels/simd.hpp"

namespace grundy::kernels {

Nimber DirectMex::value(const HeapMoves& moves, const detail::NarrowArray& g, std::size_t n, std::size_t bound) {
  marks_.grow_to(bound + 1);
  if (moves.any_other_take) counts_.grow_to(bound + 1);
  return g.visit([&](const auto* values) { return mex(moves, values, n, bound); });
}

template <class T>
Nimber DirectMex::mex(const HeapMoves& moves, const T* g, std::size_t n, std::size_t bound) {
  if (!moves.three.empty()) record_pairs(g, n, bound);
  if (std::ranges::binary_search(moves.none, n)) marks_[0] = n + 1;
  for (const std::size_t take : moves.one) {
    if (take >= n) break;
    marks_[g[n - take]] = n + 1;
  }
  const auto is_option = [&](std::size_t value) {
    const auto in_two = [&](std::size_t take) {
      auto wanted = static_cast<T>(value);
      return take < n && drop_split_values(g, {n - take, 1, moves.last_split(n - take)}, &wanted, 1) == 0;
    };
    const auto in_three = [&](std::size_t take) { return take < n && has_triple(g, n - take, value); };
    return marks_[value] == n + 1 || std::ranges::any_of(moves.two, in_two) ||
           std::ranges::any_of(moves.three, in_three);
  };
  if (!moves.any_other_take) {
    std::size_t value = 0;
    while (value < bound && is_option(value)) ++value;
    return value;
  }
  std::vector<std::size_t> excluded;
  std::size_t value = count_smaller_heaps(moves, g, n, excluded);
  for (const std::size_t gap : excluded) {
    if (gap < value && !is_option(gap)) return gap;
  }
  while (value < bound && ((counts_[value] != 0 && !std::ranges::binary_search(excluded, value)) || is_option(value)))
    ++value;
  return value;
}

/// Returns the mex of the heaps below n. `excluded` gets the values that only listed takes lead to, ascending.
template <class T>
std::size_t DirectMex::count_smaller_heaps(const HeapMoves& moves, const T* g, std::size_t n,
                                           std::vector<std::size_t>& excluded) {
  for (; counted_ < n; ++counted_) ++counts_[g[counted_]];
  while (counts_[least_uncounted_] != 0) ++least_uncounted_;
  const std::span listed(moves.listed.begin(), std::ranges::upper_bound(moves.listed, n));
  for (const std::size_t take : listed) {
    if (--counts_[g[n - take]] == 0) excluded.push_back(g[n - take]);
  }
  for (const std::size_t take : listed) ++counts_[g[n - take]];
  std::ranges::sort(excluded);
  return least_uncounted_;
}

template <class T>
void DirectMex::record_pairs(const T* g, std::size_t n, std::size_t bound) {
  for (; paired_ <= n; ++paired_) {
    pairs_.budget().poll();
    const std::size_t start = pair_ends_[paired_];
    const std::size_t end = start + (bound + 63) / 64;
    pair_ends_.make_room(paired_ + 2);
    pairs_.make_room(end);
    pair_ends_[paired_ + 1] = end;
    for (std::size_t a = 1; 2 * a <= paired_; ++a) {
      const std::size_t value = g[a] ^ g[paired_ - a];
      pairs_[start + value / 64] |= std::uint64_t{1} << (value % 64);
    }
  }
}

template <class T>
bool DirectMex::has_triple(const T* g, std::size_t total, std::size_t value) const {
  for (std::size_t smallest = 1; 3 * smallest <= total; ++smallest) {
    const std::size_t wanted = value ^ g[smallest];
    const std::size_t word = pair_ends_[total - smallest] + wanted / 64;
    if (word < pair_ends_[total - smallest + 1] && ((pairs_[word] >> (wanted % 64)) & 1) != 0) return true;
  }
  return false;
}

}  // namespace grundy::kernels
