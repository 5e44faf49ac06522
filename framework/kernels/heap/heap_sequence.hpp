// The Grundy values of a take-and-break game, heap by heap. It picks the method, and picks again as the
// sequence grows.
#pragma once

#include <functional>
#include <optional>

#include "kernels/heap/direct_mex.hpp"
#include "kernels/heap/sparse_space.hpp"

namespace grundy::kernels {

class HeapSequence {
 public:
  /// `rules(n)` gives the takes for heaps up to n.
  HeapSequence(std::function<HeapRules(std::int64_t)> rules, int threads, detail::Budget& budget);

  /// Computes more heaps, for a fraction of a second, but none from `size` on.
  void advance(std::size_t size);
  /// Adds the next value, which is known from elsewhere.
  void append(Nimber value);

  std::size_t size() const { return size_; }
  /// May be longer than `size`.
  const detail::NarrowArray& values() const { return values_; }
  const HeapMoves& moves() const { return moves_; }
  /// The least power of two above every value.
  std::size_t bound() const { return bound_; }
  /// How many heaps are rare in the sparsest space. Empty unless the game splits in two and no further.
  std::optional<std::size_t> rare_heaps();

 private:
  bool scans() const { return !moves_.any_other_take && moves_.three.empty(); }
  void reserve(std::size_t size);
  void note_value(Nimber value);
  void pick_method();
  std::size_t run_length() const;

  std::function<HeapRules(std::int64_t)> rules_;
  int threads_;
  detail::Budget* budget_;
  HeapMoves moves_;
  bool slides_ = false;
  std::size_t reach_ = 0;  // the moves are known for the heaps below this
  detail::NarrowArray values_;
  std::size_t size_ = 0;
  std::size_t bound_ = 1;
  std::size_t largest_ = 0;  // value, of the heaps that no scan found
  DirectMex direct_;
  Census census_;
  std::optional<SparseSpace> space_;
  std::vector<std::size_t> rare_;
  std::size_t next_pick_ = 0;
};

}  // namespace grundy::kernels
