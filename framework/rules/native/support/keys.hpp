// A position as the key of a generated search's memo.
#pragma once

#include "rules/native/support/lists.hpp"

namespace grundy::rules::native {

inline Word mixed(Word hash, Word word) {
  const auto product = static_cast<unsigned __int128>(hash ^ word) * 0x9e3779b97f4a7c15;
  return Word(product) ^ Word(product >> 64);
}

inline constexpr int brief_bits = 55;
inline constexpr Word not_brief = ~Word{0};

/// A position with lists. If it is small enough, it is the bits of a brief key. Otherwise it is bytes in the arena: one
/// for a small number, and ten at most.
struct Packed {
  // As the second word of the head. Bytes never give these, since the last byte of a number is below 0x80.
  static constexpr Word is_brief = Word{0xfe} << 56;
  static constexpr Word is_long = Word{0xff} << 56;

  explicit Packed(Job* job) : job(job), bytes(reinterpret_cast<Byte*>(job->top)), next(bytes) {}

  /// A list is its length, the width of its widest number, and its elements. False once they do not fit.
  template <int Depth>
  bool squeeze(Int item) {
    if constexpr (Depth == 0) {
      const int width = 64 - __builtin_clzll(item | 1);
      return append(width, 5) && append(item, width);
    } else {
      const List list = List(item);
      const Int size = list[0];
      if (!append(size, 5)) return false;
      if constexpr (Depth == 1) {
        Word all = 1;
        for (Int i = 1; i <= size; ++i) all |= list[i];
        const int width = 64 - __builtin_clzll(all);
        if (!append(width - 1, 3) || (room -= size * width) < 0) return false;
        for (Int i = 1; i <= size; ++i) head[0] = head[0] << width | list[i];
      } else {
        for (Int i = 1; i <= size; ++i) {
          if (!squeeze<Depth - 1>(list[i])) return false;
        }
      }
      return true;
    }
  }
  bool append(Word value, int bits) {
    if ((room -= bits) < 0 || value >> bits != 0) return false;
    head[0] = head[0] << bits | value;
    return true;
  }

  template <int Depth>
  void put(Int item) {
    if constexpr (Depth == 0) {
      room_for(1);
      put_number(item);
    } else {
      const Int size = List(item)[0];
      spend(job, size);
      room_for(size + 1);
      put_number(size);
      for (Int i = 1; i <= size; ++i) Depth == 1 ? put_number(List(item)[i]) : put<Depth - 1>(List(item)[i]);
    }
  }

  /// Sets `head` to the bytes if they are few, and otherwise to their hash and `is_long`.
  void finish() {
    __builtin_memset(next, 0, 2 * sizeof(Word));
    size = (next - bytes + 7) / 8;
    words = reinterpret_cast<const Word*>(bytes);
    job->top += size;
    head[0] = words[0];
    head[1] = words[1];
    if (size <= 2) return;
    for (Int i = 1; i < size; ++i) head[0] = mixed(mixed(0, head[0]), words[i]);
    head[1] = is_long;
  }

  Word brief() const { return head[1] == is_brief ? head[0] : not_brief; }

  void room_for(Int numbers) {
    if (10 * numbers + 24 > reinterpret_cast<Byte*>(job->end) - next) halt(job, Halt::arena);
  }
  void put_number(Word number) {
    for (; number >= 0x80; number >>= 7) *next++ = number | 0x80;
    *next++ = number;
  }

  Job* job;
  Byte* bytes;
  Byte* next;
  const Word* words = nullptr;
  Int size = 0;
  Int room = brief_bits - 1;  // after the leading 1
  Word head[2]{1, is_brief};
};

/// A position of numbers and small sets.
template <int Size>
struct Fixed {
  Word brief() const {
    Word all = 0;
    Word key = 0;
    for (const Word field : head) {
      all |= field;
      key = key << brief_bits / Size | field;
    }
    return all >> brief_bits / Size == 0 ? key : not_brief;
  }

  Word head[Size];
};

}  // namespace grundy::rules::native
