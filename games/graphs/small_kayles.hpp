// Node Kayles on a small dense graph, where play ends within a few moves. Parting positions, or keeping them in the
// shared table, would cost more there than it saves.
#pragma once

#include "engines/search/expansion.hpp"

namespace grundy::games {

class SmallKayles {
 public:
  static constexpr int max_vertices = 28;
  using Rows = std::array<std::uint32_t, max_vertices>;  // each vertex with its neighbours

  /// Knowledge that answer the question, or none if the graph is too sparse.
  engines::Knowledge settle(const Rows& closed, std::size_t size, Nimber asked);

 private:
  struct Entry {
    std::uint32_t left = 0;
    std::uint16_t graph = 0;
    std::uint16_t facts = 0;
  };

  bool has_value(std::uint32_t left, unsigned value);
  bool search(std::uint32_t left, unsigned value);

  Rows closed_{};
  std::uint16_t graph_ = 0;  // counts them, so that the cache need not be emptied
  std::vector<Entry> cache_;
};

}  // namespace grundy::games
