// Finds decision lists, "if c1 then e1, else if c2 then e2, else e3", by a beam search over the rows that
// are still unexplained.
#include <unordered_set>

#include "conjecture/fit/term_search.hpp"

namespace grundy::conjecture {
namespace {

constexpr int max_cases = 4;
constexpr int case_cost = 2;
constexpr std::size_t beam_width = 24;
constexpr std::size_t max_conditions = 4000;
constexpr std::size_t max_branch_answers = 300;
constexpr std::size_t endings_per_list = 8;
constexpr double whole_sample_cost = 48;  // what explaining every row is worth, against the cost of a formula

struct Partial {
  std::vector<std::pair<const Piece*, const Piece*>> cases;
  RowSet open;
  int cost = 0;
  double rank = 0;
};

/// The answers that explain the most of the open rows for their cost, cheapest first.
std::vector<const Piece*> promising(const std::vector<Piece>& answers, const RowSet& open) {
  std::vector<std::pair<double, const Piece*>> ranked;
  ranked.reserve(answers.size());
  for (const Piece& answer : answers) {
    const auto right = static_cast<double>((answer.rows & open).count());
    if (right > 0) ranked.emplace_back(-right / (answer.cost * answer.cost), &answer);
  }
  const auto end = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(ranked.size(), max_branch_answers));
  std::ranges::nth_element(ranked, end);
  std::vector<const Piece*> chosen;
  for (auto entry = ranked.begin(); entry != end; ++entry) chosen.push_back(entry->second);
  std::ranges::sort(chosen);
  return chosen;
}

void finish(const Partial& partial, const std::vector<Piece>& answers, bool truth_valued,
            std::vector<Candidate>& candidates) {
  std::vector<std::pair<int, const Piece*>> endings;
  for (const Piece& answer : answers) {
    const std::size_t wrong = (partial.open & ~answer.rows).count();
    if (wrong <= max_exceptions && 2 * wrong < partial.open.count())
      endings.emplace_back(answer.cost + exception_cost * static_cast<int>(wrong), &answer);
  }
  std::ranges::sort(endings);
  endings.resize(std::min(endings.size(), endings_per_list));
  for (const auto& [rank, answer] : endings) {
    Expr formula = answer->formula;
    for (auto branch = partial.cases.rbegin(); branch != partial.cases.rend(); ++branch) {
      formula = cases(branch->first->formula, branch->second->formula, formula, truth_valued);
    }
    candidates.push_back({formula, partial.cost + answer->cost});
  }
}

void extend(const Partial& partial, std::span<const Piece> conditions, const std::vector<const Piece*>& answers,
            double row_cost, std::vector<Partial>& longer) {
  for (const Piece& condition : conditions) {
    const RowSet taken = condition.rows & partial.open;
    if (taken.none() || taken == partial.open || (partial.open & ~condition.defined).any()) continue;
    const auto answer =
        std::ranges::find_if(answers, [&](const Piece* piece) { return (taken & ~piece->rows).none(); });
    if (answer == answers.end()) continue;
    Partial next{partial.cases, partial.open & ~taken, partial.cost + case_cost + condition.cost + (*answer)->cost};
    next.cases.emplace_back(&condition, *answer);
    next.rank = next.cost + row_cost * static_cast<double>(next.open.count());
    longer.push_back(std::move(next));
  }
}

}  // namespace

Expr cases(const Expr& condition, const Expr& yes, const Expr& no, bool truth_valued) {
  if (truth_valued && yes->op == Op::number)
    return yes->value != 0 ? either(condition, no) : both(negation(condition), no);
  if (truth_valued && no->op == Op::number)
    return no->value != 0 ? either(negation(condition), yes) : both(condition, yes);
  return lang::make(Op::choose, {condition, yes, no});
}

void propose_case_splits(const std::vector<Piece>& conditions, const std::vector<Piece>& answers, const RowSet& all,
                         bool truth_valued, const Budget& budget, std::vector<Candidate>& candidates) {
  const std::span<const Piece> cheap(conditions.data(), std::min(conditions.size(), max_conditions));
  std::vector<Partial> beam{{{}, all}};
  std::unordered_set<RowSet> reached;
  for (int length = 0; length <= max_cases; ++length) {
    std::vector<Partial> longer;
    for (const Partial& partial : beam) {
      budget.poll(1500 * std::ssize(cheap) + 80 * std::ssize(answers));
      finish(partial, answers, truth_valued, candidates);
      if (length < max_cases)
        extend(partial, cheap, promising(answers, partial.open), whole_sample_cost / static_cast<double>(all.count()),
               longer);
    }
    std::ranges::stable_sort(longer, {}, &Partial::rank);
    beam.clear();
    for (Partial& partial : longer) {
      if (beam.size() < beam_width && reached.insert(partial.open).second) beam.push_back(std::move(partial));
    }
  }
}

}  // namespace grundy::conjecture
