#include "misere/large_sums.hpp"

#include "engines/heap_engine.hpp"
#include "misere/large_sums.hpp"
#include "misere/part_graph.hpp"

namespace grundy::misere {
namespace {

using sums::Assessment;
using sums::Match;
using sums::Term;

constexpr Steps quick_effort = 50 * engines::million;
constexpr Steps long_effort = 6 * engines::billion;
constexpr std::size_t play_bytes = std::size_t{128} << 20;  // about two million sums
constexpr double least_bytes_per_sum = 8;  // far too few, since `sums_in_play` also counts sums that play never reaches

/// Whether no machine could play the heap out: a heap that can be split 64 times has too many partitions.
bool is_beyond_play(const Term& term) {
  constexpr std::size_t most_splits = 64;
  constexpr std::size_t most_counters = 100'000'000;
  if (!is_heap(*term.game, term.state)) return false;
  const auto heap = static_cast<std::size_t>(term.state[0]);
  if (heap > most_counters) return true;
  if (heap <= most_splits) return false;
  const kernels::HeapMoves moves(engines::heap_rules(term.game->rules(), 0));
  return !moves.two.empty() && heap / (moves.two[0] + 1) > most_splits + (moves.two[0] == 0 ? most_splits : 0);
}

/// Whether play from the position is never a sum. The type of a game may split where its parameters do not.
bool stays_whole(const Term& term) {
  if (!term.game->can().splits) return true;
  if (!is_heap(*term.game, term.state)) return false;
  const auto theorem = term.game->period_theorem();
  return theorem && theorem->most_parts() == 1;
}

/// About how many sums of heaps have a total of at most `counters`, if each heap costs `split` more than its size.
double sums_of_heaps(std::size_t counters, std::size_t split) {
  constexpr std::size_t finest = 2'000;  // past this, counters go in bundles
  if (counters > finest) return sums_of_heaps(counters / 2, split / 2);
  std::vector<double> ways(counters + 1, 1);
  for (std::size_t cost = split + 1; cost <= counters; ++cost) {
    for (std::size_t total = cost; total <= counters; ++total) ways[total] += ways[total - cost];
  }
  return ways[counters];
}

/// About how many sums play reaches. Terms of one game are taken to share their followers.
double sums_in_play(const std::vector<Term>& terms, Budget& budget) {
  struct Pool {
    std::vector<double> followers;  // of each term
    std::size_t counters = 0;       // of the heaps that split
    std::size_t split = 0;
  };
  std::map<const sums::Game*, Pool> pools;
  for (const Term& term : terms) {
    Pool& pool = pools[term.game.get()];
    if (!is_heap(*term.game, term.state)) {
      PartGraph graph(budget, [](PartId /*part*/) {});
      graph.parts_of(*term.game, term.state);
      pool.followers.push_back(static_cast<double>(graph.size()));
      continue;
    }
    const auto heap = static_cast<std::size_t>(term.state[0]);
    const kernels::HeapMoves moves(engines::heap_rules(term.game->rules(), 0));
    if (moves.most_parts() == 1) {
      pool.followers.push_back(static_cast<double>(heap + 1));
      continue;
    }
    pool.split = moves.two.empty() ? moves.three[0] : moves.two[0];
    pool.counters += heap + pool.split;
    pool.followers.push_back(sums_of_heaps(heap + pool.split, pool.split));
  }
  double all = 1;
  for (auto& [game, pool] : pools) {
    std::ranges::sort(pool.followers);
    double sums = 1;
    for (double before = 0; const double count : pool.followers) {
      sums *= (count + before) / (before + 1);
      ++before;
    }
    all *= pool.counters == 0 ? sums : std::min(sums, sums_of_heaps(pool.counters, pool.split));
  }
  return all;
}

class LargeSums final : public Match::Shortcut {
 public:
  explicit LargeSums(std::vector<Term> terms)
      : start_(std::move(terms)),
        budget_(start_[0].game->context().budget),
        share_(std::min(play_bytes, budget_->limit()), *budget_) {}

