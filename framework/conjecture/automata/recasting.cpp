// Move lines rewritten so that their automata are small. How a rule is worded decides whether MONA takes a tenth of a
// second or runs out of memory.
#include "conjecture/automata/conditions.hpp"

namespace grundy::conjecture::automata {
namespace {

using lang::MoveLine;

constexpr std::size_t max_alternatives = 16;
constexpr int max_extremes = 3;  // each doubles a comparison

/// That a sum, product, minimum or maximum of the line's natural variables is 0, said of each apart. Null for any other
/// formula.
Expr vanishes(const MoveLine& line, const Expr& formula) {
  const auto is_natural = [&](const Expr& each) {
    const Node& list = each->arg(0);
    return each->slot() == formula->slot() && list.op == Op::range && list.arg(0).op == Op::number &&
           list.arg(0).value >= 0;
  };
  if (formula->op == Op::variable)
    return std::ranges::any_of(line.variables, is_natural) ? make(Op::equal, {formula, number(0)}) : nullptr;
  const bool needs_both = formula->op == Op::add || formula->op == Op::max;
  if (!needs_both && formula->op != Op::multiply && formula->op != Op::min) return nullptr;
  const Expr left = vanishes(line, formula->args[0]);
  const Expr right = vanishes(line, formula->args[1]);
  if (!left || !right) return nullptr;
  return needs_both ? both(left, right) : either(left, right);
}

/// The term as the greatest or least of two, if it rises or falls with a max, min or abs in it. Otherwise null.
Expr as_extreme(const Expr& term) {
  const std::vector<Expr>& args = term->args;
  if (term->op == Op::min || term->op == Op::max) return term;
  if (term->op == Op::abs) return make(Op::max, {args[0], make(Op::negate, args)});
  if (term->op != Op::add && term->op != Op::subtract && term->op != Op::multiply) return nullptr;
  for (std::size_t side = 0; side < 2; ++side) {
    const Expr& other = args[1 - side];
    const Expr inner = as_extreme(args[side]);
    if (!inner || (term->op == Op::multiply && (other->op != Op::number || other->value <= 0))) continue;
    const auto with = [&](const Expr& part) {
      return make(term->op, {side == 0 ? part : other, side == 0 ? other : part});
    };
    const bool turns = term->op == Op::subtract && side == 1;
    return make((inner->op == Op::max) != turns ? Op::max : Op::min, {with(inner->args[0]), with(inner->args[1])});
  }
  return nullptr;
}

/// That the term is negative, without the cases of its first few extremes.
Expr is_negative(const Expr& term, int extremes) {
  const Expr extreme = extremes == 0 ? nullptr : as_extreme(term);
  if (!extreme) return make(Op::less, {term, number(0)});
  return (extreme->op == Op::max ? lang::both : lang::either)(is_negative(extreme->args[0], extremes - 1),
                                                              is_negative(extreme->args[1], extremes - 1));
}

Expr without_extremes(const Expr& condition) {
  return lang::rewrite(condition, [](const Node& node) -> Expr {
    if (!lang::is_ordering(node.op)) return nullptr;
    const bool is_less = node.op == Op::less || node.op == Op::less_equal;
    const Expr excess = make(Op::subtract, {node.args[is_less ? 0 : 1], node.args[is_less ? 1 : 0]});
    const bool strict = node.op == Op::less || node.op == Op::greater;
    return as_extreme(excess) ? is_negative(make(Op::subtract, {excess, number(strict ? 0 : 1)}), max_extremes)
                              : nullptr;
  });
}

/// Without sums where they only say that something is taken, as in x + y > 0.
Expr plain_condition(const MoveLine& line) {
  return lang::rewrite(line.legal, [&](const Node& node) -> Expr {
    if (!lang::is_comparison(node.op) || node.arg(1).op != Op::number) return nullptr;
    const auto is = [&](Op op, Int limit) { return node.op == op && node.arg(1).value == limit; };
    const Expr zero = vanishes(line, node.args[0]);
    if (zero && (is(Op::greater, 0) || is(Op::greater_equal, 1) || is(Op::not_equal, 0))) return negation(zero);
    return is(Op::equal, 0) || is(Op::less, 1) || is(Op::less_equal, 0) ? zero : nullptr;
  });
}

/// Conditions of which one holds exactly if this does. Only a choice that compares two variables is taken apart.
std::vector<Expr> alternatives(const MoveLine& line, const Expr& condition) {
  const auto relates = [&](const Node& node) {
    const auto is_there = [&](const Expr& each) { return lang::mentions(node, each->slot()); };
    return lang::is_comparison(node.op) && std::ranges::count_if(line.variables, is_there) > 1;
  };
  const std::vector<Expr>& args = condition->args;
  if (!lang::contains(*condition, relates)) return {condition};
  if (condition->op == Op::choose)
    return alternatives(line, either(both(args[0], args[1]), both(negation(args[0]), args[2])));
  if (condition->op != Op::logical_and && condition->op != Op::logical_or) return {condition};
  const std::vector<Expr> left = alternatives(line, args[0]);
  const std::vector<Expr> right = alternatives(line, args[1]);
  std::vector<Expr> all;
  if (condition->op == Op::logical_or) {
    all = left;
    all.insert(all.end(), right.begin(), right.end());
  }
  for (std::size_t i = 0; condition->op == Op::logical_and && i < left.size() * right.size(); ++i)
    all.push_back(both(left[i / right.size()], right[i % right.size()]));
  return all.size() > max_alternatives ? std::vector{condition} : all;
}

/// The same moves, named by what they leave instead of what they take. That spares an adder and a quantifier for each
/// heap, and outside binary it decides whether MONA finishes.
MoveLine by_results(const Statement& statement, MoveLine line) {
  if (line.parts.empty()) return line;
  const std::vector<Unknown> unknowns = unknowns_of(statement);
  const std::size_t parameters = unknowns.size() - statement.rules.fields.size();
  const std::vector<Expr> first_part = line.parts[0];
  const auto is_number = [](const Expr& end) { return end->op == Op::number; };
  for (std::size_t i = 0; i < line.variables.size(); ++i) {
    const Expr each = line.variables[i];
    if (each->arg(0).op != Op::range || std::ranges::all_of(each->arg(0).args, is_number)) continue;
    for (std::size_t field = 0; field < first_part.size(); ++field) {
      const lang::Linear result(first_part[field]);
      const Int sign = result.is_linear_in(each->slot()) ? result.times(each->slot()) : 0;
      const Expr rest = lang::substitute(first_part[field], {each->slot()}, {number(0)});
      const auto is_used = [&](const Expr& other) { return lang::mentions(*rest, other->slot()); };
      if (std::abs(sign) != 1 || std::ranges::any_of(line.variables, is_used)) continue;
      const Expr left = lang::variable(each->name, each->slot());  // the slot now holds the field's new value
      const Expr taken = sign == 1 ? make(Op::subtract, {left, rest}) : make(Op::subtract, {rest, left});
      const auto fill = [&](Expr& formula) { formula = lang::substitute(formula, {each->slot()}, {taken}); };
      std::for_each(line.variables.begin() + static_cast<std::ptrdiff_t>(i) + 1, line.variables.end(), fill);
      for (std::vector<Expr>& part : line.parts) std::ranges::for_each(part, fill);
      fill(line.legal);
      const std::vector<Expr>& ends = each->arg(0).args;
      const Expr in_range = both(make(Op::less_equal, {ends[0], taken}), make(Op::less_equal, {taken, ends[1]}));
      line.legal = both(without_extremes(in_range), line.legal);
      line.parts[0][field] = left;
      line.variables[i] = make({.op = Op::each,
                                .args = {endless_range(unknowns[parameters + field].offset)},
                                .value = each->value,
                                .name = each->name});
      break;
    }
  }
  return line;
}

}  // namespace

std::vector<MoveLine> recast_moves(const Statement& statement) {
  std::vector<MoveLine> lines;
  for (MoveLine line : statement.rules.moves) {
    for (const Expr& condition : alternatives(line, without_extremes(plain_condition(line)))) {
      line.legal = condition;
      lines.push_back(by_results(statement, line));
    }
  }
  return lines;
}

}  // namespace grundy::conjecture::automata
