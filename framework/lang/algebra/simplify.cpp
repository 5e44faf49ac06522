#include "lang/algebra/simplify.hpp"

namespace grundy::lang {
namespace {

/// With like terms collected, if that is shorter.
Expr collected(const Expr& sum) try {
  const Linear linear(sum);
  const Int constant = linear.constant();
  if (linear.is_constant()) return number(constant);
  const bool leads =
      constant > 0 && std::ranges::all_of(linear.terms(), [](const auto& term) { return term.second < 0; });
  Expr total = ((linear - Linear(constant)) * (leads ? -1 : 1)).formula();
  if (leads) {
    total = make(Op::subtract, {number(constant), total});
  } else if (constant != 0) {
    total = make(constant > 0 ? Op::add : Op::subtract, {total, number(std::abs(constant))});
  }
  return total->size < sum->size ? total : sum;
} catch (const Unsupported&) {
  return sum;
}

}  // namespace

Expr folded(const Expr& formula) {
  const Op op = formula->op;
  const std::vector<Expr>& args = formula->args;
  if (args.empty()) return formula;
  const auto constant = [](const Expr& operand) {
    return operand->op == Op::number ? std::optional(operand->value) : std::nullopt;
  };
  const std::optional<Int> a = constant(args.front());
  const std::optional<Int> b = constant(args.back());
  if (op == Op::choose && a) return args[*a != 0 ? 1 : 2];
  if (is_connective(op)) {
    const bool goes_on_if = op != Op::logical_or;
    if (a && (*a != 0) != goes_on_if) return number(op == Op::logical_and ? 0 : 1);
    if (a && b) return number(*b != 0 ? 1 : 0);
    if (a && traits(args[1]->op).truth) return args[1];
    if (b && op != Op::implies && (*b != 0) == goes_on_if && traits(args[0]->op).truth) return args[0];
  }
  if (a && b && (is_unary(op) || is_binary(op))) {
    if (const std::optional<Int> value = is_unary(op) ? apply(op, *a) : apply(op, *a, *b)) return number(*value);
  }
  if (((op == Op::add || op == Op::subtract) && b == 0) || (op == Op::multiply && b == 1)) return args[0];
  return (op == Op::add && a == 0) || (op == Op::multiply && a == 1) ? args[1] : formula;
}

Expr tidied(const Expr& formula) {
  constexpr std::size_t longest_chain = 64;  // trees are limited in height
  const Expr whole = with_operands(formula, tidied);
  if (Expr simpler = folded(whole); simpler != whole) return simpler;
  const Op op = whole->op;
  const std::vector<Expr>& args = whole->args;
  if ((op == Op::logical_and || op == Op::logical_or) && args[1]->op == op) {
    if (const std::vector<Expr> operands = unchain(op, whole); operands.size() <= longest_chain)
      return chain(op, operands);
  }
  if ((op == Op::equal || op == Op::not_equal) && args[0]->op == Op::variable && args[1]->op == Op::variable &&
      args[0]->slot() > args[1]->slot())
    return make(op, {args[1], args[0]});
  if (op != Op::add && op != Op::subtract) return op == Op::multiply ? collected(whole) : whole;
  if (args[1]->op != Op::number || args[1]->value >= 0 || args[1]->value == INT64_MIN) return collected(whole);
  return collected(make(op == Op::add ? Op::subtract : Op::add, {args[0], number(-args[1]->value)}));
}

}  // namespace grundy::lang
