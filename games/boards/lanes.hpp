// Eight sets of one word, worked on at once. It has the operators of `Bits<1>`, so one template serves both.
#pragma once

#include <cstring>

#include "games/boards/bits.hpp"

namespace grundy::games {

class Lanes {
 public:
  static constexpr std::size_t size = 8;

  Lanes() = default;
  explicit Lanes(Bits<1> each) : words_(Vector{} + each.words[0]) {}
  explicit Lanes(const std::uint64_t* words) { std::memcpy(&words_, words, sizeof(words_)); }
  // This keeps it out of registers in calls, on which code for different processors would not agree.
  Lanes(const Lanes& other) : words_(other.words_) {}  // NOLINT(modernize-use-equals-default)
  Lanes& operator=(const Lanes&) = default;
  ~Lanes() = default;

  void store(std::uint64_t* words) const { std::memcpy(words, &words_, sizeof(words_)); }
  /// In any lane.
  bool any() const {
    const auto half =
        __builtin_shufflevector(words_, words_, 0, 1, 2, 3) | __builtin_shufflevector(words_, words_, 4, 5, 6, 7);
    const auto pair = __builtin_shufflevector(half, half, 0, 1) | __builtin_shufflevector(half, half, 2, 3);
    return (pair[0] | pair[1]) != 0;
  }
  Lanes first_only() const { return of(words_ & -words_); }
  /// Adds the members that follow one of these through a run of `links`, by letting a carry run along it.
  Lanes run_along(const Lanes& links) const {
    return of(words_ | ((links.words_ + (words_ & links.words_)) ^ links.words_));
  }

  friend Lanes operator&(const Lanes& a, const Lanes& b) { return of(a.words_ & b.words_); }
  friend Lanes operator|(const Lanes& a, const Lanes& b) { return of(a.words_ | b.words_); }
  friend Lanes operator-(const Lanes& a, const Lanes& b) { return of(a.words_ & ~b.words_); }
  Lanes& operator|=(const Lanes& other) { return *this = *this | other; }
  Lanes operator<<(int shift) const { return of(words_ << shift); }
  Lanes operator>>(int shift) const { return of(words_ >> shift); }
  Lanes operator>>(const Lanes& shifts) const { return of(words_ >> shifts.words_); }

  /// By a borrow, since a comparison of wide vectors compiles badly.
  friend Lanes lesser(const Lanes& a, const Lanes& b) {
    const Vector differ = a.words_ ^ b.words_;
    const Vector borrow = ((differ & b.words_) | (~differ & (a.words_ - b.words_))) >> 63;
    return of(b.words_ ^ (differ & -borrow));
  }
  friend Lanes reversed(const Lanes& lanes) {
    Vector words = lanes.words_ >> 32 | lanes.words_ << 32;
    words = (words >> 16 & 0x0000ffff0000ffff) | (words & 0x0000ffff0000ffff) << 16;
    words = (words >> 8 & 0x00ff00ff00ff00ff) | (words & 0x00ff00ff00ff00ff) << 8;
    reverse_in_bytes(words);
    return of(words);
  }

 private:
  using Vector [[gnu::vector_size(size * sizeof(std::uint64_t))]] = std::uint64_t;

  static Lanes of(const Vector& words) {
    Lanes lanes;
    lanes.words_ = words;
    return lanes;
  }

  Vector words_{};
};

}  // namespace grundy::games
