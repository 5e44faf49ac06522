#include <algorithm>
#include <grundy/solver.hpp>
#include <iostream>
#include <range/v3/view/iota.hpp>

struct TakeAway {
  int k;
  using State = int;
  auto moves(State n) const { return ranges::views::iota(1, std::min(n, k) + 1); }
  static State play(State n, int taken) { return n - taken; }
};

int main() try {
  grundy::Solver<TakeAway> solver{TakeAway{3}};
  std::cout << "g(10) = " << solver.grundy(10) << ", take " << solver.winning_moves(10).front() << '\n';

  const auto claim = [&](int n) { return (solver.outcome(n) == grundy::Outcome::loss) == (n % 4 == 0); };
  const auto verdict = grundy::verify(solver, ranges::views::iota(0, 1000), claim);
  std::cout << verdict.checked << (verdict.counterexample ? " checked, refuted\n" : " checked, holds\n");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
