// Dense tables for a game on lists or multisets of numbers, one for each choice of lengths that its moves keep.
#pragma once

#include "rules/native/table.hpp"
#include "rules/planner.hpp"

namespace grundy::rules {

/// They are not audited, since only the caller knows which positions play reaches.
class UnrolledTables {
 public:
  UnrolledTables(Planner& planner, const native::CompilePolicy& policy)
      : planner_(&planner), policy_(&policy), arena_(*policy.context->budget) {}

  /// Null if there can be none for these lengths.
  native::Table* table_for(Words state);
  /// The position as that table has it.
  Position fields_of(Words state) { return read(state).fields; }
  /// Of the table for this position.
  PlanAudit::Answers answers(Words state);

 private:
  struct Numbers {
    std::vector<Int> lengths;  // by field; empty if the position is not for a table
    Position fields;
  };
  struct Plan {
    lang::RuleSet rules;
    std::optional<plan::Shape> shape{};
    std::optional<plan::Layout> layout{};
    std::optional<native::Table> table{};
  };

  Numbers read(Words state);
  void make(Plan& found, const std::vector<Int>& lengths);

  Planner* planner_;
  const native::CompilePolicy* policy_;
  lang::Arena arena_;
  std::map<std::vector<Int>, Plan> plans_;
};

}  // namespace grundy::rules
