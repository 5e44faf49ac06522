#include "platform/team.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <exception>
#include <grundy/detail/budget.hpp>

#include "platform/team.hpp"

namespace grundy::platform {

void Team::run(int size, const std::function<void(int)>& work) {
  failed_ = false;
  std::exception_ptr failure;
  const auto guarded = [&](const auto& step) {
    try {
      with_deep_stack(step);
    } catch (...) {
      if (!failed_.exchange(true)) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> others;
    guarded([&] {
      try {
        for (int member = 1; member < size; ++member)
          others.emplace_back([&, member] { guarded([&] { work(member); }); });
      } catch (const std::system_error&) {
        throw Error(fmt::format("the system allows only {} of {} threads; ask for fewer", others.size() + 1, size),
                    Error::Kind::limit);
      }
      work(0);
    });
  }
  if (failure) std::rethrow_exception(failure);
}

int available_cores(const std::string& root) {
  cpu_set_t allowed;
  std::int64_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  detail::each_control_group("cpu", root, [&](const std::string& folder) {
    std::int64_t quota = 0;  // stays so for "max", and is -1 for no limit in the first version
    std::int64_t period = 0;
    std::ifstream(folder + "/cpu.max") >> quota >> period;
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  });
  return static_cast<int>(cores);
}

}  // namespace grundy::platform
