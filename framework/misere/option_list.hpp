// The options of one part of a sum, as misère theory sees them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "platform/vocabulary.hpp"

namespace grundy::misere {

/// Parts are numbered so that a move leaves only lower numbers. Part 0 stands for every part without a move.
using PartId = std::uint32_t;

/// Each option is `width` parts, filled up with part 0.
struct OptionList {
  std::size_t width = 1;
  std::span<const PartId> parts{};

  bool empty() const { return parts.empty(); }
  template <class Visit>
  void each(Visit visit) const {
    for (std::size_t at = 0; at < parts.size(); at += width) visit(parts.subspan(at, width));
  }
};

}  // namespace grundy::misere
