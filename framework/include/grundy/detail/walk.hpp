// The general solver: depth-first search on an explicit stack, with a memo.
//
// A frame holds only a state, not its options. When it comes to the top, its options are generated; if some
// are unsolved, a few of those are pushed, twice as many on each return. So a line of play 10^7 moves long
// costs two words a move, and a position is generated only a logarithmic number of times.
//
// The search is deterministic, so a cycle makes the line of play periodic. Brent's method finds that with
// one comparison a frame, and leaves no marks in the memo for an error to strand.
#pragma once

#include <bit>
#include <chrono>
#include <grundy/detail/memo.hpp>
#include <grundy/detail/rules.hpp>

namespace grundy::detail {

/// A line of play that returns to its first position.
class Cycle : public Error {
 public:
  explicit Cycle(std::vector<Position> positions)
      : Error("play runs in a cycle of length " + std::to_string(positions.size()) + ", so it may never end"),
        positions_(std::move(positions)) {}
  const std::vector<Position>& positions() const { return positions_; }

 private:
  std::vector<Position> positions_;
};

class Walk {
 public:
  /// What is computed for each position. Options with several parts suit only normal-play `nimber`.
  enum class Goal : std::uint8_t { nimber, outcome, margin };

  Walk(Rules rules, Goal goal, Convention convention)
      : rules_(std::move(rules)),
        goal_(goal),
        convention_(convention),
        indexed_(rules_.table().index != nullptr),
        memo_(indexed_ ? 1 : rules_.width(), rules_.budget()),
        stack_(rules_.budget()),
        seen_(rules_.budget()) {}

  /// Empty if play can reach an ending that is not a loss.
  std::optional<Nimber> nimber(Words state) {
    const Cell cell = solve(state);
    return cell == no_nimber ? std::nullopt : std::optional(cell - first_nimber);
  }
  /// The same without any search, so also empty if it is not yet solved.
  std::optional<Nimber> known_nimber(Words state) {
    const Cell cell = memo_.size() == 0 ? 0 : known(state);
    return cell < first_nimber ? std::nullopt : std::optional(cell - first_nimber);
  }
  /// For a sweep, where the options are nearly always solved already: the state is one of `count` that differ only in
  /// the last word, which rises by 1. The game has values.
  Nimber nimber_in_sweep(Words at, std::int64_t count) {
    if (const Cell cell = indexed_ ? 0 : memo_.get(at); cell != 0) return cell - first_nimber;
    if (indexed_ || solve_run(at, count) || rules_.splits() || memo_.largest() >= 64) return solve(at) - first_nimber;
    const Words options = rules_.options(at).words;
    const std::uint64_t found = gather_small(options);
    if (options.empty() || (found & 3) != 0) return solve(at) - first_nimber;
    const auto cell = static_cast<Cell>(std::countr_one(found | 3));
    memo_.put(at, cell);
    return cell - first_nimber;
  }
  Outcome outcome(Words state) { return static_cast<Outcome>(solve(state) - 1); }
  std::int64_t margin(Words state) { return to_margin(solve(state)); }

 private:
  using Cell = std::uint64_t;  // 0 while unsolved
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds longest_run{10};
  static constexpr std::size_t steps_per_report = 4096;
  static constexpr Cell no_nimber = 1;
  static constexpr Cell first_nimber = 2;
  static Cell cell_of(Outcome outcome) { return static_cast<Cell>(outcome) + 1; }
  static Cell cell_of(std::int64_t margin) { return ((static_cast<Cell>(margin) << 1) ^ (margin >> 63)) + 1; }
  static std::int64_t to_margin(Cell cell) { return static_cast<std::int64_t>(((cell - 1) >> 1) ^ -((cell - 1) & 1)); }

  // A frame is [state..., length << 8 | visits].
  static constexpr int visit_bits = 8;
  int visits(std::size_t end) const { return static_cast<int>(stack_[end - 1] & 0xff); }
  std::size_t start(std::size_t end) const { return end - 1 - static_cast<std::size_t>(stack_[end - 1] >> visit_bits); }
  Words state(std::size_t end) const { return {&stack_[start(end)], end - 1 - start(end)}; }

  void push(Words next) {
    stack_.make_room(top_ + next.size() + 1);
    for (const std::int64_t word : next) stack_[top_++] = word;
    stack_[top_++] = static_cast<std::int64_t>(next.size() << visit_bits);
  }

  Words key(Words at) { return indexed_ ? rules_.ask(rules_.table().index, at) : at; }
  Cell known(Words at) { return memo_.get(key(at)); }

  /// The cell of an option. If unsolved it is pushed, while this visit may push more.
  Cell consult(Words option) {
    const Cell cell = known(option);
    if (cell == 0 && pushed_ < allowance_) {
      push(option);
      ++pushed_;
    }
    return cell;
  }

