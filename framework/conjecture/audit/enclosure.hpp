// Interval arithmetic, by which the auditor looks through 10^18 moves. It is the auditor's own, so that a fault in the
// provers' bounds cannot hide behind the same fault here.
#pragma once

#include <grundy/detail/factor.hpp>

#include "lang/eval/evaluator.hpp"

namespace grundy::conjecture::audit {

/// The integers from `low` to `high`.
struct Enclosure {
  Int low = INT64_MIN;
  Int high = INT64_MAX;

  static Enclosure only(Int value) { return {value, value}; }
  bool has(Int value) const { return low <= value && value <= high; }
  bool is_zero() const { return low == 0 && high == 0; }
};

/// Encloses a formula's values while some variables run over intervals. The others have the evaluator's values.
class Encloser {
 public:
  explicit Encloser(lang::Evaluator& evaluator) : evaluator_(&evaluator) {}

  void open(std::size_t slot, Enclosure values) { open_.emplace_back(slot, values); }
  void close_all() { open_.clear(); }

  /// It has every value that the evaluator would give without a fault.
  Enclosure of(const Node& formula);
  Enclosure elements_of(const Node& list);
  /// About how many steps the evaluator could need, since nothing stops it in the middle of a list.
  double work(const Node& formula);

 private:
  Enclosure of_others(const Node& formula);

  lang::Evaluator* evaluator_;
  std::vector<std::pair<std::size_t, Enclosure>> open_;
};

/// Whether the formula's work can depend on its variables.
bool has_loops(const Node& formula);

}  // namespace grundy::conjecture::audit
