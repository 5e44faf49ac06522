// The names that every layer of the engine uses. Those of range-v3 say a loop as a pipeline, outside the hot paths; a
// temporary cannot be piped into a view.
#pragma once

#include <grundy/detail/factor.hpp>
#include <grundy/detail/reply.hpp>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/transform.hpp>

namespace grundy {

using detail::Budget, detail::Buffer, detail::Int128, detail::Position, detail::Steps, detail::Words;
using ranges::to_vector, ranges::views::filter, ranges::views::transform;

/// Memory that counts against a budget for as long as this lives.
class Charge {
 public:
  explicit Charge(Budget& budget, std::size_t bytes = 0) : budget_(&budget) { add(bytes); }
  Charge(Charge&& other) noexcept : budget_(other.budget_), bytes_(std::exchange(other.bytes_, 0)) {}
  Charge& operator=(Charge&&) = delete;
  ~Charge() { clear(); }

  void add(std::size_t bytes) {
    budget_->charge(bytes);
    bytes_ += bytes;
  }
  void clear() { budget_->refund(std::exchange(bytes_, 0)); }

 private:
  Budget* budget_;
  std::size_t bytes_ = 0;
};

}  // namespace grundy
