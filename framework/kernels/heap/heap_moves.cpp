#include "kernels/heap/heap_moves.hpp"

namespace grundy::kernels {

HeapMoves::HeapMoves(const HeapRules& rules)
    : any_other_take(rules.any_other_take), unequal(rules.unequal), finite(rules.finite) {
  const std::array by_parts{&none, &one, &two, &three};
  for (const HeapRules::Take& take : rules.takes) {
    if (take.count < 0 || take.digit > 15 || (take.count == 0 && take.digit % 4 != 0)) {
      throw Error("heap_rules has the digit " + std::to_string(take.digit) + " for a take of " +
                  std::to_string(take.count) +
                  "; a digit is at most 15, and a move that takes nothing must split the heap");
    }
    const auto count = static_cast<std::size_t>(take.count);
    if (count > 0) listed.push_back(count);
    for (std::size_t parts = 0; parts < by_parts.size(); ++parts) {
      if (((take.digit >> parts) & 1) != 0) by_parts.at(parts)->push_back(count);
    }
  }
  for (std::vector<std::size_t>* counts : {&none, &one, &two, &three, &listed}) {
    std::ranges::sort(*counts);
    counts->erase(std::unique(counts->begin(), counts->end()), counts->end());
  }
}

}  // namespace grundy::kernels
