#include "cli/console.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <csignal>

#include "cli/commands.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"
#include "platform/words.hpp"

namespace grundy::cli {
namespace {

using detail::Budget;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds tick{20};
constexpr double quiet_seconds = 1;
constexpr double grace_seconds = 5;  // for a plugin that never returns to notice a stop

std::atomic<bool> progress_shown = false;
std::atomic<bool> printed_lately = false;
std::atomic<int> flush_error = 0;

void clear_progress() {
  if (progress_shown && progress_shown.exchange(false)) std::fputs("\r\033[K", stderr);
}

[[noreturn]] void output_failed() {
  if (flush_error != 0) errno = flush_error;
  if (errno == EPIPE) std::_Exit(128 + SIGPIPE);
  if (platform::was_interrupted()) throw Error("interrupted", Error::Kind::interrupted);
  platform::fail_on_file("write", "the output");
}

}  // namespace

void print(std::string_view text) {
  clear_progress();
  printed_lately.store(true, std::memory_order_relaxed);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || flush_error != 0) output_failed();
}

void flush() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) output_failed();
}

void complain(std::string_view message) {
  clear_progress();
  std::fflush(stdout);
  const std::string line = fmt::format("grundy: {}\n", message);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void warn(const std::string& message) { complain("warning: " + message); }

void Watch::watch(const std::stop_token& done, const Session& session, std::optional<double> timeout,
                  bool shows_progress) {
  const Clock::time_point start = Clock::now();
  const bool shares_screen = platform::is_terminal(stdout);
  double stopped_at = 0;
  double quiet_since = 0;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  while (!sleeper.wait_for(lock, done, tick, [&] { return done.stop_requested(); })) {
    const double now = std::chrono::duration<double>(Clock::now() - start).count();
    if (platform::was_interrupted()) {
      budget_.stop(Budget::Stop::interrupt);
      session.cancel();  // at every tick, since it holds for one call only
    }
    if (timeout && now >= *timeout && budget_.stopped() == Budget::Stop::none) budget_.stop(Budget::Stop::timeout);
    if (budget_.stopped() == Budget::Stop::none) stopped_at = now;
    if (now - stopped_at > grace_seconds) {
      complain(fmt::format("stopped, though the work did not answer; {}", session.progress()));
      std::_Exit(budget_.stopped() == Budget::Stop::interrupt ? interrupted : undecided);
    }
    if (const int problem = platform::flush_if_free(stdout); problem != 0) flush_error = problem;
    if (printed_lately.exchange(false) && shares_screen) quiet_since = now;
    if (shows_progress && now - quiet_since >= quiet_seconds) {
      progress_shown = true;
      const std::string line = fmt::format("{:.0f} s  {}", now, session.progress());
      std::fputs(("\r\033[K" + line.substr(0, platform::columns_of(stderr) - 1)).c_str(), stderr);
    }
  }
}

Watch::Watch(const Session& session, std::optional<double> timeout, bool shows_progress)
    : thread_([this, session, timeout, shows_progress](const std::stop_token& done) {
        watch(done, session, timeout, shows_progress && platform::is_terminal(stderr));
      }) {
  platform::catch_signals();
}

Watch::~Watch() {
  thread_ = {};
  clear_progress();
}

}  // namespace grundy::cli
