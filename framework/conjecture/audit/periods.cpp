// The audit of a period against the terms that were computed. Those terms, and what follows them, are a theorem's
// hypothesis.
#include <fmt/format.h>

#include "conjecture/audit/audit.hpp"

namespace grundy::conjecture::audit {

Objection check(const Periodicity& claimed, Allowance allowance) {
  const auto rise = [&](Int n, Int period) { return claimed.term(n + period) - claimed.term(n); };
  const Int start = claimed.preperiod;
  const Int end = claimed.last - claimed.period;
  if (claimed.period < 1 || start < claimed.first || end < start)
    return fmt::format("the terms up to {} cannot show that period", claimed.last);
  const Int stride = (end - start) / std::max<Int>(allowance.left(), 1) + 1;
  for (Int n = start;; n = std::min(n + stride, end)) {
    allowance.budget().poll();
    if (rise(n, claimed.period) != claimed.saltus) return fmt::format("at {}, the period fails", n);
    if (n == end) break;
  }
  if (start > claimed.first && rise(start - 1, claimed.period) == claimed.saltus)
    return fmt::format("at {}, the period already holds", start - 1);
  for (const std::uint64_t prime : detail::factorize(static_cast<std::uint64_t>(claimed.period))) {
    const Int shorter = claimed.period / static_cast<Int>(prime);
    Int n = start;
    while (n <= claimed.last - shorter && rise(n, shorter) == rise(start, shorter)) ++n;
    if (n > claimed.last - shorter) return fmt::format("from {}, the period {} holds too", start, shorter);
  }
  return std::nullopt;
}

}  // namespace grundy::conjecture::audit
