// The memo of a generated search. A key goes in the first table that can take it: an array that it or its rank indexes,
// buckets in which it shares a word with its cell, or slots with room for any key and any cell.
#pragma once

#include <setjmp.h>

#include "rules/native/support/byte_cells.hpp"
#include "rules/native/support/options.hpp"

namespace grundy::rules::native {

/// A search may use twice this of its thread's stack. If it needs more, the position halfway down is solved first, in
/// a run of its own.
inline constexpr Int half_stack = 1 << 17;

/// Margins, with the sign in the lowest bit.
inline Word to_cell(Int margin) { return Word(margin) << 1 ^ Word(margin >> 63); }
inline Int from_cell(Word cell) { return Int(cell >> 1 ^ -(cell & 1)); }

/// It lives in a block, and starts as zeros. A cell is 0 until its position is solved.
template <class Key, bool IsSet>
struct Memo {
  static constexpr int width = sizeof(Key::head) / sizeof(Word);
  static constexpr bool packs = requires(Key key) { key.words; };
  static constexpr Word cells_per_key = 256;  // an emptier array costs more to clear than it saves

  struct Slot {
    Word head[width];
    Word cell;
  };

  /// A long key's second word is also its place in the pool, so that word is left out.
  static Word home(const Word* head, Word shift) {
    Word hash = head[0];
    for (int i = 1; i < width; ++i) hash = mixed(0, hash) ^ (packs ? head[i] < Packed::is_long ? head[i] : 0 : head[i]);
    return hash * 0x9e3779b97f4a7c15 >> shift;
  }

  bool matches(const Slot& slot, const Key& key) const {
    if constexpr (packs) {
      if (key.head[1] == Packed::is_long) {
        if (slot.head[0] != key.head[0] || slot.head[1] < Packed::is_long) return false;
        // No encoding begins another, so a shorter key differs before it ends.
        const Word* const kept = pool + (slot.head[1] - Packed::is_long);
        Int i = 0;
        while (i < key.size && kept[i] == key.words[i]) ++i;
        return i == key.size;
      }
    }
    Word difference = 0;
    for (int i = 0; i < width; ++i) difference |= slot.head[i] ^ key.head[i];
    return difference == 0;
  }

  [[gnu::always_inline]] Byte* direct_cell(const Key& key) const {
    if (width == 1 && key.head[0] < dense_size) return dense + key.head[0];
    return IsSet ? ranked.cell(key.head[0]) : nullptr;
  }

  // In a table of bytes, the largest cell says to look further.
  [[gnu::always_inline]] Word get(const Key& key) const {
    if (const Byte* const cell = direct_cell(key); cell != nullptr && *cell != Buckets::largest) return *cell;
    if (const Word brief = key.brief(); brief != not_brief) {
      if (const Word cell = buckets.get(brief); __builtin_expect(cell != Buckets::largest, 1)) return cell;
    }
    for (Word at = home(key.head, shift);; at = (at + 1) & mask) {
      if (matches(slots[at], key) || slots[at].cell == 0) return slots[at].cell;
    }
  }

  void put(Job* job, const Key& key, Word cell) {
    if (direct > dense_size && Word(solved) > direct / cells_per_key) make_dense(job);
    ++solved;
    if (IsSet && direct_cell(key) == nullptr) ranked.admit(job, key.head[0], universe, buckets);
    if (Byte* const place = direct_cell(key)) {
      *place = Buckets::lower(cell, Buckets::largest);
      if (cell < Buckets::largest) return;
    }
    if (const Word brief = key.brief(); brief != not_brief) {
      if (cell >= Buckets::largest && used > mask / 8 * 3) grow(job);  // first, since it may throw
      buckets.put(job, brief, Buckets::lower(cell, Buckets::largest));
      if (cell < Buckets::largest) return;
    }
    if (used > mask / 8 * 3) grow(job);
    Slot slot{{}, cell};
    for (int i = 0; i < width; ++i) slot.head[i] = key.head[i];
    if constexpr (packs) {
      if (key.head[1] == Packed::is_long) slot.head[1] += keep(job, key);
    }
    place(slot, slots, mask);
    ++used;
  }

  [[gnu::noinline]] void make_dense(Job* job) {
    dense = static_cast<Byte*>(job->block(job, dense_block, direct, true));
    for (Word i = 0; i < buckets.size; ++i) {
      poll_at(job, i);
      if (const Word key = (buckets.words[i] >> 8) - 1; key < direct) dense[key] = Byte(buckets.words[i]);
    }
    for (Word key = dense_size; IsSet && key < direct; ++key) {
      poll_at(job, key);
      if (const Byte* const cell = ranked.cell(key)) dense[key] = *cell;
    }
    dense_size = direct;
  }

  static void place(const Slot& slot, Slot* slots, Word mask) {
    Word at = home(slot.head, __builtin_clzll(mask));
    while (slots[at].cell != 0) at = (at + 1) & mask;
    slots[at] = slot;
  }

  [[gnu::noinline]] void grow(Job* job) {
    const Word size = slots == nullptr ? 0 : mask + 1;
    const Word grown = size == 0 ? 1024 : 2 * size;
    auto* const larger = static_cast<Slot*>(fresh_block(job, slots_block + 1 - side, grown * sizeof(Slot)));
    for (Word i = 0; i < size; ++i) {
      poll_at(job, i);
      if (slots[i].cell != 0) place(slots[i], larger, grown - 1);
    }
    slots = larger;
    mask = grown - 1;
    shift = __builtin_clzll(mask);
    job->block(job, slots_block + side, 0, false);
    side = 1 - side;
  }

  Int keep(Job* job, const Packed& key) {
    if (pooled + key.size > pool_size) {
      const Int size = (pooled + key.size) * 3 / 2 + 1024;
      pool = static_cast<Word*>(job->block(job, pool_block, size * sizeof(Word), true));
      pool_size = size;
    }
    __builtin_memcpy(pool + pooled, key.words, key.size * sizeof(Word));
    return (pooled += key.size) - key.size;
  }

  /// `direct` keys of one word, from 0 on, may index an array, once there are enough of them.
  static Memo& open(Job* job, Word direct, Word root) {
    Memo& memo = *static_cast<Memo*>(job->block(job, memo_block, sizeof(Memo), true));
    if (memo.slots == nullptr) memo.grow(job);
    if (memo.buckets.words == nullptr) memo.buckets.grow(job);
    memo.direct = width == 1 ? direct : 0;
    if (IsSet) memo.universe = min(max(memo.universe, 64 - __builtin_clzll(root | 1)), brief_bits);
    return memo;
  }

  Slot* slots;
  Word mask;
  Word shift;
  Word used;
  Int side;  // which of two blocks has the slots
  Buckets buckets;
  Ranked ranked;
  Int universe;  // the elements of the sets that were asked about are below this
  Byte* dense;
  Word dense_size;
  Word direct;
  Word* pool;
  Int pooled;
  Int pool_size;
  Int solved;
  const char* middle;  // of the stack
  const char* anchor;  // the first frame past that
  jmp_buf start;
};

}  // namespace grundy::rules::native
