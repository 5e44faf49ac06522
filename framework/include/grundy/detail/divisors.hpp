// Divisor lists. A sweep asks for neighbouring numbers, so once it does, a whole window of them is sieved
// at once: each d up to the square root adds itself to the lists of its multiples, which leaves every list
// sorted, and the larger divisors are their cofactors. Scattered numbers are factored instead.
#pragma once

#include <boost/core/noncopyable.hpp>
#include <grundy/detail/factor.hpp>
#include <grundy/detail/vocabulary.hpp>

namespace grundy {
namespace detail {

using Divisors = SmallVector<std::int64_t, 96>;

class DivisorWindow {
 public:
  Divisors of(std::uint64_t n) { return holds(n) ? from_window(static_cast<std::uint32_t>(n)) : from_factors(n); }

  /// Each small divisor comes with its cofactor, so there is one loop and no list.
  template <class Visit>
  [[gnu::always_inline]] void each_proper(std::uint64_t n, Visit visit) {
    if (n < width || !holds(n)) {
      for (const std::int64_t d : of(n)) std::cmp_less(d, n) ? (void)visit(d) : void();
      return;
    }
    const Hold hold(holders_);
    const std::uint64_t* const inverses = inverses_.data();
    const std::uint16_t* small = &small_[n - first_];
    visit(1);
    for (std::size_t left = counts_[n - first_]; left > 1; --left) {
      const std::int64_t d = *(small += width);
      const auto cofactor = static_cast<std::int64_t>(n * inverses[d] >> 32);
      visit(d);
      if (cofactor != d) visit(cofactor);
    }
  }

 private:
  static constexpr std::uint32_t width = 7560;  // the lists of one window stay in the L2 cache
  static constexpr std::uint32_t wheel = 10;    // every number up to this divides the width
  static constexpr std::uint32_t stretch = width / 8;
  static constexpr std::uint32_t small_divisor = 64;
  static constexpr std::uint64_t sieve_limit = (std::uint64_t{1} << 32) - width;
  static constexpr int misses_to_sieve = 64;

  /// Keeps the window in its place, since a visitor may ask about another number.
  struct Hold : boost::noncopyable {
    explicit Hold(int& count) : holders(&count) { ++count; }
    ~Hold() { --*holders; }
    int* holders;
  };

  /// Moves the window there if that pays.
  bool holds(std::uint64_t n) {
    if (n - first_ < counts_.size()) return true;
    if (holders_ != 0 || !worth_sieving(n)) return false;
    sieve(static_cast<std::uint32_t>(n - n % width));
    return true;
  }

  bool worth_sieving(std::uint64_t n) {
    misses_ = n / width == missed_window_ ? misses_ + 1 : 0;
    missed_window_ = n / width;
    const bool runs_on = !counts_.empty() && n == first_ + width;
    return (runs_on || misses_ >= misses_to_sieve) && n < sieve_limit;
  }

  [[gnu::noinline]] void sieve(std::uint32_t first) {
    // The wheel's entries are the same in all windows but the lowest, where some are past the square root.
    const bool same_wheel = first != 0 && first_ != 0;
    first_ = first;
    misses_ = 0;
    if (!same_wheel) {
      counts_.assign(width, 0);
      for (std::uint32_t d = 1; d <= wheel; ++d) add_multiples(d, 0, width);
      wheel_counts_ = counts_;
    }
    counts_ = wheel_counts_;
    for (std::uint64_t d = inverses_.size(); d * d < first_ + width; ++d) inverses_.push_back(UINT32_MAX / d + 1);
    // Small divisors make most of the entries, so they go a stretch at a time that fits the L1 cache.
    for (std::uint32_t begin = 0; begin < width; begin += stretch) {
      for (std::uint32_t d = wheel + 1; d < small_divisor; ++d) add_multiples(d, begin, begin + stretch);
    }
    for (std::uint32_t d = small_divisor; std::uint64_t{d} * d < first_ + width; ++d) add_multiples(d, 0, width);
  }

  void add_multiples(std::uint32_t d, std::uint32_t begin, std::uint32_t end) {
    const auto least = static_cast<std::uint32_t>(first_) + begin;
    const std::uint32_t cofactor = std::max(d, least / d + (least % d == 0 ? 0 : 1));
    std::uint16_t* const counts = counts_.data();
    std::uint16_t* small = small_.data();
    std::size_t size = small_.size();
    for (std::size_t offset = std::size_t{d} * cofactor - first_; offset < end; offset += d) {
      const std::size_t place = std::size_t{counts[offset]++} * width + offset;
      if (place >= size) [[unlikely]] {
        small_.resize(size += width);
        small = small_.data();
      }
      small[place] = static_cast<std::uint16_t>(d);
    }
  }

  Divisors from_window(std::uint32_t n) const {
    const std::size_t count = counts_[n - first_];
    const std::uint16_t* const column = &small_[n - first_];
    const std::uint32_t middle = column[(count - 1) * width];
    Divisors all = Divisors::unfilled(2 * count - (middle * middle == n ? 1 : 0));
    const std::uint64_t* const inverses = inverses_.data();
    std::int64_t* const front = all.begin();
    std::int64_t* const back = all.end() - 1;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t d = column[i * width];
      front[i] = d;
      *(back - i) = static_cast<std::int64_t>(n * inverses[d] >> 32);
    }
    return all;
  }

  [[gnu::noinline]] static Divisors from_factors(std::uint64_t n) {
    std::vector<std::int64_t> all{1};
    std::size_t fresh = 0;  // where the multiples of the latest prime power start
    std::int64_t previous = 0;
    for (const std::int64_t p : factorize(n)) {
      const std::size_t end = all.size();
      for (std::size_t i = p == previous ? fresh : 0; i < end; ++i) all.push_back(all[i] * p);
      fresh = end;
      previous = p;
    }
    std::sort(all.begin(), all.end());
    return {all.data(), all.data() + all.size()};
  }

  std::uint64_t first_ = 0;
  std::uint64_t missed_window_ = 0;
  int misses_ = 0;
  int holders_ = 0;
  std::vector<std::uint16_t> counts_;        // by number in the window: its divisors up to the square root
  std::vector<std::uint16_t> wheel_counts_;  // the same, of the wheel alone
  std::vector<std::uint16_t> small_;         // row i has the i-th divisor of each number
  // 2^32 / d rounded up. For a multiple n of d, the rounding adds less than n to the product, so the quotient is exact.
  std::vector<std::uint64_t> inverses_{0};
};

inline DivisorWindow& window_for(std::int64_t n) {
  if (n < 1) throw Error("divisors needs a number of at least 1, not " + std::to_string(n));
  thread_local DivisorWindow window;
  return window;
}

}  // namespace detail

/// The divisors of n >= 1 in ascending order, 1 and n included, as a range with `pop_back`.
/// Amortised O(number of divisors) in a sweep below 2^32; otherwise expected O(n^(1/4)).
inline auto divisors(std::int64_t n) { return detail::window_for(n).of(static_cast<std::uint64_t>(n)); }

/// Calls `visit` once with each of those but n itself, in no fixed order. That is quicker than listing them.
template <class Visit>
[[gnu::always_inline]] inline void each_proper_divisor(std::int64_t n, Visit visit) {
  detail::window_for(n).each_proper(static_cast<std::uint64_t>(n), visit);
}

}  // namespace grundy
