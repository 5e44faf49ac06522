#include "engines/search/nimber_search.hpp"

#include <fmt/format.h>

namespace grundy::engines {
namespace {

constexpr std::size_t max_depth = 2000;
// Most refutations come from the first options, so threads search those together and share out the rest.
constexpr std::size_t shared_options = 2;
// An option of the value that is asked is sought first, since one is enough. But a rare value is seldom found, and
// ruling it out of every option costs more than finding the mex from below.
constexpr Nimber rare = 4;
constexpr double searched_before = 0.41;  // the share of an option's cost that is left, once its tree is in the table
constexpr std::uint64_t nodes_between_looks = 64;
constexpr std::chrono::milliseconds between_reports{50};

/// Clears a question's mark however its search ends.
class BusyMark : boost::noncopyable {
 public:
  BusyMark(std::atomic<std::uint64_t>& slot, std::uint64_t question) : slot_(&slot) {
    slot.store(question, std::memory_order_relaxed);
  }
  ~BusyMark() { slot_->store(0, std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t>* slot_;
};

}  // namespace

Knowledge NimberSearch::ask_root(Words part, Nimber asked, std::uint64_t allowance) {
  pause_at_ = nodes_ + std::min(allowance, UINT64_MAX - nodes_);
  return ask(part, Key(part), {}, asked, 0);
}

/// Returns facts that answer the question, and that include those that were known.
Knowledge NimberSearch::ask(Words part, const Key& key, Knowledge known, Nimber asked, std::size_t depth) {
  if (asked >= Knowledge::excludable) asked = any_value;
  if (!answers(known, asked)) known.merge(shared_->table.find(key));
  if (answers(known, asked)) return known;
  if (++nodes_ % nodes_between_looks == 0) look_up(depth);
  known.merge(expander_->settle(part, asked));
  if (answers(known, asked)) {
    remember(part, key, known, 1, depth);
    return known;
  }
  if (depth == max_depth) throw Unsupported{};
  if (depth == frames_.size()) frames_.push_back(std::make_unique<Frame>(shared_->table, *budget_));
  Frame& frame = *frames_[depth];
  frame.key = key;
  frame.asked = asked;
  try {
    return search(part, known, frame, depth);
  } catch (const Overtaken& overtaken) {
    if (overtaken.depth != depth) throw;
    return overtaken.facts;
  }
}

Knowledge NimberSearch::search(Words part, Knowledge known, Frame& frame, std::size_t depth) {
  const std::uint64_t started = nodes_ - 1;
  const Nimber asked = frame.asked;
  frame.expansion.start(asked);
  expander_->expand(part, frame.expansion);
  known.merge(frame.expansion.facts());
  if (asked != any_value && asked > frame.expansion.options().size()) known.exclude(asked);
  if (asked < rare && !known.excludes(asked) && has_option(frame, asked, depth)) known.exclude(asked);
  for (Nimber mex = 0; !answers(known, asked); ++mex) {
    if (known.excludes(mex)) continue;
    if ((mex == asked && asked < rare) || !has_option(frame, mex, depth)) {
      known = Knowledge::exactly(mex);
    } else {
      if (mex == Knowledge::largest) throw Unsupported{};
      known.exclude(mex);
      if (depth == 0) remember(part, frame.key, known, nodes_ - started, depth);
    }
  }
  remember(part, frame.key, known, nodes_ - started, depth);
  return known;
}

void NimberSearch::remember(Words part, const Key& key, Knowledge facts, std::uint64_t nodes, std::size_t depth) {
  fresh_entries_ += shared_->table.store(key, facts, nodes) ? 1 : 0;
  SearchCheckpoint* const checkpoint = shared_->checkpoint;
  if (checkpoint != nullptr && (depth == 0 || checkpoint->is_worth(nodes))) checkpoint->add(part, facts, nodes);
}

bool NimberSearch::has_option(Frame& frame, Nimber value, std::size_t depth) {
  Expansion& expansion = frame.expansion;
  frame.sought = value;
  frame.queue.clear();
  frame.deferred.clear();
  for (std::uint32_t i = 0; const Expansion::Option& option : expansion.options()) {
    const std::uint32_t index = i++;
    if (option.first == Expansion::none) {
      if (option.solved == value) return true;
      continue;
    }
    const Expansion::Piece& hardest = expansion.piece(option.first);
    if (hardest.next == Expansion::none && hardest.facts.excludes(value ^ option.solved)) continue;
    frame.queue.emplace_back(hardest.facts.bits() != 0 ? option.cost * searched_before : option.cost, index);
  }
  // Often the first will do, so a few are picked one by one before the rest are sorted.
  constexpr std::size_t picked = 3;
  for (frame.tried = 0; !frame.queue.empty();) {
    const std::size_t taken = frame.tried + frame.deferred.size();
    if (taken < picked) std::iter_swap(std::ranges::min_element(frame.queue), frame.queue.end() - 1);
    if (taken == picked) std::ranges::sort(frame.queue, std::greater());
    const std::uint32_t index = frame.queue.back().second;
    frame.queue.pop_back();
    const std::uint64_t question = expansion.piece(expansion.options()[index].first).hash;
    if (taken >= shared_options && busy_slot(question).load(std::memory_order_relaxed) == question) {
      frame.deferred.push_back(index);
    } else if (try_option(frame, index, depth)) {
      return true;
    }
  }
  for (; !frame.deferred.empty(); frame.deferred.erase(frame.deferred.begin())) {
    if (try_option(frame, frame.deferred[0], depth)) return true;
  }
  return false;
}

bool NimberSearch::try_option(Frame& frame, std::uint32_t index, std::size_t depth) {
  Expansion& expansion = frame.expansion;
  Expansion::Option& option = expansion.options()[index];
  const auto ask_piece = [&](Expansion::Piece& piece, Nimber asked) {
    return piece.facts = ask(expansion.state(piece), expansion.key(piece), piece.facts, asked, depth + 1);
  };
  Expansion::Piece& hardest = expansion.piece(option.first);
  for (; hardest.next != Expansion::none; hardest.next = expansion.piece(hardest.next).next)
    option.solved ^= static_cast<std::uint32_t>(ask_piece(expansion.piece(hardest.next), any_value).value());
  const Nimber wanted = frame.sought ^ option.solved;
  if (!hardest.facts.decides(wanted)) {
    const BusyMark mark(busy_slot(hardest.hash), hardest.hash);
    ask_piece(hardest, wanted);
  }
  ++frame.tried;
  return hardest.facts.is(wanted);
}

/// Now and then: is there a reason to stop, or to give up a line that another thread has settled?
void NimberSearch::look_up(std::size_t depth) {
  shared_->nodes += nodes_between_looks;
  shared_->entries += std::exchange(fresh_entries_, 0);
  if (leads_ && depth > 0 && std::chrono::steady_clock::now() - reported_ >= between_reports) {
    reported_ = std::chrono::steady_clock::now();
    budget_->report(progress(depth));
    if (shared_->checkpoint != nullptr) shared_->checkpoint->save_when_due();
  }
  budget_->poll(300 * static_cast<Steps>(nodes_between_looks));
  if (shared_->table.wants_to_grow(shared_->entries)) shared_->pause = true;
  if (shared_->pause || nodes_ >= pause_at_) throw Paused{};
  for (std::size_t above = 0; above < depth; ++above) {
    const Knowledge facts = shared_->table.find(frames_[above]->key);
    if (answers(facts, frames_[above]->asked)) throw Overtaken{above, facts};
  }
}

/// The search for a value ends at an option that has it, or after the last one.
std::string NimberSearch::progress(std::size_t depth) const {
  constexpr std::size_t levels = 3;
  const Frame& root = *frames_[0];
  std::string text = root.asked != any_value ? ""
                     : root.sought == 0      ? "no value is ruled out yet; "
                                             : fmt::format("ruled out the values from 0 to {}; ", root.sought - 1);
  text += fmt::format("testing {}: option", root.sought);
  for (std::size_t level = 0; level < std::min(depth, levels); ++level) {
    const Frame& frame = *frames_[level];
    const std::size_t left = frame.queue.size() + frame.deferred.size();
    text += fmt::format("{} {}/{}", level == 0 ? "" : ", then", frame.tried + 1,
                        frame.tried + left + (frame.queue.empty() && left != 0 ? 0 : 1));
  }
  return text + fmt::format("; {} positions", shared_->nodes.load());
}

}  // namespace grundy::engines
