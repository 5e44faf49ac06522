// Computes a run of heaps of a game whose moves leave at most two heaps, in a pipeline of blocks.
//
// A take, or a split with one heap fixed, is a *term*: heap n has the option g[n - offset] xor value. Each
// thread takes every so-many-th block through three steps, of which only the second waits for the block before:
//   1. mark the far terms, whose options lie in finished blocks, for several heaps at a time;
//   2. add the near terms and choose each value;
//   3. in a sparse space, check the choice.
// In a sparse space the terms hold every common option, so step 2 guesses the least common value that is
// unmarked, and step 3 finds each smaller unmarked value among the splits with vector compares. Without
// one, step 1 does that search for the lowest values, and step 2 for any more that it needs. No heap counts as computed
// until it and all before it are checked.
#pragma once

#include <optional>

#include "kernels/heap/sparse_space.hpp"

namespace grundy::kernels {

struct ScanJob {
  const HeapMoves* moves;
  std::optional<SparseSpace> space;
  std::span<const std::size_t> rare_heaps;  // all those below `begin`, if there is a space
  std::size_t begin;
  std::size_t end;
  std::size_t bound;    // a power of two, above every value so far and within the array's width
  std::size_t largest;  // a guess at the largest value; the scan may stop at one that is far above it
  int threads;
};

/// Fills g from `begin` and returns how far it got. It stops short of `end` at a heap that is rare or whose
/// value is too large.
std::size_t scan_blocks(const ScanJob& job, detail::NarrowArray& g, const detail::Budget& budget);

}  // namespace grundy::kernels
