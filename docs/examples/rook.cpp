#include <grundy/plugin.hpp>
#include <vector>

/// A rook moves up to `reach` squares toward the corner.
struct Rook {
  BOOST_HANA_DEFINE_STRUCT(Rook, (int, reach));
  struct State {
    BOOST_HANA_DEFINE_STRUCT(State, (int, x), (int, y));
  };

  std::vector<State> moves(State at) const {
    std::vector<State> targets;
    for (int step = 1; step <= reach; ++step) {
      if (step <= at.x) targets.push_back({at.x - step, at.y});
      if (step <= at.y) targets.push_back({at.x, at.y - step});
    }
    return targets;
  }
  static State play(State /*at*/, State target) { return target; }

  // An optional refinement: mirror images are solved once.
  static State canonical(grundy::Refine /*tag*/, State at) { return at.x <= at.y ? at : State{at.y, at.x}; }
};

GRUNDY_PLUGIN(grundy::entry<Rook>("rook", "Move a short-sighted rook toward the corner"))
