// A dense table of a game's positions, which native code fills as far as it is needed.
#pragma once

#include "rules/native/grid.hpp"
#include "rules/native/module.hpp"
#include "rules/plan_audit.hpp"

namespace grundy::rules::native {

/// A range for each field.
using Box = std::vector<lang::Range>;

struct Sums {
  Int selected = 0;
  Int left_out = 0;
  Int sum = 0;
  Int keys = 0;               // their sum, each less the first
  std::vector<Int> groups{};  // for each key of `Survey::by`, a count and a sum
};

double volume_of(std::span<const Int> extents);

/// What it fills or totals is audited at once, which throws `Disagreement`.
class Table {
 public:
  /// A sieve keeps only whether each position loses. Without an `audit`, that is the caller's task.
  Table(const plan::Layout& layout, bool is_sieve, const CompilePolicy& policy, PlanAudit* audit);

  /// The value or the margin, or in a sieve 0 for a loss and 1 for a win. Empty if the table has not got that far.
  std::optional<Int> find(Words state) const;
  PlanAudit::Answers answers() const;
  struct Size {
    double cells;
    double steps;  // roughly, to fill them
  };
  /// Of a table that holds the box. Empty if there can be none.
  std::optional<Size> size_for(const Box& box) const;
  /// Solves the positions of the box, with room for those of `expected` if that fits. False if that is not possible,
  /// or the rules fault somewhere on the way. For one position of a large table, it may keep only the last few rows.
  bool cover(const Box& box, const Box& expected);
  /// Over a box that is covered. Empty if a formula faults or the claim fails.
  std::optional<Sums> total(const Survey& survey, const Box& box);
  /// The same without covering the box, for a layout with a `look_back`. It keeps only the last few rows.
  static std::optional<Sums> stream(const plan::Layout& layout, const Survey& survey, const Box& box,
                                    const CompilePolicy& policy, PlanAudit& audit);

 private:
  bool fits(const std::vector<Int>& extents) const;
  bool may_slide(const std::vector<Int>& extents) const;
  Int window_for(const std::vector<Int>& extents) const;
  void slide_to(Int end);
  void* origin();
  std::size_t row_bytes() const;
  bool holds(const std::vector<Int>& extents) const;
  Box with_room(Box box, const Box& expected) const;
  void lay_out(const std::vector<Int>& extents, bool slides);
  bool lay_out_for(const Box& box, const Box& expected, const std::vector<Int>& needed);
  bool fill(Int rows);
  bool widen();
  /// Of the cells from `first` up to `ends` along each axis.
  bool add_cells(Module& module, const Survey& survey, const std::vector<Int>& first, const std::vector<Int>& ends,
                 Sums& sums);
  bool add_rows(Module& module, const Survey& survey, Int first, Int end, Sums& sums);
  PlanAudit::Rows rows(Int first, Int end) const;
  void audit_totals(Module& module, const Survey& survey, Int first, Int end);
  Int rows_per_run(const std::vector<Int>& extents) const;
  Int rows_per_run() const;
  void audit_rows(Int first);
  std::vector<Int> arguments(Int first, Int last, Int capacity) const;

  const plan::Layout* layout_;
  const CompilePolicy* policy_;
  PlanAudit* audit_;
  Budget* budget_;
  Cell cell_;
  Int capacity_;  // a power of two above every value
  std::vector<Int> extents_;
  Box reached_;               // the positions that those are for
  std::vector<Int> weights_;  // for each axis its constant, and then its coefficient of each field
  std::vector<Int> inverse_;  // for each field its constant, and then its coefficient of each axis
  detail::NarrowArray cells_;
  std::vector<bool> short_lines_;
  Int window_ = 0;     // the rows that the cells have room for, if only the last are kept
  int restarts_ = 0;   // for rows that were not kept
  Int first_row_ = 0;  // the one that the cells begin with
  Int rows_ = 0;       // that are filled
  Int audited_ = 0;    // rows
  bool faulted_ = false;
  std::optional<Module> module_;
};

}  // namespace grundy::rules::native
