// A depth-first search with a memo, in native code, for the games and the positions that suit no table.
#pragma once

#include "rules/native/module.hpp"
#include "rules/plan_audit.hpp"

namespace grundy::rules::native {

enum class Goal : std::uint8_t { value, outcome, margin, options };

/// Its arguments are how many keys to index directly and the fields of a canonical
/// position. Its result is the value, or 0 for a loss and 1 for a win, or
/// the margin with its sign in the lowest bit. With `masks`, each set of numbers is a word. If its cells are not null
/// it solves nothing, and the result is -1 unless the position is known. For `options` it takes the fields alone, and
/// its cells are a `Sink`.
Program search_program(const plan::Shape& shape, Goal goal, bool masks, bool misere);

inline bool is_flat_set(const lang::Type& type) { return type.depth() == 1 && type.levels[0] == lang::Order::set; }

class Search {
 public:
  Search(const plan::Shape& shape, Goal goal, const CompilePolicy& policy);

  /// Of a canonical position. Empty if the interpreter must judge, or once all its runs have taken `most` steps.
  std::optional<Int> solve(Words state, Int most = INT64_MAX);
  /// What is known so far, after a position has been solved.
  PlanAudit::Answers answers();
  /// Whether it gave up on a number that a shape for larger ones would allow.
  bool is_outgrown() const { return outgrown_; }

 private:
  using Fields = std::vector<lang::Value>;

  bool read(Words state);
  std::optional<Int> recall(Words state);
  Int decoded(Int result) const;
  Int run(const Fields& fields, Int most, bool only_recalls = false);
  Int descend(Int most);
  Fields deep_position() const;
  bool is_word(std::size_t field) const;

  const plan::Shape* shape_;
  Goal goal_;
  const CompilePolicy* policy_;
  bool masks_;
  bool faulted_ = false;
  bool outgrown_ = false;
  std::optional<Module> module_;
  lang::Arena arena_;
  Fields root_;
  std::vector<Int> arguments_;
  std::vector<Int> results_;
  Int direct_ = 0;
};

}  // namespace grundy::rules::native
