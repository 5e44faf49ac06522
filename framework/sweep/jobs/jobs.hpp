// Runs numbered jobs on threads and, under MPI, on other ranks, and hands their results back in order.
#pragma once

#include <functional>
#include <grundy/detail/budget.hpp>

#include "platform/cluster.hpp"

namespace grundy::sweep {

/// Does jobs, which come in ascending order. Each thread makes its own.
using Worker = std::function<std::string(std::uint64_t job)>;
using MakeWorker = std::function<Worker()>;

/// The leader's side. These are never called at the same time.
struct Agenda {
  /// False after the last job. It may set `known` to the next job's result, which spares the work.
  std::function<bool(std::optional<std::string>& known)> next;
  /// As soon as a job has been worked out.
  std::function<void(const std::string& result)> finished;
  /// For every job in order, until it returns false. A job's error is thrown in its turn.
  std::function<bool(const std::string& result)> consume;
};

/// `cluster` may be null.
void lead_jobs(detail::Cluster* cluster, int threads, const MakeWorker& make_worker, const Agenda& agenda,
               const detail::Budget& budget);

/// On any rank but the leader, works until told to stop and returns true.
bool follow_jobs(detail::Cluster* cluster, const MakeWorker& make_worker);

}  // namespace grundy::sweep
