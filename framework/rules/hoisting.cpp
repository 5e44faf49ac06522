#include "rules/hoisting.hpp"

#include <set>

#include "lang/eval/cursor.hpp"

namespace grundy::rules {
namespace {

using lang::Expr;
using lang::Node;
using lang::Op;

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
  lang::Int made_ = 0;
};

}  // namespace

lang::RuleSet with_constant_lists_hoisted(lang::RuleSet rules) {
  Hoister hoister(rules);
  hoister.hoist(rules.where);
  for (Expr& field : rules.canonical) hoister.hoist(field);
  for (lang::MoveLine& line : rules.moves) {
    for (Expr& each : line.variables) hoister.hoist(each);
    hoister.hoist(line.legal);
    hoister.hoist(line.score);
    for (std::vector<Expr>& part : line.parts) {
      for (Expr& field : part) hoister.hoist(field);
    }
  }
  return rules;
}

}  // namespace grundy::rules
