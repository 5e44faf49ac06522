#include "misere/part_graph.hpp"

#include <fmt/format.h>

#include "engines/heap_engine.hpp"

namespace grundy::misere {
namespace {

constexpr std::int64_t on_the_line = -1;  // in place of a part: its options are being explored
constexpr std::size_t end_of_option = SIZE_MAX;

/// How many options a heap has at most.
std::size_t most_options(const kernels::HeapMoves& moves, std::size_t heap) {
  const auto usable = [&](const std::vector<std::size_t>& takes) {
    return static_cast<std::size_t>(std::ranges::upper_bound(takes, heap) - takes.begin());
  };
  return 1 + usable(moves.one) + (moves.any_other_take ? heap : 0) + usable(moves.two) * (heap / 2) +
         usable(moves.three) * (heap * heap / 12 + 1);
}

}  // namespace

void require_short(const Game& game) {
  const engines::Capabilities can = game.can();
  if (can.has_values) return;
  const char* reason = "can end in a win or a draw";
  if (can.loopy) reason = "may go on for ever";
  if (can.scores) reason = "is decided by points";
  throw Error(
      fmt::format("misère theory needs a game that the last move decides, and {} {}", game.type().name, reason));
}

bool is_heap(const Game& game, Words state) { return game.can().heaps && !game.context().plain && state[0] >= 0; }

bool is_nim(Game& game) {
  const HeapRules rules = engines::heap_rules(game.rules(), 0);
  constexpr unsigned plain_take = 3;
  return rules.any_other_take && rules.finite && std::ranges::all_of(rules.takes, [](const HeapRules::Take& take) {
           return take.digit == (take.count == 0 ? 0 : plain_take);
         });
}

PartGraph::PartGraph(Budget& budget, std::function<void(PartId)> on_part)
    : budget_(&budget),
      on_part_(std::move(on_part)),
      known_(budget),
      nodes_(budget, 1),
      options_(budget),
      scratch_(budget) {
  nodes_[0].width = 1;
}

std::size_t PartGraph::index_of(Game& game) {
  const auto index = static_cast<std::size_t>(std::ranges::find(sources_, &game, &Source::game) - sources_.begin());
  if (index == sources_.size()) {
    require_short(game);
    sources_.push_back({&game, game.rules().fork()});
  }
  return index;
}

OptionList PartGraph::options(PartId part) {
  const Node& node = nodes_[part];
  if (node.width == 0) return heap_options(sources_[node.source], node.name);
  return {node.width, {options_.data() + node.first, node.size}};
}

std::string PartGraph::show(PartId part) const {
  const Node& node = nodes_[part];
  Game& game = *sources_[node.source].game;
  if (node.width == 0) return game.show(std::array{static_cast<std::int64_t>(node.name)});
  return game.show(known_.key(node.name).subspan(1));
}

PartId PartGraph::add(const Node& node) {
  if (size_ == UINT32_MAX) throw Error("the position has too many followers", Error::Kind::limit);
  nodes_.make_room(size_ + 1);
  nodes_[size_] = node;
  const auto part = static_cast<PartId>(size_++);
  on_part_(part);
  return part;
}

PartId PartGraph::with_options(std::span<const PartId> options) {
  options_.make_room(options_used_ + options.size());
  std::ranges::copy(options, options_.data() + options_used_);
  options_used_ += options.size();
  return add({0, 0, options_used_ - options.size(), options.size(), 1});
}

const kernels::HeapMoves& PartGraph::moves_of(Source& source, std::size_t heap) {
  if (!source.moves || heap > source.moves_reach) {
    source.moves.emplace(engines::heap_rules(source.rules, static_cast<std::int64_t>(2 * heap)));
    source.moves_reach = source.moves->finite ? SIZE_MAX : 2 * heap;
  }
  return *source.moves;
}

PartId PartGraph::heap(Game& game, std::size_t heap) {
  constexpr std::size_t max_heap = 1'000'000'000;
  if (heap > max_heap)
    throw Error(fmt::format("misère theory takes heaps in order, and {} is too far", heap), Error::Kind::limit);
  const std::size_t index = index_of(game);
  std::vector<PartId>& heaps = sources_[index].heaps;
  while (heaps.size() <= heap) {
    budget_->poll();
    heaps.push_back(add({index, heaps.size(), 0, 0, 0}));
  }
  return heaps[heap];
}

OptionList PartGraph::heap_options(Source& source, std::size_t heap) {
  const kernels::HeapMoves& moves = moves_of(source, heap);
  const std::size_t width = moves.most_parts();
  scratch_.make_room(width * most_options(moves, heap) + 2);
  const PartId* const parts = source.heaps.data();
  PartId* out = scratch_.data();
  const auto leave = [&](std::size_t a, std::size_t b = 0, std::size_t c = 0) {
    out[0] = parts[a];
    out[1] = parts[b];
    out[2] = parts[c];
    out += width;
  };
  const auto each_rest = [&](const std::vector<std::size_t>& takes, auto visit) {
    for (std::size_t i = 0; i < takes.size() && takes[i] < heap; ++i) visit(heap - takes[i]);
  };
  if (std::ranges::binary_search(moves.none, heap)) leave(0);
  each_rest(moves.one, leave);
  for (std::size_t take = 1; moves.any_other_take && take <= heap; ++take) {
    if (!std::ranges::binary_search(moves.listed, take)) leave(heap - take);
  }
  each_rest(moves.two, [&](std::size_t rest) {
    for (std::size_t a = moves.last_split(rest); a >= 1; --a) leave(a, rest - a);
  });
  each_rest(moves.three, [&](std::size_t rest) {
    for (std::size_t a = 1; 3 * a <= rest; ++a) {
      for (std::size_t b = a; a + 2 * b <= rest; ++b) leave(a, b, rest - a - b);
    }
  });
  return {width, {scratch_.data(), out}};
}

std::vector<PartId> PartGraph::parts_of(Game& game, Words state) {
  const std::size_t source = index_of(game);
  std::vector<PartId> parts;
  for (const Position& piece : sources_[source].rules.reduce(state)) parts.push_back(explore(source, piece));
  return parts;
}

PartGraph::Handle PartGraph::handle_of(std::size_t source, Words state) {
  key_.assign(1, static_cast<std::int64_t>(source));
  key_.insert(key_.end(), state.begin(), state.end());
  return known_.insert(key_);
}

/// `options` are the handles of each option's parts, and then `end_of_option`.
PartGraph::Node PartGraph::store(std::size_t source, Handle handle, std::span<const Handle> options) {
  std::size_t width = 1;
  std::size_t count = 0;
  for (std::size_t parts = 0; const Handle part : options) {
    parts = part == end_of_option ? 0 : parts + 1;
    count += part == end_of_option ? 1 : 0;
    width = std::max(width, parts);
  }
  const Node node{source, handle, options_used_, count * width, width};
  options_.make_room(node.first + node.size);
  for (std::size_t at = options_used_; const Handle part : options) {
    if (part == end_of_option) {
      options_used_ += width;
      at = options_used_;
    } else {
      options_[at++] = static_cast<PartId>(known_.value(part) - 1);
    }
  }
  return node;
}

PartId PartGraph::explore(std::size_t source, Words start) {
  struct Frame {
    Handle handle;
    std::size_t first, next;  // in `pending`
  };
  Buffer<Frame> line(*budget_);
  Buffer<Handle> pending(*budget_);
  std::size_t depth = 0;
  std::size_t used = 0;
  const auto push = [&](Handle handle) {
    pending.make_room(used + 1);
    pending[used++] = handle;
  };
  const auto enter = [&](Handle handle) {
    budget_->poll();
    if (known_.value(handle) == on_the_line) {
      std::vector<Position> cycle;
      for (std::size_t at = 0; at < depth; ++at) {
        if (!cycle.empty() || line[at].handle == handle)
          cycle.push_back(detail::owned(known_.key(line[at].handle).subspan(1)));
      }
      sources_[source].game->ask([&](detail::Engine& /*engine*/) { throw detail::Cycle(cycle); });
    }
    if (known_.value(handle) != 0) return;
    known_.value(handle) = on_the_line;
    line.make_room(depth + 1);
    line[depth++] = {handle, used, used};
    sources_[source]
        .rules.options(known_.key(handle).subspan(1))
        .each([&](Words part) { push(handle_of(source, part)); },
              [&] {
                push(end_of_option);
                return true;
              });
  };
  const Handle root = handle_of(source, start);
  for (enter(root); depth > 0;) {
    Frame& frame = line[depth - 1];
    if (frame.next < used) {
      if (const Handle next = pending[frame.next++]; next != end_of_option) enter(next);
      continue;
    }
    const std::span options(pending.data() + frame.first, used - frame.first);
    const PartId part = options.empty() ? 0 : add(store(source, frame.handle, options));
    known_.value(frame.handle) = std::int64_t{part} + 1;
    used = frame.first;
    --depth;
  }
  return static_cast<PartId>(known_.value(root) - 1);
}

}  // namespace grundy::misere
