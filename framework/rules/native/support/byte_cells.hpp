// The tables of a memo whose cells are bytes.
#pragma once

#include "rules/native/support/keys.hpp"

namespace grundy::rules::native {

/// Numbers of the blocks.
enum : int {
  memo_block,
  slots_block,
  other_slots_block,
  buckets_block,
  other_buckets_block,
  pool_block,
  dense_block,
  ranked_blocks
};

/// Zeros, even if a pass that was stopped has left something there. A table changes only once its pass is over.
inline void* fresh_block(Job* job, int which, Int bytes) {
  job->block(job, which, 0, false);
  return job->block(job, which, bytes, false);
}

/// Keys of `brief_bits` with cells of a byte. A bucket of four is searched without a branch, so the processor can wait
/// for the buckets of many options at once.
struct Buckets {
  static constexpr Word largest = 0xff;

  Word* home(Word tag) const { return words + 4 * (tag * 0x9e3779b97f4a7c15 >> shift); }
  Word* after(const Word* bucket) const { return words + ((bucket - words + 4) & (size - 1)); }
  static Word tag_of(Word key) { return (key + 1) << 8; }
  static Word lower(Word a, Word b) { return a < b ? a : b; }

  [[gnu::always_inline]] Word get(Word key) const {
    const Word tag = tag_of(key);
    for (const Word* at = home(tag);; at = after(at)) {
      const Word nearest = lower(lower(at[0] ^ tag, at[1] ^ tag), lower(at[2] ^ tag, at[3] ^ tag));
      if (__builtin_expect(nearest <= largest, 1)) return nearest;
      if (at[3] == 0) return 0;
    }
  }

  void put(Job* job, Word key, Word cell) {
    if (used > size / 2) grow(job);
    place(tag_of(key) | cell);
    ++used;
  }

  void place(Word entry) {
    Word* at = home(entry & ~largest);
    while (at[3] != 0) at = after(at);
    at[(at[0] != 0) + (at[1] != 0) + (at[2] != 0)] = entry;
  }

  [[gnu::noinline]] void grow(Job* job) {
    Buckets grown = *this;
    grown.size = size == 0 ? 1024 : 2 * size;
    // With a bucket to spare, so that none need straddle two cache lines.
    const auto block = Word(fresh_block(job, buckets_block + 1 - side, (grown.size + 4) * sizeof(Word)));
    grown.words = reinterpret_cast<Word*>((block + 31) & ~Word{31});
    grown.shift = __builtin_clzll(grown.size / 4 - 1);
    for (Word i = 0; i < size; ++i) {
      poll_at(job, i);
      if (words[i] != 0) grown.place(words[i]);
    }
    *this = grown;
    job->block(job, buckets_block + side, 0, false);
    side = 1 - side;
  }

  Word* words;
  Word size;
  Word shift;
  Word used;
  Int side;  // which of two blocks has the words
};

/// Sets of few elements, in an array for each size, in colexicographic order. That order does not depend on how large
/// the elements may be, so an array can grow in place.
struct Ranked {
  static constexpr int most_elements = 8;
  static constexpr Word cells_per_set = 64;  // in an array that is worth having

  struct Binomials {
    constexpr Binomials() {
      for (int n = 0; n < 64; ++n) {
        of[0][n] = 1;
        for (int k = 1; n > 0 && k <= most_elements; ++k) of[k][n] = of[k][n - 1] + of[k - 1][n - 1];
      }
    }
    Word of[most_elements + 1][64]{};
  };
  static const Binomials& binomials() {
    static constexpr Binomials table;
    return table;
  }

  /// Null if the set has none.
  [[gnu::always_inline]] Byte* cell(Word set) const {
    const int size = __builtin_popcountll(set);
    if (set >= limits[size]) return nullptr;
    Byte* place = cells[size];
#pragma GCC unroll 8
    for (int k = 1; k <= most_elements; ++k, set &= set - 1) {
      if (set == 0) break;
      place += binomials().of[k][static_cast<unsigned>(__builtin_ctzll(set))];
    }
    return place;
  }

  /// Counts a set that has no cell, and makes room for all of its size once they are many.
  void admit(Job* job, Word set, int width, const Buckets& others) {
    const int size = __builtin_popcountll(set);
    if (size > most_elements || set >> width != 0 || ++counts[size] * cells_per_set < binomials().of[size][width])
      return;
    const Word old_limit = limits[size];
    cells[size] = static_cast<Byte*>(job->block(job, ranked_blocks + size, binomials().of[size][width], true));
    limits[size] = Word{1} << width;
    for (Word i = 0; i < others.size; ++i) {
      const Word other = (others.words[i] >> 8) - 1;
      if (other >= old_limit && other < limits[size] && __builtin_popcountll(other) == size)
        *cell(other) = Byte(others.words[i]);
    }
  }

  Word limits[65];
  Byte* cells[most_elements + 1];
  Word counts[most_elements + 1];
};

}  // namespace grundy::rules::native
