#include "lang/tree/expr.hpp"

#include <fmt/format.h>

namespace grundy::lang {

Expr make(Node node) {
  node.height = node.size = 1;
  for (const Expr& arg : node.args) {
    node.height = std::max(node.height, arg->height + 1);
    node.size += arg->size;
    if (node.size > max_size)
      fail(node.place, fmt::format("the formula has over {} parts, which is the limit", max_size));
  }
  if (node.height > max_height) {
    fail(node.place, fmt::format("the formula nests over {} operations deep, which is the limit", max_height));
  }
  return std::make_shared<const Node>(std::move(node));
}

Expr make(Op op, std::vector<Expr> args) {
  Place place = args.empty() ? Place{} : args[0]->place;
  const int depth = op == Op::list || op == Op::comprehension || traits(op).signature.ends_with('N') ? 1 : 0;
  return make({.op = op, .args = std::move(args), .depth = depth, .place = std::move(place)});
}

Expr number(Int value) { return make({.value = value}); }

Expr variable(std::string name, std::size_t slot, int depth) {
  return make({.op = Op::variable, .value = static_cast<Int>(slot), .name = std::move(name), .depth = depth});
}

Expr list_of(const std::vector<Int>& numbers) { return make(Op::list, numbers | transform(number) | to_vector); }

Expr both(const Expr& a, const Expr& b) {
  if (a->op == Op::number) return a->value != 0 ? b : a;
  return b->op == Op::number && b->value != 0 ? a : make(Op::logical_and, {a, b});
}

Expr either(const Expr& a, const Expr& b) {
  if (a->op == Op::number) return a->value == 0 ? b : a;
  return b->op == Op::number && b->value == 0 ? a : make(Op::logical_or, {a, b});
}

Expr negation(const Expr& formula) {
  const std::vector<Expr>& args = formula->args;
  switch (formula->op) {
    case Op::number: return number(formula->value == 0 ? 1 : 0);
    case Op::logical_not: return args[0];
    case Op::equal: return make(Op::not_equal, args);
    case Op::not_equal: return make(Op::equal, args);
    case Op::less: return make(Op::greater_equal, args);
    case Op::less_equal: return make(Op::greater, args);
    case Op::greater: return make(Op::less_equal, args);
    case Op::greater_equal: return make(Op::less, args);
    default: return make(Op::logical_not, {formula});
  }
}

Expr chain(Op op, const std::vector<Expr>& operands) {
  Expr all = operands[0];
  for (std::size_t i = 1; i < operands.size(); ++i) all = make(op, {all, operands[i]});
  return all;
}

std::vector<Expr> unchain(Op op, const Expr& formula) {
  if (formula->op != op) return {formula};
  std::vector<Expr> operands;
  for (const Expr& side : formula->args) std::ranges::copy(unchain(op, side), std::back_inserter(operands));
  return operands;
}

Expr rewrite(const Expr& formula, const std::function<Expr(const Node&)>& replacement) {
  if (Expr replaced = replacement(*formula)) return replaced;
  if (formula->args.empty()) return formula;
  Node copy = *formula;
  for (Expr& arg : copy.args) arg = rewrite(arg, replacement);
  return make(std::move(copy));
}

bool contains(const Node& formula, const std::function<bool(const Node&)>& wanted) {
  return wanted(formula) || std::ranges::any_of(formula.args, [&](const Expr& arg) { return contains(*arg, wanted); });
}

}  // namespace grundy::lang
