// For a game that offers `heap_rules`, in normal play. It computes heaps in order, watches for a period
// that a theorem proves, and from then on answers any heap from that.
#pragma once

#include <grundy/detail/engine.hpp>

#include "engines/heap_checkpoint.hpp"
#include "kernels/heap/loss_sieve.hpp"
#include "kernels/heap/periodicity.hpp"

namespace grundy::engines {

/// The game's takes for heaps up to `last`.
HeapRules heap_rules(detail::Rules& rules, std::int64_t last);

class HeapEngine : public detail::Engine {
 public:
  HeapEngine(const detail::Rules& rules, const std::string& name, const Context& context);

  std::optional<Nimber> grundy(Words state) override;
  detail::Result outcome(Words state) override;
  void fill_values(Position state, std::size_t field, Words heaps, std::int64_t* values) override;
  void expect(std::int64_t last_heap) override {
    expected_ = static_cast<std::size_t>(std::max<std::int64_t>(last_heap, 0));
  }

  /// Computes the heaps below `size`, or fewer if a period is proved first.
  void extend(std::size_t size);
  kernels::HeapSequence& sequence() { return sequence_; }
  const std::optional<kernels::Period>& period() const { return period_; }

 private:
  bool may_repeat_before(std::size_t heap) const;
  void reach(std::size_t heap);
  void look_for_period();

  detail::Rules rules_;
  kernels::HeapSequence sequence_;
  std::optional<kernels::PeriodTheorem> theorem_;
  std::optional<kernels::Period> period_;
  std::optional<HeapCheckpoint> checkpoint_;
  std::optional<kernels::LossSieve> sieve_;  // for outcomes, where no period is to be hoped for
  std::size_t expected_ = 0;
  std::size_t next_look_ = 0;
};

}  // namespace grundy::engines
