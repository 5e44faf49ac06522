// Chooses among the candidates. The search sees a sample of the fitted rows; fitted rows that refute its
// candidates join the sample, and it runs again.
#include "conjecture/fit/observations.hpp"

#include <random>

#include "lang/algebra/simplify.hpp"

namespace grundy::conjecture {
namespace {

constexpr int max_rounds = 3;
constexpr std::size_t leading_rows = 64;  // irregularities are mostly at the start
constexpr std::size_t first_sample = 256;
constexpr int max_cost = 48;
constexpr int simple_enough = 12;         // to stop looking for simpler
constexpr int plain_size = 5;             // of a formula that no term will better
constexpr int long_size = 60;             // of one that is worth a search for a term in any table
constexpr std::size_t rows_per_node = 3;  // a formula with fewer just lists the table

std::vector<std::size_t> initial_sample(const Observations& data) {
  std::vector<std::size_t> sample;
  std::array<std::vector<std::size_t>, 2> by_outcome;  // losses are few and say the most
  for (std::size_t row = 0; row < data.fitted; ++row)
    (row < leading_rows ? sample : by_outcome.at(data.results[row] != 0 ? 1 : 0)).push_back(row);
  std::mt19937 random;  // the same guess on every run
  for (std::vector<std::size_t>& rows : by_outcome) std::ranges::shuffle(rows, random);
  const std::size_t every = data.truth_valued ? 2 : 5;
  while (sample.size() < std::min(first_sample, data.fitted)) {
    std::vector<std::size_t>& from =
        by_outcome.at(by_outcome[1].empty() || (sample.size() % every == 0 && !by_outcome[0].empty()) ? 0 : 1);
    sample.push_back(from.back());
    from.pop_back();
  }
  return sample;
}

/// Of two formulas of a size, plain arithmetic reads best, a closed form says more than a recurrence, and an xor is
/// seldom the way to say who wins.
int surcharge(const Node& formula, bool truth_valued) {
  const auto has = [&](Op op) { return lang::contains(formula, [&](const Node& node) { return node.op == op; }); };
  const bool has_function = lang::contains(formula, [](const Node& node) {
    if (node.op == Op::valuation) return true;
    return lang::is_unary(node.op) && !lang::traits(node.op).truth && node.op != Op::negate && node.op != Op::abs;
  });
  const bool has_bits = has(Op::bit_xor) || has(Op::bit_and) || has(Op::bit_or);
  return (has(Op::ask) ? 6 : 0) + (has_function ? 4 : 0) + (truth_valued && has_bits ? 5 : 0);
}

/// How much harder than its size a formula is to read: for cases within cases, remainders of remainders, and the like.
int obscurity(const Node& formula, bool is_operand = false) {
  const Op op = formula.op;
  const bool divides = op == Op::modulo || op == Op::divide;
  const bool bends = divides || op == Op::min || op == Op::max || op == Op::abs;
  const bool computes = bends || op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::bit_xor;
  int total = op == Op::choose ? 6 : 0;
  if (lang::is_ordering(op) && formula.arg(0).op == Op::modulo && formula.arg(1).op == Op::modulo) total += 6;
  if (bends) total += is_operand ? 10 : divides ? 0 : 3;
  for (const Expr& arg : formula.args) total += obscurity(*arg, computes);
  return total;
}

bool has_number_theory(const Node& formula) {
  return lang::contains(formula, [](const Node& node) {
    const bool is_function = lang::traits(node.op).is_function();
    return node.op == Op::ask || (is_function && node.op != Op::abs && node.op != Op::min && node.op != Op::max);
  });
}

void collect_moduli(const Node& formula, std::set<Int>& moduli) {
  if (formula.op == Op::modulo && formula.arg(1).op == Op::number) moduli.insert(formula.arg(1).value);
  for (const Expr& arg : formula.args) collect_moduli(*arg, moduli);
}

class Judge : boost::noncopyable {
 public:
  Judge(const Observations& data, const Budget& budget) : data_(&data), budget_(&budget), evaluator_(budget) {
    evaluator_.set_host([this](const Node& ask) {
      const std::optional<Int> result = data_->earlier(row_, evaluator_.number(ask.arg(0)));
      if (!result) throw lang::Fault("no earlier row");
      return lang::Value{question_of(ask) == Question::lose ? 1 - *result : *result};
    });
  }

  /// The first rows where the formula is wrong: one more than can be listed, at most.
  std::vector<std::size_t> misses(const Node& formula) {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < data_->points.size() && rows.size() <= max_exceptions; ++row) {
      budget_->poll(500);
      row_ = row;
      for (std::size_t slot = 0; slot < data_->variables.size(); ++slot) evaluator_[slot] = data_->points[row][slot];
      if (evaluator_.attempt(formula) == data_->results[row]) continue;
      rows.push_back(row);
      if (row >= data_->fitted) break;
    }
    return rows;
  }

 private:
  const Observations* data_;
  const Budget* budget_;
  lang::Evaluator evaluator_;
  std::size_t row_ = 0;
};

Expr with_exceptions(const Observations& data, Expr formula, const std::vector<std::size_t>& rows) {
  std::map<Int, Expr> where;  // by result
  for (const std::size_t row : rows) {
    Expr here = number(1);
    for (std::size_t slot = 0; slot < data.variables.size(); ++slot)
      here = both(here, make(Op::equal, {data.variables[slot], number(data.points[row][slot])}));
    const auto [entry, fresh] = where.emplace(data.results[row], here);
    if (!fresh) entry->second = either(entry->second, here);
  }
  for (const auto& [result, condition] : where) formula = cases(condition, number(result), formula, data.truth_valued);
  return formula;
}

/// Keeps the cheapest of the candidates that it is shown, with its exceptions.
class Contest {
 public:
  Contest(const Observations& data, const Budget& budget) : data_(&data), judge_(data, budget) {}

