#include "conjecture/fit/pieces.hpp"

namespace grundy::conjecture {
namespace {

/// The terms whose factors have that sign, without it. Null if there are none.
Expr side_of(const LinearForm& form, Int sign, const std::vector<Expr>& variables) {
  std::vector<Expr> terms;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Int factor = sign * form.factors[i];
    if (factor > 0) terms.push_back(factor == 1 ? variables[i] : make(Op::multiply, {number(factor), variables[i]}));
  }
  return terms.empty() ? nullptr : lang::chain(Op::add, terms);
}

Expr difference(Expr plus, const Expr& minus) {
  if (!minus) return plus;
  for (const Expr& term : lang::unchain(Op::add, minus)) plus = make(Op::subtract, {plus, term});
  return plus;
}

/// `left op right + offset`, where `right` may be null.
Expr compared(Op op, const Expr& left, const Expr& right, Int offset) {
  if (!right) return make(op, {left, number(offset)});
  if (op == Op::greater_equal && offset == 1) return make(Op::greater, {left, right});
  if (op == Op::less_equal && offset == -1) return make(Op::less, {left, right});
  if (offset == 0) return make(op, {left, right});
  return make(op, {left, make(offset > 0 ? Op::add : Op::subtract, {right, number(std::abs(offset))})});
}

/// Grouped to the left while that reads well, and balanced beyond, since trees are limited in height.
Expr any_among(std::span<const Expr> formulas) {
  constexpr std::size_t longest_chain = 64;
  if (formulas.size() > longest_chain)
    return either(any_among(formulas.first(formulas.size() / 2)), any_among(formulas.subspan(formulas.size() / 2)));
  return std::accumulate(formulas.begin(), formulas.end(), number(0), lang::either);
}

Expr in_runs(const Constraint& constraint, const std::vector<Expr>& variables) {
  constexpr Int longest_listed = 4;
  const Int modulus = constraint.modulus;
  const Expr plus = side_of(constraint.form, 1, variables);
  const Expr minus = side_of(constraint.form, -1, variables);
  const Expr key =
      modulus == 0 ? difference(plus, minus) : make(Op::modulo, {difference(plus, minus), number(modulus)});
  const auto bound = [&](Op op, Int value) {
    return modulus == 0 ? compared(op, plus, minus, value) : compared(op, key, nullptr, value);
  };
  std::vector<Int> listed;
  std::vector<Expr> choices;
  for (const auto& [low, high] : constraint.runs) {
    const bool from_start = low == (modulus == 0 ? INT64_MIN : 0);
    const bool to_end = high == (modulus == 0 ? INT64_MAX : modulus - 1);
    const bool is_short = low != INT64_MIN && high != INT64_MAX && high - low < longest_listed;
    if (is_short && (low == high || constraint.runs.size() > 1 || !(from_start || to_end))) {
      for (Int value = low; value <= high; ++value) listed.push_back(value);
    } else if (from_start || to_end) {
      choices.push_back(both(from_start ? number(1) : bound(Op::greater_equal, low),
                             to_end ? number(1) : bound(Op::less_equal, high)));
    } else {
      choices.push_back(make(Op::in, {key, make(Op::range, {number(low), number(high)})}));
    }
  }
  if (!listed.empty()) {
    choices.insert(choices.begin(),
                   listed.size() == 1 ? bound(Op::equal, listed[0]) : make(Op::in, {key, lang::list_of(listed)}));
  }
  return any_among(choices);
}

/// The same constraint on the form without its constant, and with the least factors that a modulus allows.
Constraint centred(const Constraint& constraint) {
  LinearForm form{constraint.form.factors};
  const Int shift = constraint.form.constant;
  if (constraint.modulus == 0) {
    Constraint moved{std::move(form), 0, constraint.runs};
    for (auto& [low, high] : moved.runs) {
      if (low != INT64_MIN) low -= shift;
      if (high != INT64_MAX) high -= shift;
    }
    return moved;
  }
  const auto reduced = [&](Int value) { return lang::apply(Op::modulo, value, constraint.modulus).value_or(0); };
  for (Int& factor : form.factors)
    factor = reduced(factor + (constraint.modulus - 1) / 2) - (constraint.modulus - 1) / 2;
  const Int sign = std::ranges::max(form.factors) > 0 ? 1 : -1;
  for (Int& factor : form.factors) factor *= sign;
  std::vector<Int> rests;
  for (const auto& [low, high] : constraint.runs) {
    for (Int rest = low; rest <= high; ++rest) rests.push_back(reduced(sign * (rest - shift)));
  }
  std::ranges::sort(rests);
  return Constraint::among(std::move(form), constraint.modulus, rests);
}

struct Covering {
  Expr formula;
  Rows rows;
};

/// Drops each constraint that the others can do without, the last first.
Covering loosened(const LinearPiece& piece, const Rows& members, const Observations& data) {
  std::vector<Rows> before{~Rows(data.fitted)};  // where all the constraints before one hold
  std::vector<Rows> own;
  for (const Constraint& constraint : piece) {
    Rows& rows = own.emplace_back(data.fitted);
    for (std::size_t row = 0; row < data.fitted; ++row) rows[row] = constraint.holds_at(data.points[row]);
    before.push_back(before.back() & rows);
  }
  Covering kept{number(1), before[0]};
  for (std::size_t i = piece.size(); i-- > 0;) {
    if ((before[i] & kept.rows).is_subset_of(members)) continue;
    kept.rows &= own[i];
    kept.formula = both(piece[i].formula(data.variables), kept.formula);
  }
  kept.formula = lang::chain(Op::logical_and, lang::unchain(Op::logical_and, kept.formula));
  return kept;
}

}  // namespace

