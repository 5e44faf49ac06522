#pragma once

#include "rules/native/support/lists.hpp"

namespace grundy::rules::native {

/// The values of a position's options. Those from 64 on wait at the end of the arena.
struct Options {
  explicit Options(Job* job) : mark(job->end) {}

  void add(Job* job, Word value) {
    if (__builtin_expect(value < 64, 1)) {
      small |= Word{1} << value;
    } else {
      push(job, value);
    }
  }
  bool empty(Job* job) const { return small == 0 && job->end == mark; }

  Word mex(Job* job) const {
    const Word value = ~small != 0 ? __builtin_ctzll(~small) : large_mex(job, mark);
    job->end = mark;
    return value;
  }

  [[gnu::noinline]] static Word large_mex(Job* job, const Int* mark) {
    const Frame frame(job);
    const Int size = mark - job->end + 1;
    auto* const seen = reinterpret_cast<Byte*>(allocate(job, size / 8 + 1));
    __builtin_memset(seen, 0, size + 1);
    for (const Int* value = job->end; value != mark; ++value) seen[min(*value - 64, size)] = 1;
    Word value = 0;
    while (seen[value] != 0) ++value;
    return value + 64;
  }

  Word small = 0;
  Int* mark;
};

}  // namespace grundy::rules::native
