// A table of results, and the formulas that might explain it.
#pragma once

#include <bitset>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <set>

#include "conjecture/fit/term_bank.hpp"
#include "conjecture/vocabulary.hpp"

namespace grundy::conjecture {

struct Observations {
  using Point = std::vector<Int>;

  std::vector<Expr> variables;  // the swept names, in slots 0, 1, ...
  std::size_t fields = 0;       // so many of them, at the end, are fields of the state
  std::vector<Point> points;
  std::vector<Int> results;  // a Grundy value, or whether the mover wins
  std::size_t fitted = 0;    // the search sees only so many rows; the rest test what it finds
  bool truth_valued = false;
  std::optional<std::size_t> heap;  // for recurrences: the variable that is the heap, if there is just one

  void add(const Point& point, Int result);
  /// The result at a smaller heap, with the other names as in that row.
  std::optional<Int> earlier(std::size_t row, Int smaller) const {
    if (!heap || smaller >= points[row][*heap]) return std::nullopt;
    const auto found = by_heap_.find({lines_[row], smaller});
    return found == by_heap_.end() ? std::nullopt : std::optional(found->second);
  }
  /// Whether the names' values are so small that no linear form in them overflows.
  bool is_small() const { return is_small_; }

 private:
  std::map<Point, std::size_t> line_numbers_;  // by the names other than the heap
  std::vector<std::size_t> lines_;             // by row
  boost::unordered_flat_map<std::pair<std::size_t, Int>, Int> by_heap_;
  bool is_small_ = true;
};

/// How many of a sweep's rows the search may see.
inline std::size_t fitted_rows(std::size_t swept) { return swept - swept / 4; }

struct Candidate {
  Expr formula;
  int cost;
};

/// The enumeration works on a sample of at most this many rows.
inline constexpr std::size_t max_sample = 384;
using RowSet = std::bitset<max_sample>;

/// A candidate may be wrong at so many fitted rows, which are then listed.
inline constexpr std::size_t max_exceptions = 4;
inline constexpr int exception_cost = 4;

/// Lookup tables: periods with a preperiod or saltus, and functions of the remainders of two names.
void propose_tables(const Observations& data, std::vector<Candidate>& candidates);
/// Enumerated terms and conditions, and case splits over them.
/// The `moduli` are worth trying besides the small ones.
void propose_terms(const Observations& data, const std::vector<std::size_t>& sample, const std::set<Int>& moduli,
                   const Budget& budget, std::vector<Candidate>& candidates);

/// `win(heap)` or `g(heap)`.
Expr recurrence(bool truth_valued, const Expr& heap);
/// `condition ? yes : no`, as `and` or `or` where a side is a plain truth value.
Expr cases(const Expr& condition, const Expr& yes, const Expr& no, bool truth_valued);

/// A union of linear pieces with remainders, or null. Each must still be tested.
Expr fit_sectors(const Observations& data, const Budget& budget);
Expr fit_equations(const Observations& data, const Budget& budget);

/// Whether a formula in the same names, in any slots, is right at every row.
bool fits(const Observations& data, const Expr& formula, const Budget& budget);

enum class Grammar : std::uint8_t { tables_and_pieces, everything };

/// Formulas that are found from the fitted rows and fit every row, the shortest first: the best of the terms, of the
/// lookup tables and `known` candidates, and of the unions of pieces. The later ones are often the easier to prove.
std::vector<Candidate> fit_formulas(const Observations& data, const std::vector<Candidate>& known, const Budget& budget,
                                    Grammar grammar = Grammar::everything);

}  // namespace grundy::conjecture