Int LinearForm::at(const Observations::Point& point) const {
  return std::inner_product(factors.begin(), factors.end(), point.begin(), constant);
}

Constraint Constraint::among(LinearForm form, Int modulus, const std::vector<Int>& values) {
  Constraint constraint{std::move(form), modulus, {}};
  for (const Int value : values) {
    if (constraint.runs.empty() || constraint.runs.back().second + 1 != value)
      constraint.runs.emplace_back(value, value);
    constraint.runs.back().second = value;
  }
  return constraint;
}

Constraint Constraint::opposite() const {
  Constraint rest{form, modulus, {}};
  Int from = modulus == 0 ? INT64_MIN : 0;
  const Int end = modulus == 0 ? INT64_MAX : modulus - 1;
  for (const auto& [low, high] : runs) {
    if (low > from) rest.runs.emplace_back(from, low - 1);
    if (high == end) return rest;
    from = high + 1;
  }
  rest.runs.emplace_back(from, end);
  return rest;
}

bool Constraint::holds_at(const Observations::Point& point) const {
  Int key = form.at(point);
  if (modulus != 0) key = key % modulus + (key % modulus < 0 ? modulus : 0);
  const auto run = std::ranges::lower_bound(runs, key, {}, &Run::second);
  return run != runs.end() && run->first <= key;
}

Expr Constraint::formula(const std::vector<Expr>& variables) const {
  const Constraint plain = centred(*this);
  const Expr direct = in_runs(plain, variables);
  const Expr indirect = lang::negation(in_runs(plain.opposite(), variables));
  return indirect->size < direct->size ? indirect : direct;
}

Rows rows_with(const Observations& data, Int result) {
  Rows rows(data.fitted);
  for (std::size_t row = 0; row < data.fitted; ++row) rows[row] = data.results[row] == result;
  return rows;
}

Expr union_of(const std::vector<LinearPiece>& pieces, const Rows& members, const Observations& data,
              const Budget& budget) {
  std::vector<Covering> coverings;
  for (const LinearPiece& piece : pieces) {
    budget.poll(250'000);
    coverings.push_back(loosened(piece, members, data));
  }
  std::ranges::stable_sort(coverings, std::greater{}, [](const Covering& piece) { return piece.rows.count(); });
  std::vector<Rows> before{Rows(data.fitted)};
  for (const Covering& piece : coverings) before.push_back(before.back() | piece.rows);
  Rows covered(data.fitted);
  std::vector<Expr> kept;
  for (std::size_t i = coverings.size(); i-- > 0;) {
    if (coverings[i].rows.is_subset_of(before[i] | covered)) continue;
    covered |= coverings[i].rows;
    kept.push_back(coverings[i].formula);
  }
  std::ranges::reverse(kept);
  return any_among(kept);
}

Expr outside(const Expr& pieces) {
  std::vector<Expr> parts = lang::unchain(Op::logical_or, pieces);
  const bool is_union = parts.size() > 1;
  if (!is_union) parts = lang::unchain(Op::logical_and, pieces);
  if (std::ranges::any_of(parts, [](const Expr& part) { return part->op == Op::logical_and; }))
    return lang::negation(pieces);
  std::ranges::transform(parts, parts.begin(), lang::negation);
  return is_union ? lang::chain(Op::logical_and, parts) : any_among(parts);
}

}  // namespace grundy::conjecture
