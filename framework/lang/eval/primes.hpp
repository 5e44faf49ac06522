// Lists and counts of primes, up to `max_sieved`.
#pragma once

#include "lang/eval/arena.hpp"

namespace grundy::lang {

/// How many primes there are up to `last`. It keeps nothing, and takes a few milliseconds at most.
Int count_primes(Int last);

/// Keeps the primes that it has found, for a sweep that asks again and again.
class Sieve {
 public:
  explicit Sieve(Budget& budget) : kept_(budget) {}

  /// The view lasts as long as the sieve.
  View primes_up_to(Int last);

 private:
  Arena kept_;
  View primes_;
  Int reach_ = 0;
};

}  // namespace grundy::lang
