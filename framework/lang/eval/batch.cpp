// Lazy operators are evaluated eagerly here. If any lane faults, the whole batch is redone by the scalar
// evaluator, which decides whether the fault is real.
#include "lang/eval/batch.hpp"

namespace grundy::lang {

void Batch::evaluate(const Node& formula, std::span<const Binding> bindings, std::size_t size, Int* out) {
  bindings_ = bindings;
  size_ = size;
  faulted_ = false;
  Operand result;
  try {
    result = operand(formula, out, 0);
  } catch (const Fault&) {
    faulted_ = true;
  }
  if (faulted_) result = lane_by_lane(formula, out);
  if (result.column == nullptr) {
    std::fill_n(out, size, result.number);
  } else if (result.column != out) {
    std::copy_n(result.column, size, out);
  }
}

Int* Batch::scratch(std::size_t index) {
  if (index >= scratch_.size()) scratch_.resize(index + 1);
  return scratch_[index].data();
}

Batch::Operand Batch::operand(const Node& node, Int* out, std::size_t spare) {
  if (node.op == Op::number) return {nullptr, node.value};
  if (node.op == Op::variable) {
    const auto bound = std::ranges::find(bindings_, node.slot(), &Binding::slot);
    return bound != bindings_.end() ? Operand{bound->values} : Operand{nullptr, (*scalars_)[node.slot()]};
  }
  scalars_->arena().budget().poll();
  if (is_binary(node.op) || is_connective(node.op)) return binary(node, out, spare);
  if (is_unary(node.op)) {
    const Operand a = operand(node.arg(0), out, spare);
    for (std::size_t i = 0; i < (a.column != nullptr ? size_ : 1); ++i) {
      const std::optional<Int> result = scalars_->function(node.op, a[i]);
      faulted_ = faulted_ || !result;
      out[i] = result.value_or(0);
    }
    return a.column != nullptr ? Operand{out} : Operand{nullptr, out[0]};
  }
  if (node.op == Op::choose) {
    const Operand condition = operand(node.arg(0), out, spare);
    if (condition.column == nullptr) return operand(node.arg(condition.number != 0 ? 1 : 2), out, spare);
    const Operand yes = operand(node.arg(1), scratch(spare), spare + 1);
    const Operand no = operand(node.arg(2), scratch(spare + 1), spare + 2);
    for (std::size_t i = 0; i < size_; ++i) out[i] = condition[i] != 0 ? yes[i] : no[i];
    return {out};
  }
  return lane_by_lane(node, out);
}

template <Op Operator>
void Batch::combine(Op op, Operand a, Operand b, Int* out) {
  const auto run = [&, size = size_](auto left, auto right) {
    bool fine = true;
    for (std::size_t i = 0; i < size; ++i) {
      Int result = 0;
      if (!try_apply(Operator == Op::name ? op : Operator, left(i), right(i), result)) [[unlikely]] {
        fine = false;
        break;
      }
      out[i] = result;
    }
    faulted_ = faulted_ || !fine;
  };
  const auto column = [](Operand from) { return [from](std::size_t i) { return from.column[i]; }; };
  const auto constant = [](Operand from) { return [from](std::size_t /*i*/) { return from.number; }; };
  if (a.column == nullptr) {
    run(constant(a), column(b));
  } else if (b.column == nullptr) {
    run(column(a), constant(b));
  } else {
    run(column(a), column(b));
  }
}

Batch::Operand Batch::binary(const Node& node, Int* out, std::size_t spare) {
  const Operand a = operand(node.arg(0), out, spare);
  if (a.column == nullptr && is_connective(node.op) && (a.number != 0) == (node.op == Op::logical_or)) {
    return {nullptr, node.op == Op::logical_and ? 0 : 1};
  }
  const Operand b = operand(node.arg(1), scratch(spare), spare + 1);
  if (faulted_) return {};
  scalars_->arena().budget().poll();
  if (a.column == nullptr && b.column == nullptr) {
    const std::optional<Int> result = apply(node.op, a.number, b.number);
    faulted_ = !result;
    return {nullptr, result.value_or(0)};
  }
  // The common operators get loops of their own; Op::name stands for any other.
  switch (node.op) {
    case Op::add: combine<Op::add>(node.op, a, b, out); break;
    case Op::subtract: combine<Op::subtract>(node.op, a, b, out); break;
    case Op::multiply: combine<Op::multiply>(node.op, a, b, out); break;
    case Op::greater_equal: combine<Op::greater_equal>(node.op, a, b, out); break;
    case Op::equal: combine<Op::equal>(node.op, a, b, out); break;
    case Op::logical_and: combine<Op::logical_and>(node.op, a, b, out); break;
    default:
      scalars_->arena().budget().poll(static_cast<Steps>(size_) * (traits(node.op).is_function() ? 30 : 2));
      combine<Op::name>(node.op, a, b, out);
  }
  return {out};
}

Batch::Operand Batch::lane_by_lane(const Node& node, Int* out) {
  if (std::ranges::none_of(bindings_, [&](const Binding& bound) { return mentions(node, bound.slot); })) {
    return {nullptr, scalars_->number(node)};
  }
  for (std::size_t i = 0; i < size_; ++i) {
    for (const Binding& bound : bindings_) (*scalars_)[bound.slot] = bound.values[i];
    out[i] = scalars_->number(node);
  }
  return {out};
}

}  // namespace grundy::lang
