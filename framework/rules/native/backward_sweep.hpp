// The outcomes of a game with cycles whose moves are all by fixed offsets, over a box of positions.
//
// Native code notes for each cell which lines give it a move. That is the whole graph, in both directions, so
// retrograde analysis needs no lists of edges, and visits only the cells that are decided.
#pragma once

#include <grundy/detail/engine.hpp>

#include "rules/native/module.hpp"

namespace grundy::rules::native {

/// The values of one field.
struct Side {
  Int low;
  std::uint32_t size;
};

bool suits_backward_sweep(const plan::Shape& shape, const std::vector<Side>& sides);

/// By cell, with the last field varying fastest. If any move leaves the box, what is not won or lost is unknown. Empty
/// if native code gives up.
Buffer<detail::Result> sweep_backward(const plan::Shape& shape, const std::vector<Side>& sides,
                                      const CompilePolicy& policy);

}  // namespace grundy::rules::native
