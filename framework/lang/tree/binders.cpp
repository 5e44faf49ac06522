// Free and bound variables. Every pass that looks for a variable, or replaces one, goes through these.

#include "lang/tree/expr.hpp"

namespace grundy::lang {
namespace {

bool is_in_pattern(const Node& pattern, std::size_t slot) {
  if (pattern.op == Op::variable) return pattern.slot() == slot;
  return std::ranges::any_of(pattern.args, [&](const Expr& member) { return is_in_pattern(*member, slot); });
}

/// An `each` with a pattern has a slot of its own too, for the whole element.
bool binds(const Node& clause, std::size_t slot) {
  return clause.op == Op::each &&
         (clause.slot() == slot || (clause.args.size() > 1 && is_in_pattern(clause.arg(1), slot)));
}

/// The clauses around a place in a formula, from the innermost comprehension outwards.
struct Enclosing {
  std::span<const Expr> clauses;
  const Enclosing* outer;
};

template <class Wanted>
bool find_free(const Node& formula, const Enclosing* around, const Wanted& wanted) {
  if (formula.op == Op::variable) {
    const auto is_binder = [&](const Expr& clause) { return binds(*clause, formula.slot()); };
    for (; around != nullptr; around = around->outer) {
      if (std::ranges::any_of(around->clauses, is_binder)) return false;
    }
    return wanted(formula);
  }
  if (formula.op == Op::each) return find_free(formula.arg(0), around, wanted);
  if (formula.op != Op::comprehension)
    return std::ranges::any_of(formula.args, [&](const Expr& arg) { return find_free(*arg, around, wanted); });
  const auto clauses = std::span(formula.args).subspan(1);
  for (std::size_t i = 0; i <= clauses.size(); ++i) {
    const Enclosing inside{clauses.first(i), around};
    if (find_free(i < clauses.size() ? *clauses[i] : formula.arg(0), &inside, wanted)) return true;
  }
  return false;
}

std::size_t slots_in(const Node& formula) {
  std::size_t count = formula.op == Op::variable || formula.op == Op::each ? formula.slot() + 1 : 0;
  for (const Expr& arg : formula.args) count = std::max(count, slots_in(*arg));
  return count;
}

/// Keeps only the replacements that matter in the scope of the clause.
void enter_clause(const Node& list, std::size_t clause, std::vector<std::size_t>& slots, std::vector<Expr>& values) {
  const Expr scope = scope_of(list, clause);
  for (std::size_t i = slots.size(); i-- > 0;) {
    if (!binds(list.arg(clause), slots[i]) && mentions(*scope, slots[i])) continue;
    slots.erase(slots.begin() + static_cast<std::ptrdiff_t>(i));
    values.erase(values.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

Expr substitute_in_comprehension(Node list, std::vector<std::size_t> slots, std::vector<Expr> values) {
  for (std::size_t i = 1; i < list.args.size(); ++i) {
    list.args[i] = substitute(list.args[i], slots, values);
    if (list.arg(i).op != Op::each) continue;
    enter_clause(list, i, slots, values);
    std::vector<Expr> binders = bound_by(list.args[i]);
    if (list.arg(i).args.size() > 1) binders.push_back(list.args[i]);
    for (const Expr& bound : binders) {
      if (std::ranges::none_of(values, [&](const Expr& value) { return mentions(*value, bound->slot()); })) continue;
      std::size_t unused = slots_in(list);
      for (const Expr& value : values) unused = std::max(unused, slots_in(*value));
      list = *rebound(list, i, bound->slot(), variable(bound->name, unused, bound->depth));
    }
  }
  list.args[0] = substitute(list.args[0], slots, values);
  return make(std::move(list));
}

}  // namespace

std::vector<Expr> bound_by(const Expr& each) {
  return each->args.size() > 1 ? unchain(Op::list, each->args[1]) : std::vector{each};
}

bool has_free(const Node& formula, const std::function<bool(const Node&)>& wanted) {
  return find_free(formula, nullptr, wanted);
}

bool mentions(const Node& formula, std::size_t slot) {
  return find_free(formula, nullptr, [slot](const Node& variable) { return variable.slot() == slot; });
}

Expr substitute(const Expr& formula, const std::vector<std::size_t>& slots, const std::vector<Expr>& values) {
  if (slots.empty()) return formula;
  return rewrite(formula, [&](const Node& node) -> Expr {
    if (node.op == Op::comprehension) return substitute_in_comprehension(node, slots, values);
    if (node.op == Op::each) {
      Node each = node;
      each.args[0] = substitute(each.args[0], slots, values);
      return make(std::move(each));
    }
    const auto found = node.op == Op::variable ? std::ranges::find(slots, node.slot()) : slots.end();
    return found == slots.end() ? nullptr : values[static_cast<std::size_t>(found - slots.begin())];
  });
}

Expr scope_of(const Node& comprehension, std::size_t clause) {
  Node scope = comprehension;
  scope.args.erase(scope.args.begin() + 1, scope.args.begin() + static_cast<std::ptrdiff_t>(clause) + 1);
  return make(std::move(scope));
}

Expr rebound(const Node& comprehension, std::size_t clause, std::size_t slot, const Expr& variable) {
  Node each = comprehension.arg(clause);
  if (each.slot() == slot) {
    each.value = variable->value;
    each.name = variable->name;
  }
  if (each.args.size() > 1) each.args[1] = substitute(each.args[1], {slot}, {variable});
  Node list = *substitute(scope_of(comprehension, clause), {slot}, {variable});
  const auto earlier = std::span(comprehension.args).subspan(1, clause - 1);
  list.args.insert(list.args.begin() + 1, make(std::move(each)));
  list.args.insert(list.args.begin() + 1, earlier.begin(), earlier.end());
  return make(std::move(list));
}

}  // namespace grundy::lang
