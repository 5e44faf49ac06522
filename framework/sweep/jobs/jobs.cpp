#include "sweep/jobs/jobs.hpp"

#include <deque>
#include <map>

#include "platform/team.hpp"

namespace grundy::sweep {
namespace {

using detail::Cluster;

constexpr std::uint64_t window = 4096;    // results that may wait for an earlier one, which bounds memory
constexpr std::size_t jobs_per_rank = 2;  // the second hides the time that messages take
constexpr std::chrono::microseconds pause{500};

/// A digit, 0 or the kind of an error, and then the result or the message.
std::string attempt(const MakeWorker& make_worker, Worker& worker, std::uint64_t job) {
  const auto failure = [](Error::Kind kind, const char* message) {
    return std::to_string(static_cast<int>(kind)) + message;
  };
  try {
    if (!worker) worker = make_worker();
    return "0" + worker(job);
  } catch (const Error& error) {
    return failure(error.kind(), error.what());
  } catch (const std::bad_alloc&) {
    worker = nullptr;  // which frees what it held
    return failure(Error::Kind::limit, "the system has no more memory");
  }
}

class Ledger {
 public:
  explicit Ledger(const Agenda& agenda) : agenda_(&agenda) {}

  /// Empty if there is none for now.
  std::optional<std::uint64_t> take() {
    const std::scoped_lock lock(mutex_);
    while (!closed_ && issued_ - consumed_ < window) {
      std::optional<std::string> known;
      closed_ = !agenda_->next(known);
      if (closed_) break;
      if (!known) return issued_++;
      file(issued_++, "0" + *known);
    }
    return std::nullopt;
  }

  void give(std::uint64_t job, std::string outcome) {
    const std::scoped_lock lock(mutex_);
    if (outcome[0] == '0') {
      agenda_->finished(outcome.substr(1));
    } else {
      closed_ = true;
    }
    file(job, std::move(outcome));
  }

  bool closed() const { return closed_; }

 private:
  void file(std::uint64_t job, std::string outcome) {
    waiting_.emplace(job, std::move(outcome));
    while (!ended_ && waiting_.contains(consumed_)) {
      const std::string next = std::move(waiting_.extract(consumed_++).mapped());
      ended_ = true;  // stays so if the next lines throw
      if (next[0] != '0') throw Error(next.substr(1), static_cast<Error::Kind>(next[0] - '0'));
      ended_ = !agenda_->consume(next.substr(1));
      if (ended_) closed_ = true;
    }
  }

  const Agenda* agenda_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::string> waiting_;
  std::uint64_t issued_ = 0;
  std::uint64_t consumed_ = 0;
  std::atomic<bool> closed_ = false;  // no more jobs are given out
  bool ended_ = false;                // no more results are wanted
};

/// Keeps the other ranks busy. MPI is only ever called from the main thread.
void relay(Cluster& cluster, Ledger& ledger, const platform::Team& team, const detail::Budget& budget) {
  std::vector<std::deque<std::uint64_t>> sent(static_cast<std::size_t>(cluster.size()));
  for (std::size_t pending = 0; (pending != 0 || !ledger.closed()) && !team.failed();) {
    budget.poll();
    for (int rank = 1; rank < cluster.size(); ++rank) {
      std::deque<std::uint64_t>& queue = sent[static_cast<std::size_t>(rank)];
      if (const auto job = queue.size() < jobs_per_rank ? ledger.take() : std::nullopt) {
        cluster.send({rank, std::to_string(*job)});
        queue.push_back(*job);
        ++pending;
      }
    }
    if (std::optional<Cluster::Message> reply = cluster.receive()) {
      if (reply->bytes.empty())
        throw Error("rank " + std::to_string(reply->rank) + " failed, so the work cannot be finished",
                    Error::Kind::limit);
      std::deque<std::uint64_t>& queue = sent[static_cast<std::size_t>(reply->rank)];
      ledger.give(queue.front(), std::move(reply->bytes));
      queue.pop_front();
      --pending;
    } else {
      std::this_thread::sleep_for(pause);
    }
  }
}

}  // namespace

void lead_jobs(detail::Cluster* cluster, int threads, const MakeWorker& make_worker, const Agenda& agenda,
               const detail::Budget& budget) {
  Ledger ledger(agenda);
  platform::Team team;
  const bool relays = cluster != nullptr && cluster->size() > 1;
  team.run(threads + (relays ? 1 : 0), [&](int member) {
    if (relays && member == 0) {
      relay(*cluster, ledger, team, budget);
      return;
    }
    Worker worker;
    while (!ledger.closed() && !team.failed()) {
      if (const std::optional<std::uint64_t> job = ledger.take()) {
        ledger.give(*job, attempt(make_worker, worker, *job));
      } else if (!ledger.closed()) {
        std::this_thread::sleep_for(pause);
      }
    }
  });
}

bool follow_jobs(detail::Cluster* cluster, const MakeWorker& make_worker) {
  if (cluster == nullptr || cluster->rank() == 0) return false;
  Worker worker;
  while (true) {
    const std::optional<Cluster::Message> order = cluster->receive();
    if (!order) {
      std::this_thread::sleep_for(pause);
    } else if (order->bytes.empty()) {
      return true;
    } else {
      cluster->send({0, attempt(make_worker, worker, std::stoull(order->bytes))});
    }
  }
}

}  // namespace grundy::sweep
