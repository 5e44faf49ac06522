#include "engines/smith.hpp"

#include <numeric>

namespace grundy::engines {
namespace {

// The first kinds, which are all that outcomes need.
constexpr std::uint32_t drawn_kind = 0;
constexpr std::uint32_t open_kind = 1;
constexpr std::uint32_t won_kind = 2;

}  // namespace

Smith::Smith(Budget& budget, Goal goal, Expand expand, std::size_t nodes)
    : budget_(&budget),
      goal_(goal),
      expand_(std::move(expand)),
      marks_(budget, nodes),
      members_(budget),
      options_(budget),
      kinds_{{}, {.is_open = true}, {.exits = {0}}},
      kinds_charge_(budget),
      candidates_(budget),
      starts_(budget),
      before_(budget),
      waiting_(budget),
      seen_(budget) {
  for (Mark mark = infinite_mark; const Infinite& kind : kinds_) kind_marks_[kind] = mark++;
}

/// A position past the bound is solved at once, and does not become a member.
void Smith::enter(Node node, Node parent) {
  const std::size_t first = options_.size();
  members_.make_room(size_ + 1);
  if (!expand_(node, options_)) {
    marks_[node] = infinite_mark + open_kind;
    return;
  }
  budget_->poll(static_cast<Steps>(20 + 10 * (options_.size() - first)));
  members_[size_] = {node, parent, size_, first, first, options_.size()};
  marks_[node] = ++size_;
}

void Smith::search(Node root) {
  // An earlier search may have been stopped halfway.
  for (; size_ > 0; --size_) marks_[members_[size_ - 1].node] = 0;
  options_.cut_to(0);
  marks_.make_room(root + std::size_t{1});
  enter(root, 0);
  for (Node at = 0; size_ > 0;) {
    Member& member = members_[at];
    std::size_t next = member.next;
    for (Mark mark = 0; next < member.end && options_[next] < marks_.size(); ++next) {
      mark = marks_[options_[next]];
      if (mark == 0) break;
      member.low = std::min(member.low, mark - 1);
    }
    member.next = next;
    if (next < member.end) {
      const Node before = size_;
      marks_.make_room(options_[next] + std::size_t{1});
      enter(options_[next], at);
      at = size_ == before ? at : before;
      continue;
    }
    const Node done = std::exchange(at, member.parent);
    members_[at].low = std::min(members_[at].low, member.low);
    if (member.low != done) continue;
    done + 1 == size_ ? settle_alone(member) : settle(done);
    options_.cut_to(member.first);
    size_ = done;
  }
}

/// A finite value has each smaller one among its options. It lacks a larger one, but cannot be mistaken for it either.
bool Smith::has_exit(Mark mark, Nimber value) const {
  if (mark < infinite_mark) return mark >= finite_mark && mark - finite_mark != value;
  return std::ranges::binary_search(kinds_[mark - infinite_mark].exits, value);
}

/// Of the finite values of its options so far.
Nimber Smith::mex_of(const Member& member) {
  const std::size_t count = member.end - member.first;
  seen_.make_room(count + 1);
  std::fill_n(seen_.data(), count + 1, false);
  for (std::size_t i = member.first; i < member.end; ++i)
    seen_[std::min<std::size_t>(marks_[options_[i]] - finite_mark, count)] = true;
  return static_cast<Nimber>(std::find(seen_.data(), seen_.data() + count, false) - seen_.data());
}

Smith::Mark Smith::infinite(const Member& member, bool is_open) {
  constexpr std::size_t per_kind = 160;
  Infinite kind{.is_open = is_open};
  for (std::size_t i = member.first; i < member.end; ++i) {
    const Mark mark = marks_[options_[i]];
    if (mark < finite_mark || mark >= infinite_mark) continue;
    if (goal_ != Goal::values) return infinite_mark + won_kind;
    kind.exits.push_back(mark - finite_mark);
  }
  if (kind.exits.empty()) return infinite_mark + (is_open ? open_kind : drawn_kind);
  std::ranges::sort(kind.exits);
  kind.exits.erase(std::unique(kind.exits.begin(), kind.exits.end()), kind.exits.end());
  if (const auto known = kind_marks_.find(kind); known != kind_marks_.end()) return known->second;
  kinds_charge_.add(per_kind + 2 * kind.exits.size() * sizeof(Nimber));
  kinds_.push_back(kind);
  return kind_marks_[kind] = infinite_mark + static_cast<Mark>(kinds_.size() - 1);
}

/// A move to itself makes a position infinite, since it has no option of its own mex.
void Smith::settle_alone(const Member& member) {
  const Nimber mex = goal_ == Goal::values ? mex_of(member) : 0;
  bool is_finite = true;
  bool open = false;
  for (std::size_t i = member.first; i < member.end; ++i) {
    is_finite = is_finite && has_exit(marks_[options_[i]], mex);
    open = open || is_open(marks_[options_[i]]);
  }
  const bool has_won = goal_ == Goal::misere_outcomes && member.first == member.end;
  marks_[member.node] = has_won     ? infinite_mark + won_kind
                        : is_finite ? finite_mark + static_cast<Mark>(mex)
                                    : infinite(member, open);
}

void Smith::link_backwards(Node root) {
  const Node count = size_ - root;
  const auto each_edge = [&](auto visit) {
    for (Node from = 0; from < count; ++from) {
      budget_->poll(static_cast<Steps>(5 * (members_[root + from].end - members_[root + from].first)));
      for (std::size_t i = members_[root + from].first; i < members_[root + from].end; ++i) {
        if (const Mark mark = marks_[options_[i]]; mark < finite_mark) visit(from, mark - 1 - root);
      }
    }
  };
  starts_.make_room(count + 1);
  std::fill_n(starts_.data(), count + 1, 0);
  each_edge([&](Node /*from*/, Node to) { ++starts_[to]; });
  std::partial_sum(starts_.data(), starts_.data() + count + 1, starts_.data());
  before_.make_room(starts_[count]);
  each_edge([&](Node from, Node to) { before_[--starts_[to]] = from; });
}

template <class Visit>
void Smith::each_before(Node place, Visit visit) {
  budget_->poll(static_cast<Steps>(5 * (starts_[place + 1] - starts_[place] + 1)));
  for (std::size_t i = starts_[place]; i < starts_[place + 1]; ++i) visit(before_[i]);
}

/// The least that any member may still have.
std::optional<Nimber> Smith::next_value(Node root) {
  std::optional<Nimber> least;
  for (Node place = 0; place < size_ - root; ++place) {
    const Member& member = members_[root + place];
    Candidate& candidate = candidates_[place];
    budget_->poll(static_cast<Steps>(10 * (member.end - member.first)));
    if (marks_[member.node] >= finite_mark || candidate.is_infinite) continue;
    candidate.mex = goal_ == Goal::values ? mex_of(member) : 0;
    least = std::min(least.value_or(candidate.mex), candidate.mex);
  }
  return least;
}

/// Retrograde analysis of the sum with a Nim heap of this size, once that is done for all smaller heaps.
void Smith::spread(Node root, Nimber value) {
  const Node count = size_ - root;
  const Mark own = finite_mark + static_cast<Mark>(value);
  const auto is_unsolved = [&](Node place) { return marks_[members_[root + place].node] < finite_mark; };
  for (Node place = 0; place < count; ++place) {
    Candidate& candidate = candidates_[place];
    candidate.blockers = 0;
    candidate.has_exit = false;
    for (std::size_t i = members_[root + place].first; i < members_[root + place].end; ++i) {
      candidate.has_exit = candidate.has_exit || marks_[options_[i]] == own;
      candidate.blockers += has_exit(marks_[options_[i]], value) ? 0 : 1;
    }
  }
  // Only those that have the exit wait. Each unblocks the members before it, which may then take the value.
  Node waiting = 0;
  for (Node place = 0; place < count; ++place) {
    if (is_unsolved(place) && candidates_[place].has_exit) waiting_[waiting++] = place;
  }
  const auto try_value = [&](Node place) {
    if (candidates_[place].blockers != 0 || candidates_[place].is_infinite || !is_unsolved(place)) return;
    marks_[members_[root + place].node] = own;
    each_before(place, [&](Node earlier) {
      if (is_unsolved(earlier) && !std::exchange(candidates_[earlier].has_exit, true)) waiting_[waiting++] = earlier;
    });
  };
  for (Node place = 0; place < count; ++place) try_value(place);
  while (waiting > 0) {
    each_before(waiting_[--waiting], [&](Node earlier) {
      --candidates_[earlier].blockers;
      try_value(earlier);
    });
  }
  for (Candidate& candidate : std::span(candidates_.data(), count))
    candidate.is_infinite = candidate.is_infinite || !candidate.has_exit || goal_ != Goal::values;
}

/// The members that are left are infinite. They are open if they reach the bound through such positions alone.
void Smith::close(Node root) {
  const Node count = size_ - root;
  Node waiting = 0;
  const auto open = [&](Node place) {
    const bool has_won = goal_ != Goal::values && candidates_[place].has_exit;
    if (marks_[members_[root + place].node] < finite_mark && !has_won &&
        !std::exchange(candidates_[place].is_open, true))
      waiting_[waiting++] = place;
  };
  for (Node place = 0; place < count; ++place) {
    for (std::size_t i = members_[root + place].first; i < members_[root + place].end; ++i) {
      if (is_open(marks_[options_[i]])) open(place);
    }
  }
  while (waiting > 0) each_before(waiting_[--waiting], open);
  for (Node place = 0; place < count; ++place) {
    const Member& member = members_[root + place];
    if (marks_[member.node] < finite_mark) marks_[member.node] = infinite(member, candidates_[place].is_open);
  }
}

void Smith::settle(Node root) {
  const Node count = size_ - root;
  candidates_.make_room(count);
  waiting_.make_room(count);
  std::fill_n(candidates_.data(), count, Candidate{});
  link_backwards(root);
  while (const std::optional<Nimber> value = next_value(root)) spread(root, *value);
  close(root);
}

}  // namespace grundy::engines
