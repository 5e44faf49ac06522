#include "rules/plan/constants.hpp"

#include <algorithm>

namespace grundy::rules::plan {

void Constants::set(const Node& parameter, const lang::Value& value) {
  parameters_.push_back(parameter.slot());
  evaluator_.set(parameter.slot(), value);
}

bool Constants::is_closed(const Node& node) const {
  const auto varies = [&](const Node& variable) { return std::ranges::count(parameters_, variable.slot()) == 0; };
  return !has_free(node, varies) && !contains(node, [](const Node& part) { return part.op == Op::ask; });
}

const std::optional<lang::Value>& Constants::value(const Expr& formula) {
  static const std::optional<lang::Value> none;
  if (const auto found = known_.find(formula); found != known_.end()) return found->second;
  if (formula->op == Op::each || !is_closed(*formula)) return none;
  try {
    return known_[formula] = evaluator_.value(*formula);
  } catch (const lang::Fault&) {
    return known_[formula] = none;
  }
}

std::optional<lang::List> Constants::numbers(const Expr& formula) {
  if (formula->depth != 1) return std::nullopt;
  const std::optional<lang::Value>& found = value(formula);
  return found ? found->list : std::nullopt;
}

Expr Constants::fold(const Expr& formula) {
  if (formula->op == Op::number) return formula;
  if (formula->depth == 0) {
    if (const auto& found = value(formula)) return lang::number(found->number);
  }
  Expr folded = with_operands(formula, [&](const Expr& operand) { return fold(operand); });
  if (folded->args.empty() || folded->arg(0).op != Op::number) return folded;
  const bool first = folded->arg(0).value != 0;
  if (folded->op == Op::choose) return folded->args[first ? 1 : 2];
  if (folded->op == Op::logical_and && !first) return lang::number(0);
  if (folded->op == Op::logical_or && first) return lang::number(1);
  return folded;
}

}  // namespace grundy::rules::plan
