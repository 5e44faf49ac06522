// The positions of a rules file: from words to the variables of formulas, and back in canonical form.
#pragma once

#include <grundy/detail/writer.hpp>

#include "lang/eval/evaluator.hpp"
#include "lang/eval/packing.hpp"
#include "lang/syntax/rule_set.hpp"

namespace grundy::rules {

/// A sorting network for each group of symmetric fields: `order` gets the numbers of two fields.
template <class Order>
void sort_symmetric(const lang::RuleSet& rules, Order order) {
  for (const std::vector<std::size_t>& group : rules.symmetric) {
    for (std::size_t i = 1; i < group.size(); ++i) {
      for (std::size_t j = i; j > 0; --j) order(group[j - 1], group[j]);
    }
  }
}

/// How the value of a move's variable is packed.
const lang::Type& plain_type(int depth);

class Positions {
 public:
  Positions(const lang::RuleSet& rules, const std::int64_t* parameters, Budget& budget);

  void set_parameters(lang::Evaluator& evaluator) const;
  /// Sets the fields. Their lists last until the caller's frame in the evaluator's arena ends.
  void enter(const std::int64_t* state, lang::Evaluator& evaluator) const;
  /// The position that was entered, as bindings.
  std::string show(lang::Evaluator& evaluator) const;

  /// The words of a position, given its fields. They last until the next call.
  Words words(std::span<const lang::Item> fields);
  /// The same after `symmetric` and `canonical`. It overwrites the fields.
  Words canonical_words(std::span<lang::Item> fields);

 private:
  const lang::RuleSet* rules_;
  lang::Arena lasting_;
  std::vector<lang::Item> parameters_;
  lang::Evaluator canonical_;  // apart, since the fields of the position that is moved from are still in use
  Position words_;
};

}  // namespace grundy::rules
