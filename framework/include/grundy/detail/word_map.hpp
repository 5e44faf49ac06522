#pragma once

#include <grundy/detail/reply.hpp>

namespace grundy::detail {

/// A flat hash table from words to one number. Keys differ in length and every byte is charged to the
/// budget, which is why this is not a library's table.
///
/// An entry is [value, length, key...] in one arena, and its offset there is its lasting handle. A slot
/// holds 24 bits of the hash above the handle plus one, or 0 if free.
class WordMap {
 public:
  using Handle = std::size_t;
  static constexpr Handle absent = SIZE_MAX;

  explicit WordMap(Budget& budget) : slots_(budget), arena_(budget) {}

  std::size_t size() const { return size_; }
  Words key(Handle entry) const { return {&arena_[entry] + 2, static_cast<std::size_t>(arena_[entry + 1])}; }
  std::int64_t& value(Handle entry) { return arena_[entry]; }

  Handle find(Words wanted) const {
    return size_ == 0 ? absent : (slots_[probe(wanted, hash(wanted))] & handle_mask) - 1;
  }

  /// The entry for the key, which is added with the value 0 if new. The key must not point into the map.
  Handle insert(Words wanted) {
    if (4 * (size_ + 1) > 3 * slots_.size()) rehash();
    const std::uint64_t mixed = hash(wanted);
    std::uint64_t& slot = slots_[probe(wanted, mixed)];
    if (slot == 0) {
      arena_.make_room(used_ + 2 + wanted.size());
      arena_[used_ + 1] = static_cast<std::int64_t>(wanted.size());
      std::copy(wanted.begin(), wanted.end(), &arena_[used_] + 2);
      slot = (mixed & ~handle_mask) | (used_ + 1);
      used_ += 2 + wanted.size();
      ++size_;
    }
    return (slot & handle_mask) - 1;
  }

 private:
  static constexpr std::uint64_t handle_mask = (std::uint64_t{1} << 40) - 1;

  std::size_t probe(Words wanted, std::uint64_t mixed) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = mixed & mask;; at = (at + 1) & mask) {
      const std::uint64_t slot = slots_[at];
      if (slot == 0 || ((slot ^ mixed) <= handle_mask && same(key((slot & handle_mask) - 1), wanted))) return at;
    }
  }

  void rehash() {
    Buffer<std::uint64_t> slots(slots_.budget(), std::max<std::size_t>(16, 2 * slots_.size()));
    const std::size_t mask = slots.size() - 1;
    for (Handle entry = 0; entry < used_; entry += 2 + key(entry).size()) {
      slots_.budget().poll();
      const std::uint64_t mixed = hash(key(entry));
      std::size_t at = mixed & mask;
      while (slots[at] != 0) at = (at + 1) & mask;
      slots[at] = (mixed & ~handle_mask) | (entry + 1);
    }
    slots_ = std::move(slots);
  }

  Buffer<std::uint64_t> slots_;
  Buffer<std::int64_t> arena_;
  std::size_t used_ = 0;
  std::size_t size_ = 0;
};

}  // namespace grundy::detail
