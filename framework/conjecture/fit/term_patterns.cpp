// The grammar that `guess` enumerates, and what each part of a formula costs.
#include <unordered_map>

#include "conjecture/fit/term_search.hpp"

namespace grundy::conjecture {
namespace {

using Term = TermBank::Term;
using Value = TermBank::Value;

constexpr std::size_t bank_size = 24'000;
constexpr std::size_t bytes_per_term = 6000;   // with the conditions and answers that are made from it
constexpr std::size_t max_small_terms = 1500;  // those that conditions are made of
constexpr Int max_modulus = 8;
constexpr Int max_base = 7;  // of a valuation

/// Such as a + 2 * b - c, with every variable's factor from -2 to 3 and the first one positive.
void add_linear_forms(const std::vector<Expr>& variables, std::size_t next, const Expr& so_far, int used,
                      std::vector<Candidate>& seeds) {
  if (next == variables.size()) {
    if (used > 1) seeds.push_back({so_far, 3});
    return;
  }
  add_linear_forms(variables, next + 1, so_far, used, seeds);
  for (const Int factor : {1, -1, 2, -2, 3}) {
    const Expr scaled =
        std::abs(factor) == 1 ? variables[next] : make(Op::multiply, {number(std::abs(factor)), variables[next]});
    if (so_far) {
      add_linear_forms(variables, next + 1, make(factor > 0 ? Op::add : Op::subtract, {so_far, scaled}), used + 1,
                       seeds);
    } else if (factor > 0) {
      add_linear_forms(variables, next + 1, scaled, 1, seeds);
    }
  }
}

/// The leaves, and combinations of names that are so usual that they count as cheap.
std::vector<Candidate> seeds_for(const std::vector<Expr>& variables, const std::set<Int>& moduli) {
  std::vector<Candidate> seeds;
  for (Int constant = 0; constant <= max_modulus; ++constant)
    seeds.push_back({number(constant), constant <= 3 ? 1 : 2});
  for (std::size_t a = 0; a < variables.size(); ++a) {
    seeds.push_back({variables[a], 1});
    for (Int base = 3; base <= max_base; ++base)
      seeds.push_back({make(Op::valuation, {variables[a], number(base)}), 2});
    for (const Int modulus : moduli) seeds.push_back({make(Op::modulo, {variables[a], number(modulus)}), 2});
    for (std::size_t b = a + 1; b < variables.size(); ++b) {
      for (const Op op : {Op::add, Op::subtract, Op::min, Op::max, Op::bit_xor})
        seeds.push_back({make(op, {variables[a], variables[b]}), 2});
      seeds.push_back({make(Op::subtract, {variables[b], variables[a]}), 2});
      seeds.push_back({make(Op::abs, {make(Op::subtract, {variables[a], variables[b]})}), 2});
      seeds.push_back({make(Op::valuation, {variables[b], variables[a]}), 3});
      const Expr quotient = make(Op::divide, {variables[b], variables[a]});  // parameters come before fields
      seeds.insert(seeds.end(), {{quotient, 2}, {make(Op::subtract, {variables[b], quotient}), 3}});
      seeds.push_back({make(Op::modulo, {variables[b], variables[a]}), 2});
      seeds.push_back({make(Op::gcd, {variables[a], variables[b]}), 3});
      for (const Op op : {Op::bit_or, Op::bit_and}) {
        const Expr bits = make(op, {variables[a], variables[b]});
        seeds.insert(seeds.end(), {{bits, 3}, {make(Op::ctz, {make(Op::add, {bits, number(1)})}), 4}});
      }
    }
  }
  std::vector<std::pair<Op, Int>> shifts{{Op::add, 0},    {Op::add, 1},    {Op::subtract, 1}, {Op::add, 2},
                                         {Op::divide, 2}, {Op::modulo, 2}, {Op::modulo, 3},   {Op::modulo, 4}};
  for (const Int modulus : moduli) shifts.emplace_back(Op::modulo, modulus);
  for (const auto& [op, constant] : shifts) {
    std::vector<Expr> shifted = variables;
    for (Expr& term : shifted) term = constant == 0 ? term : make(op, {term, number(constant)});
    if (variables.size() > 1) seeds.push_back({lang::chain(Op::bit_xor, shifted), 3});
  }
  if (variables.size() <= 3) add_linear_forms(variables, 0, nullptr, 0, seeds);
  return seeds;
}

class TermSearch {
 public:
  TermSearch(const Observations& data, const std::vector<std::size_t>& sample, const std::set<Int>& moduli,
             const Budget& budget)
      : data_(&data),
        sample_(&sample),
        budget_(&budget),
        bank_(wrappers(), {Op::add, Op::subtract, Op::modulo, Op::divide, Op::multiply, Op::bit_xor, Op::min, Op::max},
              budget) {
    for (std::size_t row = 0; row < sample.size(); ++row) {
      all_.set(row);
      wanted_.push_back(TermBank::narrowed(data.results[sample[row]]));
      wins_[row] = wanted_.back() != 0;
    }
    lang::Evaluator evaluator(budget);
    std::vector<Term> seeds;
    for (const auto& [formula, cost] : seeds_for(data.variables, moduli)) {
      Term& term = seeds.emplace_back(Term{formula, cost, {}});
      for (const std::size_t row : sample) {
        for (std::size_t slot = 0; slot < data.variables.size(); ++slot) evaluator[slot] = data.points[row][slot];
        term.values.push_back(TermBank::narrowed(evaluator.attempt(*formula)));
      }
    }
    for (Int divisor = 2; data.heap && !data.truth_valued && divisor <= max_modulus; ++divisor) {
      const Expr quotient = make(Op::divide, {data.variables[*data.heap], number(divisor)});
      Term& term = seeds.emplace_back(Term{recurrence(data.truth_valued, quotient), 2, {}});
      for (const std::size_t row : sample) {
        const std::optional<Int> heap = lang::apply(Op::divide, data.points[row][*data.heap], divisor);
        term.values.push_back(TermBank::narrowed(data.earlier(row, heap.value_or(0))));
      }
    }
    bank_.grow(std::move(seeds), std::min(bank_size, budget.room() / bytes_per_term));
  }

