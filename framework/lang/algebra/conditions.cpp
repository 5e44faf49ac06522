// Conditions and choices in plainer terms.
#include "lang/algebra/simplify.hpp"

namespace grundy::lang {

std::optional<Cases> cases_of(const Node& atom) {
  if (atom.op == Op::choose) return Cases{atom.args[0], Linear(atom.args[1]), Linear(atom.args[2])};
  if (atom.op != Op::min && atom.op != Op::max && atom.op != Op::abs) return std::nullopt;
  const Linear first(atom.args[0]);
  const Linear second = atom.op == Op::abs ? first * -1 : Linear(atom.args[1]);
  return Cases{at_least_zero(atom.op == Op::min ? second - first : first - second), first, second};
}

Expr in_plainer_terms(const Expr& condition) {
  const std::vector<Expr>& args = condition->args;
  const auto excess = [&](std::size_t larger, Int gap) {
    return at_least_zero(Linear(args[larger]) - Linear(args[1 - larger]) - Linear(gap));
  };
  switch (condition->op) {
    case Op::less: return excess(1, 1);
    case Op::less_equal: return excess(1, 0);
    case Op::greater: return excess(0, 1);
    case Op::equal: return all_of_both(excess(0, 0), excess(1, 0));
    case Op::implies: return one_of_both(negation(args[0]), args[1]);
    case Op::choose: return one_of_both(all_of_both(args[0], args[1]), all_of_both(negation(args[0]), args[2]));
    case Op::logical_not: {
      const Node& inner = *args[0];
      if (is_comparison(inner.op) || inner.op == Op::logical_not) return negation(args[0]);
      if (inner.op != Op::logical_and && inner.op != Op::logical_or)
        return inner.op == Op::in ? nullptr : make(Op::equal, {args[0], number(0)});
      return make(inner.op == Op::logical_and ? Op::logical_or : Op::logical_and,
                  {negation(inner.args[0]), negation(inner.args[1])});
    }
    case Op::in:
      if (args[1]->op != Op::range) return nullptr;
      return all_of_both(make(Op::greater_equal, {args[0], args[1]->args[0]}),
                         make(Op::greater_equal, {args[1]->args[1], args[0]}));
    default: return nullptr;
  }
}

}  // namespace grundy::lang