  [[gnu::noinline]] Cell solve(Words root) {
    if (const Cell cell = known(root); cell != 0) return cell;
    steps_ = 0;
    if (rules_.table().least == nullptr) return search(root);
    if (!unsolved_from_) unsolved_from_ = rules_.ask_number(rules_.table().least, {});
    std::int64_t& next = *unsolved_from_;
    if (root[0] > next && static_cast<std::size_t>(root[0]) - next > memo_.box_size() + rules_.budget().room()) {
      rules_.budget().charge(SIZE_MAX);  // not even a byte each would fit, so fail now and not hours later
    }
    for (; next < root[0]; ++next) {
      if (known({&next, 1}) == 0) search({&next, 1});
    }
    return search(root);
  }

  /// A stack that took all the memory must not keep it from the next question.
  Cell search(Words root) {
    try {
      return run_stack(root);
    } catch (const Error&) {
      stack_ = Buffer<std::int64_t>(rules_.budget());
      throw;
    }
  }

  Cell run_stack(Words root) {
    top_ = depth_ = 0;
    anchors_.clear();
    push(root);
    while (true) {
      rules_.budget().poll();
      if (++steps_ % steps_per_report == 0) report_progress();
      const std::size_t end = top_;
      const bool fresh = visits(end) == 0;
      Cell cell = fresh && depth_ != 0 ? known(state(end)) : 0;
      if (cell == 0) cell = settle(end);
      if (cell == 0) {
        if (fresh) descend_from(end);
        ++stack_[end - 1];
        continue;
      }
      if (!fresh && std::has_single_bit(depth_--)) anchors_.pop_back();
      top_ = start(end);
      if (top_ == 0) return cell;
      if (goal_ == Goal::outcome && cell == cell_of(Outcome::loss)) {
        while (visits(top_) == 0) top_ = start(top_);  // the parent wins, so its other options can wait
      }
    }
  }

  [[gnu::noinline]] void report_progress() {
    rules_.budget().report(std::to_string(memo_.size()) + " positions solved, now " + std::to_string(depth_) +
                           " moves deep");
  }

  /// Has the game solve the states of such a run in the memo, for as long as it finds all their options there. Returns
  /// whether it solved the first.
  bool solve_run(Words first, std::int64_t count) {
    return rules_.table().solve_run != nullptr && goal_ == Goal::nimber && solve_fused(first, count);
  }
  bool solve_fused(Words first, std::int64_t count) {
    std::array<std::int64_t, 6 + 2 * Memo::max_dimensions> input{};
    count = std::min(count, run_length_);
    if (!memo_.lend(first, count, input.data())) return false;
    // Values are below a power of two, and so is the xor of any of them. Up to 32, a set of cells fits a word.
    const Cell values = std::bit_ceil(std::max(memo_.largest(), Cell{33}) - 1);
    const bool in_word = input[1] == 1 && (rules_.splits() ? values == 32 : memo_.largest() < 64);
    if (!in_word) seen_.make_room(values + first_nimber + 1);
    input[2] = in_word ? 0 : std::bit_cast<std::int64_t>(seen_.data());
    input[3] = std::min(in_word && !rules_.splits() ? 64 : static_cast<std::int64_t>(values + first_nimber),
                        std::int64_t{1} << (8 * input[1]));
    input[4] = static_cast<std::int64_t>(stamp_ + 1);
    input[5] = count;
    stamp_ += static_cast<std::uint64_t>(count);
    rules_.budget().poll();
    const auto started = count > 1 ? Clock::now() : Clock::time_point();
    const Words reply = rules_.ask(rules_.table().solve_run, Words(input).first(6 + 2 * first.size()));
    if (reply.size() != 2) throw Error("the plugin did not say how many positions it solved");
    if (count == run_length_) {  // a run cannot be stopped, so it is kept short in time
      run_length_ = Clock::now() - started < longest_run ? std::min<std::int64_t>(2 * count, 512) : count / 4 + 2;
    }
    memo_.note_stored(static_cast<std::size_t>(reply[0]), static_cast<Cell>(reply[1]));
    return reply[0] != 0;
  }

  /// Solves and stores the top frame, or pushes options that it waits for and returns 0.
  Cell settle(std::size_t end) {
    if (solve_run(state(end), 1)) return known(state(end));
    allowance_ = std::size_t{1} << std::min(visits(end), 30);
    pushed_ = 0;
    Cell cell = 0;
    if (goal_ == Goal::margin) {
      cell = best_margin(rules_.moves(state(end)));
    } else if (const Options options = rules_.options(state(end)); options.words.empty()) {
      cell = ending(state(end));
    } else {
      cell = goal_ == Goal::nimber ? mex(options) : best_outcome(options);
    }
    if (cell != 0) memo_.put(key(state(end)), cell);
    return cell;
  }

