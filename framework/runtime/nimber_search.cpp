#include "runtime/nimber_search.hpp"

#include <fmt/core.h>

namespace grundy::runtime {
namespace {

constexpr std::size_t max_depth = 2000;
const bool FIRST = getenv("FIRST") != nullptr;
constexpr std::uint64_t nodes_between_looks = 64;

bool answers(Facts facts, Nimber asked) {
  return asked == NimberSearch::any_value ? facts.is_exact() : facts.decides(asked);
}

/// Clears a question's mark however its search ends.
class BusyMark {
 public:
  BusyMark(std::atomic<std::uint64_t>& slot, std::uint64_t question) : slot_(&slot) {
    slot.store(question, std::memory_order_relaxed);
  }
  BusyMark(const BusyMark&) = delete;
  BusyMark& operator=(const BusyMark&) = delete;
  ~BusyMark() { slot_->store(0, std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t>* slot_;
};

}  // namespace

Facts NimberSearch::ask_root(Words part, Nimber asked, std::uint64_t allowance) {
  pause_at_ = nodes_ + std::min(allowance, UINT64_MAX - nodes_);
  Piece root{Key(part), part, {}, 0};
  ask(root, asked, 0);
  return root.facts;
}

/// Afterwards the piece has the value `asked` exactly if its facts say so.
void NimberSearch::ask(Piece& piece, Nimber asked, std::size_t depth) {
  if (!answers(piece.facts, asked)) piece.facts.merge(shared_->table.find(piece.key));
  if (answers(piece.facts, asked)) return;
  if (depth == max_depth) throw TooDeep{};
  if (depth == frames_.size()) frames_.emplace_back();
  frames_[depth].key = piece.key;
  frames_[depth].asked = asked;
  try {
    search(piece, asked, depth);
  } catch (const Overtaken& overtaken) {
    if (overtaken.depth != depth) throw;
    piece.facts = overtaken.facts;
  }
}

void NimberSearch::search(Piece& piece, Nimber asked, std::size_t depth) {
  const std::uint64_t started = nodes_++;
  if (nodes_ % nodes_between_looks == 0) look_up(depth);
  Frame& frame = frames_[depth];
  expand(piece.state, frame);
  for (const Option& option : frame.options) {
    if (option.first == option.last) piece.facts.exclude(option.solved);
  }
  const auto remember = [&] {
    fresh_entries_ += shared_->table.store(piece.key, piece.facts, nodes_ - started) ? 1 : 0;
  };
  const bool is_question = asked != any_value;
  if (is_question &&
      (piece.facts.excludes(asked) || asked > frame.options.size() || (FIRST && has_option(frame, asked, depth)))) {
    piece.facts.exclude(asked);
    remember();
    return;
  }
  for (Nimber value = 0; value <= asked; ++value) {
    if (piece.facts.excludes(value)) continue;
    if ((FIRST && value == asked) || !has_option(frame, value, depth)) {
      piece.facts = Facts::exactly(value);
      break;
    }
    piece.facts.exclude(value);
    remember();
    if (depth == 0) rules_.budget().report(fmt::format("ruled out the values from 0 to {}", value));
  }
  remember();
}

/// Probes every part of every option before any is searched, and sorts the options, easiest first.
void NimberSearch::expand(Words state, Frame& frame) {
  const detail::Options generated = rules_.options(state);
  frame.words.assign(generated.words.begin(), generated.words.end());
  frame.pieces.clear();
  frame.options.clear();
  std::uint32_t first = 0;
  detail::Options{frame.words, generated.flat_width}.each(
      [&](Words part) { shared_->table.prefetch(frame.pieces.emplace_back(Piece{Key(part), part, {}, 0}).key); },
      [&] {
        const auto last = static_cast<std::uint32_t>(frame.pieces.size());
        frame.options.push_back({std::exchange(first, last), last, 0, 0});
        return true;
      });
  for (Option& option : frame.options) classify(option, frame.pieces);
  std::ranges::sort(frame.options, [](const Option& a, const Option& b) {
    return std::tie(a.difficulty, a.first) < std::tie(b.difficulty, b.first);
  });
}

/// Folds the solved pieces into the option's value, and cancels equal pairs of the others.
void NimberSearch::classify(Option& option, std::vector<Piece>& pieces) {
  for (std::uint32_t i = option.first; i < option.last;) {
    Piece& piece = pieces[i];
    piece.facts = shared_->table.find(piece.key);
    std::uint32_t twin = i + 1;
    while (twin < option.last &&
           (pieces[twin].key.hash != piece.key.hash || !detail::same(pieces[twin].state, piece.state)))
      ++twin;
    if (twin < option.last) {
      pieces[twin] = pieces[--option.last];
    } else if (piece.facts.is_exact()) {
      option.solved ^= piece.facts.value();
    } else {
      piece.difficulty = rules_.ask_number(rules_.table().difficulty, piece.state);
      if (__builtin_add_overflow(option.difficulty, piece.difficulty, &option.difficulty))
        option.difficulty = INT64_MAX;
      if (piece.difficulty > pieces[option.first].difficulty) std::swap(piece, pieces[option.first]);
      ++i;
      continue;
    }
    piece = pieces[--option.last];
  }
}

bool NimberSearch::has_option(Frame& frame, Nimber value, std::size_t depth) {
  frame.deferred.clear();
  for (Option& option : frame.options) {
    const std::uint64_t question = option.first == option.last ? 1 : frame.pieces[option.first].key.hash | 1;
    if (question != 1 && busy_slot(question / 2).load(std::memory_order_relaxed) == question) {
      frame.deferred.push_back(&option);
    } else if (try_option(frame, option, value, depth)) {
      return true;
    }
  }
  return std::ranges::any_of(frame.deferred, [&](Option* option) { return try_option(frame, *option, value, depth); });
}

bool NimberSearch::try_option(Frame& frame, Option& option, Nimber value, std::size_t depth) {
  if (option.first == option.last) return option.solved == value;
  Piece& hardest = frame.pieces[option.first];
  for (; option.last > option.first + 1; --option.last) {
    Piece& smaller = frame.pieces[option.last - 1];
    ask(smaller, any_value, depth + 1);
    option.solved ^= smaller.facts.value();
  }
  const Nimber wanted = value ^ option.solved;
  if (!hardest.facts.decides(wanted)) {
    const std::uint64_t question = hardest.key.hash | 1;
    const BusyMark mark(busy_slot(question / 2), question);
    ask(hardest, wanted, depth + 1);
  }
  return hardest.facts.is_exact() && hardest.facts.value() == wanted;
}

/// Now and then: is there a reason to stop, or to give up a line that another thread has settled?
void NimberSearch::look_up(std::size_t depth) {
  rules_.budget().poll();
  if (shared_->table.wants_to_grow(shared_->entries += std::exchange(fresh_entries_, 0))) shared_->pause = true;
  if (shared_->pause || nodes_ >= pause_at_) throw Paused{};
  for (std::size_t above = 0; above < depth; ++above) {
    const Facts facts = shared_->table.find(frames_[above].key);
    if (answers(facts, frames_[above].asked)) throw Overtaken{above, facts};
  }
}

}  // namespace grundy::runtime
