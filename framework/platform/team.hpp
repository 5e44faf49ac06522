// Threads that work on one job and fail together.
#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>

namespace grundy::platform {

class Team {
 public:
  /// Runs `work(0)` here and `work(1)` to `work(size - 1)` on new threads, then rethrows the first failure.
  void run(int size, const std::function<void(int)>& work);

  bool failed() const { return failed_.load(std::memory_order_relaxed); }

  /// Waits for another member. False if the team failed first.
  template <class Ready>
  bool wait_until(Ready ready) const {
    constexpr int spins = 2000;  // waits are usually shorter than a system call
    for (int tries = 0; !ready(); tries += tries < spins ? 1 : 0) {
      if (failed()) return false;
      if (tries == spins) std::this_thread::yield();
    }
    return true;
  }

 private:
  std::atomic<bool> failed_{false};
};

/// How many cores this process may use, by its affinity and its CPU quota. `root` is where /proc and /sys are.
int available_cores(const std::string& root = "");

/// Runs `work` in this thread, with the 6 MiB of stack that the limits on formulas and searches count on. If the
/// thread has less left, it is lent another stack meanwhile.
void with_deep_stack(const std::function<void()>& work);

}  // namespace grundy::platform
