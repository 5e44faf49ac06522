// The elements of a list formula, one at a time, for a sweep that must not store them all.
#pragma once

#include "lang/eval/evaluator.hpp"

namespace grundy::lang {

/// Whether the list is of partitions or subsets, or is a comprehension over them. `Elements` builds any other whole.
bool is_stepped(const Node& list);
inline bool is_stepped(Op op) { return Cursor::makes(op); }

class Elements {
 public:
  /// None.
  Elements() = default;
  /// The evaluator and the formula must outlive this, and the variables that the formula uses keep their values.
  Elements(Evaluator& evaluator, const Node& list);

  std::optional<Value> next();

 private:
  struct Open;

  void bind(const Open& open);
  /// Moves the clauses of the comprehension on to their next binding.
  bool next_binding();

  Evaluator* evaluator_ = nullptr;
  const Node* comprehension_ = nullptr;
  std::vector<Open> open_;  // its `each` clauses so far
  bool started_ = false;
  std::unique_ptr<Arena> arena_;  // for any other list
  Cursor cursor_;
  int depth_ = 0;
};

struct Elements::Open {
  std::size_t clause;
  Elements rest;
  Value element{};
};

}  // namespace grundy::lang
