// Asks one thing of each game of a family, on threads or ranks, and keeps the answers in a result file.
#pragma once

#include "analysis/result_file.hpp"
#include "platform/cluster.hpp"
#include "sweep/bindings/sweep.hpp"

namespace grundy::analysis {

/// What is asked. Several threads call these at once, each with a sweep of its own that stands at a game.
struct Study {
  struct Findings {
    Value fields;       // a record with a verdict
    std::size_t reach;  // `max`, or less if a limit came first
  };

  std::string of;
  std::function<std::size_t(sweep::Sweep&)> max;
  std::function<Findings(sweep::Sweep&, std::size_t max)> solve;
  /// Throws for a stored line of this study whose fields are damaged.
  std::function<void(const Value& line)> inspect;
};

struct FamilyPlan {
  loading::GameType type;
  std::vector<std::string> bindings;
  std::string rules_checksum;  // see `Inquiry`
  std::string out;             // the result file, or empty
  detail::Cluster* cluster;
  sweep::Sweep::Over over = sweep::Sweep::Over::games;
};

/// `consume` gets each game's line of the result file, in order. On a rank that only works, it gets none.
void study_family(const FamilyPlan& plan, const Study& study, const Context& context,
                  const std::function<void(const Value& line)>& consume);

}  // namespace grundy::analysis
