// Formulas made of several terms of a bank, which are too large for the bank itself to reach.
#pragma once

#include "conjecture/fit/observations.hpp"

namespace grundy::conjecture {

/// Meets in the middle: `s xor t`, `s + t` or `s - t` for values, and `s != t` for outcomes. `wanted` has the
/// results at the bank's rows.
void propose_pairs(const TermBank& bank, const std::vector<TermBank::Value>& wanted, bool truth_valued,
                   std::vector<Candidate>& candidates);

/// The xor of one term at each field in turn, as in a sum of like heaps.
void propose_nim_sums(const TermBank& bank, const Observations& data, std::vector<Candidate>& candidates);

/// A condition with the sample rows where it holds, or an answer with the rows where it is right.
struct Piece {
  Expr formula;
  int cost;
  RowSet rows;
  RowSet defined;
};

/// `conditions` and `answers` ascend by cost.
void propose_case_splits(const std::vector<Piece>& conditions, const std::vector<Piece>& answers, const RowSet& all,
                         bool truth_valued, const Budget& budget, std::vector<Candidate>& candidates);

}  // namespace grundy::conjecture
