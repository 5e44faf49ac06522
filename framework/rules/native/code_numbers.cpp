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

/// Of a constant list, that is a difference of two running totals. Empty if some such sum might overflow.
std::optional<Code::Text> Code::sum_of_slice(const Node& slice) const {
  if (slice.op != Op::slice || !lang::is_number(slice.args[3], 1)) return std::nullopt;
  const std::optional<lang::List> list = ranges_.constants().numbers(slice.args[0]);
  if (!list || list->size() >= lang::View::max_stored) return std::nullopt;
  std::vector<Int> totals{0};
  for (Int i = 0; i < list->size(); ++i) {
    const Int128 total = Int128{totals.back()} + (*list)[i];
    if (total < INT64_MIN / 4 || total > INT64_MAX / 4) return std::nullopt;
    totals.push_back(static_cast<Int>(total));
  }
  return fmt::format("sum_between({}, {}, {})", constant(lang::List(std::move(totals))), number(slice.args[1]),
                     number(slice.args[2]));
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
    case Op::sum:
      if (std::optional<Text> quick = sum_of_slice(*first)) return std::move(*quick);
      return reduction(formula);
    case Op::index: return fmt::format("at(job, {}, {})", list(first), number(node.args[1]));
    case Op::mex:
      return is_mask(first) ? fmt::format("as<Int>(__builtin_ctzll(~{}))", mask(first)) : interpreted(formula);
    default:
      return lang::traits(node.op).kind == lang::Traits::Kind::reduction ? reduction(formula) : interpreted(formula);
  }
}

/// The number as a formula, whose constant is a multiple of 32, plus the rest.
std::pair<Expr, Int> Code::near_base(const Expr& number) const {
  constexpr Int step = 32;
  const bool has_constant = (number->op == Op::add || number->op == Op::subtract) && number->args[1]->op == Op::number;
  const lang::Range range = ranges_.of(number);
  if (!has_constant || !range.safe || !range.within(INT64_MIN / 2, INT64_MAX / 2) ||
      !ranges_.of(number->args[0]).within(INT64_MIN / 4, INT64_MAX / 4))
    return {number, 0};
  const Int constant = number->op == Op::add ? number->args[1]->value : -number->args[1]->value;
  const Int plus = constant & (step - 1);
  return {lang::make(Op::add, {number->args[0], lang::number(constant - plus)}), plus};
}

/// A bit for each number between its ends, unless few of those are elements.
Code::Test Code::test_for(const lang::List& list, int depth) const {
  constexpr Int bits_per_element = 512;
  lang::Arena arena(ranges_.constants().evaluator().arena().budget());
  const lang::View all = lang::sorted(list, arena);
  const Int128 span = all.is_nested() ? INT64_MAX : Int128{all[all.size() - 1]} - all[0] + 1;
  if (span > Int128{bits_per_element} * std::min(all.size(), lang::View::max_stored / 16))
    return {fmt::format("is_among<{}>(job, {}, ", depth, constant(lang::List::copy_of(all))), false};
  std::vector<Int> words(static_cast<std::size_t>(span / 64 + 3));
  for (Int i = 0; i < all.size(); ++i) {
    const auto place = static_cast<std::size_t>(all[i] - all[0]) + 64;
    words[place / 64] |= static_cast<Int>(std::uint64_t{1} << place % 64);
  }
  return {fmt::format("has_bit({}, {}, {}, ", constant(lang::List(std::move(words))), literal(all[0]),
                      literal(static_cast<Int>(span))),
          true};
}

Code::Text Code::membership(const Expr& element, const Expr& list) const {
  if (element->depth == 0 && (is_mask(list) || list->op == Op::digits)) {
    if (ranges_.of(element).within(0, 63))
      return fmt::format("as<Int>({} >> {} & 1)", bits(list, false), number(element));
    return fmt::format("as<Int>(({} & bit_if_small({})) != 0)", bits(list, false), number(element));
  }
  constexpr Int longest_scanned = 8;
  const std::optional<lang::Value>& known = ranges_.constants().value(list);
  if (known && known->list && known->list->size() > longest_scanned && !known->list->is_range()) {
    if (!unit_->tests.contains(list)) unit_->tests[list] = test_for(*known->list, element->depth);
    const Test& test = unit_->tests[list];
    if (!test.by_bits) return test.call + this->element(element) + ")";
    const auto [base, plus] = near_base(element);
    return fmt::format("{}{}, {})", test.call, number(base), plus);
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
