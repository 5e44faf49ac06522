// A game on lists or multisets whose moves keep their lengths is a game of so many numbers.
#pragma once

#include "rules/plan/lines.hpp"

namespace grundy::rules::plan {

/// The rules with a field for each element, and with each multiset as a group of `symmetric` fields. `lengths` has one
/// for each field, which does not matter for a number. Throws `Unsupported`.
///
/// Its lines hold only where those groups ascend, and no element is negative. Whether moves keep to the second is for
/// `keeps_to_its_fields` to say.
RuleSet unrolled(const RuleSet& rules, Constants& constants, const std::vector<Int>& lengths);

/// Whether it is proved of the shape of such rules.
bool keeps_to_its_fields(const Shape& shape);

}  // namespace grundy::rules::plan
