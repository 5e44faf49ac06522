// The engine of a rules file. It begins with the interpreter, so that a small job never waits for a compiler. After
// that it answers from a dense table if it can, or else by a compiled search, which is the pruned one for a few
// positions of a game that splits. Whatever native code gives up on, such as an overflow, goes back to the interpreter,
// which therefore decides every error. So does the whole game, if the audit finds native code at fault.
#pragma once

#include "engines/search/search_engine.hpp"
#include "rules/native/lister.hpp"
#include "rules/native/search.hpp"
#include "rules/native/table.hpp"
#include "rules/planner.hpp"
#include "rules/set_solver.hpp"
#include "rules/unrolled_tables.hpp"

namespace grundy::rules {

class PlannedEngine : public detail::Engine {
 public:
  /// A sweep's positions: a box around them, and about how many they are.
  struct Extent {
    native::Box box{};
    double positions = 0;
    std::vector<std::string> parameters{};  // that it sweeps too
  };

  PlannedEngine(Planner& planner, PlanAudit& audit, const detail::Rules& rules, const Context& context,
                engines::GameName name);

  std::optional<Nimber> grundy(Words state) override;
  detail::Result outcome(Words state) override;
  bool has_value(Words state, Nimber value) override;
  detail::Result outcome_of_sum(const std::vector<Position>& parts) override;
  std::optional<std::int64_t> margin(Words state) override;

  /// A hint that these positions will be asked about.
  void expect_sweep(Extent extent);
  /// Over the sweep that is expected. Empty if its positions must be visited one by one, at least for now.
  std::optional<native::Sums> total(const native::Survey& survey, bool with_values);
  /// Whether there has been enough work to be worth compiling.
  bool compiles() const { return policy_.may_compile; }
  /// How many questions native code has given up on.
  std::uint64_t interpreted() const { return given_up_; }
  /// Of the pruned search.
  std::uint64_t nodes() const { return pruned_ ? pruned_->nodes() : 0; }

 private:
  using Goal = native::Goal;

  using Parts = std::vector<Position>;

  /// An answer that was given, and how to ask for it again.
  struct Given {
    Parts parts;
    std::function<Int(detail::Engine&, const Parts&)> question;
    Int answer;
  };

  template <class Question>
  std::optional<Int> interpret(Steps allowed, Question question);
  Int answer(Words state, Goal goal);
  Int given(Words state, Goal goal, Int found);
  void remember(Given answer);
  bool confirms(const native::Table& table, Words state);
  void abandon_plan(const Disagreement& fault);
  template <class Question>
  std::optional<Int> by_pruning(const std::vector<Position>& parts, Question question);
  bool may_prune() const;
  bool suits_pruning(Words state);
  std::optional<Int> natively(Words state, Goal goal);
  std::optional<Int> by_table(Words state, Goal goal);
  std::optional<Int> by_bits(Words state, Goal goal);
  void audit_search(Words root, const PlanAudit::Answers& answers);
  std::optional<Int> by_search(Words state, Goal goal, Int most);
  native::Table* table_for(const native::Box& box, Goal goal);
  const plan::Layout* streaming_layout();
  Planner::Form form_for(const native::Box& box);
  template <class Work>
  auto attempt(Work work) -> decltype(work());

  Planner* planner_;
  PlanAudit* audit_;
  detail::Rules rules_;
  detail::WalkEngine interpreter_;
  Steps interpreted_steps_ = 0;
  native::CompilePolicy policy_;
  Extent expected_;
  bool has_numbers_;          // in every field
  bool not_cached_ = false;   // so native code must wait until the job is worth compiling
  bool interpreted_ = false;  // for good
  std::vector<Given> given_;
  bool remembers_ = true;       // whether those are all the answers that rest on native code
  std::uint64_t searched_ = 0;  // positions that were asked about
  std::uint64_t given_up_ = 0;
  Int allowance_ = 0;       // the steps that a search may take before a table is considered again
  bool tableless_ = false;  // a table has failed
  std::map<std::pair<const plan::Layout*, bool>, native::Table> tables_;  // and whether it is a sieve
  UnrolledTables unrolled_;
  std::unique_ptr<SetSolver> sets_;
  int universes_ = 0;  // that were sought for that
  std::map<std::pair<std::size_t, Goal>, native::Search> searches_;
  native::Table* values_ = nullptr;  // the last that were used
  native::Table* outcomes_ = nullptr;
  engines::GameName name_;
  bool prunes_;  // until the game proves unsuited
  native::Listers listers_;
  std::optional<engines::SearchEngine> pruned_;
};

/// A sentence or two: the plan for play from the position, which may be empty, and what would make it faster.
std::string describe_plan(Planner& planner, Words state, const Context& context);

}  // namespace grundy::rules
