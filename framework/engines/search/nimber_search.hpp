// One thread of the pruned search (Lemoine and Viennot, "Nimbers are inevitable"; Beling and Rogalski, "On
// pruning search trees of impartial games").
//
// Instead of computing the value of every option, it asks "is the nimber k?". One option of value k says no,
// and the others need not be looked at. An option in several parts has its smaller parts solved exactly, and
// only the largest is asked about. Threads all start at the root, and each puts off the questions that
// another is working on, as in Weill's ABDADA.
#pragma once

#include "engines/search/expansion.hpp"
#include "engines/search/search_checkpoint.hpp"

namespace grundy::engines {

class NimberSearch {
 public:
  struct Shared {
    Shared(Budget& budget, std::size_t max_buckets) : table(budget, max_buckets) {}

    TranspositionTable table;
    SearchCheckpoint* checkpoint = nullptr;
    alignas(64) std::array<std::atomic<std::uint64_t>, 4096> busy{};  // hashes of questions in progress; only a hint
    std::atomic<std::size_t> entries = 0;
    std::atomic<std::uint64_t> nodes = 0;
    std::atomic<bool> pause = false;
  };
  /// Thrown to leave the search, with all that it learnt in the table.
  struct Paused {};
  /// Thrown when a value is too large for the table, or play is too long for recursion or runs in a cycle.
  struct Unsupported {};

  /// The thread that `leads` reports the progress and writes the checkpoint.
  NimberSearch(std::unique_ptr<Expander> expander, Shared& shared, Budget& budget, bool leads)
      : expander_(std::move(expander)), shared_(&shared), budget_(&budget), leads_(leads) {}

  /// Knowledge that answer the question about a part. Pauses after `allowance` nodes.
  Knowledge ask_root(Words part, Nimber asked, std::uint64_t allowance);
  std::uint64_t nodes() const { return nodes_; }

 private:
  using Key = TranspositionTable::Key;

  struct Frame {
    Frame(const TranspositionTable& table, Budget& budget) : expansion(table, budget) {}

    Expansion expansion;
    Key key;
    Nimber asked = 0;
    Nimber sought = 0;                                    // among the options, at present
    std::size_t tried = 0;                                // options so far, for that value
    std::vector<std::pair<double, std::uint32_t>> queue;  // cost and number of the untried options
    std::vector<std::uint32_t> deferred;
  };
  /// Another thread has answered the question at this depth.
  struct Overtaken {
    std::size_t depth;
    Knowledge facts;
  };

  Knowledge ask(Words part, const Key& key, Knowledge known, Nimber asked, std::size_t depth);
  Knowledge search(Words part, Knowledge known, Frame& frame, std::size_t depth);
  void remember(Words part, const Key& key, Knowledge facts, std::uint64_t nodes, std::size_t depth);
  bool has_option(Frame& frame, Nimber value, std::size_t depth);
  bool try_option(Frame& frame, std::uint32_t index, std::size_t depth);
  std::atomic<std::uint64_t>& busy_slot(std::uint64_t hash) const { return shared_->busy[hash % shared_->busy.size()]; }
  void look_up(std::size_t depth);
  std::string progress(std::size_t depth) const;

  std::unique_ptr<Expander> expander_;
  Shared* shared_;
  Budget* budget_;
  bool leads_;
  std::vector<std::unique_ptr<Frame>> frames_;
  std::uint64_t nodes_ = 0;
  std::uint64_t pause_at_ = 0;
  std::size_t fresh_entries_ = 0;
  std::chrono::steady_clock::time_point reported_;
};

}  // namespace grundy::engines
