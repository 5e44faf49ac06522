// What the user chose for a whole run.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <thread>

#include "engines/share.hpp"

namespace grundy::formats {
class Inputs;
}

namespace grundy::engines {

/// What all the games of one command share.
struct CommandWork {
  std::thread::id thread = std::this_thread::get_id();
  Steps started = detail::step_count.spent;  // of that thread
  std::atomic<Steps> audits = 0;             // spent on comparing plans with the interpreter
  std::atomic<Steps> exact = 0;              // and on solving games without their line 'canonical'
  std::mutex mutex;
  std::set<std::string> programs;  // whose compiling a share has paid for
};

struct Context {
  Budget* budget = nullptr;
  Convention convention = Convention::normal;
  int threads = 1;
  std::int64_t bound = 1000;  // on the fields of a loopy game
  std::string checkpoint{};   // a path, or empty
  bool plain = false;         // only the interpreter and the general solver, to check other answers by
  bool native = false;        // a rules file is compiled at once, and it is an error if it cannot be
  std::function<void(const std::string&)> warn = [](const std::string& /*message*/) {};
  std::shared_ptr<formats::Inputs> inputs{};  // the data files read so far; if null, each sweep reads its own
  Steps patience = 200 * million;             // with the interpreter, before rules are compiled: about what that takes
  std::shared_ptr<CommandWork> work = std::make_shared<CommandWork>();

  bool misere() const { return convention == Convention::misere; }
};

}  // namespace grundy::engines

namespace grundy {
using engines::Context, engines::Share;
}
