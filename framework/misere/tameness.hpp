// Parts that play like positions of misère Nim, as do all their followers (Conway, On Numbers and Games, chapter 12).
#pragma once

#include <optional>

#include "misere/option_list.hpp"

namespace grundy::misere {

/// A position of misère Nim, as far as sums can tell.
struct Tame {
  Nimber value = 0;   // in normal play
  bool firm = false;  // it has a heap of two or more

  static Tame heap(Nimber size) { return {size, size > 1}; }
  /// Empty if no position of Nim has these two values.
  static std::optional<Tame> with_values(Nimber normal, Nimber misere);

  Nimber misere_value() const { return firm ? value : value ^ 1; }
  Tame operator+(Tame other) const { return {value ^ other.value, firm || other.firm}; }
  bool operator==(const Tame&) const = default;
};

/// What a position is, by its options.
class TameMex {
 public:
  explicit TameMex(std::size_t most_options) : seen_(most_options + 1) {}
  void add(Tame option);
  std::optional<Tame> result() const;

 private:
  std::vector<std::uint8_t> seen_;  // bit 0 for a normal value, and bit 1 for a misère value
  bool any_ = false;
};

/// By part. A part with a follower that is not tame has none.
class TameParts {
 public:
  explicit TameParts(Budget& budget) : parts_(budget, 1) { parts_[0] = Tame{}; }

  /// Parts come in order.
  void add(PartId part, const OptionList& options);
  std::optional<Tame> operator[](PartId part) const { return parts_[part]; }
  std::optional<Tame> of_sum(std::span<const PartId> parts) const;

 private:
  Buffer<std::optional<Tame>> parts_;
};

}  // namespace grundy::misere
