#include "conjecture/automata/table.hpp"

#include <fmt/format.h>

#include "conjecture/smt/script.hpp"

namespace grundy::conjecture::automata {
namespace {

constexpr Steps scan_effort = 2 * billion;

/// With the symbolic parameters alone, since the others are filled in.
GameType game_of(const Statement& statement, Budget& budget) {
  lang::RuleSet rules = statement.rules;
  rules.symmetric.clear();
  rules.canonical.clear();
  std::vector<Expr> formulas{rules.bounds, rules.where};
  for (const lang::MoveLine& line : rules.moves) {
    formulas.push_back(line.legal);
    formulas.insert(formulas.end(), line.variables.begin(), line.variables.end());
    for (const std::vector<Expr>& part : line.parts) formulas.insert(formulas.end(), part.begin(), part.end());
  }
  std::erase_if(rules.parameters, [&](const lang::RuleSet::Parameter& parameter) {
    const Node& name = *parameter.variable;
    if (std::ranges::count(statement.variables, name.name, &Node::name) != 0) return false;
    if (std::ranges::any_of(formulas, [&](const Expr& formula) { return lang::mentions(*formula, name.slot()); }))
      throw Unsupported{fmt::format("the list '{}', which is too long to write out", name.name)};
    return true;
  });
  return loading::scripted_game("the game", std::move(rules), budget);
}

}  // namespace

Table::Table(const Statement& statement, bool of_values, const Context& context)
    : statement_(&statement),
      unknowns_(unknowns_of(statement)),
      of_values_(of_values),
      context_(context),
      type_(game_of(statement, *context.budget)),
      evaluator_(*context.budget),
      scan_(of_values ? std::nullopt : LossScan::of(statement, context, scan_effort)),
      point_(unknowns_.size()),
      cells_(*context.budget) {
  context_.checkpoint.clear();
}

Int Table::extent(std::size_t unknown, Int side) const {
  const auto& [variable, offset, most] = unknowns_[unknown];
  return most && *most < side + offset ? std::max<Int>(*most - offset + 1, 1) : side;
}

double Table::volume(Int side) const {
  double points = 1;
  for (std::size_t i = 0; i < unknowns_.size(); ++i) points *= static_cast<double>(extent(i, side));
  return points;
}

bool Table::grow(Int least_side) {
  constexpr double growth = 2.5;
  constexpr Int max_side = Int{1} << 24;
  constexpr std::size_t max_rows = 2'000'000;
  Int side = side_ + 1;
  while (side < max_side && volume(side) < std::max(growth * volume(side_), static_cast<double>(least_side)))
    side += 1 + side / 16;
  if (side >= max_side) side = 2 * std::max(side_, least_side);  // every unknown is bounded
  if (side >= max_side || rows() > max_rows || volume(side) > (scan_ ? 3e8 : 2e7)) return false;
  context_.budget->report(fmt::format("learning an automaton from the positions below {}", side));
  if (scan_) {
    Point extents(unknowns_.size());
    for (std::size_t i = 0; i < extents.size(); ++i) extents[i] = extent(i, side);
    used_ = 0;
    scan_->each_loss(extents, [&](const Point& numbers) { add_row(numbers); });
  } else {
    try {
      solve_new_points(side);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::bad_input) throw;
      return false;  // the rules fail or cycle out there, so nothing could be proved
    }
  }
  side_ = side;
  return true;
}

void Table::add_row(std::span<const Int> numbers) {
  cells_.make_room(used_ + columns());
  for (const Int number : numbers) cells_[used_++] = number;
}

void Table::solve_new_points(Int side) {
  Point numbers(unknowns_.size());
  for (std::size_t turned = 1; turned != 0;) {
    if (std::ranges::max(numbers) >= side_) solve(numbers);
    for (turned = numbers.size(); turned != 0 && ++numbers[turned - 1] == extent(turned - 1, side); --turned)
      numbers[turned - 1] = 0;
  }
}

void Table::solve(const Point& numbers) {
  context_.budget->poll();
  const std::size_t parameters = unknowns_.size() - statement_->rules.fields.size();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Int value = numbers[i] + unknowns_[i].offset;
    if (i < parameters && point_[i] != value) game_ = nullptr;
    evaluator_[unknowns_[i].variable->slot()] = point_[i] = value;
  }
  if (!evaluator_.truth(*statement_->domain)) return;
  if (game_ == nullptr) {
    const Point values(point_.begin(), point_.begin() + static_cast<std::ptrdiff_t>(parameters));
    game_ = &games_.try_emplace(values, type_, values, context_).first->second;
  }
  const Assessment found = game_->assess(std::span(point_).subspan(parameters), of_values_);
  if (of_values_ && !found.grundy) throw Unsupported{"a position without a Grundy value"};
  if (!of_values_ && found.outcome != Result::loss) return;
  add_row(numbers);
  if (of_values_) cells_[used_++] = static_cast<Int>(found.grundy.value_or(0));
}

}  // namespace grundy::conjecture::automata
