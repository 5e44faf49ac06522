#include "kernels/heap/block_scan.hpp"

#include "kernels/heap/simd.hpp"
#include "platform/team.hpp"

namespace grundy::kernels {
namespace {

constexpr std::size_t lanes = 8;          // heaps marked together, sharing the load of each term
constexpr std::size_t short_block = 64;   // keeps the near terms, which are serial, few
constexpr std::size_t long_block = 2048;  // where all terms are few, it spreads the cost of waiting
constexpr std::size_t few_terms = 32;
constexpr std::size_t dense_sample = 6;           // splits marked for each possible value; a sparse space marks one
constexpr std::size_t search_group = 12;          // values sought at once; those past the mex are sought in vain
constexpr std::size_t work_per_thread = 1 << 20;  // in marks; less does not repay starting a thread

/// A term that is no move at some heaps of the run.
struct PartialTerm {
  Term term;
  std::size_t first;   // the least heap that has it
  std::size_t except;  // where it would split into equal heaps
};

template <class T>
class Scan {
 public:
  Scan(const ScanJob& job, T* g, const detail::Budget& budget)
      : job_(job),
        moves_(*job.moves),
        g_(g),
        budget_(budget),
        words_((job.bound + 63) / 64),
        in_vectors_(sizeof(T) <= 2 && job.largest / 64 < most_vector_words()),
        limit_(in_vectors_ ? std::min(job.bound, (job.largest | 63) + 1) : job.bound),
        dense_(!job.space && !moves_.two.empty()),
        stop_(job.end),
        chosen_(job.begin) {
    plan_terms();
    for (std::size_t parity = 0; parity < 2; ++parity) {
      common_.at(parity).resize(words_);
      for (std::size_t value = 0; value < 64 * words_; ++value) {
        const bool exact = value >= job.bound || !job.space || job.space->is_common(value, parity);
        common_.at(parity)[value / 64] |= std::uint64_t{exact} << (value % 64);
      }
    }
  }

  std::size_t run() {
    team_.run(static_cast<int>(threads_), [&](int member) {
      if (words_ == 1) {
        work<true>(static_cast<std::size_t>(member));
      } else {
        work<false>(static_cast<std::size_t>(member));
      }
    });
    return stop_;
  }

 private:
  void plan_terms() {
    const std::size_t fixed = moves_.one.size() + moves_.two.size() * job_.rare_heaps.size();
    block_ = fixed <= few_terms && words_ == 1 && !dense_ ? long_block : short_block;
    const std::size_t work = (job_.end - job_.begin) * (fixed + moves_.two.size() * job_.bound);
    // The splits that step 1 searches must lie in finished blocks on both sides.
    const std::size_t most =
        std::min(static_cast<std::size_t>(job_.threads), dense_ ? job_.begin / 4 / block_ : SIZE_MAX);
    threads_ = std::max<std::size_t>(std::min(work / work_per_thread, most), 1);

    for (const std::size_t take : moves_.one) add({{take, 0}, take + 1, 0});
    for (const std::size_t take : moves_.none) {
      if (take >= job_.begin && take < job_.end) emptied_.push_back(take);
    }
    // A sample of other splits marks the easy values more cheaply than a search for each would.
    const std::size_t reach = threads_ * block_;
    const std::size_t sample =
        words_ == 1 ? 0 : job_.bound * (dense_ ? dense_sample : 1) / std::max<std::size_t>(moves_.two.size(), 1);
    const std::size_t sample_end = std::min(reach + sample, job_.begin / 4);
    if (dense_) first_searched_ = sample_end;
    for (const std::size_t take : moves_.two) {
      const auto add_split = [&](std::size_t heap) {
        add({{take + heap, g_[heap]}, take + heap + 1, moves_.unequal ? take + 2 * heap : 0});
      };
      for (const std::size_t heap : job_.rare_heaps) add_split(heap);
      for (std::size_t heap = dense_ ? 1 : reach; heap < sample_end; ++heap) add_split(heap);
    }
  }

  void add(const PartialTerm& partial) {
    if (partial.first >= job_.end) return;
    if (partial.first > job_.begin || (partial.except >= job_.begin && partial.except < job_.end)) {
      partial_.push_back(partial);
    } else {
      const std::size_t offset = partial.term.offset;
      (offset >= threads_ * block_               ? far_
       : in_vectors_ && offset >= Marking::group ? middle_
                                                 : near_)
          .push_back(partial.term);
    }
  }

