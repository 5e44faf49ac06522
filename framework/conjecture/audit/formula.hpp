// Claims and hypotheses at a position. Their names are matched to the game's by spelling, so nothing is substituted.
#pragma once

#include <set>

#include "conjecture/audit/definition.hpp"

namespace grundy::conjecture::audit {

/// A position's Grundy value, or any positive number for a win. Empty if it is not known.
using Oracle = std::function<std::optional<Int>(const Position&)>;

bool has_questions(const Node& formula);

/// Evaluates a formula whose variables are set, with its questions about `position` and others put to the oracle.
/// Empty if one has no answer, or a number overflows. Throws `lang::Fault` if the formula is undefined.
std::optional<Int> evaluate(const Node& formula, lang::Evaluator& evaluator, Definition& game, const Position& position,
                            const Oracle& oracle);

class Formula : boost::noncopyable {
 public:
  /// The game must outlive it.
  Formula(Expr tree, Definition& game, const Budget& budget);

  const Expr& tree() const { return tree_; }
  /// The numbers of a position that a part of the formula uses. Empty if it also asks a question, or uses a variable
  /// that is bound outside that part.
  std::optional<std::set<std::size_t>> numbers_in(const Node& part) const;

  /// As `evaluate`, and also empty if the allowance is too small.
  std::optional<Int> at(const Position& position, Allowance& allowance, const Oracle& oracle = {});
  /// Of a part without questions. Empty where it is undefined, too.
  std::optional<Int> part_at(const Node& part, const Position& position, Allowance& allowance);
  Enclosure over(std::span<const Enclosure> position);

 private:
  bool enter(const Node& part, const Position& position, Allowance& allowance);

  Expr tree_;
  Definition* game_;
  lang::Evaluator evaluator_;
  Encloser encloser_;
  bool has_loops_;
  std::map<std::size_t, std::size_t> numbers_;  // by slot, which of a position's
  std::set<std::size_t> constants_;             // slots
};

}  // namespace grundy::conjecture::audit
