// Runs a study on a game or a family of games, and makes a family's rows.
#pragma once

#include "analysis/family.hpp"
#include "api/session_state.hpp"

namespace grundy::api {

struct FamilyRequest {
  const Bindings* bindings;
  std::string out;
  bool as_family;
  std::string where;
  const RowStream* stream;
  std::vector<std::string> verdicts;  // every one that the study can give, "proved" first
  std::vector<std::string> columns;   // the fields of its lines that rows show
  std::vector<std::string> numbers;   // those that `where` sees, as it does the verdicts
  sweep::Sweep::Over over = sweep::Sweep::Over::games;
};

/// The family, or for one game its line of the result file. A rank that only works gets an empty family.
std::variant<Family, Value> run_study(const detail::Loaded& game, const analysis::Study& study,
                                      const FamilyRequest& request, const Context& context);

}  // namespace grundy::api
