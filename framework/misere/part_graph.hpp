// The parts that play can reach from some positions, of any games, numbered from the end of play upwards.
#pragma once

#include <deque>

#include "misere/option_list.hpp"
#include "sums/game.hpp"

namespace grundy::misere {

using sums::Game;

/// Throws unless play always ends, and the last move decides it.
void require_short(const Game& game);
/// Whether the state is a heap of a take-and-break game that may be treated by its heap rules.
bool is_heap(const Game& game, Words state);
/// For a game with heap rules: whether they are those of Nim.
bool is_nim(Game& game);

/// The games must outlive it. After an error it cannot take more parts.
class PartGraph {
 public:
  /// `on_part` is called for each new part, once its options can be asked for.
  PartGraph(Budget& budget, std::function<void(PartId)> on_part);

  std::size_t size() const { return size_; }
  /// What it returns lasts until the next call of any member.
  OptionList options(PartId part);
  /// For a part of a game.
  std::string show(PartId part) const;

  /// The position's parts. It adds exactly those that play can reach from them.
  std::vector<PartId> parts_of(Game& game, Words state);
  /// For a heap that passes `is_heap`. It adds every smaller heap too, but stores no options.
  PartId heap(Game& game, std::size_t heap);
  /// Adds a part of no game, with these options of one part each.
  PartId with_options(std::span<const PartId> options);
  /// The parts of the heaps that `heap` has added, from the empty one on.
  const std::vector<PartId>& heaps(Game& game) { return source_of(game).heaps; }

 private:
  struct Source {
    Game* game;
    detail::Rules rules;
    std::vector<PartId> heaps{0};
    std::optional<kernels::HeapMoves> moves{};
    std::size_t moves_reach = 0;  // the last heap that `moves` is right for
  };
  struct Node {
    std::size_t source;
    std::size_t name;         // a handle in `known_`, or the size of a heap
    std::size_t first, size;  // in `options_`
    std::size_t width;        // 0 for a heap
  };
  using Handle = detail::WordMap::Handle;

  std::size_t index_of(Game& game);
  Source& source_of(Game& game) { return sources_[index_of(game)]; }
  static const kernels::HeapMoves& moves_of(Source& source, std::size_t heap);
  OptionList heap_options(Source& source, std::size_t heap);
  Handle handle_of(std::size_t source, Words state);
  PartId explore(std::size_t source, Words start);
  Node store(std::size_t source, Handle handle, std::span<const Handle> options);
  PartId add(const Node& node);

  Budget* budget_;
  std::function<void(PartId)> on_part_;
  std::deque<Source> sources_;
  detail::WordMap known_;  // [source, state...] to its part plus 1
  Buffer<Node> nodes_;
  std::size_t size_ = 1;
  Buffer<PartId> options_;
  std::size_t options_used_ = 0;
  Buffer<PartId> scratch_;
  Position key_;
};

}  // namespace grundy::misere
