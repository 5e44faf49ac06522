#include "engines/driver.hpp"

#include "tests/catch.hpp"

namespace grundy::tests {
namespace {

using engines::Fit;
using Found = engines::Attempt<int>;

/// A method that takes so many steps, and notes in `log` each time that it starts.
engines::Method<int> method_that_takes(Steps steps, const Found& found, char name, std::string& log, Budget& budget) {
  const auto attempt = [=, &log, &budget] {
    log += name;
    for (Steps done = 0; done < steps; done += 10) budget.poll(10);
    return found;
  };
  return {[] { return Fit{true}; }, attempt, true};
}

TEST_CASE("the driver gives the first answer, or else the first reason", "[driver]") {
  Budget budget(0);
  std::string log;
  const engines::Method<int> unfit{[] { return Fit{false, "it needs a solver"}; }, [] { return Found{9}; }};
  const auto stuck = method_that_takes(10, {.reason = "it is stuck"}, 's', log, budget);
  const auto answers = [&](int answer) { return method_that_takes(10, {answer}, 'a', log, budget); };
  CHECK(engines::drive<int>({unfit, stuck, answers(1), answers(2)}, budget).answer == 1);
  CHECK(log == "sa");
  CHECK(engines::drive<int>({stuck, unfit}, budget).reason == "it is stuck");
  CHECK(engines::drive<int>({unfit, stuck}, budget).reason == "it needs a solver");
  CHECK(engines::describe<int>({unfit, {[] { return Fit{true, "by a table"}; }, {}}}) == "by a table");
}

TEST_CASE("methods take turns with growing shares", "[driver]") {
  Budget budget(0);
  std::string log;
  const auto slow = method_that_takes(100'000, {1}, 's', log, budget);
  CHECK(engines::drive<int>({slow, method_that_takes(500, {2}, 'q', log, budget)}, budget, {100, 1000}).answer == 2);
  CHECK(std::exchange(log, "") == "sqsq");
  CHECK(engines::drive<int>({slow, method_that_takes(50, {}, 'q', log, budget)}, budget, {100, 1000}).answer == 1);
  CHECK(log == "sqs");  // the last that is left gets all that it wants
}

TEST_CASE("shares nest, and the user's stop goes through them all", "[driver]") {
  Budget budget(0);
  const auto spend = [&](Steps steps) { return [&budget, steps] { budget.poll(steps); }; };
  CHECK(engines::within(100, budget, spend(100)));
  CHECK_FALSE(engines::within(100, budget, spend(101)));
  bool went_on = false;
  CHECK_FALSE(engines::within(100, budget, [&] {
    engines::within(1000, budget, spend(500));
    went_on = true;
  }));
  CHECK_FALSE(went_on);
  CHECK(engines::within(100, budget, [&] {
    const engines::Share aside(1000, engines::Share::Kind::aside);
    budget.poll(500);
  }));
  budget.stop(Budget::Stop::timeout);
  CHECK_THROWS_WITH(engines::within(100, budget, spend(1)), "the time limit was reached");
}

}  // namespace
}  // namespace grundy::tests
