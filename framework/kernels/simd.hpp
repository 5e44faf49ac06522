// The vector loops of the kernels. Highway picks the instruction set when they are first called.
#pragma once

#include <cstddef>
#include <cstdint>

namespace grundy::kernels {

/// into[i] |= from[i]. `words` is a multiple of 8.
void or_words(std::uint64_t* into, const std::uint64_t* from, std::size_t words);

/// Turns each 64 bytes of 0 or 1 into one word of bits, and clears the bytes.
void pack_marks(std::uint8_t* marks, std::uint64_t* bits, std::size_t words);

/// Whether g[a] xor g[total - a] is `value` for some a from 1 to `last`.
bool has_split(const std::uint8_t* g, std::size_t total, std::size_t last, std::uint8_t value);
bool has_split(const std::uint16_t* g, std::size_t total, std::size_t last, std::uint16_t value);
bool has_split(const std::uint32_t* g, std::size_t total, std::size_t last, std::uint32_t value);
bool has_split(const std::uint64_t* g, std::size_t total, std::size_t last, std::uint64_t value);

}  // namespace grundy::kernels
