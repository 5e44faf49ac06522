// What a computation may spend: memory, steps of work, and time until someone asks it to stop.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <boost/core/noncopyable.hpp>
#include <fstream>
#include <grundy/detail/vocabulary.hpp>
#include <mutex>

namespace grundy::detail {

/// Calls `visit(folder)` for this process's control group under `controller` and for each group above it, in
/// both versions of the interface. `root` is where /proc and /sys are.
template <class Visit>
void each_control_group(const std::string& controller, const std::string& root, Visit visit) {
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {  // "number:controllers:/path"
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(":/", first);
    if (second == std::string::npos) continue;
    const std::string controllers = "," + line.substr(first, second - first) + ",";
    if (second != first && controllers.find("," + controller + ",") == std::string::npos) continue;
    const std::string mount = root + "/sys/fs/cgroup/" + (second == first ? "" : controller);
    // In a container the path may not exist, and then the mount itself is the group.
    for (std::string path = line.substr(second + 1); !path.empty(); path.resize(path.rfind('/'))) visit(mount + path);
    visit(mount);
  }
}

/// Three quarters of what the machine, or the control group of a container, allows.
inline std::size_t default_memory(const std::string& root = "") {
  auto allowed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  each_control_group("memory", root, [&](const std::string& folder) {
    for (const char* file : {"/memory.max", "/memory.limit_in_bytes"}) {
      if (std::size_t limit = 0; std::ifstream(folder + file) >> limit) allowed = std::min(allowed, limit);
    }
  });
  return allowed / 4 * 3;
}

/// A step is about a nanosecond's work for one core, but is counted and not timed.
using Steps = std::int64_t;

/// The work that a thread has done. `engines::Share` sets an end to it.
struct StepCount {
  Steps spent = 0;
  Steps end = INT64_MAX;
  bool decides = false;  // the reply may depend on whether the end is reached
};
inline constinit thread_local StepCount step_count;

/// False if `work` ends in an error of that kind. Any other is thrown on.
template <class Work>
bool succeeds(Error::Kind kind, const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.kind() != kind) throw;
    return false;
  }
}

class Budget {
 public:
  enum class Stop : std::uint8_t { none, timeout, interrupt };

  explicit Budget(std::size_t memory) : limit_(memory) {}
  /// A part of the memory of `parent`.
  Budget(std::size_t memory, Budget& parent) : limit_(memory), parent_(&parent) {}

  std::size_t limit() const { return limit_; }
  std::size_t room() const {
    const std::size_t own = limit_ - std::min(limit_, used_.load());
    return parent_ == nullptr ? own : std::min(own, parent_->room());
  }
  void charge(std::size_t bytes) {
    if (bytes > room()) {
      throw Error("the memory limit of " + std::to_string(limit_ >> 20) + " MiB is not enough", Error::Kind::limit);
    }
    for (Budget* budget = this; budget != nullptr; budget = budget->parent_) budget->used_ += bytes;
  }
  void refund(std::size_t bytes) noexcept {
    for (Budget* budget = this; budget != nullptr; budget = budget->parent_) budget->used_ -= bytes;
  }

  /// Safe in a signal handler.
  void stop(Stop reason) noexcept { stop_.store(reason); }
  Stop stopped() const noexcept {
    const Stop own = stop_.load(std::memory_order_relaxed);
    return own != Stop::none || parent_ == nullptr ? own : parent_->stopped();
  }
  /// Counts the work since the last call, and throws if asked to stop or out of steps. Cheap enough to call for every
  /// position.
  void poll(Steps work = 20) const {
    step_count.spent += work;
    if (step_count.spent > step_count.end || stopped() != Stop::none) [[unlikely]] {
      give_up();
    }
  }

  /// How far the work has got, for the progress line and for the last words of a run that is stopped.
  void report(std::string status) {
    const std::scoped_lock lock(mutex_);
    status_ = std::move(status);
  }
  std::string status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
  }

 private:
  [[noreturn, gnu::noinline]] void give_up() const {
    if (stopped() == Stop::interrupt) throw Error("interrupted", Error::Kind::interrupted);
    throw Error(
        stopped() == Stop::none ? "the time limit for this part of the work was reached" : "the time limit was reached",
        Error::Kind::limit);
  }

  std::size_t limit_;
  Budget* parent_ = nullptr;
  std::atomic<Stop> stop_{Stop::none};
  std::atomic<std::size_t> used_{0};
  mutable std::mutex mutex_;
  std::string status_;
};

}  // namespace grundy::detail
