// A game solved in a box that grows, as the tuples that an automaton must accept.
#pragma once

#include "conjecture/automata/loss_scan.hpp"

namespace grundy::conjecture::automata {

/// A row is a loss, or any position followed by its value. Its numbers are the unknowns minus their offsets. Proofs
/// trust nothing in it.
class Table {
 public:
  Table(const Statement& statement, bool of_values, const Context& context);

  /// Every position whose numbers are all below this is accounted for.
  Int side() const { return side_; }
  /// To a few times the volume. False if that would be too large.
  bool grow(Int least_side);

  std::size_t unknowns() const { return unknowns_.size(); }
  std::size_t columns() const { return unknowns_.size() + (of_values_ ? 1 : 0); }
  std::size_t rows() const { return used_ / columns(); }
  std::span<const Int> row(std::size_t index) const { return {cells_.data() + index * columns(), columns()}; }

 private:
  Int extent(std::size_t unknown, Int side) const;
  /// The points in a box with that side, as far as the unknowns' bounds let it reach.
  double volume(Int side) const;
  void solve_new_points(Int side);
  void solve(const Point& numbers);
  void add_row(std::span<const Int> numbers);

  const Statement* statement_;
  std::vector<Unknown> unknowns_;
  bool of_values_;
  Context context_;
  GameType type_;
  std::map<Point, Game> games_;  // by their parameters
  Game* game_ = nullptr;
  lang::Evaluator evaluator_;
  std::optional<LossScan> scan_;  // which takes the place of the games, where it applies
  Point point_;
  Int side_ = 0;
  Buffer<Int> cells_;
  std::size_t used_ = 0;
};

}  // namespace grundy::conjecture::automata
