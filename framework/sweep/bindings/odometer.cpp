#include "sweep/bindings/odometer.hpp"

#include "lang/eval/packing.hpp"

namespace grundy::sweep {
namespace {

/// A value that cannot be put in form is left as it is, for the position that has it to be refused.
lang::Value in_form(const Binding& binding, const lang::Type& form, const lang::Value& value) {
  try {
    return lang::kept_form(form, value, binding.name);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    return value;
  }
}

}  // namespace

Odometer::Odometer(std::span<const Binding> bindings, lang::Evaluator& evaluator, const Budget& budget)
    : bindings_(bindings), evaluator_(&evaluator), budget_(&budget), wheels_(bindings.size()) {}

bool Odometer::next() {
  std::size_t level = running_ ? wheels_.size() : 0;  // the wheels before it are set
  for (bool forward = !running_; forward ? level < wheels_.size() : level > 0;) {
    budget_->poll(100);
    if (forward) {
      wheels_[level] = {};
    } else {
      --level;
    }
    forward = step(level);
    if (forward) ++level;
  }
  running_ = wheels_.empty() ? !running_ : level != 0;
  return running_;
}

bool Odometer::step(std::size_t level) {
  const Binding& binding = bindings_[level];
  Wheel& wheel = wheels_[level];
  if (binding.stored) return step_stored(binding, wheel);
  if (binding.text) return wheel.item++ == 0;
  while (wheel.next == wheel.values.size()) {
    if (const std::optional<lang::Value> made = wheel.made ? wheel.made->next() : std::nullopt) {
      set(binding, *made);
      return true;
    }
    if (wheel.item == binding.items.size()) return false;
    const Node& item = *binding.items[wheel.item];
    wheel = {.item = wheel.item + 1};
    if (item.depth <= binding.variable->depth) {
      set(binding, evaluator_->value(item));
      return true;
    }
    if (lang::is_stepped(item)) {
      wheel.made = std::make_unique<lang::Elements>(*evaluator_, item);
    } else {
      wheel.values = evaluator_->list(item);
    }
  }
  set(binding, wheel.values.at(wheel.next++));
  return true;
}

bool Odometer::step_stored(const Binding& binding, Wheel& wheel) {
  const Stored& stored = *binding.stored;
  if (wheel.item == static_cast<std::size_t>(stored.beside ? 1 : stored.size)) return false;
  if (!stored.beside) *binding.place = static_cast<Int>(wheel.item);
  ++wheel.item;
  if (binding.variable) set(binding, stored.at(*binding.place));
  return true;
}

void Odometer::set(const Binding& binding, const lang::Value& value) {
  evaluator_->set(binding.variable->slot(), binding.form ? in_form(binding, *binding.form, value) : value);
  if (&binding == watched_) watcher_(evaluator_->value(*binding.variable));
}

Odometer::Run Odometer::run() const {
  const Wheel& wheel = wheels_.back();
  return {(*evaluator_)[bindings_.back().variable->slot()],
          wheel.values.is_range() ? wheel.values.size() - wheel.next + 1 : 1};
}

void Odometer::skip(Int count) {
  Wheel& wheel = wheels_.back();
  for (Int i = 0; watched_ == &bindings_.back() && i < count; ++i) watcher_(wheel.values.at(wheel.next + i));
  wheel.next += count;
}

void Odometer::watch(const Binding& binding, Watcher watcher) {
  watched_ = &binding;
  watcher_ = std::move(watcher);
}

}  // namespace grundy::sweep
