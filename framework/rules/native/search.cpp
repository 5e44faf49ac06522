#include "rules/native/search.hpp"

#include <fmt/format.h>

namespace grundy::rules::native {
namespace {

constexpr Int most_direct = Int{1} << 28;
constexpr std::size_t bytes_per_descent = 1 << 15;  // about what the interpreter's stack takes for as many moves

bool is_same(const lang::Value& a, const lang::Value& b) { return a.number == b.number && a.list == b.list; }

}  // namespace

Search::Search(const plan::Shape& shape, Goal goal, const CompilePolicy& policy)
    : shape_(&shape),
      goal_(goal),
      policy_(&policy),
      masks_(std::ranges::any_of(shape.rules->types, is_flat_set)),
      arena_(*policy.context->budget),
      root_(shape.rules->fields.size()),
      arguments_(root_.size() + 1),
      results_(root_.size()) {}

bool Search::is_word(std::size_t field) const {
  const lang::Type& type = shape_->rules->types[field];
  return type.depth() == 0 || (masks_ && is_flat_set(type));
}

/// False if a set does not fit a word, though it must.
bool Search::read(Words state) {
  const Int* next = state.data();
  for (std::size_t i = 0; i < root_.size(); ++i) {
    const lang::Type& type = shape_->rules->types[i];
    const lang::Arena::Frame frame(arena_);
    if (is_word(i) && type.depth() > 0 && *next < 0) return false;
    root_[i] = is_word(i) ? lang::Value{*next++} : lang::Value{0, lang::List::copy_of(unpack(type, next, arena_))};
  }
  if (root_.size() == 1 && is_word(0) && root_[0].number >= direct_ && root_[0].number < most_direct) {
    const auto wanted = std::bit_ceil(static_cast<std::size_t>(root_[0].number) + 1);
    if (wanted < arena_.budget().room() / 8) direct_ = static_cast<Int>(wanted);
  }
  return true;
}

std::optional<Int> Search::solve(Words state, Int most) {
  while (!faulted_) {
    try {
      if (!read(state)) throw Halted(Halt::fault);
      if (!module_) module_.emplace(search_program(*shape_, goal_, masks_, policy_->context->misere()), *policy_);
      return decoded(descend(most));
    } catch (const Halted& halted) {
      if (halted.why == Halt::values) break;
      if (halted.why == Halt::arena && module_->grow_arena()) continue;
      module_.reset();
      outgrown_ = halted.why == Halt::size;
      faulted_ = outgrown_ || !std::exchange(masks_, false);  // it may only be that a set has outgrown its word
    }
  }
  return std::nullopt;
}

Int Search::decoded(Int result) const {
  return goal_ != Goal::margin ? result : static_cast<Int>(static_cast<Word>(result) >> 1) ^ -(result & 1);
}

PlanAudit::Answers Search::answers() {
  using Kind = PlanAudit::Answers::Kind;
  const Kind kind = goal_ == Goal::margin ? Kind::margins : goal_ == Goal::outcome ? Kind::outcomes : Kind::values;
  return {kind, [this](Words state) { return recall(state); }, true};
}

std::optional<Int> Search::recall(Words state) {
  const Int direct = direct_;
  const bool fits = read(state);
  direct_ = direct;
  while (fits && module_) {
    try {
      const Int result = run(root_, INT64_MAX, true);
      return result == -1 ? std::nullopt : std::optional(decoded(result));
    } catch (const Halted& halted) {
      if (halted.why != Halt::arena || !module_->grow_arena()) break;
    }
  }
  return std::nullopt;
}

Int Search::run(const Fields& fields, Int most, bool only_recalls) {
  arguments_[0] = direct_;
  module_->limit_steps(most);
  for (std::size_t i = 0; i < fields.size(); ++i)
    arguments_[i + 1] = fields[i].list ? module_->store(fields[i].list.value()) : fields[i].number;
  module_->run(only_recalls ? this : nullptr, arguments_.data(), results_.data());
  return results_[0];
}

Search::Fields Search::deep_position() const {
  Fields fields;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    fields.push_back(is_word(i) ? lang::Value{results_[i]}
                                : lang::Value{0, Module::load(results_[i], shape_->rules->types[i].depth())});
  }
  return fields;
}

Int Search::descend(Int most) {
  std::vector<Fields> waiting;
  Buffer<char> charge(arena_.budget());
  while (true) {
    try {
      const Int answer = run(waiting.empty() ? root_ : waiting.back(), most);
      if (waiting.empty()) return answer;
      waiting.pop_back();
    } catch (const Halted& halted) {
      if (halted.why != Halt::depth) throw;
      waiting.push_back(deep_position());
      // Play in a cycle makes this list periodic, which Brent's method finds.
      const std::size_t anchor = std::bit_floor(waiting.size() - 1);
      if (anchor > 0 && std::ranges::equal(waiting[anchor - 1], waiting.back(), is_same)) throw Halted(Halt::fault);
      charge.make_room(waiting.size() * bytes_per_descent);
      arena_.budget().report(fmt::format("searching, with {} deep positions waiting", waiting.size()));
    }
  }
}

}  // namespace grundy::rules::native