  /// One thread's scratch space.
  struct Desk {
    std::vector<std::uint8_t> marks;
    std::vector<std::uint64_t> seen;   // by heap of the block: a bit for each value that an option has
    std::vector<std::size_t> settled;  // by heap: the splits have been searched for all values below this
    std::vector<T> wanted;
  };

  /// With `OneWord`, a heap's set of option values stays in a register.
  template <bool OneWord>
  void work(std::size_t member) {
    Desk desk{std::vector<std::uint8_t>(lanes * 64 * words_), std::vector<std::uint64_t>(block_ * words_),
              std::vector<std::size_t>(block_), std::vector<T>(job_.bound)};
    for (std::size_t first = job_.begin + member * block_; first < stop_; first += threads_ * block_) {
      budget_.poll(0);
      const std::size_t last = std::min(first + block_, job_.end);
      const auto seen = [&](std::size_t n) { return &desk.seen[(n - first) * words_]; };
      mark_far(first, last, desk.marks.data(), desk.seen.data());
      for (std::size_t n = first; dense_ && n < last; ++n)
        desk.settled[n - first] = search_ahead(n, seen(n), desk.wanted.data());

      const auto ready = [&] { return chosen_.load(std::memory_order_acquire) == first || stop_ <= first; };
      if (!team_.wait_until(ready) || stop_ <= first) return;
      std::size_t end = first;
      for (; end < last; ++end) {
        if ((end - first) % Marking::group == 0) mark(middle_, end, Marking::group, seen(end));
        mark_near<OneWord>(end, seen(end));
        const std::size_t value = dense_ ? exact_value(end, seen(end), desk.settled[end - first], desk.wanted.data())
                                         : least_common<OneWord>(end, seen(end));
        if (value >= limit_) break;
        g_[end] = static_cast<T>(value);
      }
      if (end == last) chosen_.store(last, std::memory_order_release);

      for (std::size_t n = first; job_.space && n < end; ++n) {
        if (!confirm<OneWord>(n, seen(n), desk.wanted.data())) end = n;
      }
      if (end < last) stop_at(end);
    }
  }

  void stop_at(std::size_t heap) {
    std::size_t earliest = stop_;
    while (heap < earliest && !stop_.compare_exchange_weak(earliest, heap)) {
    }
  }

  void mark(std::span<const Term> terms, std::size_t first, std::size_t heaps, std::uint64_t* seen) const {
    if (!terms.empty()) mark_in_vectors({g_ + first, sizeof(T), heaps, terms, seen, words_, (limit_ + 63) / 64});
  }

  /// May mark for a few heaps past `last`; their options are in finished blocks all the same.
  void mark_far(std::size_t first, std::size_t last, std::uint8_t* marks, std::uint64_t* seen) const {
    if (far_.empty() || in_vectors_) {
      std::fill_n(seen, block_ * words_, 0);
      mark(far_, first, last - first, seen);
      return;
    }
    const std::size_t row = 64 * words_;
    for (std::size_t n = first; n < last; n += lanes, seen += lanes * words_) {
      const T* const here = g_ + n;
      for (const Term term : std::span(far_)) {
        const T* const options = here - term.offset;
        for (std::size_t lane = 0; lane < lanes; ++lane) marks[lane * row + (options[lane] ^ term.value)] = 1;
      }
      pack_marks(marks, seen, lanes * words_);
    }
  }

  template <bool OneWord>
  void mark_near(std::size_t n, std::uint64_t* seen) const {
    std::uint64_t only = seen[0];
    const auto note = [&](std::size_t value) {
      (OneWord ? only : seen[value / 64]) |= std::uint64_t{1} << (value % 64);
    };
    const T* const here = g_ + n;
    for (const Term term : std::span(near_)) note(*(here - term.offset) ^ term.value);
    for (const PartialTerm& partial : partial_) {
      if (n >= partial.first && n != partial.except) note(*(here - partial.term.offset) ^ partial.term.value);
    }
    if (!emptied_.empty() && std::ranges::binary_search(emptied_, n)) note(0);
    if (OneWord) seen[0] = only;
  }

  /// Unmarked; at least the bound if there is none.
  template <bool OneWord>
  std::size_t least_common(std::size_t n, const std::uint64_t* seen) const {
    const std::uint64_t* const common = common_[n % 2].data();
    for (std::size_t word = 0; word < (OneWord ? 1 : words_); ++word) {
      const std::uint64_t open = ~seen[word] & common[word];
      if (open != 0) return 64 * word + static_cast<std::size_t>(std::countr_zero(open));
    }
    return job_.bound;
  }

