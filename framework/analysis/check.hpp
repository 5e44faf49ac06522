// Tests a game against the laws that the solvers rely on.
#pragma once

#include "sums/theory.hpp"
#include "sweep/bindings/sweep.hpp"

namespace grundy::analysis {

struct Breach {
  std::string law;
  std::string position;
  std::string finding;
};

struct CheckReport {
  std::uint64_t checked = 0;
  std::optional<Breach> breach;
  std::string plan;                 // of the first game
  std::optional<sums::Term> first;  // position of the sweep
};

/// Checks every position that can be reached from the sweep, against a plain by-definition solver that uses
/// nothing but `moves`, `play`, `ending` and `score`. Of a loopy game it checks the swept positions' moves.
CheckReport check(sweep::Sweep& sweep);

}  // namespace grundy::analysis
