// Finds the losses in a box without looking at any position's moves: each loss strikes out the positions that can
// move to it. An automaton for the relation "p moves to q" lists those. Where losses are sparse, as in Wythoff's game,
// that reaches boxes a hundred times as wide as a solver does.
#pragma once

#include "conjecture/automata/dfa.hpp"
#include "conjecture/automata/unknowns.hpp"

namespace grundy::conjecture::automata {

class LossScan {
 public:
  /// Empty unless MONA can compile the moves with that effort, none splits, and each lowers some field and raises none.
  static std::optional<LossScan> of(const Statement& statement, const Context& context, Steps effort);

  /// Numbers are the unknowns minus their offsets, and are below the extents.
  void each_loss(const Point& extents, const std::function<void(const Point&)>& visit);

 private:
  LossScan(std::vector<Unknown> unknowns, Expr may_lose, Dfa moves, Budget& budget);

  bool may_lose(const Point& numbers);
  void prepare(const Point& loss);
  void strike(std::size_t place, std::size_t state, std::size_t cell);

  std::vector<Unknown> unknowns_;
  Expr may_lose_;  // it is a position, and in misère play has a move
  Dfa moves_;      // reads a position, then an option, in binary
  Budget* budget_;
  lang::Evaluator evaluator_;

  struct Step {
    std::size_t state;
    std::size_t bits;  // of a cell's index
  };
  // A cell's index has the bits of each number side by side, the first number's highest.
  std::vector<std::size_t> shifts_;
  std::vector<std::size_t> widths_;
  std::size_t places_ = 0;
  std::vector<std::vector<Step>> steps_;  // by place, then state: those from which the present loss can be reached
  std::uint64_t* struck_ = nullptr;
};

}  // namespace grundy::conjecture::automata
