#include "rules/unrolled_tables.hpp"

#include "lang/eval/packing.hpp"
#include "rules/plan/unrolling.hpp"

namespace grundy::rules {

/// A table has a cell for each order of a multiset, so a long one is better off in a search.
UnrolledTables::Numbers UnrolledTables::read(Words state) {
  constexpr Int longest_multiset = 5;
  constexpr Int most_numbers = 8;
  const lang::Arena::Frame frame(arena_);
  Numbers found;
  for (const Int* next = state.data(); const lang::Type& type : planner_->rules().types) {
    if (type.depth() > 1 || (type.depth() == 1 && type.levels[0] == lang::Order::set)) return {};
    const lang::View list = type.depth() == 0 ? lang::View(next++, 1) : unpack(type, next, arena_);
    const bool is_long = type.depth() == 1 && type.levels[0] == lang::Order::multiset && list.size() > longest_multiset;
    if (is_long || list.size() == 0 || std::ssize(found.fields) + list.size() > most_numbers) return {};
    found.lengths.push_back(list.size());
    for (Int i = 0; i < list.size(); ++i) {
      if (type.depth() == 1 && list[i] < 0) return {};  // a table may have a cell for it, but never fills that
      found.fields.push_back(list[i]);
    }
  }
  return found;
}

void UnrolledTables::make(Plan& found, const std::vector<Int>& lengths) {
  found.rules = plan::unrolled(planner_->rules(), planner_->constants(), lengths);
  const plan::Shape& shape =
      found.shape.emplace(found.rules, planner_->constants(), plan::Shape::Scope{Planner::sizes[0]});
  if (plan::keeps_to_its_fields(shape)) found.layout = plan::Layout::of(shape, false);
  if (found.layout) found.table.emplace(*found.layout, false, *policy_, nullptr);
}

native::Table* UnrolledTables::table_for(Words state) {
  const std::vector<Int> lengths = read(state).lengths;
  if (lengths.empty() || planner_->rules().splits() || !planner_->rules().canonical.empty()) return nullptr;
  const auto [place, is_new] = plans_.try_emplace(lengths);
  Plan& found = place->second;
  if (is_new) detail::succeeds(Error::Kind::bad_input, [&] { make(found, lengths); });
  return found.table ? &*found.table : nullptr;
}

PlanAudit::Answers UnrolledTables::answers(Words state) {
  const native::Table* const table = table_for(state);
  const auto find = [this, table, lengths = read(state).lengths](Words position) {
    const Numbers numbers = read(position);
    return numbers.lengths == lengths ? table->find(numbers.fields) : std::nullopt;
  };
  return {table->answers().kind, find};
}

}  // namespace grundy::rules
