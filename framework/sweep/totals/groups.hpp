// The totals of a survey for each value of a formula.
#pragma once

#include "sweep/totals/totals.hpp"

namespace grundy::sweep {

class Groups {
 public:
  using Report = std::function<void(const lang::Value& key, const Tally&)>;

  /// If the keys come `in_order`, each group is reported as soon as the next is opened.
  Groups(Budget& budget, bool in_order, Report report)
      : budget_(&budget), in_order_(in_order), report_(std::move(report)) {}

  Tally& open(const lang::Value& key);
  bool has_reported(const lang::Value& key) const {
    return in_order_ && !tallies_.empty() && Ascending()(key, tallies_.begin()->first);
  }
  /// Reports the groups in ascending order, and forgets them.
  void close();

 private:
  struct Ascending {
    bool operator()(const lang::Value& a, const lang::Value& b) const {
      return a.list && b.list ? *a.list < *b.list : a.number < b.number;
    }
  };

  Budget* budget_;
  bool in_order_;
  Report report_;
  std::map<lang::Value, Tally, Ascending> tallies_;
  Charge charge_{*budget_};
};

}  // namespace grundy::sweep
