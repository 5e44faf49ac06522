// The positions of a game of numbers with cycles, as the cells of the box within its bound. Native code lists their
// options, and the interpreter does where that gives up. Some are listed both ways, and must agree.
#pragma once

#include "engines/choice.hpp"
#include "rules/plan_audit.hpp"
#include "rules/planner.hpp"

namespace grundy::rules {

/// Null if the fields are not all numbers, the box is too large, or there is no program yet. The arguments must outlive
/// it.
std::unique_ptr<engines::Numbering> loopy_box(Planner& planner, PlanAudit& audit, const detail::Rules& rules,
                                              const Context& context, bool may_compile, bool with_value);

/// A sentence or two for `check`.
std::string describe_loopy(Planner& planner, const Context& context);

}  // namespace grundy::rules
