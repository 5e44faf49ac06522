// Plays positions out by the definition of mex, and by nothing else.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "conjecture/audit/definition.hpp"

namespace grundy::conjecture::audit {

/// The least natural number that is not among them. It reorders them.
Int least_missing(std::vector<Int>& values);

class Referee {
 public:
  /// The game must outlive it.
  Referee(Definition& game, Convention convention) : game_(&game), misere_(convention == Convention::misere) {}

  /// The Grundy value of a sum under the convention, so 0 exactly for a loss. Empty if the allowance is too small,
  /// or play can repeat or be drawn. Throws `lang::Fault` where the rules are undefined.
  std::optional<Int> value(Parts sum, Allowance& allowance);
  std::optional<Int> value(const Position& position, Allowance& allowance) { return value({&position, 1}, allowance); }

  /// Whether it has met a position that play can return to.
  bool found_cycle() const { return found_cycle_; }

 private:
  /// What has a value of its own: in normal play a part, and in misère play a whole sum, with each part after its
  /// length.
  using Key = Position;

  std::optional<Int> solve(const Key& start, Allowance& allowance);
  bool each_option(const Key& key, Allowance& allowance, const Definition::Visit& visit);
  std::optional<Int> value_at_end(const Key& key);

  Definition* game_;
  bool misere_;
  bool found_cycle_ = false;
  boost::unordered_flat_map<Key, Int> values_;
};

}  // namespace grundy::conjecture::audit
