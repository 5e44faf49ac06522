#include "conjecture/prove/branch.hpp"

#include <fmt/ranges.h>

#include "conjecture/smt/script.hpp"
#include "lang/algebra/simplify.hpp"

namespace grundy::conjecture {
namespace {

constexpr std::size_t max_branches = 256;  // of a line
constexpr Int max_unrolled_range = 64;

/// At least all the values in the list, or none if they are many or not known.
std::vector<Expr> few_values(const Node& list) {
  if (list.op == Op::list) return list.args;
  if (list.op != Op::range) return {};
  const std::optional<Int> low = extent_of(linearize(list.args[0])).low;
  const std::optional<Int> high = extent_of(linearize(list.args[1])).high;
  if (!low || !high || lang::apply(Op::subtract, *high, *low).value_or(max_unrolled_range) >= max_unrolled_range)
    return {};
  std::vector<Expr> values;
  for (Int step = 0; step <= *high - *low; ++step) values.push_back(number(*low + step));
  return values;
}

/// `room` is how many branches this one may become.
void unroll(const Branch& branch, std::size_t variable, std::size_t room, std::vector<Branch>& branches) {
  if (variable == branch.variables.size()) {
    branches.push_back(branch);
    return;
  }
  const std::vector<Expr> values = few_values(branch.variables[variable]->arg(0));
  if (values.empty() || values.size() > room) {
    unroll(branch, variable + 1, room, branches);
    return;
  }
  for (const Expr& value : values) unroll(branch.with(variable, value), variable, room / values.size(), branches);
}

}  // namespace

Branch Branch::of(const lang::MoveLine& line) {
  Expr possible = number(1);
  for (const Expr& each : line.variables) {
    if (each->arg(0).depth > 1) throw Unsupported{"a move that chooses a list"};
    possible = both(possible, make(Op::in, {lang::variable(each->name, each->slot()), each->args[0]}));
  }
  return {line.variables, both(possible, line.legal), line.parts};
}

Branch Branch::with(std::size_t variable, const Expr& value) const {
  Branch bound = *this;
  const auto fill = [&](Expr& formula) { formula = lang::substitute(formula, {variables[variable]->slot()}, {value}); };
  bound.chosen.push_back(variables[variable]->name + " = " + to_string(*tidied(value)));
  bound.variables.erase(bound.variables.begin() + static_cast<std::ptrdiff_t>(variable));
  fill(bound.possible);
  std::ranges::for_each(bound.variables, fill);
  for (std::vector<Expr>& part : bound.parts) std::ranges::for_each(part, fill);
  return bound;
}

std::string Branch::describe() const {
  std::vector<std::string> results;
  results.reserve(parts.size());
  for (const std::vector<Expr>& part : parts)
    results.push_back(to_string(*tidied(part.size() == 1 ? part[0] : make({.op = Op::tuple, .args = part}))));
  return fmt::format("{}{}to {}", fmt::join(chosen, ", "), chosen.empty() ? "" : ", ",
                     results.empty() ? "nothing" : fmt::format("{}", fmt::join(results, " beside ")));
}

std::vector<Branch> branches_of(const lang::RuleSet& rules) {
  std::vector<Branch> branches;
  for (const lang::MoveLine& line : rules.moves) {
    if (line.generated) throw Unsupported{"parts(... for ...)"};
    unroll(Branch::of(line), 0, max_branches, branches);
  }
  std::erase_if(branches, [](const Branch& branch) {
    const Expr possible = linearize(branch.possible);
    return possible->op == Op::number && possible->value == 0;
  });
  return branches;
}

}  // namespace grundy::conjecture
