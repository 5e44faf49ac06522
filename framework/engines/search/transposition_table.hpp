// What the search has learnt about positions, shared by its threads.
//
// A bucket is six notes of 16 bits and a version of 32, and then six keys: one cache line for keys of one word. A note
// is a position's facts and what they cost to find, and is 0 where there is no key. Keys are stored whole, without
// trailing zeros, so there is no false hit. A writer makes the version odd while it works, and a reader tries again if
// the version moved. A full bucket loses its cheapest entry.
#pragma once

#include "engines/context.hpp"

namespace grundy::engines {

/// A position's value, or some values that it does not have.
class Knowledge {
 public:
  static constexpr int width = 12;                                  // in bits
  static constexpr Nimber excludable = width - 1;                   // only smaller values can be ruled out
  static constexpr Nimber largest = (Nimber{1} << excludable) - 1;  // that can be known exactly

  Knowledge() = default;
  explicit Knowledge(std::uint64_t bits) : bits_(static_cast<std::uint32_t>(bits % (1 << width))) {}
  static Knowledge exactly(Nimber value) { return Knowledge(exact_bit | value); }

  std::uint64_t bits() const { return bits_; }
  bool is_exact() const { return bits_ >= exact_bit; }
  Nimber value() const { return bits_ & largest; }
  bool is(Nimber candidate) const { return is_exact() && value() == candidate; }
  bool excludes(Nimber candidate) const {
    return is_exact() ? value() != candidate : candidate < excludable && ((bits_ >> candidate) & 1) != 0;
  }
  bool decides(Nimber candidate) const { return is_exact() || excludes(candidate); }

  void exclude(Nimber candidate) { merge(Knowledge(candidate < excludable ? std::uint64_t{1} << candidate : 0)); }
  void merge(Knowledge other) {
    if (!is_exact()) bits_ = other.is_exact() ? other.bits_ : bits_ | other.bits_;
  }

 private:
  static constexpr std::uint32_t exact_bit = 1 << excludable;
  std::uint32_t bits_ = 0;
};

class TranspositionTable {
 public:
  struct Key {
    Key() = default;
    Key(Words trimmed, std::uint64_t hashed) : words(trimmed), hash(hashed) {}
    explicit Key(Words state) : words(state) {
      while (words.size() > 1 && words.back() == 0) words = words.first(words.size() - 1);
      hash = detail::hash(words);
    }

    Words words;
    std::uint64_t hash = 0;
  };

  TranspositionTable(Budget& budget, std::size_t max_buckets);

  void prefetch(std::uint64_t hash) const { __builtin_prefetch(bucket(hash)); }
  Knowledge find(const Key& key) const {
    return key_words_ == 1 && key.words.size() == 1 ? find_word(key) : find_any(key);
  }
  /// `nodes` is what the facts cost to find. Returns whether the key took a new place.
  bool store(const Key& key, Knowledge facts, std::uint64_t nodes);

  /// Whether `grow` would help, now that about `entries` are stored.
  bool wants_to_grow(std::size_t entries) const;
  /// Makes room for more entries or longer keys. No other thread may be using the table.
  void grow(std::size_t entries);

 private:
  static constexpr std::size_t ways = 6;
  static constexpr std::size_t head = 2;
  static constexpr std::uint64_t writing = std::uint64_t{1} << 32;  // the version's lowest bit, in the second word

  static std::uint64_t load(std::uint64_t& word) { return std::atomic_ref(word).load(std::memory_order_acquire); }
  static std::uint64_t note(std::uint64_t first, std::uint64_t second, std::size_t way) {
    return ((way < 4 ? first : second) >> (way % 4 * 16)) & 0xffff;
  }
  static std::size_t stride_for(std::size_t key_words) { return head + ways * key_words; }

  std::size_t index_of(std::uint64_t hash) const {
    return static_cast<std::size_t>((detail::Uint128{hash} * buckets_) >> 64);
  }
  std::uint64_t* bucket(std::uint64_t hash) const { return first_ + index_of(hash) * stride_for(key_words_); }

  /// Without a branch on what it reads, so the processor can wait for many buckets at once.
  Knowledge find_word(const Key& key) const {
    std::uint64_t* const words = first_ + index_of(key.hash) * stride_for(1);
    const std::uint64_t second = load(words[1]);
    const std::uint64_t first = load(words[0]);
    std::uint64_t found = 0;
#pragma GCC unroll 6
    for (std::size_t way = 0; way < ways; ++way) {
      const bool is_same = load(words[head + way]) == static_cast<std::uint64_t>(key.words[0]);
      found |= note(first, second, way) & -static_cast<std::uint64_t>(is_same);
    }
    return (second & writing) == 0 && load(words[1]) == second ? Knowledge(found) : find_any(key);
  }
  Knowledge find_any(const Key& key) const;
  bool holds(std::uint64_t* entry, Words key) const;
  bool insert(const Key& key, Knowledge facts, std::uint64_t effort);
  bool is_crowded(std::size_t entries) const { return entries > buckets_ * ways / 2; }
  std::size_t affordable(std::size_t key_words) const;
  void allocate(std::size_t buckets, std::size_t key_words);

  std::size_t max_buckets_;
  Buffer<std::uint64_t> storage_;
  std::uint64_t* first_ = nullptr;  // aligned to a cache line
  std::size_t buckets_ = 0;
  std::size_t key_words_ = 1;
  std::atomic<std::size_t> longest_key_ = 1;
};

}  // namespace grundy::engines
