// Eight sets of one word, worked on at once. It has the operators of `Bits<1>`, so one template serves both.
#pragma once

#include <cstring>

#include "games/boards/bits.hpp"

namespace grundy::games {

/// It is two vectors, since GCC keeps one that is wider than the processor's in memory. No function takes or returns a
/// bare vector, and the copy constructor keeps these out of registers in calls: code for different processors would not
/// agree on how to pass them.
class Lanes {
 public:
  static constexpr std::size_t size = 8;

  Lanes() = default;
  explicit Lanes(Bits<1> each) : low_(Vector{} + each.words[0]), high_(low_) {}
  explicit Lanes(const std::uint64_t* words) {
    std::memcpy(&low_, words, sizeof(low_));
    std::memcpy(&high_, words + size / 2, sizeof(high_));
  }
  Lanes(const Lanes& other) : low_(other.low_), high_(other.high_) {}  // NOLINT(modernize-use-equals-default)
  Lanes& operator=(const Lanes&) = default;
  ~Lanes() = default;

  void store(std::uint64_t* words) const {
    std::memcpy(words, &low_, sizeof(low_));
    std::memcpy(words + size / 2, &high_, sizeof(high_));
  }
  /// In any lane.
  bool any() const {
    const Vector half = low_ | high_;
    const auto pair = __builtin_shufflevector(half, half, 0, 1) | __builtin_shufflevector(half, half, 2, 3);
    return (pair[0] | pair[1]) != 0;
  }
  Lanes first_only() const { return *this & Lanes().minus(*this); }
  /// Adds the members that follow one of these through a run of `links`, by letting a carry run along it.
  Lanes run_along(const Lanes& links) const { return *this | (links.plus(*this & links) ^ links); }

  friend Lanes operator&(const Lanes& a, const Lanes& b) { return {a.low_ & b.low_, a.high_ & b.high_}; }
  friend Lanes operator|(const Lanes& a, const Lanes& b) { return {a.low_ | b.low_, a.high_ | b.high_}; }
  friend Lanes operator^(const Lanes& a, const Lanes& b) { return {a.low_ ^ b.low_, a.high_ ^ b.high_}; }
  friend Lanes operator-(const Lanes& a, const Lanes& b) { return {a.low_ & ~b.low_, a.high_ & ~b.high_}; }
  Lanes& operator|=(const Lanes& other) { return *this = *this | other; }
  Lanes operator<<(int shift) const { return {low_ << shift, high_ << shift}; }
  Lanes operator>>(int shift) const { return {low_ >> shift, high_ >> shift}; }
  Lanes operator>>(const Lanes& shifts) const { return {low_ >> (shifts.low_ % 64), high_ >> (shifts.high_ % 64)}; }

  friend Lanes lesser(const Lanes& a, const Lanes& b) {
    return {a.low_ < b.low_ ? a.low_ : b.low_, a.high_ < b.high_ ? a.high_ : b.high_};
  }
  friend Lanes reversed(const Lanes& lanes) {
    Lanes turned = lanes;
    reverse(turned.low_);
    reverse(turned.high_);
    return turned;
  }

  // As numbers.

  explicit Lanes(int each) : Lanes(Bits<1>{{static_cast<std::uint64_t>(each)}}) {}
  Lanes plus(const Lanes& other) const { return {low_ + other.low_, high_ + other.high_}; }
  Lanes minus(const Lanes& other) const { return {low_ - other.low_, high_ - other.high_}; }
  /// Modulo 2^32.
  Lanes times(const Lanes& other) const {
    return {Vector(Halves(low_) * Halves(other.low_)), Vector(Halves(high_) * Halves(other.high_))};
  }
  /// The place of the highest member, read from the exponent of a double.
  Lanes last() const {
    Lanes places = *this - (*this >> 1);  // so that no rounding carries into it
    to_double(places.low_);
    to_double(places.high_);
    return (places >> 52).minus(Lanes(1023));
  }

 private:
  using Vector [[gnu::vector_size(32)]] = std::uint64_t;
  using Halves [[gnu::vector_size(32)]] = std::uint32_t;
  using Bytes [[gnu::vector_size(32)]] = std::uint8_t;
  using Doubles [[gnu::vector_size(32)]] = double;

  Lanes(const Vector& low, const Vector& high) : low_(low), high_(high) {}

  static void reverse(Vector& words) {
    const auto bytes = Bytes(words);
    words = Vector(__builtin_shufflevector(bytes, bytes, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8, 23, 22,
                                           21, 20, 19, 18, 17, 16, 31, 30, 29, 28, 27, 26, 25, 24));
    reverse_in_bytes(words);
  }
  /// AVX2 cannot convert, so each half of a word becomes the fraction of a power of two, which is then taken away.
  static void to_double(Vector& words) {
    const auto upper = Doubles(words >> 32 | std::bit_cast<std::uint64_t>(0x1p84));
    const auto lower = Doubles((words & UINT32_MAX) | std::bit_cast<std::uint64_t>(0x1p52));
    words = Vector(upper - (0x1p84 + 0x1p52) + lower);
  }

  Vector low_{};
  Vector high_{};
};

}  // namespace grundy::games
