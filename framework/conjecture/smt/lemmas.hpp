// Facts of arithmetic that stand in for what a linear solver cannot reason about. They are formulas, so a
// test can evaluate each on many numbers, and none of them knows any game.
#pragma once

#include <set>
#include <span>

#include "conjecture/vocabulary.hpp"

namespace grundy::conjecture {

struct Lemma {
  enum class Scope : std::uint8_t {
    defining,  // brings in terms that other lemmas are then applied to
    plain,
    modular,  // for each modulus m of the query and each remainder r
  };

  const char* name;
  /// a and b are the operands of a `first` in the query, and c and d those of a `second`, if there is one.
  Op first;
  std::optional<Op> second;
  const char* text;
  Scope scope = Scope::plain;
  std::optional<Op> only_with = std::nullopt;  // is useless in a query without this

  /// In the variables a, b, c, d, m and r, which have the slots 0 to 5.
  Expr formula() const;
};

std::span<const Lemma> lemmas();

/// The instances of the lemmas for the terms of a query's formulas, in the form that `linearize` gives. Their names are
/// added to `used`.
std::vector<Expr> lemma_instances(const std::vector<Expr>& query, std::set<std::string>& used);

}  // namespace grundy::conjecture
