// The inside of a `LoadedGame`.
#pragma once

#include "api/session_state.hpp"
#include "runtime/game_type.hpp"

namespace grundy::detail {

struct Loaded {
  static const Loaded& of(const LoadedGame& game) { return *game.loaded_; }

  /// Runs `work(context)` as a call of the session.
  template <class Work>
  auto call(const GameOptions& options, const Work& work) const {
    return session->call([&] { return work(session->context(options)); });
  }

  std::shared_ptr<SessionState> session;  // first, since the type points to its budget
  runtime::GameType type;
  std::string name;
};

}  // namespace grundy::detail