  void descend_from(std::size_t end) {
    if (!anchors_.empty() && same(state(anchors_.back()), state(end))) {
      std::vector<Position> cycle;
      for (std::size_t at = end; at != anchors_.back();) {
        at = start(at);
        if (visits(at) != 0) cycle.push_back(owned(state(at)));
      }
      std::reverse(cycle.begin(), cycle.end());
      throw Cycle(std::move(cycle));
    }
    if (std::has_single_bit(++depth_)) anchors_.push_back(end);
  }

  Cell ending(Words at) {
    if (goal_ == Goal::outcome) return cell_of(rules_.ending(at, convention_));
    if (rules_.ending(at, Convention::normal) != Outcome::loss) return no_nimber;
    return first_nimber + (convention_ == Convention::misere ? 1 : 0);
  }

  /// For options of one part and cells below 64: a bit for each cell found in the dense table, with bit 0
  /// for any option that is not there.
  std::uint64_t gather_small(Words options) const {
    return memo_.gather(options, [](Cell cell) { return std::uint64_t{1} << cell; });
  }

  /// The same for any cells, which are stamped in `seen_`.
  bool gather_large(Words options) {
    const auto mark = [seen = seen_.data(), stamp = stamp_](Cell cell) {
      seen[cell] = stamp;
      return std::uint64_t{0};
    };
    memo_.gather(options, mark);
    return seen_[0] != stamp_;
  }

  Cell mex(const Options& options) {
    const bool dense = options.flat_width != 0 && !indexed_;
    const bool small = memo_.largest() < 64;
    if (dense && small) {
      const std::uint64_t found = gather_small(options.words);
      if ((found & 3) == 0) return static_cast<Cell>(std::countr_one(found | 3));
    }
    seen_.make_room(2 * memo_.largest() + first_nimber + 1);  // an xor of values is under twice the largest
    ++stamp_;
    if (dense && !small && gather_large(options.words)) return least_unseen();
    Nimber total = 0;
    options.each(
        [&](Words part) {
          const Cell cell = consult(part);
          if (cell == no_nimber) seen_[no_nimber] = stamp_;
          if (cell >= first_nimber) total ^= cell - first_nimber;
        },
        [&] {
          seen_[first_nimber + std::exchange(total, 0)] = stamp_;
          return pushed_ < allowance_;
        });
    return pushed_ != 0 ? 0 : least_unseen();
  }

  Cell least_unseen() const {
    if (seen_[no_nimber] == stamp_) return no_nimber;
    Cell cell = first_nimber;
    while (cell < seen_.size() && seen_[cell] == stamp_) ++cell;
    return cell;
  }

  Cell best_outcome(const Options& options) {
    const auto bit = [](Outcome outcome) { return std::uint64_t{1} << cell_of(outcome); };
    std::uint64_t found = options.flat_width != 0 && !indexed_ ? gather_small(options.words) : 1;
    if ((found & (1 | bit(Outcome::loss))) == 1) {
      found = 0;
      options.each([&](Words option) { found |= std::uint64_t{1} << consult(option); },
                   [&] { return (found & bit(Outcome::loss)) == 0; });
    }
    if ((found & bit(Outcome::loss)) != 0) return cell_of(Outcome::win);
    if (pushed_ != 0) return 0;
    return cell_of((found & bit(Outcome::draw)) != 0 ? Outcome::draw : Outcome::loss);
  }

  Cell best_margin(Words moves) {
    std::optional<std::int64_t> best;
    each_move(moves, [&](const MoveView& move) {
      const std::int64_t* result = move.result + 1;
      const Words option = take_words(result);
      const Cell cell = rules_.table().reduce == nullptr ? consult(option) : consult(rules_.reduce(option)[0]);
      if (cell == 0) return;
      std::int64_t margin = 0;
      if (__builtin_sub_overflow(move.score, to_margin(cell), &margin) || margin == INT64_MIN) {
        throw Error("the margin overflows 64 bits");
      }
      best = std::max(best.value_or(margin), margin);
    });
    return pushed_ != 0 ? 0 : cell_of(best.value_or(0));
  }

  Rules rules_;
  Goal goal_;
  Convention convention_;
  bool indexed_;
  Memo memo_;
  std::optional<std::int64_t> unsolved_from_;  // in a ranked game
  Buffer<std::int64_t> stack_;
  std::size_t top_ = 0;
  std::size_t depth_ = 0;             // frames that wait for an option: the line of play
  std::vector<std::size_t> anchors_;  // those of them at depths 1, 2, 4, ...
  std::size_t steps_ = 0;             // toward the present question
  std::size_t allowance_ = 0;
  std::size_t pushed_ = 0;
  Buffer<std::uint64_t> seen_;  // by cell, the stamp of the last position that had it as an option
  std::uint64_t stamp_ = 0;
  std::int64_t run_length_ = 2;
};

}  // namespace grundy::detail
