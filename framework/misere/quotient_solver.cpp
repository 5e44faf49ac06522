#include "misere/quotient_solver.hpp"

namespace grundy::misere {
namespace {

/// The monoid that also counts the copies of a part, far enough to be exact on this sum. A higher part counts as
/// its least sum does, which leaves it equal to that sum until it fails itself.
Monoid counting_for(const Monoid& monoid, PartId part, const PartSum& sum) {
  constexpr std::size_t look_ahead = 3;    // the next failure often has a few more copies
  constexpr std::size_t long_period = 12;  // nearly every cycle has length 1 or 2, so others are tried late
  std::vector<std::size_t> weights(monoid.phi().size());
  weights[part] = 1;
  for (std::size_t higher = part + 1; higher < weights.size(); ++higher)
    weights[higher] = static_cast<std::size_t>(std::ranges::count(monoid.least_sum(monoid.phi()[higher]), part));
  std::size_t weight = 0;
  for (const PartId each : sum) weight += weights[each];
  return monoid.counting(weights, weight + look_ahead, weight < long_period ? 2 : long_period);
}

}  // namespace

QuotientSolver::QuotientSolver(OptionSource options, Budget& budget)
    : options_(std::move(options)), budget_(&budget), quotient_(std::make_unique<Monoid>(budget)) {}

Monoid QuotientSolver::corrected(const Monoid& candidate, const PartSum& failure) {
  Monoid finer(*budget_);
  PartSum least = candidate.least_sum(candidate.image(failure));
  const Monoid* coarser = &candidate;
  do {
    const PartId part = least == failure ? failure[0] : *std::ranges::mismatch(failure, least).in1;
    finer = counting_for(*std::exchange(coarser, &finer), part, failure);
    budget_->poll(static_cast<Steps>(8 * finer.order() * finer.generators().size()));
    least = finer.least_sum(finer.image(failure));
  } while (least != failure);
  finer.play_least_sums(options_);
  return finer.reduced();
}

void QuotientSolver::add_part() {
  std::unique_ptr<Verifier> verifier = std::move(verifier_);
  if (!verifier) verifier = std::make_unique<Verifier>(*quotient_, options_, *budget_);
  quotient_->add_part(verifier->propose());
  std::unique_ptr<Monoid> candidate;
  try {
    for (auto failure = verifier->least_failure({}); failure; failure = verifier->least_failure(*failure)) {
      verifier.reset();
      candidate = std::make_unique<Monoid>(corrected(candidate ? *candidate : *quotient_, *failure));
      verifier = std::make_unique<Verifier>(*candidate, options_, *budget_);
    }
  } catch (...) {
    quotient_->drop_part();
    throw;
  }
  if (candidate) quotient_ = std::move(candidate);
  verifier_ = std::move(verifier);
}

}  // namespace grundy::misere
