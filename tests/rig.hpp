// What a test needs to run a game as the command line would.
#pragma once

#include "analysis/check.hpp"
#include "games/catalogue.hpp"
#include "loading/game_type.hpp"
#include "tests/catch.hpp"

namespace grundy::tests {

struct Rig {
  explicit Rig(Convention convention = Convention::normal)
      : context{.budget = &budget, .convention = convention, .threads = 2} {}

  loading::GameType builtin(const std::string& name) const { return games::catalogue().load(name, context); }
  loading::GameType script(const std::string& text) {
    return loading::scripted_game("test.game", lang::parse_rules("test.game", text), budget);
  }

  /// The first breach of a law, or "holds" if there is none and something was checked.
  std::string check(const loading::GameType& type, const std::vector<std::string>& bindings) const {
    sweep::Sweep sweep(type, bindings, context);
    const auto [checked, breach, plan, first] = analysis::check(sweep);
    if (breach) return breach->law + " at " + breach->position + ": " + breach->finding;
    return checked > 0 ? "holds" : "nothing was checked";
  }

  detail::Budget budget{std::size_t{1} << 30};
  engines::Context context;
};

}  // namespace grundy::tests
