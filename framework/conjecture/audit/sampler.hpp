// Chooses the positions to look at. A claim that is wrong far out is mostly wrong where one of its conditions, or one
// of the rules', turns. So it steers positions to both sides of each condition, as well as beside each constant.
#pragma once

#include <deque>
#include <random>

#include "conjecture/audit/formula.hpp"

namespace grundy::conjecture::audit {

class Sampler {
 public:
  /// Looks into the game's conditions and the `formulas`. The positions that it gives meet what is `assumed` of the
  /// parameters alone, since play can leave a region of positions. The game must outlive it.
  Sampler(Definition& game, const Expr& assumed, const std::vector<Expr>& formulas, const Budget& budget);

  bool is_in_domain(const Position& position, Allowance& allowance);
  /// Calls `visit` for the positions nearest to the origin that meet the whole assumption, and for those beyond them in
  /// turn, until it returns false or the allowance is spent. A `hint` may be one.
  void each_first(std::span<const Position> hints, Allowance& allowance,
                  const std::function<bool(const Position&)>& visit);
  /// Those at the conditions with the largest constants come first.
  std::vector<Position> far(Allowance& allowance);

 private:
  /// That a part of a formula is true, or false.
  struct Demand {
    Formula* formula;
    const Node* part;
    bool wanted;
  };
  struct Target {
    std::vector<Demand> demands;  // the conditions on the way to one, and then that one
    Int largest;                  // constant in the last
  };

  Formula& read(const Expr& tree, const Budget& budget);
  Int find_targets(Formula& formula, const Node& part, std::vector<Demand>& way, Allowance& allowance);
  Int draw();
  Position draw_position();
  bool meets(const Demand& demand, const Position& position, Allowance& allowance);
  bool meets(std::span<const Demand> demands, const Position& position, Allowance& allowance);
  void steer(const Demand& demand, Position& position, Allowance& allowance);
  void balance(const Demand& demand, Position& position, std::size_t number, Allowance& allowance);
  std::optional<Position> find(std::vector<Demand> demands, Position start, Allowance& allowance);

  Definition* game_;
  std::deque<Formula> formulas_;
  std::vector<Demand> domain_;   // the game's bounds, and what is assumed of the parameters
  std::vector<Demand> assumed_;  // what is assumed of the fields
  std::vector<Target> targets_;
  std::vector<Int> constants_{0};
  std::mt19937_64 random_;  // the same positions on every run
};

}  // namespace grundy::conjecture::audit
