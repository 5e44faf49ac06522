#include <boost/container_hash/hash.hpp>

#include "conjecture/fit/term_search.hpp"

namespace grundy::conjecture {
namespace {

using Term = TermBank::Term;
using Values = std::vector<TermBank::Value>;

constexpr std::ptrdiff_t min_losses = 16;  // among so many pairs, one will match fewer by chance
constexpr std::size_t max_partners = 8;
constexpr std::size_t max_summands = 600;

bool is_total(const Values& values) { return std::ranges::count(values, TermBank::undefined) == 0; }

/// Equal hashes are taken on trust, since every candidate is tested later.
void propose_value_pairs(const TermBank& bank, const Values& wanted, std::vector<Candidate>& candidates) {
  boost::unordered_flat_map<std::size_t, const Term*> cheaper;
  Values rest(wanted.size());
  for (const Term& term : bank.terms()) {
    if (!is_total(term.values)) continue;
    cheaper.emplace(boost::hash_value(term.values), &term);
    const auto attempt = [&](Op op, Op inverse, bool term_first) {
      for (std::size_t row = 0; row < rest.size(); ++row) {
        rest[row] = term_first ? TermBank::combine(inverse, term.values[row], wanted[row])
                               : TermBank::combine(inverse, wanted[row], term.values[row]);
      }
      const auto found = cheaper.find(boost::hash_value(rest));
      if (found == cheaper.end()) return;
      const Term& other = *found->second;
      candidates.push_back(
          {term_first ? make(op, {term.formula, other.formula}) : make(op, {other.formula, term.formula}),
           term.cost + other.cost + 1});
    };
    attempt(Op::bit_xor, Op::bit_xor, false);
    attempt(Op::add, Op::subtract, false);
    attempt(Op::subtract, Op::add, false);
    attempt(Op::subtract, Op::subtract, true);
  }
}

/// Only terms that agree at every loss need be compared at the wins.
void propose_outcome_pairs(const TermBank& bank, const Values& wins, std::vector<Candidate>& candidates) {
  if (std::ranges::count(wins, 0) < min_losses) return;
  boost::unordered_flat_map<std::size_t, std::vector<const Term*>> by_losses;
  for (const Term& term : bank.terms()) {
    if (!is_total(term.values)) continue;
    std::size_t hash = 0;
    for (std::size_t row = 0; row < wins.size(); ++row)
      boost::hash_combine(hash, wins[row] == 0 ? term.values[row] : 0);
    std::vector<const Term*>& partners = by_losses[hash];
    for (const Term* other : partners) {
      std::size_t row = 0;
      while (row < wins.size() && (wins[row] == 0 || term.values[row] != other->values[row])) ++row;
      if (row == wins.size())
        candidates.push_back({make(Op::not_equal, {other->formula, term.formula}), term.cost + other->cost});
    }
    if (partners.size() < max_partners) partners.push_back(&term);
  }
}

}  // namespace

void propose_pairs(const TermBank& bank, const Values& wanted, bool truth_valued, std::vector<Candidate>& candidates) {
  (truth_valued ? propose_outcome_pairs : propose_value_pairs)(bank, wanted, candidates);
}

void propose_nim_sums(const TermBank& bank, const Observations& data, std::vector<Candidate>& candidates) {
  if (data.fields < 2) return;
  const std::span<const Expr> fields = std::span(data.variables).last(data.fields);
  const std::size_t enough = candidates.size() + max_summands;
  for (const Term& term : bank.terms()) {
    const auto is_used = [&](const Expr& field) { return lang::mentions(*term.formula, field->slot()); };
    if (!is_used(fields[0]) || std::ranges::count_if(fields, is_used) != 1) continue;
    Expr sum = term.formula;
    for (const Expr& field : fields.subspan(1)) {
      const Op op = data.truth_valued && field == fields.back() ? Op::not_equal : Op::bit_xor;
      sum = make(op, {sum, lang::substitute(term.formula, {fields[0]->slot()}, {field})});
    }
    candidates.push_back({sum, term.cost + 3});
    if (candidates.size() == enough) return;
  }
}

}  // namespace grundy::conjecture
