#include "rules/set_solver.hpp"

#include "lang/eval/packing.hpp"
#include "rules/native/code.hpp"

namespace grundy::rules {

bool SetSolver::suits(const lang::RuleSet& rules, Words state) {
  return rules.fields.size() == 1 && rules.types[0].depth() > 0 && rules.types[0].levels[0] == lang::Order::set &&
         state[0] <= 0 && !rules.splits() && !rules.scores() && rules.canonical.empty();
}

std::unique_ptr<SetSolver> SetSolver::of(Planner& planner, Words state, const Context& context) {
  constexpr Steps effort = 500 * engines::million;
  const lang::Type& type = planner.rules().types[0];
  lang::Arena arena(*context.budget);
  const Int* next = state.data();
  const lang::View root = unpack(type, next, arena);
  std::unique_ptr<SetSolver> solver;
  const auto make = [&] {
    plan::Universe universe(planner.rules(), planner.constants(), root);
    const auto is_small = [](const lang::Value& element) {
      return !element.list && element.number >= 0 && element.number < native::mask_size;
    };
    if (!std::ranges::all_of(universe.elements, is_small))
      solver = std::make_unique<SetSolver>(std::move(universe), type, context);
  };
  detail::succeeds(Error::Kind::bad_input, [&] { engines::within(effort, *context.budget, make); });
  return solver;
}

SetSolver::SetSolver(plan::Universe universe, const lang::Type& type, const Context& context)
    : universe_(std::move(universe)),
      type_(&type),
      misere_(context.misere()),
      budget_(context.budget),
      arena_(*budget_),
      memos_{Memo(*budget_), Memo(*budget_)},
      options_((universe_.elements.size() + 1) * universe_.moves.size() + 1) {}

std::optional<SetSolver::Bits> SetSolver::bits_of(Words state) {
  const lang::Arena::Frame frame(arena_);
  const Int* next = state.data();
  return universe_.bits_of(unpack(*type_, next, arena_));
}

void SetSolver::Memo::prepare(std::size_t elements) {
  constexpr std::size_t most_direct = 26;
  if (cells_.size() != 0) return;
  const bool is_direct = elements <= most_direct && (std::size_t{8} << elements) < cells_.budget().room();
  is_direct ? cells_.grow_to(std::size_t{1} << elements) : grow();
}

inline void SetSolver::Memo::prefetch(Bits set) const {
  __builtin_prefetch(cells_.data() + home_of(set));
  if (sets_.size() != 0) __builtin_prefetch(sets_.data() + home_of(set));
}

inline std::size_t SetSolver::Memo::place_of(Bits set) const {
  std::size_t place = home_of(set);
  while (sets_.size() != 0 && sets_[place] != ~set && sets_[place] != 0) place = (place + 1) & (sets_.size() - 1);
  return place;
}

void SetSolver::Memo::put(Bits set, std::uint8_t cell) {
  if (sets_.size() != 0 && used_ > sets_.size() / 3) grow();
  const std::size_t place = place_of(set);
  cells_[place] = cell;
  if (sets_.size() != 0) sets_[place] = ~set;
  ++used_;
}

void SetSolver::Memo::grow() {
  Memo grown(cells_.budget());
  grown.sets_.grow_to(std::max<std::size_t>(2 * sets_.size(), 1024));
  grown.cells_.grow_to(grown.sets_.size());
  grown.shift_ = std::countl_zero(grown.sets_.size() - 1);
  for (std::size_t place = 0; place < sets_.size(); ++place) {
    cells_.budget().poll(4);
    if (sets_[place] != 0) grown.put(~sets_[place], cells_[place]);
  }
  *this = std::move(grown);
}

/// Play ends within 63 moves, so the values fit a word and the recursion is shallow.
template <bool IsOutcome>
std::uint8_t SetSolver::expand(Bits set, Bits* options) {
  Memo& memo = memos_[IsOutcome ? 1 : 0];
  budget_->poll(20 + 2 * std::ssize(universe_.moves));
  Bits* end = options;
  for (const auto& [tested, needed, kept, added] : universe_.moves) {
    *end = (set & kept) | added;
    end += (set & tested) == needed ? 1 : 0;
  }
  for (const Bits option : std::span(options, end)) memo.prefetch(option);
  // Known options go first. Their look-ups overlap, and one of them may settle an outcome.
  Bits seen = 0;
  Bits* unknown = options;
  for (const Bits option : std::span(options, end)) {
    const std::uint8_t cell = memo.find(option);
    seen |= Bits{cell != 0} << ((cell - 1) & 63);
    *unknown = option;
    unknown += cell == 0 ? 1 : 0;
  }
  for (const Bits option : std::span(options, unknown)) {
    if (IsOutcome && (seen & 1) != 0) break;
    const std::uint8_t cell = memo.find(option);
    seen |= Bits{1} << ((cell != 0 ? cell : expand<IsOutcome>(option, unknown)) - 1);
  }
  const int value = misere_ && end == options ? 1 : std::countr_one(seen);
  const auto cell = static_cast<std::uint8_t>((IsOutcome ? std::min(value, 1) : value) + 1);
  memo.put(set, cell);
  return cell;
}

Int SetSolver::solve(Words state, bool outcome) {
  Memo& memo = memos_[outcome ? 1 : 0];
  memo.prepare(universe_.elements.size());
  const Bits set = bits_of(state).value_or(0);
  if (memo.find(set) != 0) return memo.find(set) - 1;
  return (outcome ? expand<true>(set, options_.data()) : expand<false>(set, options_.data())) - 1;
}

PlanAudit::Answers SetSolver::answers(bool outcome) {
  using Kind = PlanAudit::Answers::Kind;
  const auto find = [this, outcome](Words state) -> std::optional<Int> {
    const std::optional<Bits> set = bits_of(state);
    const std::uint8_t cell = set ? memos_[outcome ? 1 : 0].find(*set) : 0;
    return cell != 0 ? std::optional(cell - 1) : std::nullopt;
  };
  return {outcome ? Kind::outcomes : Kind::values, find, true};
}

}  // namespace grundy::rules
