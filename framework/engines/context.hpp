// What the user chose for a whole run.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <grundy/detail/reply.hpp>
#include <memory>
#include <optional>

namespace grundy::formats {
class Inputs;
}

namespace grundy::engines {

using detail::Budget;
using detail::Position;
using detail::Words;

/// The time that one command has spent on comparing plans with the interpreter, which all its games share.
struct AuditTime {
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  std::atomic<std::chrono::nanoseconds::rep> spent = 0;
};

struct Context {
  Budget* budget = nullptr;
  Convention convention = Convention::normal;
  int threads = 1;
  std::int64_t bound = 1000;     // on the fields of a loopy game
  std::string checkpoint{};      // a path, or empty
  bool plain = false;            // only the interpreter and the general solver, to check other answers by
  bool native = false;           // a rules file is compiled at once, and it is an error if it cannot be
  std::optional<bool> header{};  // whether an edge list starts with its counts or column names, if the user said
  std::function<void(const std::string&)> warn = [](const std::string& /*message*/) {};
  std::shared_ptr<formats::Inputs> inputs{};  // the data files read so far; if null, each sweep reads its own
  std::chrono::milliseconds patience{200};    // with the interpreter, before rules are compiled: about what that takes
  std::shared_ptr<AuditTime> audit_time = std::make_shared<AuditTime>();

  bool misere() const { return convention == Convention::misere; }
};

}  // namespace grundy::engines
