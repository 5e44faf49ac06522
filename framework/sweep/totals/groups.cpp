#include "sweep/totals/groups.hpp"

namespace grundy::sweep {

Tally& Groups::open(const lang::Value& key) {
  if (const auto found = tallies_.find(key); found != tallies_.end()) return found->second;
  if (in_order_) close();
  constexpr std::size_t per_group = 192;
  constexpr std::size_t per_element = 16;
  charge_.add(per_group + (key.list ? per_element * static_cast<std::size_t>(lang::stored_size(*key.list)) : 0));
  return tallies_[key];
}

void Groups::close() {
  for (const auto& [key, tally] : std::exchange(tallies_, {})) {
    if (!in_order_) budget_->poll();
    report_(key, tally);
  }
  charge_.clear();
}

}  // namespace grundy::sweep
