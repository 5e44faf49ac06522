// Lists that depend on the parameters alone, such as edges(G), need not be built again for each position.

#include "lang/eval/cursor.hpp"
#include "rules/interpret/scripted_game.hpp"

namespace grundy::rules {
namespace {

class Hoister {
 public:
  explicit Hoister(const lang::RuleSet& rules) {
    for (const auto& parameter : rules.parameters) parameters_.insert(parameter.variable->slot());
  }

  void hoist(Expr& formula) {
    if (!formula || formula->height >= lang::max_height || 2 * formula->size > lang::max_size) return;
    formula = hoisted(formula, false);
  }

 private:
  bool is_constant(const Node& formula) const {
    return !has_free(formula, [&](const Node& variable) { return !parameters_.contains(variable.slot()); });
  }

  /// `folded` says that the list is only folded into a number, so that a comprehension is never stored.
  Expr hoisted(const Expr& formula, bool folded) {
    const Op op = formula->op;
    if (formula->args.empty()) return formula;
    const bool is_stored =
        op != Op::each && op != Op::range && !lang::Cursor::makes(op) && !(folded && op == Op::comprehension);
    if (formula->depth > 0 && is_stored && is_constant(*formula))
      return make(
          Node{.op = Op::once, .args = {formula}, .value = made_++, .depth = formula->depth, .place = formula->place});
    Node copy = *formula;
    for (Expr& arg : copy.args) arg = hoisted(arg, op == Op::len || traits(op).kind == lang::Traits::Kind::reduction);
    return make(std::move(copy));
  }

  std::set<std::size_t> parameters_;
  Int made_ = 0;
};

}  // namespace

lang::RuleSet with_constant_lists_hoisted(lang::RuleSet rules) {
  Hoister hoister(rules);
  const Expr bounds = rules.bounds;  // which messages show as it was written
  rules.each_formula([&](Expr& formula) { hoister.hoist(formula); });
  rules.bounds = bounds;
  return rules;
}

}  // namespace grundy::rules
