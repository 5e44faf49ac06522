// The vector loops of the kernels. Highway picks the instruction set when they are first called.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace grundy::kernels {

/// into[i] |= from[i]. `words` is a multiple of 8.
void or_words(std::uint64_t* into, const std::uint64_t* from, std::size_t words);

/// Turns each 64 bytes of 0 or 1 into one word of bits, and clears the bytes.
void pack_marks(std::uint8_t* marks, std::uint64_t* bits, std::size_t words);

/// The splits of a total into heaps a and total - a, for a from `first` to `last`.
struct Splits {
  std::size_t total;
  std::size_t first;
  std::size_t last;
};

/// Removes each of the values that is g[a] xor g[total - a] for one of the splits. The others keep their
/// order, and their number is returned. T is an unsigned integer of 8 to 64 bits.
template <class T>
std::size_t drop_split_values(const T* g, Splits splits, T* values, std::size_t count);

/// Heap n has the option g[n - offset] xor value.
struct Term {
  std::size_t offset;
  std::size_t value;
};

/// A run of heaps, each with a set of values.
struct Marking {
  static constexpr std::size_t group = 16;  // the heaps are rounded up to a multiple of this

  const void* here;   // the first heap's place in g
  std::size_t width;  // of a value there: 1 or 2 bytes
  std::size_t heaps;
  std::span<const Term> terms;
  std::uint64_t* seen;
  std::size_t stride;  // words for each heap
  std::size_t words;   // the first of those, which alone are marked
};

/// For `mark_in_vectors`; 0 where the processor lacks the instructions.
std::size_t most_vector_words();
/// Adds the value of each term to the set of each heap.
void mark_in_vectors(const Marking& job);

}  // namespace grundy::kernels
