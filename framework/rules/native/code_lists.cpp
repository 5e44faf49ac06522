// The formulas whose value is a list.
#include <fmt/ranges.h>

#include "rules/native/code.hpp"

namespace grundy::rules::native {
namespace {

/// Empty unless the list is an ascending set that fits a word.
std::optional<Int> mask_of(const lang::View& list) {
  Int mask = 0;
  for (Int i = 0; i < list.size(); ++i) {
    if (list.is_nested() || list[i] < 0 || list[i] >= mask_size || mask >> list[i] != 0) return std::nullopt;
    mask |= Int{1} << list[i];
  }
  return mask;
}

/// Whether it is `[x for x in L if ...]`.
bool is_filter(const Node& list) {
  const auto is_loop = [](const Expr& clause) { return clause->op == Op::each; };
  return list.op == Op::comprehension && std::ranges::count_if(list.args, is_loop) == 1 && is_loop(list.args[1]) &&
         lang::is_variable(list.arg(0), list.arg(1).slot()) && list.arg(1).args.size() == 1;
}

}  // namespace

Item Code::item(const Expr& formula) const {
  if (formula->depth == 0) return {number(formula)};
  return is_mask(formula) ? Item{mask(formula), Item::Form::mask} : Item{list(formula), Item::Form::list};
}

Code::Text Code::as(Item::Form form, const Expr& formula) const {
  if (form == Item::Form::number) return number(formula);
  return form == Item::Form::list ? list(formula) : bits(formula, true);
}

/// As an element of a list, which is always an Int.
Code::Text Code::element(const Expr& formula) const {
  return formula->depth == 0 ? number(formula) : "as<Int>(" + list(formula) + ")";
}

Code::Text Code::element(const Item& item) const {
  if (item.form != Item::Form::mask) return "as<Int>(" + item.text + ")";
  ++unit_->lists;
  return "as<Int>(elements(job, " + item.text + "))";
}

bool Code::is_mask(const Expr& list) const {
  const Node& node = *list;
  if (node.depth != 1) return false;
  if (const auto known = ranges_.constants().numbers(list)) return mask_of(*known).has_value();
  switch (node.op) {
    case Op::variable: return names_.at(node.slot()).form == Item::Form::mask;
    case Op::range: return ranges_.of(list).within(0, mask_size - 1);
    case Op::distinct: return unit_->masks || is_mask(node.args[0]);
    case Op::sorted:
    case Op::without: return is_mask(node.args[0]);
    case Op::choose: return is_mask(node.args[1]) && is_mask(node.args[2]);
    case Op::index: return constant_masks(node.args[0]).has_value();
    default: return is_filter(node) && is_mask(node.arg(1).args[0]);
  }
}

Code::Text Code::mask(const Expr& list) const { return bits(list, true); }

/// The set of a list's elements. One that does not fit is a fault if `all_fit`, and is otherwise left out.
Code::Text Code::bits(const Expr& list, bool all_fit) const {
  const Node& node = *list;
  const std::vector<Expr>& args = node.args;
  if (const auto known = ranges_.constants().numbers(list); known && mask_of(*known))
    return fmt::format("as<Word>({})", mask_of(*known).value_or(0));
  const auto single = [&](const Text& number) {
    return fmt::format("{}{})", all_fit ? "bit(job, " : "bit_if_small(", number);
  };
  if (node.op == Op::variable && is_mask(list)) return names_.at(node.slot()).text;
  if (node.op == Op::distinct || node.op == Op::sorted || node.op == Op::reversed)
    return bits(args[0], all_fit || (node.op == Op::distinct && unit_->masks));
  if (node.op == Op::join) return fmt::format("({} | {})", bits(args[0], all_fit), bits(args[1], all_fit));
  if (node.op == Op::without && is_mask(args[0])) return fmt::format("({} & ~{})", mask(args[0]), bits(args[1], false));
  if (node.op == Op::choose)
    return fmt::format("({} ? {} : {})", truth(args[0]), bits(args[1], all_fit), bits(args[2], all_fit));
  if (node.op == Op::range && (!all_fit || is_mask(list)))
    return fmt::format("bits_between({}, {})", number(args[0]), number(args[1]));
  if (node.op == Op::digits && ranges_.of(args[0]).low >= 0) return fmt::format("digit_bits({})", number(args[0]));
  if (const auto sets = node.op == Op::index ? constant_masks(args[0]) : std::nullopt)
    return fmt::format("as<Word>(at(job, {}, {}))", *sets, number(args[1]));
  if (node.op == Op::list) {
    Text all = "(as<Word>(0)";
    for (const Expr& one : args) {
      all += " | " + (ranges_.of(one).within(0, mask_size - 1) ? "as<Word>(1) << " + number(one) : single(number(one)));
    }
    return all + ")";
  }
  const Text set = fresh("set");
  const auto add = [&](const Item& one) { return fmt::format("{} |= {};\n", set, single(one.text)); };
  const Text loop = is_filter(node) ? clauses(std::span(args).subspan(1), false,
                                              [&](const Code& inner) { return add(inner.item(args[0])); })
                                    : each(list, false, add);
  return fmt::format("[&] {{\nWord {0} = 0;\n{1}return {0};\n}}()", set, loop);
}

/// A list of words, if the formula is a constant list of sets that fit them.
std::optional<Code::Text> Code::constant_masks(const Expr& lists) const {
  const std::optional<lang::Value>& known = ranges_.constants().value(lists);
  if (lists->depth != 2 || !known || !known->list) return std::nullopt;
  std::vector<Int> masks;
  for (Int i = 0; i < known->list->size(); ++i) {
    const std::optional<Int> one = mask_of(known->list->View::list_at(i));
    if (!one) return std::nullopt;
    masks.push_back(*one);
  }
  return constant(lang::List(std::move(masks)));
}

Code::Text Code::constant(const lang::List& value) const {
  std::vector<lang::List>& all = unit_->program.constants;
  const auto same = [&](const lang::List& other) { return other.is_nested() == value.is_nested() && other == value; };
  const auto place =
      std::find_if(all.begin() + static_cast<std::ptrdiff_t>(unit_->inputs), all.end(), same) - all.begin();
  if (place == std::ssize(all)) all.push_back(value);
  return fmt::format("as<List>({}[{}])", unit_->constants, place);
}

int Code::call_for(const Node& node) const {
  Node call = node;
  for (std::size_t i = 0; i < call.args.size(); ++i) call.args[i] = lang::variable("operand", i, node.arg(i).depth);
  unit_->program.calls.push_back(lang::make(std::move(call)));
  return static_cast<int>(unit_->program.calls.size()) - 1;
}

Code::Text Code::interpreted(const Expr& formula) const {
  ++unit_->lists;
  Text text = fmt::format("call(job, {}", call_for(*formula));
  for (const Expr& operand : formula->args) text += ", " + element(operand);
  return text + ")";
}

Code::Text Code::list(const Expr& formula) const {
  if (const auto& known = ranges_.constants().value(formula); known && known->list) return constant(*known->list);
  if (is_mask(formula)) return "as<List>(" + element({mask(formula), Item::Form::mask}) + ")";
  const std::vector<Expr>& args = formula->args;
  switch (formula->op) {
    case Op::variable: return names_.at(formula->slot()).text;
    case Op::index: return fmt::format("as<List>(at(job, {}, {}))", list(args[0]), number(args[1]));
    case Op::choose: return fmt::format("({} ? {} : {})", truth(args[0]), list(args[1]), list(args[2]));
    default: ++unit_->lists; return made_list(formula);
  }
}

Code::Text Code::made_list(const Expr& formula) const {
  const std::vector<Expr>& args = formula->args;
  const int depth = formula->depth - 1;
  switch (formula->op) {
    case Op::list: {
      Text text = "list_of(job";
      for (const Expr& one : args) text += ", " + element(one);
      return text + ")";
    }
    case Op::range:
    case Op::primefactors:
    case Op::comprehension:
      return fmt::format("[&] {{\nInt* const {0} = job->end;\n{1}return collected(job, {0});\n}}()", fresh("mark"),
                         each(formula, true, [&](const Item& one) { return "push(job, " + element(one) + ");\n"; }));
    case Op::join: return fmt::format("joined(job, {}, {})", list(args[0]), list(args[1]));
    case Op::without:
      return fmt::format("without<{}>(job, {}, {}, {})", depth, call_for(*formula), list(args[0]), list(args[1]));
    case Op::sorted:
    case Op::distinct:
      return fmt::format("{}<{}>(job, {}, {})", formula->op == Op::sorted ? "sorted" : "distinct", depth,
                         call_for(*formula), list(args[0]));
    case Op::slice:
      return fmt::format("sliced(job, {}, {}, {}, {})", list(args[0]), number(args[1]), number(args[2]),
                         number(args[3]));
    case Op::reversed: return fmt::format("sliced(job, {}, most, least, -1)", list(args[0]));
    case Op::replace: return fmt::format("replaced(job, {}, {}, {})", list(args[0]), number(args[1]), element(args[2]));
    case Op::least:
    case Op::greatest: return "as<List>(" + reduction(formula) + ")";
    default: return "as<List>(" + interpreted(formula) + ")";
  }
}

}  // namespace grundy::rules::native
