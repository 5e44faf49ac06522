#include "engines/retrograde.hpp"

#include <map>

namespace grundy::engines {

using detail::Result;

Retrograde::Verdict Retrograde::of(Words state) {
  const std::size_t root = number(state);
  if (root >= solved_) {
    explore();
    spread(0);
    if (meets_bound_) spread(1);
    for (; solved_ < numbers_.size(); ++solved_) nodes_[solved_].views[1] = nodes_[solved_].views[meets_bound_ ? 1 : 0];
  }
  const auto& [sure, possible] = nodes_[root].views;
  const Length length = std::min(sure.win, sure.loss);
  const bool is_exact = length == std::min(possible.win, possible.loss);
  const Result otherwise = is_exact ? Result::draw : Result::unknown;
  return {length != never ? detail::loss_if(sure.loss != never) : otherwise,
          is_exact ? std::optional(length) : std::nullopt};
}

std::size_t Retrograde::number(Words state) {
  nodes_.make_room(numbers_.size() + 1);
  const detail::WordMap::Handle entry = numbers_.insert(state);
  if (numbers_.value(entry) == 0) {
    if (numbers_.size() >= never) throw Error("a retrograde analysis takes at most 2^32 positions", Error::Kind::limit);
    numbers_.value(entry) = static_cast<std::int64_t>(numbers_.size());
    nodes_[numbers_.size() - 1] = {entry, 0, {}};
  }
  return static_cast<std::size_t>(numbers_.value(entry)) - 1;
}

void Retrograde::explore() {
  edge_count_ = 0;
  // An earlier attempt may have been stopped halfway.
  for (std::size_t node = solved_; node < numbers_.size(); ++node) nodes_[node] = {nodes_[node].entry, 0, {}};
  std::size_t from = solved_;
  Steps options = 0;
  const std::function<void(Words)> add = [&](Words option) {
    ++options;
    link(from, number(option));
  };
  for (; from < numbers_.size(); ++from, options = 0) {
    const std::optional<Outcome> ending = expand_(numbers_.key(nodes_[from].entry), add);
    nodes_.budget().poll(50 * (options + 1));
    meets_bound_ = meets_bound_ || !ending;
    if (!ending) {
      nodes_[from].views = {Lengths{.escapes = 1}, Lengths{.win = 0, .loss = 0, .escapes = 1}};
    } else if (options == 0) {
      nodes_[from].views.fill(
          {.win = ending == Outcome::win ? 0 : never, .loss = ending == Outcome::loss ? 0 : never, .escapes = 1});
    }
  }
}

/// An option that is solved already is taken in at once, so a sweep in ascending order stores no edges.
void Retrograde::link(std::size_t from, std::size_t to) {
  for (std::size_t view = 0; view < 2; ++view) {
    Lengths& here = nodes_[from].views[view];
    const Lengths there = to < solved_ ? nodes_[to].views[view] : Lengths{};
    if (there.loss != never) here.win = std::min(here.win, there.loss + 1);
    if (there.win != never) here.delay = std::max(here.delay, there.win + 1);
    here.escapes += there.win == never ? 1 : 0;
  }
  if (to < solved_) return;
  edges_.make_room(edge_count_ + 1);
  edges_[edge_count_] = {from, nodes_[to].last_edge};
  nodes_[to].last_edge = ++edge_count_;
}

/// As in Dijkstra's algorithm, a length is final when it is the least that is waiting.
void Retrograde::spread(std::size_t view) {
  std::map<Length, std::vector<std::pair<std::size_t, bool>>> waiting;  // the nodes, and whether each wins
  for (std::size_t node = solved_; node < numbers_.size(); ++node) {
    Lengths& known = nodes_[node].views[view];
    if (known.escapes == 0) known.loss = known.delay;
    if (known.win != never) waiting[known.win].emplace_back(node, true);
    if (known.loss != never) waiting[known.loss].emplace_back(node, false);
  }
  for (; !waiting.empty(); waiting.erase(waiting.begin())) {
    const Length length = waiting.begin()->first;
    for (const auto& [node, wins] : waiting.begin()->second) {
      nodes_.budget().poll();
      if (wins && length != nodes_[node].views[view].win) continue;  // a quicker win came since
      for (std::size_t edge = nodes_[node].last_edge; edge != 0; edge = edges_[edge - 1].before) {
        const std::size_t from = edges_[edge - 1].from;
        Lengths& before = nodes_[from].views[view];
        if (!wins && length + 1 < before.win) waiting[before.win = length + 1].emplace_back(from, true);
        if (wins && --before.escapes == 0)
          waiting[before.loss = std::max(before.delay, length + 1)].emplace_back(from, false);
      }
    }
  }
}

}  // namespace grundy::engines
