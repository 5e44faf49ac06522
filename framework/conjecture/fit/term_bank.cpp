#include "conjecture/fit/term_bank.hpp"

namespace grundy::conjecture {

TermBank::Wrapper TermBank::function(Op op, int max_cost) {
  return {[op](const Expr& operand) { return lang::make(op, {operand}); },
          [op](Int value, std::size_t /*row*/) {
            constexpr Int max_factored = 1 << 20;  // past this, number theory is slow and an unlikely pattern
            const bool factors = op == Op::spf || op == Op::primepi || op == Op::bigomega;
            return factors && value > max_factored ? std::nullopt : lang::apply(op, value);
          },
          max_cost};
}

TermBank::Wrapper TermBank::with_constant(Op op, Int constant) {
  return {[=](const Expr& operand) { return lang::make(op, {operand, lang::number(constant)}); },
          [=](Int value, std::size_t /*row*/) { return lang::apply(op, value, constant); }};
}

std::span<const TermBank::Term> TermBank::up_to(int cost) const {
  return {terms_.begin(), std::ranges::upper_bound(terms_, cost, {}, &Term::cost)};
}

bool TermBank::is_new(const std::vector<Value>& values) {
  budget_->poll(2'000);
  if (4 * static_cast<std::size_t>(std::ranges::count(values, undefined)) > 3 * values.size()) return false;
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
  return behaviours_.insert(std::hash<std::string_view>{}(bytes)).second;
}

void TermBank::grow(std::vector<Term> seeds, std::size_t size) {
  constexpr int max_cost = 12;
  for (int cost = 1; cost <= max_cost && terms_.size() < size; ++cost) {
    for (Term& seed : seeds) {
      if (seed.cost == cost && is_new(seed.values)) terms_.push_back(std::move(seed));
    }
    for (int left = cost - 2; left > 0; --left) join(left, cost - 1 - left, size);
    wrap(cost, size + size / 4);
  }
}

void TermBank::wrap(int cost, std::size_t size) {
  const auto [first, last] = level(cost - 1);
  std::vector<Value> values;
  for (std::size_t i = first; i < last && terms_.size() < size; ++i) {
    for (const Wrapper& wrapper : wrappers_) {
      if (terms_[i].cost > wrapper.max_cost || terms_[i].formula->op == Op::number) continue;
      values = terms_[i].values;
      for (std::size_t row = 0; row < values.size(); ++row) {
        if (values[row] != undefined) values[row] = narrowed(wrapper.apply(values[row], row));
      }
      if (is_new(values)) terms_.push_back({wrapper.build(terms_[i].formula), cost, values});
    }
  }
}

void TermBank::join(int left_cost, int right_cost, std::size_t size) {
  const auto [left_first, left_last] = level(left_cost);
  const auto [right_first, right_last] = level(right_cost);
  std::vector<Value> values;
  for (std::size_t a = left_first; a < left_last && terms_.size() < size; ++a) {
    for (std::size_t b = right_first; b < right_last; ++b) {
      if (terms_[a].formula->op == Op::number && terms_[b].formula->op == Op::number) continue;
      for (const Op op : operators_) {
        if (commutes(op) && (left_cost < right_cost || (left_cost == right_cost && a > b))) continue;
        values = terms_[a].values;
        for (std::size_t row = 0; row < values.size(); ++row)
          values[row] = combine(op, values[row], terms_[b].values[row]);
        if (is_new(values))
          terms_.push_back(
              {lang::make(op, {terms_[a].formula, terms_[b].formula}), left_cost + right_cost + 1, values});
      }
    }
  }
}

}  // namespace grundy::conjecture
