#include <cmath>

#include "engines/choice.hpp"
#include "kernels/subset/subset_sweep.hpp"

namespace grundy::engines {
namespace {

using kernels::SubsetSweep;

/// The bits of `word` that are in `kept`, moved together.
std::uint64_t compress(std::uint64_t word, std::uint64_t kept) {
  std::uint64_t packed = 0;
  for (int to = 0; kept != 0; kept &= kept - 1, ++to) packed |= ((word >> std::countr_zero(kept)) & 1) << to;
  return packed;
}

/// How many subsets weigh less than the limit, blockers aside; exact for small limits, else all of them.
double light_subsets(const Items& shape) {
  constexpr std::int64_t max_counted = 1 << 16;
  if (shape.limit > max_counted) return std::exp2(static_cast<double>(shape.items.size()));
  std::vector<double> by_weight(static_cast<std::size_t>(std::max<std::int64_t>(shape.limit, 1)));
  by_weight[0] = 1;
  for (const Items::Item& item : shape.items) {
    const auto weight = static_cast<std::size_t>(item.weight);
    for (std::size_t total = by_weight.size(); total-- > weight;) by_weight[total] += by_weight[total - weight];
  }
  return std::reduce(by_weight.begin(), by_weight.end());
}

bool sweep_pays(const Items& shape, const Budget& budget) {
  constexpr double walk_cost = 2000;        // of one position, in swept positions
  constexpr std::size_t always_quick = 28;  // blockers can leave almost nothing to walk, so past this they rule it out
  const std::size_t count = shape.items.size();
  const bool blocked =
      std::ranges::any_of(shape.items, [](const Items::Item& item) { return item.blockers.bits != 0; });
  return count <= (blocked ? always_quick : SubsetSweep::max_items) && SubsetSweep::bytes_for(count) <= budget.room() &&
         light_subsets(shape) * walk_cost >= std::exp2(static_cast<double>(count));
}

class SubsetEngine : public detail::Engine {
 public:
  SubsetEngine(const detail::Rules& rules, const Context& context)
      : rules_(rules.fork()), threads_(context.threads), convention_(context.convention), walk_(rules, convention_) {
    const Words reply = rules_.ask(rules.table().items, {});
    for (std::size_t i = 1; i + 1 < reply.size(); i += 2) {
      if (reply[i] < 0) throw Error("the game's items have a negative weight");
      shape_.items.push_back({reply[i], {static_cast<std::uint64_t>(reply[i + 1])}});
    }
    if (reply.empty() || shape_.items.size() > 64) throw Error("a game can have at most 64 items");
    shape_.limit = reply[0];
  }

  std::optional<Nimber> grundy(Words state) override {
    return sweeps(state) ? sweep_->grundy(compress(static_cast<std::uint64_t>(state[0]), open_)) : walk_.grundy(state);
  }
  detail::Result outcome(Words state) override {
    if (!sweeps(state)) return walk_.outcome(state);
    return detail::loss_if(sweep_->is_loss(compress(static_cast<std::uint64_t>(state[0]), open_)));
  }

 private:
  /// Only a position without moves can have an ending of its own, so those are left to the game.
  bool sweeps(Words state) {
    if (rules_.options(state).words.empty()) return false;
    const auto used = static_cast<std::uint64_t>(state[0]);
    if (!base_ || (*base_ & ~used) != 0) start_from(base_.value_or(used) & used);
    return sweep_ != nullptr && (used & ~(*base_ | open_)) == 0;
  }

  /// Plans for all the positions that have used at least these items.
  void start_from(std::uint64_t used) {
    sweep_.reset();
    base_ = used;
    open_ = 0;
    Items rest{{}, shape_.limit};
    for (std::size_t i = 0; i < shape_.items.size(); ++i) {
      const Items::Item& item = shape_.items[i];
      if (((used >> i) & 1) != 0) {
        rest.limit = std::max<std::int64_t>(rest.limit, item.weight) - item.weight;
      } else if ((item.blockers.bits & used) == 0) {
        open_ |= std::uint64_t{1} << i;
        rest.items.push_back(item);
      }
    }
    for (Items::Item& item : rest.items) item.blockers.bits = compress(item.blockers.bits, open_);
    if (sweep_pays(rest, rules_.budget()))
      sweep_ = std::make_unique<SubsetSweep>(std::move(rest), convention_, threads_, rules_.budget());
  }

  detail::Rules rules_;
  int threads_;
  Convention convention_;
  detail::WalkEngine walk_;
  Items shape_;
  std::optional<std::uint64_t> base_;
  std::uint64_t open_ = 0;  // the items of the sweep
  std::unique_ptr<SubsetSweep> sweep_;
};

}  // namespace

std::unique_ptr<detail::Engine> subset_engine(const detail::Rules& rules, const Context& context) {
  return std::make_unique<SubsetEngine>(rules, context);
}

}  // namespace grundy::engines
