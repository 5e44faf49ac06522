// The misère quotient of a growing list of parts, after Plambeck and Siegel, "Misère quotients for impartial games".
//
// A new part is first taken for an element of the old quotient. While some sum fails, the least one is wrong and all
// below it are right. The monoid then counts parts until that sum is the least of its element, gets its P-portion
// from play on the least sums, and is reduced. That puts the least failure further on. If there is none, the
// candidate gives every outcome and is reduced, so it is the quotient.
#pragma once

#include <memory>

#include "misere/verifier.hpp"

namespace grundy::misere {

class QuotientSolver : boost::noncopyable {
 public:
  QuotientSolver(OptionSource options, Budget& budget);

  /// Of the parts so far. It is always a verified one, also after an error.
  const Monoid& quotient() const { return *quotient_; }
  std::size_t parts() const { return quotient_->phi().size(); }
  /// Takes in the next part. If the quotient becomes infinite, only a limit ends this.
  void add_part();

 private:
  Monoid corrected(const Monoid& candidate, const PartSum& failure);

  OptionSource options_;
  Budget* budget_;
  std::unique_ptr<Monoid> quotient_;
  std::unique_ptr<Verifier> verifier_;  // of `quotient_`, or null after an error
};

}  // namespace grundy::misere
