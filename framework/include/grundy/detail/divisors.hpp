// Divisor lists. A sweep asks for neighbouring numbers, so once it does, a whole window of them is sieved
// at once: each d up to the square root writes itself and its cofactor into the lists of its multiples,
// which leaves every list sorted without a division. Scattered numbers are factored instead.
#pragma once

#include <grundy/detail/factor.hpp>
#include <grundy/detail/vocabulary.hpp>

namespace grundy {
namespace detail {

using Divisors = SmallVector<std::int64_t, 96>;

class DivisorWindow {
 public:
  Divisors of(std::uint64_t n) {
    if (n - first_ >= size_) {
      if (!worth_sieving(n)) return from_factors(n);
      sieve(n - n % width);
    }
    const std::uint32_t* start = &starts_[n - first_];
    return {lists_.data() + start[0], lists_.data() + start[1]};
  }

 private:
  static constexpr std::uint64_t width = 8192;  // the lists of one window stay in the L2 cache
  static constexpr std::uint64_t sieve_limit = (std::uint64_t{1} << 32) - width;
  static constexpr int misses_to_sieve = 64;

  bool worth_sieving(std::uint64_t n) {
    misses_ = n / width == missed_window_ ? misses_ + 1 : 0;
    missed_window_ = n / width;
    return misses_ >= misses_to_sieve && n < sieve_limit;
  }

  /// Calls `visit(offset, d, q)` for each d <= q whose product lies in the window, by ascending d.
  template <class Visit>
  void each_pair(Visit visit) const {
    const auto first = static_cast<std::uint32_t>(first_);
    for (std::uint32_t d = 1; std::uint64_t{d} * d < first_ + width; ++d) {
      std::uint32_t q = std::max(d, first / d + (first % d == 0 ? 0 : 1));
      for (std::uint64_t offset = std::uint64_t{d} * q - first; offset < width; offset += d) {
        visit(offset, d, q++);
      }
    }
  }

  void sieve(std::uint64_t first) {
    first_ = first;
    size_ = 0;
    misses_ = 0;
    starts_.assign(width + 1, 0);
    each_pair([&](auto offset, auto d, auto q) { starts_[offset + 1] += d == q ? 1 : 2; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    lists_.resize(starts_.back());
    filled_.assign(width, 0);
    each_pair([&](auto offset, auto d, auto q) {
      const std::uint32_t filled = filled_[offset]++;
      lists_[starts_[offset] + filled] = d;
      lists_[starts_[offset + 1] - 1 - filled] = q;
    });
    size_ = width;
  }

  static Divisors from_factors(std::uint64_t n) {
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
  std::uint64_t size_ = 0;
  std::uint64_t missed_window_ = 0;
  int misses_ = 0;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> filled_;
  std::vector<std::uint32_t> lists_;
};

}  // namespace detail

/// The divisors of n >= 1 in ascending order, 1 and n included, as a range with `pop_back`.
/// Amortised O(number of divisors) in a sweep below 2^32; otherwise expected O(n^(1/4)).
inline auto divisors(std::int64_t n) {
  if (n < 1) throw Error("divisors needs a number of at least 1, not " + std::to_string(n));
  thread_local detail::DivisorWindow window;
  return window.of(static_cast<std::uint64_t>(n));
}

}  // namespace grundy
