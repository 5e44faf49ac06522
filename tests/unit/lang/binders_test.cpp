#include <fmt/format.h>

#include "lang/eval/elements.hpp"
#include "lang/syntax/parser.hpp"
#include "lang/tree/scope.hpp"
#include "tests/catch.hpp"

namespace grundy::tests {
namespace {

using lang::Op;

constexpr int named_slots = 3;

lang::Expr slot_variable(int slot) {
  return lang::variable(slot == 0 ? "a" : "b", static_cast<std::size_t>(slot));  // two slots have one name
}

/// Its binders and its free variables all share a few slots.
lang::Expr tangled(Dice& dice, int depth) {
  const auto any_variable = [&] { return slot_variable(dice.between(0, named_slots - 1)); };
  if (depth == 0) return dice.one_in(4) ? lang::number(dice.between(1, 5)) : any_variable();
  const auto inner = [&] { return tangled(dice, dice.between(0, depth - 1)); };
  if (dice.one_in(3)) return lang::make(dice.pick({Op::add, Op::subtract, Op::max}), {inner(), inner()});
  std::vector<lang::Expr> args{inner()};
  for (int left = dice.between(1, 2); left > 0; --left) {
    const lang::Expr bound = any_variable();
    const lang::Expr pair = lang::make(Op::list, {inner(), inner()});
    if (dice.one_in(4)) {
      const lang::Expr pattern = lang::make(Op::list, {bound, lang::variable("c", named_slots)});
      const lang::Expr pairs = lang::make({.op = Op::list, .args = {pair}, .depth = 2});
      args.push_back(lang::make({.op = Op::each, .args = {pairs, pattern}, .value = named_slots + 1, .depth = 1}));
    } else {
      args.push_back(lang::make({.op = Op::each, .args = {pair}, .value = bound->value, .name = bound->name}));
    }
    if (dice.one_in(3)) args.push_back(lang::make(Op::not_equal, {inner(), inner()}));
  }
  return lang::make(Op::sum, {lang::make(Op::comprehension, std::move(args))});
}

using Bindings = std::map<std::size_t, lang::Int>;

lang::Int meaning(const lang::Node& node, const Bindings& bindings);

/// By definition: each binder extends its own copy of the bindings.
lang::Int meaning_of_sum(const lang::Node& list, std::size_t clause, Bindings bindings) {
  if (clause == list.args.size()) return meaning(list.arg(0), bindings);
  const lang::Node& each = list.arg(clause);
  if (each.op != Op::each) return meaning(each, bindings) != 0 ? meaning_of_sum(list, clause + 1, bindings) : 0;
  const Bindings outer = bindings;
  lang::Int total = 0;
  for (const lang::Expr& element : each.arg(0).args) {
    if (each.depth == 0) bindings[each.slot()] = meaning(*element, outer);
    for (std::size_t i = 0; each.depth != 0 && i < 2; ++i)
      bindings[each.arg(1).arg(i).slot()] = meaning(element->arg(i), outer);
    total += meaning_of_sum(list, clause + 1, bindings);
  }
  return total;
}

lang::Int meaning(const lang::Node& node, const Bindings& bindings) {
  if (node.op == Op::number) return node.value;
  if (node.op == Op::variable) return bindings.at(node.slot());
  if (node.op == Op::sum) return meaning_of_sum(node.arg(0), 1, bindings);
  return lang::apply(node.op, meaning(node.arg(0), bindings), meaning(node.arg(1), bindings)).value_or(0);
}

lang::Int evaluated(const lang::Node& formula, const Bindings& bindings) {
  detail::Budget budget(1 << 24);
  lang::Evaluator evaluator(budget);
  for (const auto& [slot, value] : bindings) evaluator[slot] = value;
  return evaluator.number(formula);
}

}  // namespace

TEST_CASE("evaluating, substituting and printing respect binders", "[binders]") {
  const Bindings point{{0, 7}, {1, 100}, {2, -31}};
  for (unsigned seed = 1; seed <= 1000; ++seed) {
    Dice dice(seed);
    const lang::Expr formula = tangled(dice, 4);
    INFO("seed " << seed << ": " << to_string(*formula));
    REQUIRE(evaluated(*formula, point) == meaning(*formula, point));

    const std::vector values{tangled(dice, 2), tangled(dice, 1)};
    const Bindings moved{{0, meaning(*values[0], point)}, {1, 100}, {2, meaning(*values[1], point)}};
    REQUIRE(meaning(*lang::substitute(formula, {0, 2}, values), point) == meaning(*formula, moved));

    const lang::Expr closed = lang::substitute(formula, {2}, {lang::number(-31)});
    REQUIRE(!mentions(*closed, 2));
    Bindings needed = point;
    std::erase_if(needed, [&](const auto& entry) { return !mentions(*formula, entry.first); });
    REQUIRE(meaning(*formula, needed) == meaning(*formula, point));

    lang::Scope scope;
    scope.declare("a");
    scope.declare("b");
    const lang::Expr read_back = scope.resolve(lang::Parser({"test", to_string(*closed)}).whole());
    REQUIRE(evaluated(*read_back, point) == meaning(*formula, point));
  }
}

TEST_CASE("a list that is made step by step may be used twice at once", "[binders]") {
  lang::Scope scope;
  const auto parsed = [](const std::string& text) { return lang::Parser({"test", text}).whole(); };
  scope.define("pairs", {{"L"}, parsed("[100 * p + q for p in L for q in L]")});
  const lang::Expr list = scope.resolve(parsed("pairs([k + len(s) for k in [10, 20] for s in subsets([1, 2])])"));
  detail::Budget budget(1 << 24);
  lang::Evaluator evaluator(budget);
  std::vector<lang::Int> stepped;
  lang::Elements elements(evaluator, *list);
  while (const auto element = elements.next()) stepped.push_back(element->number);
  CHECK(stepped.size() == 64);
  CHECK(to_string(lang::List(stepped)) == to_string(evaluator.list(*list)));
}

}  // namespace grundy::tests
