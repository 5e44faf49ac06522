#include "lang/algebra/constants.hpp"

#include "lang/algebra/simplify.hpp"

namespace grundy::lang {
namespace {

void widen_ends(const View& list, std::pair<Int, Int>& ends) {
  const Int stride = list.is_range() ? std::max<Int>(list.size() - 1, 1) : 1;
  for (Int128 i = 0; i < list.size(); i += stride) {
    const Item element = item_at(list, static_cast<Int>(i));
    if (list.is_nested()) {
      widen_ends(element.list, ends);
    } else {
      ends = {std::min(ends.first, element.number), std::max(ends.second, element.number)};
    }
  }
}

}  // namespace

void Constants::set(const Node& parameter, const Value& value) {
  parameters_.push_back(parameter.slot());
  evaluator_.set(parameter.slot(), value);
}

bool Constants::is_closed(const Node& node) const {
  const auto varies = [&](const Node& variable) { return std::ranges::count(parameters_, variable.slot()) == 0; };
  return !has_free(node, varies) && !contains(node, [](const Node& part) { return part.op == Op::ask; });
}

const std::optional<Value>& Constants::value(const Expr& formula) {
  static const std::optional<Value> none;
  if (const auto found = known_.find(formula); found != known_.end()) return found->second;
  if (formula->op == Op::each || !is_closed(*formula)) return none;
  try {
    return known_[formula] = evaluator_.value(*formula);
  } catch (const Fault&) {
    return known_[formula] = none;
  }
}

std::optional<List> Constants::numbers(const Expr& formula) {
  if (formula->depth != 1) return std::nullopt;
  const std::optional<Value>& found = value(formula);
  return found ? found->list : std::nullopt;
}

std::optional<std::pair<Int, Int>> Constants::ends(const Expr& formula) {
  if (const auto found = ends_.find(formula); found != ends_.end()) return found->second;
  const std::optional<Value>& known = value(formula);
  if (!known || !known->list) return std::nullopt;
  std::pair<Int, Int> found{INT64_MAX, INT64_MIN};
  widen_ends(*known->list, found);
  return ends_[formula] = found.first <= found.second ? found : std::pair<Int, Int>();
}

Expr Constants::fold(const Expr& formula) {
  if (formula->op == Op::number) return formula;
  if (formula->depth == 0) {
    if (const auto& found = value(formula)) return number(found->number);
  }
  return folded(with_operands(formula, [&](const Expr& operand) { return fold(operand); }));
}

}  // namespace grundy::lang
