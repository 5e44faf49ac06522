// Lists and sets, for generated code. A set of numbers from 0 to 62 is a `Word`. `Depth` is that of an element: 0
// for a number.
#pragma once

#include "rules/native/support/numbers.hpp"

namespace grundy::rules::native {

inline constexpr Int mask_items = 63;
inline constexpr Int long_list = 32;  // past this, the interpreter's algorithms are the quicker

/// Takes back, at its end, the lists that were made during its life.
struct Frame {
  explicit Frame(Job* job) : job(job), top(job->top) {}
  ~Frame() { job->top = top; }
  Job* job;
  Int* top;
};

inline Int* allocate(Job* job, Int size) {
  if (size >= job->end - job->top) halt(job, Halt::arena);
  spend(job, size);
  Int* const list = job->top;
  job->top += size + 1;
  list[0] = size;
  return list;
}

inline void push(Job* job, Int element) {
  if (job->end == job->top) halt(job, Halt::arena);
  *--job->end = element;
}
/// The list of what was pushed since `job->end` was `mark`.
inline List collected(Job* job, Int* mark) {
  const Int size = mark - job->end;
  Int* const list = allocate(job, size);
  for (Int i = 1; i <= size; ++i) list[i] = mark[-i];
  job->end = mark;
  return list;
}

template <class... Elements>
List list_of(Job* job, Elements... elements) {
  Int* const list = allocate(job, sizeof...(elements));
  const Int all[] = {0, Int(elements)...};  // Clang limits the length of a fold
  __builtin_memcpy(list + 1, all + 1, sizeof...(elements) * sizeof(Int));
  return list;
}

template <class... Operands>
Int call(Job* job, int which, Operands... operands) {
  const Int all[] = {Int(operands)...};
  return job->call(job, which, all);
}

inline Int at(Job* job, List list, Int index) {
  require(job, Word(index) < Word(list[0]));
  return list[index + 1];
}

template <int Depth>
int compare(Job* job, Int a, Int b) {
  if constexpr (Depth == 0) {
    return (a > b) - (a < b);
  } else {
    const Int size = min(List(a)[0], List(b)[0]);
    if (Depth > 1 || size > long_list) spend(job, size);
    for (Int i = 1; i <= size; ++i) {
      if (const int order = compare<Depth - 1>(job, List(a)[i], List(b)[i])) return order;
    }
    return compare<0>(job, List(a)[0], List(b)[0]);
  }
}

template <int Depth>
Int count(Job* job, List list, Int wanted) {
  spend(job, list[0]);
  Int found = 0;
  for (Int i = 1; i <= list[0]; ++i) found += compare<Depth>(job, list[i], wanted) == 0;
  return found;
}

/// The list ascends.
template <int Depth>
Int is_among(Job* job, List list, Int wanted) {
  const Int* last_below = list + 1;
  for (Int size = list[0]; size > 1; size -= size / 2)
    last_below += compare<Depth>(job, last_below[size / 2], wanted) <= 0 ? size / 2 : 0;
  return compare<Depth>(job, *last_below, wanted) == 0;
}

/// Of `wanted + plus`, where `plus` is from 0 to 63. The words have one of zeros, then a bit for each of `span` numbers
/// from `first` on, and then at least 64 zeros. Tests that differ only in `plus` share their load.
inline Int has_bit(List words, Int first, Word span, Int wanted, int plus) {
  Word place = Word(wanted) - Word(first) + 64;
  place = place < span + 64 ? place : span + 64;
  const Word low = Word(words[place / 64 + 1]) >> place % 64;
  const Word high = Word(words[place / 64 + 2]) << 1 << (63 - place % 64);
  return Int((plus == 0 ? low : low | high) >> plus & 1);
}

inline Int* copy(Job* job, List list, Int more = 0) {
  const Int size = list[0];
  Int* const made = allocate(job, size + more);
  for (Int i = 1; i <= size; ++i) made[i] = list[i];
  return made;
}

inline List joined(Job* job, List a, List b) {
  Int* const both = copy(job, a, b[0]);
  for (Int i = 1, size = b[0], start = a[0]; i <= size; ++i) both[start + i] = b[i];
  return both;
}

inline List replaced(Job* job, List list, Int index, Int element) {
  at(job, list, index);
  Int* const made = copy(job, list);
  made[index + 1] = element;
  return made;
}

inline List sliced(Job* job, List list, Int start, Int end, Int step) {
  require(job, step != 0 && step != least);
  const Int before = step < 0 ? -1 : 0;
  const auto placed = [&](Int at) { return min(max(at < 0 ? at + list[0] : at, before), list[0] + before); };
  const Int span = placed(end) - placed(start);
  const Int size = (step < 0 ? span >= 0 : span <= 0) ? 0 : (span + (step < 0 ? 1 : -1)) / step + 1;
  Int* const made = allocate(job, size);
  for (Int i = 0, first = placed(start) + 1; i < size; ++i) made[i + 1] = list[first + i * step];
  return made;
}

/// Of a slice, given the sums of the list's first 0, 1, 2 and so on elements.
inline Int sum_between(List totals, Int start, Int end) {
  const Int size = totals[0] - 1;
  const auto placed = [&](Int at) { return min(max(at < 0 ? at + size : at, 0), size); };
  return totals[max(placed(start), placed(end)) + 1] - totals[placed(start) + 1];
}

// In the next three, `slow` is the call that does the same for long lists.

template <int Depth>
List without(Job* job, int slow, List a, List b) {
  if (b[0] > long_list) return List(call(job, slow, a, b));
  Int* const kept = copy(job, a);
  Int size = a[0];
  for (Int j = 1; j <= b[0]; ++j) {
    Int i = 1;
    while (i <= size && compare<Depth>(job, kept[i], b[j]) != 0) ++i;
    for (size -= i <= size; i <= size; ++i) kept[i] = kept[i + 1];
  }
  kept[0] = size;
  return kept;
}

template <int Depth>
List sorted(Job* job, int slow, List list) {
  const Int size = list[0];
  Int* const made = allocate(job, size);
  Int moved = 0;
  for (Int i = 1; i <= size; ++i) {
    const Int element = list[i];
    Int place = i;
    for (; place > 1 && compare<Depth>(job, element, made[place - 1]) < 0; --place) made[place] = made[place - 1];
    made[place] = element;
    if ((moved += i - place) > long_list * size) return List(call(job, slow, list));
  }
  return made;
}

template <int Depth>
List distinct(Job* job, int slow, List list) {
  Int* const made = const_cast<Int*>(sorted<Depth>(job, slow, list));
  Int size = 0;
  for (Int i = 1; i <= made[0]; ++i) {
    if (size == 0 || compare<Depth>(job, made[i], made[size]) != 0) made[++size] = made[i];
  }
  made[0] = size;
  return made;
}

/// The set of one number, which must fit.
inline Word bit(Job* job, Int number) {
  require(job, Word(number) < mask_items);
  return Word{1} << number;
}
/// The same, but empty if it does not.
inline Word bit_if_small(Int number) { return Word(Word(number) < mask_items) << (number & 63); }
/// The numbers of a range that fit.
inline Word bits_between(Int low, Int high) {
  low = max(low, 0);
  high = min(high, mask_items - 1);
  return low > high ? 0 : (Word{2} << high) - (Word{1} << low);
}

inline Word paid_for(Job* job, Word set) {
  spend(job, __builtin_popcountll(set));
  return set;
}

inline List elements(Job* job, Word set) {
  Int* const list = allocate(job, __builtin_popcountll(set));
  for (Int* next = list; set != 0; set &= set - 1) *++next = __builtin_ctzll(set);
  return list;
}

/// The connected part of the set that has its least vertex. `graph` lists the sets of neighbours.
inline Word first_component(Job* job, List graph, Word set) {
  require(job, set >> graph[0] == 0);
  Word part = 0;
  for (Word open = set & -set; open != 0;) {
    part |= open & -open;
    open = (open | Word(graph[__builtin_ctzll(open) + 1])) & set & ~part;
  }
  return part;
}

/// In no particular order. Each prime power multiplies the divisors so far.
inline List unordered_divisors(Job* job, Int n) {
  require(job, n >= 1);
  Int* const list = allocate(job, 1);
  Int size = 1;
  list[1] = 1;
  for (Int previous = 0, width = 0; n > 1; size += width) {
    const Int prime = spf(job, n);
    n = quotient(n, prime);
    if (prime != previous) width = size;
    previous = prime;
    if (size + width >= job->end - list) halt(job, Halt::arena);
    for (Int i = size + 1; i <= size + width; ++i) list[i] = list[i - width] * prime;
  }
  list[0] = size;
  job->top = list + size + 1;
  spend(job, size);
  return list;
}

}  // namespace grundy::rules::native
