// What a computation may spend: memory, and time until someone asks it to stop.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <grundy/detail/vocabulary.hpp>
#include <mutex>

namespace grundy::detail {

/// Three quarters of what the machine, or the control group of a container, allows.
inline std::size_t default_memory() {
  auto allowed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const auto heed = [&](const std::string& file) {
    std::size_t limit = 0;
    if (std::ifstream(file) >> limit) allowed = std::min(allowed, limit);
  };
  heed("/sys/fs/cgroup/memory/memory.limit_in_bytes");
  heed("/sys/fs/cgroup/memory.max");
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::string path = line.substr(3); !path.empty(); path.resize(path.rfind('/'))) {
      heed("/sys/fs/cgroup" + path + "/memory.max");
    }
  }
  return allowed / 4 * 3;
}

class Budget {
 public:
  enum class Stop : std::uint8_t { none, timeout, interrupt };

  explicit Budget(std::size_t memory) : limit_(memory) {}
  /// A share of `parent` that can also be stopped on its own.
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
  /// Throws if asked to stop. Cheap enough to call for every position.
  void poll() const {
    if (stopped() != Stop::none) [[unlikely]] {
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
    throw Error("the time limit was reached", Error::Kind::limit);
  }

  std::size_t limit_;
  Budget* parent_ = nullptr;
  std::atomic<Stop> stop_{Stop::none};
  std::atomic<std::size_t> used_{0};
  mutable std::mutex mutex_;
  std::string status_;
};

}  // namespace grundy::detail
