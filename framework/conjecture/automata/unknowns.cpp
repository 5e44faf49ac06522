#include "conjecture/automata/unknowns.hpp"

#include <fmt/format.h>

#include "conjecture/smt/script.hpp"

namespace grundy::conjecture::automata {

std::vector<Unknown> unknowns_of(const std::vector<Expr>& variables, const Expr& domain) {
  std::vector<Unknown> unknowns;
  for (const Expr& variable : variables) {
    if (variable->depth != 0) throw Unsupported{fmt::format("the list '{}'", variable->name)};
    const auto [least, most] = extent_of(variable, domain);
    if (!least) throw Unsupported{fmt::format("'{}' in an automaton, as it has no lower bound", variable->name)};
    unknowns.push_back({variable, std::min<Int>(*least, 0), most});
  }
  return unknowns;
}

}  // namespace grundy::conjecture::automata