  std::optional<Assessment> assess(const std::vector<Term>& terms, bool with_value) override {
    begin();
    std::optional<Assessment> quick = by_theory(terms, with_value);
    if (quick && (!with_value || quick->grundy)) return quick;
    if (const auto played = play(terms, with_value)) return played;
    if (!theory_ && !std::exchange(tried_long_, true)) find_quotient(long_effort);
    std::optional<Assessment> known = quick ? quick : by_theory(terms, with_value);
    if (!known || !with_value || known->grundy) return known;
    // The outcome alone is the last resort.
    if (!std::exchange(tried_all_memory_, true) && may_fit_memory()) player_ = player_within(*budget_);
    return play(terms, true).value_or(*known);
  }

  sums::Theory* theory() override { return theory_.get(); }

 private:
  /// False, with the theory as it was, if it meets a limit that the whole run has not.
  bool find_quotient(Steps effort, Nimber values = 0) {
    return engines::within(effort, *budget_, [&] { theory_ = theory_by_quotient(start_, *budget_, values); });
  }

  /// Nim heaps tell values, but can make the quotient infinite. So it takes in as few as will do.
  std::optional<Assessment> by_theory(const std::vector<Term>& terms, bool with_value) {
    while (theory_) {
      Assessment found = theory_->assess_sum(terms);
      if (!with_value) return Assessment{found.outcome};
      if (found.grundy || next_values_ == 0) return found;
      next_values_ = find_quotient(quick_effort, next_values_) ? 2 * next_values_ : 0;
    }
    return std::nullopt;
  }

  void begin() {
    if (std::exchange(begun_, true)) return;
    engines::within(engines::all_steps, *budget_, [&] { theory_ = theory_by_tameness(start_, *budget_); });
    if (theory_) return;
    if (std::ranges::any_of(start_, is_beyond_play)) {
      theory_ = theory_by_quotient(start_, *budget_);
      return;
    }
    if (find_quotient(quick_effort)) next_values_ = 4;
    player_ = player_within(share_);
  }

  std::unique_ptr<detail::ProductEngine> player_within(Budget& budget) const {
    return detail::misere_sum_engine(detail::Rules(start_[0].game->table(), nullptr, budget));
  }

  /// Whether play, which has outgrown its share, has a chance with all the memory.
  bool may_fit_memory() {
    return budget_->limit() > play_bytes && std::ranges::none_of(start_, is_beyond_play) &&
           sums_in_play(start_, *budget_) * least_bytes_per_sum <= static_cast<double>(budget_->limit());
  }

  /// Empty once play has outgrown its memory.
  std::optional<Assessment> play(const std::vector<Term>& terms, bool with_value) {
    if (!player_) return std::nullopt;
    const std::vector<detail::Part> parts = terms | transform(&Term::as_part) | to_vector;
    std::optional<Assessment> found;
    const auto play_out = [&] {
      const auto value = with_value ? player_->grundy_of_mixed(parts) : std::nullopt;
      found = {value ? detail::loss_if(value == 0) : player_->outcome_of_mixed(parts), value};
    };
    if (!engines::within(engines::all_steps, *budget_, play_out)) player_.reset();
    return found;
  }

  std::vector<Term> start_;
  Budget* budget_;
  Budget share_;
  bool begun_ = false;
  bool tried_long_ = false;
  bool tried_all_memory_ = false;
  Nimber next_values_ = 0;  // for the next quotient to tell, or 0 if there is none to try
  std::unique_ptr<sums::Theory> theory_;
  std::unique_ptr<detail::ProductEngine> player_;
};

}  // namespace

std::unique_ptr<Match::Shortcut> shortcut_for(const std::vector<Term>& terms) {
  sums::Game& first = *terms[0].game;
  if (!first.context().misere() || first.context().plain || !first.context().checkpoint.empty()) return nullptr;
  if (!std::ranges::all_of(terms, [](const Term& term) { return term.game->can().has_values; })) return nullptr;
  // A single position that never splits is no sum, and its game's own engine is the quicker.
  const bool only_nim = is_heap(first, terms[0].state) && is_nim(first);
  if (terms.size() == 1 && !only_nim && stays_whole(terms[0])) return nullptr;
  return std::make_unique<LargeSums>(terms);
}

}  // namespace grundy::misere
