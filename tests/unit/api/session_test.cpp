#include <future>
#include <grundy/engine.hpp>

#include "games/can_i_win.hpp"
#include "games/divisor.hpp"
#include "tests/catch.hpp"

namespace grundy::tests {
namespace {

constexpr const char* endless_rules = "state n >= 0\nmove x in 1..n if x * x % 7 != n % 5 -> n - x";

/// The kind and message of the error that ends a table which would take years.
std::pair<Error::Kind, std::string> end_of_endless_table(const Session& session, std::function<void()> on_start = {}) {
  try {
    session.rules(endless_rules)
        .table({.bindings = {"n=0..1e8"}, .sum = "g", .stream = {.on_heading = [&](const Heading& /*heading*/) {
                                                        if (on_start) on_start();
                                                      }}});
  } catch (const Error& error) {
    return {error.kind(), error.what()};
  }
  return {Error::Kind::bad_input, "no error"};
}

TEST_CASE("cancelling one session leaves another alone, and itself usable", "[api][threads]") {
  const Session cancelled({.threads = 2});
  const Session other({.threads = 2});
  std::promise<void> started;
  auto stopped = std::async(std::launch::async,
                            [&] { return end_of_endless_table(cancelled, [&] { started.set_value(); }).first; });
  started.get_future().wait();

  int rows = 0;
  other.load("kayles").table({.bindings = {"n=0..999"}, .stream = {.on_row = [&](const Row& /*row*/) {
                                                          if (++rows != 10) return;
                                                          cancelled.cancel();
                                                          stopped.wait();
                                                        }}});
  CHECK(stopped.get() == Error::Kind::interrupted);
  CHECK(rows == 1000);
  CHECK(cancelled.load("kayles").period().period == 12);
}

TEST_CASE("each call has the whole time limit, and the memory limit is the session's own", "[api][threads]") {
  const Session hurried({.time_limit = 0.05});
  const auto [kind, message] = end_of_endless_table(hurried);
  CHECK(kind == Error::Kind::limit);
  CHECK(has(message, "time limit"));
  hurried.set_time_limit(600);
  CHECK(hurried.load("nim").solve({.bindings = {"3", "4"}}).evaluation.grundy == 7);

  const auto solve = [](const Session& session) {
    return session.load("can-i-win").solve({.bindings = {"max=22", "target=200"}});
  };
  CHECK(has(error_of([&] { solve(Session({.memory = 1 << 16})); }), "memory limit"));
  CHECK(solve(Session()).evaluation.outcome.has_value());
}

TEST_CASE("a solver with a session agrees with one without", "[api]") {
  const Session session({.threads = 2});
  Solver<games::Divisor> hosted{{}, session};
  Solver<games::Divisor> alone;
  for (int n = 300; n >= 1; --n) {
    REQUIRE(hosted.grundy(n) == alone.grundy(n));
    REQUIRE(hosted.winning_moves(n) == alone.winning_moves(n));
  }
  CHECK(error_of([&] { hosted.grundy(0); }) == error_of([&] { alone.grundy(0); }));

  for (const Convention convention : {Convention::normal, Convention::misere}) {
    for (int target = 0; target <= 40; ++target) {
      const games::CanIWin game{.max = 8, .target = target};
      Solver<games::CanIWin> swept{game, session, convention};
      Solver<games::CanIWin> walked{game, {.convention = convention}};
      REQUIRE(swept.outcome({}) == walked.outcome({}));
      REQUIRE(swept.winning_moves({}) == walked.winning_moves({}));
    }
  }
}

TEST_CASE("a game outlives the variable of its session, and a callback's exception reaches the caller", "[api]") {
  const LoadedGame game = Session().load(games::Divisor{});
  CHECK(game.verify({.claim = "g == ctz(n)", .bindings = {"n=1..500"}}).holds());
  const VerifyResult refuted = game.verify({.claim = "g < 3", .bindings = {"n=1..500"}});
  CHECK(to_value(refuted)["counterexample"]["n"].as<std::int64_t>() == 8);

  const RowStream throwing{.on_row = [](const Row& /*row*/) { throw std::domain_error("mine"); }};
  CHECK_THROWS_AS(game.table({.bindings = {"n=1..9"}, .stream = throwing}), std::domain_error);
  CHECK(game.table({.bindings = {"n=1..9"}}).rows.size() == 9);
}

TEST_CASE("warnings go to the session's callback, once each", "[api]") {
  std::vector<std::string> warnings;
  const Session session({.on_warning = [&](const std::string& text) { warnings.push_back(text); }});
  session.rules("state n >= 0\nwhere n != 2\nmove -> n - 1").table({.bindings = {"n=0..3"}});
  REQUIRE(warnings.size() == 1);
  CHECK(has(warnings[0], "passed over 1 position"));
}

}  // namespace
}  // namespace grundy::tests
