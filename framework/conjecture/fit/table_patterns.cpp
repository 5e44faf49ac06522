
#include "conjecture/fit/observations.hpp"

namespace grundy::conjecture {
namespace {

constexpr Int max_entries = 160;  // of all the tables in a formula; more would just be the data again
constexpr Int max_pair_modulus = 8;

Int remainder(Int value, Int modulus) { return (value % modulus + modulus) % modulus; }
int table_cost(std::size_t entries) {
  return 3 + static_cast<int>(std::bit_width(entries)) + static_cast<int>(entries / 8);
}

/// `table[key]`, in its shortest form.
Expr lookup(const std::vector<Int>& table, const Expr& key, bool truth_valued) {
  if (std::ranges::count(table, table[0]) == std::ssize(table)) return number(table[0]);
  if (!truth_valued) {
    std::vector<Int> identity(table.size());
    std::iota(identity.begin(), identity.end(), 0);
    return table == identity ? key : make(Op::index, {lang::list_of(table), key});
  }
  const Int minority = 2 * std::ranges::count(table, 1) <= std::ssize(table) ? 1 : 0;
  std::vector<Int> keys;
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (table[i] == minority) keys.push_back(static_cast<Int>(i));
  }
  const Expr test =
      keys.size() == 1 ? make(Op::equal, {key, number(keys[0])}) : make(Op::in, {key, lang::list_of(keys)});
  return minority == 1 ? test : lang::negation(test);
}

/// The results as a function of one variable, or nothing if they are not one.
std::map<Int, Int> as_function_of(const Observations& data, std::size_t variable) {
  std::map<Int, Int> function;
  for (std::size_t row = 0; row < data.fitted; ++row) {
    if (function.emplace(data.points[row][variable], data.results[row]).first->second != data.results[row]) return {};
  }
  return function;
}

/// What holds from `start` on, where the results rise by `saltus` each period.
Expr periodic_part(const std::map<Int, Int>& function, Int start, Int period, Int saltus, const Expr& n,
                   bool truth_valued) {
  std::vector<Int> table(static_cast<std::size_t>(period));
  for (auto entry = function.lower_bound(start); entry != function.end() && entry->first < start + period; ++entry) {
    const Int place = remainder(entry->first, period);
    const Int trend = saltus == period ? entry->first : (entry->first - place) / period * saltus;
    table[static_cast<std::size_t>(place)] = entry->second - trend;
  }
  Expr repeating = lookup(table, make(Op::modulo, {n, number(period)}), truth_valued);
  if (saltus == 0) return repeating;
  Expr trend = period == 1 || saltus == period ? n : make(Op::divide, {n, number(period)});
  if (saltus != period && saltus != 1) trend = make(Op::multiply, {trend, number(saltus)});
  return repeating->op == Op::number && repeating->value == 0 ? trend : make(Op::add, {trend, repeating});
}

void propose_period(const Observations& data, std::size_t variable, std::vector<Candidate>& candidates) {
  const std::map<Int, Int> function = as_function_of(data, variable);
  if (function.empty() || function.begin()->first < -max_entries || function.rbegin()->first > INT32_MAX) return;
  const auto [last, last_result] = *function.rbegin();
  const Int first = function.begin()->first;
  const Expr& n = data.variables[variable];
  for (Int period = 1; period <= max_entries; ++period) {
    if (!function.contains(last - period)) continue;
    const Int saltus = last_result - function.at(last - period);
    Int start = first;
    for (const auto& [at, result] : function) {
      const auto later = function.find(at + period);
      if (later != function.end() && later->second != result + saltus) start = at + 1;
    }
    if (start - first + period > max_entries || start + 2 * period > last || (data.truth_valued && saltus != 0))
      continue;
    const Expr tail = periodic_part(function, start, period, saltus, n, data.truth_valued);
    const int cost = table_cost(static_cast<std::size_t>(period)) + (saltus != 0 ? 2 : 0);
    candidates.push_back({tail, cost});
    if (start == first) continue;
    const Int base = first >= 0 && first <= 2 ? 0 : first;  // a table from 0 reads better
    std::vector<Int> head(static_cast<std::size_t>(start - base), function.begin()->second);
    for (auto entry = function.begin(); entry->first < start; ++entry)
      head[static_cast<std::size_t>(entry->first - base)] = entry->second;
    const Expr early = lookup(head, base == 0 ? n : make(Op::subtract, {n, number(base)}), data.truth_valued);
    candidates.push_back({cases(make(Op::less, {n, number(start)}), early, tail, data.truth_valued),
                          cost + table_cost(head.size()) - table_cost(0)});
  }
}

void propose_pair(const Observations& data, std::size_t a, std::size_t b, Int rows, Int cols,
                  std::vector<Candidate>& candidates) {
  constexpr Int unseen = INT64_MIN;
  std::vector<Int> table(static_cast<std::size_t>(rows * cols), unseen);
  if (data.fitted < 3 * table.size()) return;
  for (std::size_t row = 0; row < data.fitted; ++row) {
    Int& entry = table[static_cast<std::size_t>(remainder(data.points[row][a], rows) * cols +
                                                remainder(data.points[row][b], cols))];
    if (entry != unseen && entry != data.results[row]) return;
    entry = data.results[row];
  }
  if (std::ranges::count(table, unseen) != 0) return;
  const Expr major = make(Op::multiply, {make(Op::modulo, {data.variables[a], number(rows)}), number(cols)});
  const Expr key = make(Op::add, {major, make(Op::modulo, {data.variables[b], number(cols)})});
  candidates.push_back({lookup(table, key, data.truth_valued), 8 + table_cost(table.size())});
}

}  // namespace

void propose_tables(const Observations& data, std::vector<Candidate>& candidates) {
  for (std::size_t a = 0; a < data.variables.size(); ++a) {
    propose_period(data, a, candidates);
    for (std::size_t b = a + 1; b < data.variables.size(); ++b) {
      for (Int rows = 2; rows <= max_pair_modulus; ++rows) {
        for (Int cols = 2; cols <= max_pair_modulus; ++cols) propose_pair(data, a, b, rows, cols, candidates);
      }
    }
  }
}

}  // namespace grundy::conjecture