  void propose(std::vector<Candidate>& candidates) {
    collect_conditions();
    propose_case_splits(conditions_, data_->truth_valued ? truth_answers() : value_answers(), all_, data_->truth_valued,
                        *budget_, candidates);
    propose_one_step_further(candidates);
    propose_pairs(bank_, wanted_, data_->truth_valued, candidates);
    propose_nim_sums(bank_, *data_, candidates);
  }

 private:
  std::vector<TermBank::Wrapper> wrappers() const {
    std::vector<TermBank::Wrapper> all{TermBank::with_constant(Op::add, 1), TermBank::with_constant(Op::subtract, 1),
                                       TermBank::with_constant(Op::modulo, 2), TermBank::with_constant(Op::divide, 2)};
    for (const Op op : {Op::ctz, Op::spf, Op::primepi, Op::bigomega, Op::floorphi, Op::isqrt, Op::ilog2, Op::popcount})
      all.push_back(TermBank::function(op, 2));
    if (data_->heap && !data_->truth_valued) {
      all.push_back({[this](const Expr& heap) { return recurrence(data_->truth_valued, heap); },
                     [this](Int heap, std::size_t row) { return data_->earlier((*sample_)[row], heap); }, 3});
    }
    return all;
  }

  /// `test(row)` is 0, 1 or undefined. Both the condition and its opposite are kept.
  template <class Test, class Build>
  void add_condition(int cost, Test test, Build build) {
    RowSet holds;
    RowSet defined;
    for (std::size_t row = 0; row < wanted_.size(); ++row) {
      const Value result = test(row);
      holds[row] = result == 1;
      defined[row] = result != TermBank::undefined;
    }
    if (holds.none() || holds == defined) return;
    const auto [place, fresh] = known_.emplace(holds[0] ? defined & ~holds : holds, conditions_.size());
    if (!fresh && conditions_[place->second].cost <= cost && (defined & ~conditions_[place->second].defined).none())
      return;
    place->second = conditions_.size();
    const Expr formula = build();
    conditions_.push_back({formula, cost, holds, defined});
    conditions_.push_back({lang::negation(formula), cost, defined & ~holds, defined});
  }

  void add_comparison(Op op, const Term& a, const Term& b) {
    add_condition(
        a.cost + b.cost, [&](std::size_t row) { return TermBank::combine(op, a.values[row], b.values[row]); },
        [&] { return make(op, {a.formula, b.formula}); });
  }

  void add_residues(const Term& term) {
    for (Value modulus = 2; modulus <= max_modulus; ++modulus) {
      for (Value residue = 0; residue < modulus; ++residue) {
        for (const Op op : {Op::equal, Op::less}) {
          add_condition(
              term.cost + (modulus <= 4 ? 1 : 2),
              [&](std::size_t row) {
                return TermBank::combine(op, TermBank::combine(Op::modulo, term.values[row], modulus), residue);
              },
              [&] { return make(op, {make(Op::modulo, {term.formula, number(modulus)}), number(residue)}); });
        }
      }
    }
  }