  template <bool OneWord>
  bool confirm(std::size_t n, const std::uint64_t* seen, T* wanted) const {
    const std::size_t guess = g_[n];
    std::size_t count = 0;
    for (std::size_t word = 0; word <= (OneWord ? 0 : guess / 64); ++word) {
      const std::uint64_t below = word < guess / 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << (guess % 64)) - 1;
      for (std::uint64_t open = ~seen[word] & below; open != 0; open &= open - 1) {
        wanted[count++] = static_cast<T>(64 * word + static_cast<std::size_t>(std::countr_zero(open)));
      }
    }
    return drop_found(n, wanted, count) == 0;
  }

  /// Settles values from the bottom up until some are left unmarked, of which the near terms may still
  /// mark a few. Returns how far it got.
  std::size_t search_ahead(std::size_t n, std::uint64_t* seen, T* wanted) const {
    std::size_t settled = 0;
    for (std::size_t absent = 0; absent == 0 && settled < job_.bound;) absent = settle_more(n, seen, settled, wanted);
    return settled;
  }

  std::size_t exact_value(std::size_t n, std::uint64_t* seen, std::size_t settled, T* wanted) const {
    while (true) {
      const std::size_t value = least_common<false>(n, seen);
      if (value < settled || value >= job_.bound) return value;
      settle_more(n, seen, settled, wanted);
    }
  }

  /// Searches for the next few unmarked values and marks those found. Returns how many were not.
  std::size_t settle_more(std::size_t n, std::uint64_t* seen, std::size_t& settled, T* wanted) const {
    std::size_t count = 0;
    while (settled < job_.bound && count < search_group) {
      const std::uint64_t open = ~seen[settled / 64] >> (settled % 64);
      settled = open == 0 ? (settled | 63) + 1 : settled + static_cast<std::size_t>(std::countr_zero(open));
      if (open == 0 || settled >= job_.bound) continue;
      seen[settled / 64] |= std::uint64_t{1} << (settled % 64);
      wanted[count++] = static_cast<T>(settled++);
    }
    count = drop_found(n, wanted, count);
    for (const T absent : std::span(wanted, count)) seen[absent / 64] &= ~(std::uint64_t{1} << (absent % 64));
    return count;
  }

  /// With several takes, a value that one of them never gives is often near the start of another, so each
  /// is searched a little before any is searched to its end.
  std::size_t drop_found(std::size_t n, T* wanted, std::size_t count) const {
    std::size_t first = first_searched_;
    for (std::size_t depth = moves_.two.size() > 1 ? 1024 : n; count != 0 && first <= n / 2;
         first += depth, depth *= 8) {
      for (const std::size_t take : moves_.two) {
        if (take < n)
          count = drop_split_values(g_, {n - take, first, std::min(first + depth - 1, moves_.last_split(n - take))},
                                    wanted, count);
      }
    }
    return count;
  }

  const ScanJob& job_;
  const HeapMoves& moves_;
  T* g_;
  const detail::Budget& budget_;
  std::size_t words_;
  bool in_vectors_;
  std::size_t limit_;  // values from here on may go unmarked
  bool dense_;
  std::size_t first_searched_ = 1;  // the smaller heaps are all terms
  std::size_t block_ = 0;
  std::size_t threads_ = 1;
  std::vector<Term> far_;
  std::vector<Term> middle_;  // near, but not within a group of heaps
  std::vector<Term> near_;
  std::vector<PartialTerm> partial_;
  std::vector<std::size_t> emptied_;                  // heaps that can be taken whole
  std::array<std::vector<std::uint64_t>, 2> common_;  // by the heap's parity: the values that step 2 may choose
  platform::Team team_;
  // On cache lines of their own, since the threads write them while reading all of the above.
  alignas(64) std::atomic<std::size_t> stop_;
  alignas(64) std::atomic<std::size_t> chosen_;
};

}  // namespace

std::size_t scan_blocks(const ScanJob& job, detail::NarrowArray& g, const detail::Budget& budget) {
  return g.visit([&]<class T>(const T* /*values*/) { return Scan<T>(job, static_cast<T*>(g.data()), budget).run(); });
}

}  // namespace grundy::kernels
