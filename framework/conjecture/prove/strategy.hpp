// Replaces "some move exists" by a few moves that are written as formulas, read off small positions. They
// are only guesses: the solver then checks that one of them always works.
#pragma once

#include "conjecture/prove/branch.hpp"
#include "conjecture/prove/statement.hpp"

namespace grundy::conjecture {

class Strategist {
 public:
  /// Whether a branch's result is what the strategy needs.
  using Goal = std::function<Expr(const Branch&)>;

  /// A move is needed wherever `need` holds. Each example has the statement's variables and then `smaller`.
  Strategist(const Statement& statement, const std::vector<Branch>& branches, Expr need, Goal goal,
             const Budget& budget);

  void learn(const Point& example);
  /// Each call tries something new, and keeps the earlier moves as well.
  const std::vector<Branch>& propose();

 private:
  std::optional<Int> value_at(const Node& formula, const Point& example);
  bool holds(const Node& formula, const Point& example) { return value_at(formula, example).value_or(0) != 0; }
  void cover(std::vector<Point> open);

  const Statement* statement_;
  Expr need_;
  Goal goal_;
  const Budget* budget_;
  lang::Evaluator evaluator_;
  std::vector<Expr> variables_;
  std::vector<Point> examples_;
  std::vector<Branch> open_;   // with one free variable
  std::vector<Branch> moves_;  // with none
  std::size_t unrolled_ = 0;   // how many of `moves_` needed no guess
  int attempts_ = 0;
};

}  // namespace grundy::conjecture