  void add_earlier_outcomes() {
    for (const Term& heap : bank_.up_to(4)) {
      budget_->poll(6'000);
      add_condition(
          heap.cost,
          [&](std::size_t row) { return TermBank::narrowed(data_->earlier((*sample_)[row], heap.values[row])); },
          [&] { return recurrence(true, heap.formula); });
    }
  }

  void collect_conditions() {
    const std::span<const Term> small = bank_.up_to(3).first(std::min(bank_.up_to(3).size(), max_small_terms));
    for (const Term& term : small) {
      budget_->poll(140'000);
      if (term.formula->op == Op::number) continue;
      if (term.cost <= 2 || term.formula->op == Op::add || term.formula->op == Op::subtract) add_residues(term);
      for (const Op op : {Op::ispow2, Op::isprime, Op::issquare, Op::isfib}) {
        add_condition(
            term.cost + 1,
            [&](std::size_t row) {
              return term.values[row] == TermBank::undefined ? TermBank::undefined
                                                             : TermBank::narrowed(lang::apply(op, term.values[row]));
            },
            [&] { return make(op, {term.formula}); });
      }
      for (const Term& other : bank_.up_to(term.cost <= 2 ? 2 : 1)) {
        for (const Op op : {Op::equal, Op::less, Op::greater}) add_comparison(op, term, other);
      }
    }
    if (data_->heap && data_->truth_valued) add_earlier_outcomes();
    std::ranges::stable_sort(conditions_, {}, &Piece::cost);
  }

  std::vector<Piece> truth_answers() const {
    std::vector<Piece> answers{{number(0), 1, all_ & ~wins_, all_}, {number(1), 1, wins_, all_}};
    for (const Piece& condition : conditions_) {
      answers.push_back(
          {condition.formula, condition.cost, ~(condition.rows ^ wins_) & condition.defined, condition.defined});
    }
    return answers;
  }

  std::vector<Piece> value_answers() const {
    std::vector<Piece> answers;
    for (const Term& term : bank_.terms()) {
      Piece answer{term.formula, term.cost, {}, all_};
      for (std::size_t row = 0; row < wanted_.size(); ++row) answer.rows[row] = term.values[row] == wanted_[row];
      if (answer.rows.any()) answers.push_back(std::move(answer));
      if (data_->heap && term.cost > 3) add_recurrence(term, answers);
    }
    std::ranges::stable_sort(answers, {}, &Piece::cost);
    return answers;
  }

  /// The value at a heap that is too long a term for the bank to go on from, such as n - n / k - 1.
  void add_recurrence(const Term& heap, std::vector<Piece>& answers) const {
    RowSet right;
    for (std::size_t row = 0; row < wanted_.size(); ++row)
      right[row] = data_->earlier((*sample_)[row], heap.values[row]) == wanted_[row];
    if (4 * right.count() > wanted_.size())
      answers.push_back({recurrence(false, heap.formula), heap.cost + 1, right, all_});
  }

  /// Joins each term of the bank with each cheap one. Nothing is stored, and most fail within a few rows.
  void propose_one_step_further(std::vector<Candidate>& candidates) const {
    constexpr std::size_t max_proposed = 200;
    const std::size_t enough = candidates.size() + max_proposed;
    const std::vector<Op> comparisons{Op::not_equal, Op::equal, Op::less, Op::less_equal};
    std::vector<std::size_t> order;  // losses and wins in turn, since most terms are right at all of one kind
    std::array<std::vector<std::size_t>, 2> by_outcome;
    for (std::size_t row = 0; row < wanted_.size(); ++row) by_outcome.at(wins_[row] ? 1 : 0).push_back(row);
    while (order.size() < wanted_.size()) {
      for (std::vector<std::size_t>& rows : by_outcome) {
        if (rows.empty()) continue;
        order.push_back(rows.back());
        rows.pop_back();
      }
    }
    const auto attempt = [&](Op op, const Term& a, const Term& b) {
      std::size_t wrong = 0;
      for (const std::size_t row : order) {
        if (TermBank::combine(op, a.values[row], b.values[row]) != wanted_[row] && ++wrong > 1) return;
      }
      candidates.push_back({make(op, {a.formula, b.formula}), a.cost + b.cost + (data_->truth_valued ? 0 : 1)});
    };
    for (const Term& term : bank_.terms()) {
      budget_->poll(6'000);
      for (const Term& cheap : bank_.up_to(2)) {
        for (const Op op : data_->truth_valued ? comparisons : bank_.operators()) {
          attempt(op, term, cheap);
          if (!TermBank::commutes(op)) attempt(op, cheap, term);
        }
      }
      if (candidates.size() >= enough) return;
    }
  }

  const Observations* data_;
  const std::vector<std::size_t>* sample_;
  const Budget* budget_;
  TermBank bank_;
  std::vector<Value> wanted_;
  RowSet all_;
  RowSet wins_;
  std::vector<Piece> conditions_;
  std::unordered_map<RowSet, std::size_t> known_;
};

}  // namespace

void propose_terms(const Observations& data, const std::vector<std::size_t>& sample, const std::set<Int>& moduli,
                   const Budget& budget, std::vector<Candidate>& candidates) {
  TermSearch(data, sample, moduli, budget).propose(candidates);
}

}  // namespace grundy::conjecture