  /// Returns fitted rows at which candidates failed.
  std::set<std::size_t> enter(std::vector<Candidate> candidates) {
    std::set<std::size_t> refuting;
    for (Candidate& candidate : candidates) candidate.cost += surcharge(*candidate.formula, data_->truth_valued);
    std::ranges::stable_sort(candidates, {}, &Candidate::cost);
    for (const auto& [formula, cost] : candidates) {
      if (cost >= best_.cost) break;
      const std::vector<std::size_t> rows = judge_.misses(*formula);
      const int total = cost + exception_cost * static_cast<int>(rows.size());
      if (rows.size() > max_exceptions || (!rows.empty() && rows.back() >= data_->fitted)) {
        std::ranges::copy_if(rows, std::inserter(refuting, refuting.end()),
                             [&](std::size_t row) { return row < data_->fitted && refuting.size() < max_sample; });
      } else if (total < best_.cost) {
        best_ = {with_exceptions(*data_, formula, rows), total};
      }
    }
    return refuting;
  }

  /// Its formula is null if nothing fitted.
  const Candidate& best() const { return best_; }

 private:
  const Observations* data_;
  Judge judge_;
  Candidate best_{nullptr, max_cost};
};

void search_terms(const Observations& data, const std::set<Int>& moduli, int rounds, const Budget& budget,
                  Contest& contest) {
  std::vector<std::size_t> sample = initial_sample(data);
  for (int round = 0; round < rounds; ++round) {
    std::vector<Candidate> candidates;
    propose_terms(data, sample, moduli, budget, candidates);
    const std::size_t before = sample.size();
    for (const std::size_t row : contest.enter(std::move(candidates))) {
      if (sample.size() < before + (max_sample - first_sample) / (max_rounds - 1) &&
          std::ranges::count(sample, row) == 0)
        sample.push_back(row);
    }
    if (sample.size() == before || contest.best().cost <= simple_enough) break;
  }
}

}  // namespace

void Observations::add(const Point& point, Int result) {
  points.push_back(point);
  results.push_back(result);
  is_small_ = is_small_ && std::ranges::all_of(point, [](Int value) { return std::in_range<std::int32_t>(value); });
  if (!heap) return;
  Point others = point;
  others[*heap] = 0;
  lines_.push_back(line_numbers_.emplace(others, line_numbers_.size()).first->second);
  by_heap_.emplace(std::pair(lines_.back(), point[*heap]), result);
}

Expr recurrence(bool truth_valued, const Expr& heap) { return ask(truth_valued ? Question::win : Question::g, {heap}); }

bool fits(const Observations& data, const Expr& formula, const Budget& budget) {
  const Expr renamed = lang::rewrite(formula, [&](const Node& node) -> Expr {
    const auto found = std::ranges::find(data.variables, node.name, &Node::name);
    return node.op == Op::variable && found != data.variables.end() ? *found : nullptr;
  });
  return Judge(data, budget).misses(*renamed).empty();
}

std::vector<Candidate> fit_formulas(const Observations& data, const std::vector<Candidate>& known, const Budget& budget,
                                    Grammar grammar) {
  std::vector<Candidate> found;
  std::set<Int> moduli;
  const auto keep = [&](const Expr& raw) {
    if (!raw) return;
    const Expr formula = lang::rewrite(tidied(raw), [](const Node& node) {
      const bool loses =
          node.op == Op::logical_not && node.arg(0).op == Op::ask && question_of(node.arg(0)) == Question::win;
      return loses ? ask(Question::lose, node.arg(0).args) : nullptr;
    });
    const std::string text = to_string(*formula);
    if (std::ranges::any_of(found, [&](const Candidate& other) { return to_string(*other.formula) == text; })) return;
    found.push_back({formula, formula->size + obscurity(*formula) + 2 * surcharge(*formula, data.truth_valued)});
    collect_moduli(*formula, moduli);
  };
  const auto keep_if_fitting = [&](const Expr& formula) {
    if (formula && rows_per_node * static_cast<std::size_t>(formula->size) <= data.points.size() &&
        fits(data, formula, budget))
      keep(formula);
  };
  const auto is_found = [&](int size) {
    return std::ranges::any_of(found, [&](const Candidate& other) { return other.cost <= size; });
  };
  Contest contest(data, budget);
  std::vector<Candidate> tables = known;
  propose_tables(data, tables);
  contest.enter(std::move(tables));
  keep(contest.best().formula);
  keep_if_fitting(fit_sectors(data, budget));
  if (!is_found(plain_size)) keep_if_fitting(fit_equations(data, budget));
  const bool is_linear = !found.empty() && known.empty();
  if (grammar == Grammar::everything ? !is_found(plain_size) : !found.empty() && !is_found(long_size)) {
    search_terms(data, moduli, found.empty() ? max_rounds : 1, budget, contest);
    const Expr& term = contest.best().formula;
    // Where pieces do, a square or a power of two is mostly a chance match among a few small numbers.
    if (term && (!is_linear || !has_number_theory(*term) || term->size <= simple_enough)) keep(term);
  }
  std::ranges::stable_sort(found, {}, &Candidate::cost);
  return found;
}

}  // namespace grundy::conjecture
