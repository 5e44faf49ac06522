// The ranges that `guess` sweeps where the user gives none, and the larger ones that it goes on to.
#pragma once

#include "conjecture/vocabulary.hpp"

namespace grundy::conjecture {

class SweepChoice {
 public:
  /// With `past_start`, fields that have a start get ranges too.
  SweepChoice(const GameType& type, const Arguments& given, bool past_start);

  /// The given bindings, and a range for each number that is unbound and has no default or start.
  Arguments first() const;
  bool chooses_a_field() const;
  bool chooses_every_field() const;

  /// How many values an unbounded field takes in `first`.
  Int first_side() const;
  /// What the side must be multiplied by for a table about three or four times as large.
  double growth() const;
  /// With every field over so many values from its least, whatever the user gave for it.
  Arguments box(Int side) const;
  /// The positions of one game in such a box, at most.
  double volume(Int side) const;

 private:
  struct Span {
    std::string name;
    Int low = 0;
    Int high = INT64_MAX;
    bool chosen = false;

    Int size(Int side) const;
    sweep::Argument binding(Int side) const;
  };

  void narrow(const lang::RuleSet& rules);
  bool binds_a_field(const sweep::Argument& binding) const;
  std::size_t long_fields() const;

  Arguments bindings_;              // the chosen parameters, then what is given
  bool sweeps_parameters_ = false;  // by choice
  std::vector<Span> fields_;
};

}  // namespace grundy::conjecture
