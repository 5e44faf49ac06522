#include "lang/eval/elements.hpp"

namespace grundy::lang {

bool is_stepped(const Node& list) {
  const auto over_stepped = [](const Expr& clause) { return clause->op == Op::each && is_stepped(clause->arg(0)); };
  return Cursor::makes(list.op) || (list.op == Op::comprehension && std::ranges::any_of(list.args, over_stepped));
}

Elements::Elements(Evaluator& evaluator, const Node& list) : evaluator_(&evaluator), depth_(list.depth) {
  if (list.op == Op::comprehension && is_stepped(list)) {
    comprehension_ = &list;
    return;
  }
  arena_ = std::make_unique<Arena>(evaluator.arena().budget());
  const Arena::Frame frame(evaluator.arena());
  cursor_ = evaluator.open(list, *arena_);
}

std::optional<Value> Elements::next() {
  if (comprehension_ != nullptr) {
    return next_binding() ? std::optional(evaluator_->value(comprehension_->arg(0))) : std::nullopt;
  }
  if (!arena_) return std::nullopt;
  arena_->budget().poll();
  const Arena::Frame frame(*arena_);
  Item element;
  if (!cursor_.next(element, *arena_)) return std::nullopt;
  return depth_ == 1 ? Value{element.number} : Value{0, List::copy_of(element.list)};
}

void Elements::bind(const Open& open) {
  const Node& each = comprehension_->arg(open.clause);
  evaluator_->set(each.slot(), open.element);
  if (each.args.size() > 1) evaluator_->take_apart(each.arg(1), open.element.list.value_or(List()));
}

bool Elements::next_binding() {
  // Since the last call, another copy of this comprehension may have used the same slots.
  for (std::size_t i = 0; i + 1 < open_.size(); ++i) bind(open_[i]);
  std::size_t clause = 1;
  for (bool forward = !std::exchange(started_, true); !forward || clause < comprehension_->args.size();) {
    if (forward && comprehension_->arg(clause).op != Op::each) {
      forward = evaluator_->truth(comprehension_->arg(clause++));
      continue;
    }
    if (forward) open_.push_back({clause, Elements(*evaluator_, comprehension_->arg(clause).arg(0))});
    if (open_.empty()) return false;
    std::optional<Value> element = open_.back().rest.next();
    forward = element.has_value();
    if (!element) {
      open_.pop_back();
      continue;
    }
    open_.back().element = std::move(*element);
    bind(open_.back());
    clause = open_.back().clause + 1;
  }
  return true;
}

}  // namespace grundy::lang
