// Runs numbered jobs on threads and, under MPI, on other ranks, and hands their results back in order.
#pragma once

#include "cli/commands.hpp"

namespace grundy::cli {

/// The processes of one run. Rank 0 leads; the others only work.
class Cluster {
 public:
  struct Message {
    int rank;
    std::string bytes;
  };

  Cluster() = default;
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  /// The leader sends every other rank an empty message, which tells it that the work is over.
  virtual ~Cluster() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual void send(const Message& message) = 0;
  /// Does not wait.
  virtual std::optional<Message> receive() = 0;
};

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

void lead_jobs(const Request& request, int threads, const MakeWorker& make_worker, const Agenda& agenda);

/// On any rank but the leader, works until told to stop and returns true.
bool follow_jobs(const Request& request, const MakeWorker& make_worker);

}  // namespace grundy::cli
