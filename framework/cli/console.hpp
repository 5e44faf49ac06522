// Standard output and standard error, and the thread that watches a run.
#pragma once

#include <grundy/detail/budget.hpp>
#include <grundy/engine/session.hpp>
#include <thread>

namespace grundy::cli {

/// To standard output. These throw if it cannot be written, and end the program quietly if its reader left.
void print(std::string_view text);
void flush();
inline void print_json(const Value& reply) { print(reply.json() + "\n"); }

/// A line on standard error.
void complain(std::string_view message);
void warn(const std::string& message);

/// While it lives, Ctrl-C cancels the session, slow output is flushed, and a terminal shows progress.
class Watch : boost::noncopyable {
 public:
  Watch(const Session& session, std::optional<double> timeout, bool shows_progress);
  ~Watch();

  /// Stops at Ctrl-C or the timeout.
  const detail::Budget& budget() const { return budget_; }

 private:
  void watch(const std::stop_token& done, const Session& session, std::optional<double> timeout, bool shows_progress);

  detail::Budget budget_{0};
  std::jthread thread_;
};

}  // namespace grundy::cli
