// Covers the losses with conjunctions of equations, inequalities and congruences that have small factors. This needs
// few rows along each axis, so it suits many heaps. A piece grows around one loss, by the information gain of
// Quinlan's FOIL (1990), until it has no win.
#include <cmath>

#include "conjecture/fit/pieces.hpp"

namespace grundy::conjecture {
namespace {

constexpr std::size_t max_covered_rows = 12'000;
constexpr std::size_t max_conjunctions = 12;
constexpr std::size_t max_conjuncts = 6;
constexpr std::size_t seeds_per_piece = 4;
constexpr Int max_offset = 2;
constexpr double size_discount = 0.03;  // of the gain, for each node of a constraint's formula

struct Conjunct {
  Constraint constraint;
  Rows rows;
  double weight;
};

/// Those whose first factor is positive.
std::vector<LinearForm> small_forms(std::size_t count) {
  const Int largest = count <= 3 ? 2 : 1;
  std::vector<LinearForm> forms;
  std::vector<Int> factors(count, -largest);
  for (std::size_t carry = 0; carry < count;) {
    const auto first = std::ranges::find_if(factors, [](Int factor) { return factor != 0; });
    const bool is_primitive = std::ranges::any_of(factors, [](Int factor) { return factor % 2 != 0; });
    if (is_primitive && *first > 0) forms.push_back({factors});
    for (carry = 0; carry < count && ++factors[carry] > largest; ++carry) factors[carry] = -largest;
  }
  return forms;
}

void add_conjuncts(const LinearForm& form, const Observations& data, std::size_t rows, std::vector<Conjunct>& all) {
  constexpr Int cycle = 12;                                    // a multiple of each modulus
  std::vector<Rows> by_value(2 * max_offset + 3, Rows(rows));  // the ends take all that lies beyond
  std::vector<Rows> by_rest(cycle, Rows(rows));
  for (std::size_t row = 0; row < rows; ++row) {
    const Int value = form.at(data.points[row]);
    by_value[static_cast<std::size_t>(std::clamp(value, -max_offset - 1, max_offset + 1) + max_offset + 1)].set(row);
    by_rest[static_cast<std::size_t>((value % cycle + cycle) % cycle)].set(row);
  }
  const auto add = [&](const Constraint& constraint, const Rows& holds) {
    if (holds.none() || holds.all()) return;
    const double weight = 1 / (1 + size_discount * constraint.formula(data.variables)->size);
    all.push_back({constraint, holds, weight});
    all.push_back({constraint.opposite(), ~holds, weight * (1 - size_discount)});
  };
  Rows up_to = by_value[0];
  for (Int offset = -max_offset; offset <= max_offset; ++offset) {
    const Rows& equal = by_value[static_cast<std::size_t>(offset + max_offset + 1)];
    add(Constraint::among(form, 0, {offset}), equal);
    add({form, 0, {{INT64_MIN, offset}}}, up_to |= equal);
  }
  for (Int modulus = 2; modulus <= 4; ++modulus) {
    for (Int rest = 0; rest < modulus; ++rest) {
      Rows holds(rows);
      for (Int value = rest; value < cycle; value += modulus) holds |= by_rest[static_cast<std::size_t>(value)];
      add(Constraint::among(form, modulus, {rest}), holds);
    }
  }
}

struct Grown {
  LinearPiece piece;
  Rows covered;  // of the open losses; none if a win is left in the piece
};

Grown grow_around(std::size_t seed, Rows open, Rows wins, const std::vector<Conjunct>& conjuncts) {
  Grown grown;
  Rows scratch;
  const auto common = [&](const Rows& a, const Rows& b) { return static_cast<double>(((scratch = a) &= b).count()); };
  while (wins.any() && grown.piece.size() < max_conjuncts) {
    const auto losses = static_cast<double>(open.count());
    const double purity = std::log(losses / (losses + static_cast<double>(wins.count())));
    const Conjunct* best = nullptr;
    double best_gain = 0;
    for (const Conjunct& conjunct : conjuncts) {
      if (!conjunct.rows[seed]) continue;
      const double kept = common(conjunct.rows, open);
      if (-purity * kept * conjunct.weight <= best_gain) continue;
      const double gain = kept * (std::log(kept / (kept + common(conjunct.rows, wins))) - purity) * conjunct.weight;
      if (gain <= best_gain) continue;
      best = &conjunct;
      best_gain = gain;
    }
    if (best == nullptr) break;
    grown.piece.push_back(best->constraint);
    open &= best->rows;
    wins &= best->rows;
  }
  grown.covered = wins.any() ? Rows(open.size()) : open;
  return grown;
}

}  // namespace

Expr fit_equations(const Observations& data, const Budget& budget) {
  if (!data.truth_valued || data.variables.size() < 2 || !data.is_small()) return nullptr;
  const std::vector<LinearForm> forms = small_forms(data.variables.size());
  constexpr std::size_t bytes_per_form_and_row = 16;  // a bit for each conjunct, and as much again to spare
  const std::size_t rows =
      std::min({data.fitted, max_covered_rows, budget.room() / bytes_per_form_and_row / forms.size()});
  std::vector<Conjunct> conjuncts;
  for (const LinearForm& form : forms) {
    budget.poll(200'000);
    add_conjuncts(form, data, rows, conjuncts);
  }
  const Rows losses = rows_with(data, 0);
  Rows open = losses;
  open.resize(rows);
  const Rows wins = ~open;
  std::vector<LinearPiece> pieces;
  while (open.any()) {
    std::vector<std::size_t> seeds;
    for (std::size_t row = open.find_first(); row != Rows::npos; row = open.find_next(row)) seeds.push_back(row);
    Grown best{{}, Rows(rows)};
    for (std::size_t i = seeds_per_piece; i > 0 && best.covered != open; --i) {
      budget.poll(200'000);
      Grown grown = grow_around(seeds[(seeds.size() - 1) * i / seeds_per_piece], open, wins, conjuncts);
      if (grown.covered.count() > best.covered.count()) best = std::move(grown);
    }
    if (best.covered.none() || pieces.size() == max_conjunctions) return nullptr;
    open -= best.covered;
    pieces.push_back(std::move(best.piece));
  }
  return outside(union_of(pieces, losses, data, budget));
}

}  // namespace grundy::conjecture
