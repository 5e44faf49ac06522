// The public names that need no reflection. Users get them from <grundy/game.hpp>.
#pragma once

#include <cstdint>
#include <grundy/detail/small_vector.hpp>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

namespace grundy {

using Nimber = std::uint64_t;

/// The result of perfect play, for the player to move.
enum class Outcome : std::uint8_t { loss, win, draw };

/// Who cannot move loses (`normal`) or wins (`misere`).
enum class Convention : std::uint8_t { normal, misere };

/// Every failure of the library. A game throws it to refuse a parameter or a position.
class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t { bad_input = 1, limit, interrupted };

  explicit Error(const std::string& message, Kind kind = Kind::bad_input) : std::runtime_error(message), kind_(kind) {}
  Kind kind() const noexcept { return kind_; }

 private:
  Kind kind_;
};

/// Independent parts, of which the next player moves in one: `{}`, `{a, b}` or `push_back`.
template <class State>
class Sum : public detail::SmallVector<State, 4> {
 public:
  using detail::SmallVector<State, 4>::SmallVector;
};

/// The first parameter of every optional member. A member without it is never taken for a refinement.
struct Refine {
  explicit Refine() = default;
};

/// A set of items numbered 1 to 64, written as a list on the command line.
struct ItemSet {
  std::uint64_t bits = 0;

  constexpr bool contains(int item) const { return ((bits >> (item - 1)) & 1) != 0; }
  constexpr ItemSet with(int item) const { return {bits | (std::uint64_t{1} << (item - 1))}; }
  friend constexpr bool operator==(ItemSet, ItemSet) = default;
};

/// A parameter that is bound to the text after the colon in `subtract:1,2,3`.
struct Variant {
  std::string text;
};

/// The shape of a game whose state is the set of used items, and whose moves each use one more. An item
/// may be used while the weights so far total less than `limit` and none of its blockers is used.
struct Items {
  struct Item {
    std::int64_t weight = 0;  // not negative
    ItemSet blockers{};
  };
  std::vector<Item> items;
  std::int64_t limit = std::numeric_limits<std::int64_t>::max();
};

/// The shape of a take-and-break game on one heap.
struct HeapRules {
  /// Taking `count` counters may leave k non-empty heaps if bit k of `digit` is set, as in an octal code.
  struct Take {
    std::int64_t count = 0;
    unsigned digit = 3;
  };
  std::vector<Take> takes;
  bool any_other_take = false;  // every positive count that is not listed has the digit 3
  bool unequal = false;         // the two heaps that a move leaves must differ
  bool finite = true;           // false if larger heaps than were asked about have further takes
};

}  // namespace grundy
