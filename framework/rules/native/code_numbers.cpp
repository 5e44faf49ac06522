// The formulas whose value is a number.
#include <fmt/ranges.h>

#include "rules/native/code.hpp"

namespace grundy::rules::native {

using Form = Item::Form;

std::string literal(Int number) { return number == INT64_MIN ? "least" : fmt::format("Int{{{}}}", number); }

const char* Item::type() const { return form == Form::number ? "Int" : form == Form::list ? "List" : "Word"; }

Code::Text Code::number(const Expr& formula) const {
  const Node& node = *formula;
  if (node.op == Op::number) return literal(node.value);
  if (node.op == Op::variable) return names_.at(node.slot()).text;
  if (node.op == Op::ask) return unit_->answer(*this, node);
  if (lang::is_unary(node.op) || lang::is_binary(node.op)) return operation(formula);
  if (!lang::is_connective(node.op) && node.op != Op::choose) return from_lists(formula);
  const auto when = [&](bool holds, std::size_t operand) {
    Code narrowed = *this;
    narrowed.ranges_.assume(holds ? node.args[0] : lang::negation(node.args[0]));
    return narrowed.number(node.args[operand]);
  };
  const Text first = truth(node.args[0]);
  if (node.op == Op::choose) return fmt::format("({} ? {} : {})", first, when(true, 1), when(false, 2));
  return fmt::format("as<Int>({}{} {} {} != 0)", node.op == Op::implies ? "!" : "", first,
                     node.op == Op::logical_and ? "&&" : "||", when(node.op != Op::logical_or, 1));
}

Code::Text Code::all_of(const std::vector<Expr>& conditions) const {
  return conditions.empty() ? "true" : truth(lang::chain(Op::logical_and, conditions));
}

Code::Text Code::operation(const Expr& formula) const {
  const Node& node = *formula;
  const Text a = number(node.args[0]);
  const Text b = node.args.size() > 1 ? number(node.args[1]) : "0";
  const std::string_view symbol = lang::traits(node.op).text;
  const bool is_sum = node.op == Op::add || node.op == Op::subtract || node.op == Op::multiply;
  if (is_sum && ranges_.of(formula).safe) return fmt::format("({} {} {})", a, symbol, b);
  if (node.op == Op::negate && ranges_.of(formula).safe) return "(-" + a + ")";
  if (node.op == Op::divide || node.op == Op::modulo) {
    const lang::Range dividend = ranges_.of(node.args[0]);
    const lang::Range divisor = ranges_.of(node.args[1]);
    const bool narrow = dividend.high <= UINT32_MAX && divisor.high <= UINT32_MAX;
    if (dividend.low >= 0 && divisor.low >= 1)
      return fmt::format("as<Int>(as<{0}>({1}) {2} as<{0}>({3}))", narrow ? "unsigned" : "Word", a, symbol, b);
  }
  return checked(node.op, a, b);
}

Code::Text Code::checked(Op op, const Text& a, const Text& b) const {
  const std::string_view symbol = lang::traits(op).text;
  const auto function = [&](std::string_view name) {
    return fmt::format("{}(job, {}{})", name, a, lang::is_unary(op) ? "" : ", " + b);
  };
  if (lang::is_comparison(op) || op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor)
    return fmt::format("as<Int>({} {} {})", a, symbol, b);
  switch (op) {
    case Op::iff: return fmt::format("as<Int>(({} != 0) == ({} != 0))", a, b);
    case Op::logical_not: return fmt::format("as<Int>({} == 0)", a);
    case Op::negate: return fmt::format("subtract(job, 0, {})", a);
    case Op::min:
    case Op::max: return fmt::format("{}({}, {})", symbol, a, b);
    case Op::add: return function("add");
    case Op::subtract: return function("subtract");
    case Op::multiply: return function("multiply");
    case Op::divide: return function("divide");
    case Op::modulo: return function("modulo");
    case Op::power: return function("power");
    case Op::shift_left: return function("shift_left");
    case Op::shift_right: return function("shift_right");
    case Op::abs: return function("absolute");
    case Op::gcd:
    case Op::isqrt:
    case Op::issquare:
    case Op::ispow2:
    case Op::ctz:
    case Op::ilog2:
    case Op::popcount:
    case Op::spf:
    case Op::isprime:
    case Op::bigomega: return function(symbol);
    default: return fmt::format("job->apply(job, {}, {}, {})", static_cast<int>(op), a, b);
  }
}

Code::Text Code::from_lists(const Expr& formula) const {
  const Node& node = *formula;
  const Expr& first = node.args[0];
  switch (node.op) {
    case Op::in: return membership(first, node.args[1]);
    case Op::same_lists:
    case Op::before:
      if (node.op == Op::same_lists && is_mask(first) && is_mask(node.args[1]))
        return fmt::format("as<Int>({} == {})", mask(first), mask(node.args[1]));
      return fmt::format("as<Int>(compare<{}>(job, {}, {}) {} 0)", std::max(first->depth, node.arg(1).depth),
                         element(first), element(node.args[1]), lang::traits(node.op).text);
    case Op::len:
      if (is_mask(first)) return fmt::format("as<Int>(__builtin_popcountll({}))", mask(first));
      return first->op == Op::variable ? list(first) + "[0]" : reduction(formula);
    case Op::count:
      if (is_mask(first)) return membership(node.args[1], first);
      return fmt::format("count<{}>(job, {}, {})", node.arg(1).depth, list(first), element(node.args[1]));
    case Op::index: return fmt::format("at(job, {}, {})", list(first), number(node.args[1]));
    case Op::mex:
      return is_mask(first) ? fmt::format("as<Int>(__builtin_ctzll(~{}))", mask(first)) : interpreted(formula);
    default:
      return lang::traits(node.op).kind == lang::Traits::Kind::reduction ? reduction(formula) : interpreted(formula);
  }
}

Code::Text Code::membership(const Expr& element, const Expr& list) const {
  if (element->depth == 0 && (is_mask(list) || list->op == Op::digits)) {
    if (ranges_.of(element).within(0, 63))
      return fmt::format("as<Int>({} >> {} & 1)", bits(list, false), number(element));
    return fmt::format("as<Int>(({} & bit_if_small({})) != 0)", bits(list, false), number(element));
  }
  if (list->op != Op::range)
    return fmt::format("as<Int>(count<{}>(job, {}, {}) != 0)", element->depth, this->list(list),
                       this->element(element));
  return fmt::format("[](Int x, Int low, Int high) {{ return as<Int>(low <= x && x <= high); }}({}, {}, {})",
                     number(element), number(list->args[0]), number(list->args[1]));
}

Code::Text Code::reduction(const Expr& formula) const {
  const Op op = formula->op;
  const Text total = fresh("total");
  const Text found = fresh("found");
  const bool extreme = op == Op::least || op == Op::greatest;
  const auto step = [&](const Item& item) -> Text {
    if (op == Op::len) return fmt::format("(void){}; ++{};\n", item.text, total);
    if (op == Op::any || op == Op::all)
      return fmt::format("if ({} {} 0) return {};\n", item.text, op == Op::any ? "!=" : "==", op == Op::any ? 1 : 0);
    if (!extreme) return fmt::format("{} = {};\n", total, checked(lang::traits(op).step, total, item.text));
    return fmt::format(
        "{{ const Int next = {3};\nif (!{1} || compare<{2}>(job, next, {0}) {4} 0) {0} = next;\n{1} = true; }}\n",
        total, found, formula->depth, element(item), op == Op::least ? "<" : ">");
  };
  const auto statements = [&] {
    return fmt::format("Int {0} = {2};\nbool {1} = {3};\n{4}require(job, {1});\nreturn {0};\n", total, found,
                       op == Op::all || op == Op::common_multiple ? 1 : 0, !extreme,
                       each(formula->args[0], false, step));
  };
  return fmt::format("([&]() -> Int {{\n{}}}())", formula->depth == 0 ? framed(statements) : statements());
}

}  // namespace grundy::rules::native
