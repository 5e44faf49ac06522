#include "engines/choice.hpp"

namespace grundy::engines {
namespace {

class MisereHeapEngine : public detail::Engine {
 public:
  MisereHeapEngine(const detail::Rules& rules, kernels::PeriodTheorem theorem, std::unique_ptr<detail::Engine> general)
      : general_(std::move(general)), theorem_(theorem), values_(rules.budget()) {}

  std::optional<Nimber> grundy(Words state) override {
    if (state[0] < 0) return general_->grundy(state);
    const auto heap = static_cast<std::size_t>(state[0]);
    while (heap >= size_ && !period_) {
      if (size_ == values_.size()) {
        period_ = theorem_.prove({&values_, size_});
        values_.grow_to(size_ + size_ / 4 + 64);
      }
      values_.set(size_, general_->required_grundy(std::array{static_cast<std::int64_t>(size_)}));
      ++size_;
    }
    return values_[period_ ? period_->fold(heap) : heap];
  }

  std::optional<Nimber> grundy_of_sum(const std::vector<Position>& parts) override {
    return general_->grundy_of_sum(parts);
  }
  detail::Result outcome_of_sum(const std::vector<Position>& parts) override { return general_->outcome_of_sum(parts); }

 private:
  std::unique_ptr<detail::Engine> general_;
  kernels::PeriodTheorem theorem_;
  std::optional<kernels::Period> period_;
  detail::NarrowArray values_;
  std::size_t size_ = 0;
};

}  // namespace

std::unique_ptr<detail::Engine> misere_heap_engine(const detail::Rules& rules, kernels::PeriodTheorem theorem,
                                                   std::unique_ptr<detail::Engine> general) {
  return std::make_unique<MisereHeapEngine>(rules, theorem, std::move(general));
}

}  // namespace grundy::engines
