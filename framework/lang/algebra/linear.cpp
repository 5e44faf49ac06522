#include "lang/algebra/linear.hpp"

namespace grundy::lang {

std::string key_of(const Node& formula) {
  std::string key = static_cast<char>(formula.op) + std::to_string(formula.value) + "(";
  for (const Expr& operand : formula.args) key += key_of(*operand);
  return key + ")";
}

Expr simplified(const Expr& formula) {
  return formula->depth == 0 && formula->op != Op::each ? Linear(formula).formula()
                                                        : with_operands(formula, simplified);
}

/// Whole multiples of the divisor leave a remainder alone, and come out of a quotient.
Linear Linear::of_division(Op op, const Linear& dividend, Int divisor) {
  Linear whole(exactly(Op::divide, dividend.sum_.constant, divisor));
  Linear rest(exactly(Op::modulo, dividend.sum_.constant, divisor));
  for (const auto& [term, times] : dividend.terms()) {
    const bool divides = times % divisor == 0;
    (divides ? whole : rest).sum_.coefficients[term] = divides ? times / divisor : times;
  }
  if (rest.is_constant()) return op == Op::divide ? whole : rest;
  const Linear atom = of_atom(make(op, {rest.formula(), number(divisor)}));
  return op == Op::divide ? whole + atom : atom;
}

Linear::Linear(const Expr& formula) {
  constexpr Int widest_shift = 62;
  const Op op = formula->op;
  if (op == Op::number) {
    sum_.constant = formula->value;
  } else if (op == Op::negate) {
    *this = Linear(formula->args[0]) * -1;
  } else if (!is_binary(op)) {
    *this = of_atom(with_operands(formula, simplified));
  } else {
    Linear a(formula->args[0]);
    Linear b(formula->args[1]);
    if (traits(op).commutes && !b.is_constant() && (a.is_constant() || key_of(*b.formula()) < key_of(*a.formula())))
      std::swap(a, b);
    const Int right = b.is_constant() ? b.sum_.constant : -1;
    if (op == Op::add || op == Op::subtract) {
      *this = op == Op::add ? a + b : a - b;
    } else if (b.is_constant() && a.is_constant() && apply(op, a.sum_.constant, b.sum_.constant)) {
      sum_.constant = exactly(op, a.sum_.constant, b.sum_.constant);
    } else if (op == Op::multiply && b.is_constant()) {
      *this = a * b.sum_.constant;
    } else if ((op == Op::divide || op == Op::modulo) && right > 0) {
      *this = of_division(op, a, right);
    } else if ((op == Op::shift_left || op == Op::shift_right) && right >= 0 && right <= widest_shift) {
      *this = op == Op::shift_left ? a * (Int{1} << right) : of_division(Op::divide, a, Int{1} << right);
    } else if (op == Op::power && right == 2) {
      *this = Linear(make(Op::multiply, {formula->args[0], formula->args[0]}));
    } else if (op == Op::shift_left && a.is_constant() && a.sum_.constant == 1) {
      *this = of_atom(make(Op::power, {number(2), b.formula()}));
    } else if (op == Op::bit_and && right >= 0 && right < INT64_MAX && (right & (right + 1)) == 0) {
      *this = of_division(Op::modulo, a, right + 1);
    } else {
      *this = of_atom(make(op, {a.formula(), b.formula()}));
    }
  }
}

Int Linear::times(std::size_t slot) const {
  for (const auto& [term, times] : terms()) {
    if (is_variable(*term.atom, slot)) return times;
  }
  return 0;
}

bool Linear::mentions(std::size_t slot) const { return times(slot) != 0 || !is_linear_in(slot); }

bool Linear::is_linear_in(std::size_t slot) const {
  return std::ranges::none_of(terms(), [&](const auto& entry) {
    return entry.first.atom->op != Op::variable && lang::mentions(*entry.first.atom, slot);
  });
}

Linear Linear::with(const Expr& atom, const Linear& value) const {
  const auto found = terms().find({atom});
  return found == terms().end() ? *this : *this + (value - of_atom(atom)) * found->second;
}

Expr Linear::formula() const {
  Expr sum;
  for (const bool added : {true, false}) {
    for (const auto& [term, times] : terms()) {
      if ((times > 0) != added) continue;
      const Int size = added ? times : -times;
      const Expr multiple = size == 1 ? term.atom : make(Op::multiply, {number(size), term.atom});
      if (sum) {
        sum = make(added ? Op::add : Op::subtract, {sum, multiple});
      } else {
        sum = added ? multiple : make(Op::negate, {multiple});
      }
    }
  }
  if (!sum) return number(sum_.constant);
  return sum_.constant == 0 ? sum : make(Op::add, {sum, number(sum_.constant)});
}

Expr Linear::condition() const {
  Linear left;
  for (const auto& [term, times] : terms()) {
    if (times > 0) left.sum_.coefficients[term] = times;
  }
  if (left.is_constant()) left.sum_.constant = sum_.constant;
  return make(Op::greater_equal, {left.formula(), (left - *this).formula()});
}

Expr Linear::solved_for(const Expr& variable) const {
  const Int factor = times(variable->slot());
  const Linear rest = with(variable, Linear());
  if (factor < 0) return of_division(Op::divide, rest, -factor).formula();
  return of_division(Op::divide, Linear(factor - 1) - rest, factor).formula();
}

bool Linear::is_never_negative(const Ranges& ranges) const {
  if (ranges.of(formula()).low >= 0) return true;
  return std::ranges::any_of(terms(), [&](const auto& entry) {
    const Term& term = entry.first;
    return term.atom->op == (entry.second > 0 ? Op::max : Op::min) &&
           std::ranges::any_of(term.atom->args, [&](const Expr& operand) {
             return with(term.atom, Linear(operand)).is_never_negative(ranges);
           });
  });
}

}  // namespace grundy::lang
