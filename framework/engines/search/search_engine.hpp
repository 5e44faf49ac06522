// For a game that splits, in normal play: runs `NimberSearch` on some threads, and grows its table between runs.
#pragma once

#include <deque>
#include <grundy/detail/engine.hpp>

#include "engines/search/nimber_search.hpp"
#include "engines/search/table_expander.hpp"

namespace grundy::engines {

/// Whether the states from 0 up to this one would make a small table.
bool is_in_small_box(Words state);

class SearchEngine : public detail::Engine {
 public:
  struct Method {
    int threads = 1;
    MakeExpander expander{};  // for each thread; by default it reads the plugin table
    /// The engine that takes over for good if the game proves unsuited to pruning; by default, the general one.
    std::function<detail::Engine&()> exhaustive{};
    /// Whether that engine also gets sweeps, and states of a few small numbers. Pruning saves little there.
    bool shares = false;
    std::size_t max_buckets = SIZE_MAX;
  };

  SearchEngine(const detail::Rules& rules, Context context, GameName name, Method method);

  std::optional<Nimber> grundy(Words state) override { return grundy_of_sum({detail::owned(state)}); }
  bool has_value(Words state, Nimber value) override { return sum_has_value({detail::owned(state)}, value); }
  detail::Result outcome(Words state) override { return detail::loss_if(has_value(state, 0)); }
  std::optional<Nimber> grundy_of_sum(const std::vector<Position>& parts) override;
  detail::Result outcome_of_sum(const std::vector<Position>& parts) override {
    return detail::loss_if(sum_has_value(parts, 0));
  }
  void fill_values(Position state, std::size_t field, Words numbers, std::int64_t* values) override;

  /// Positions searched so far. On one thread it is a signature of the search.
  std::uint64_t nodes() const;

 private:
  bool sum_has_value(const std::vector<Position>& states, Nimber value);
  std::vector<Position> hardest_last(const std::vector<Position>& states);
  detail::Engine& exhaustive();
  bool shares() const { return method_.shares && context_.checkpoint.empty(); }
  Nimber value_of(Words part);
  std::optional<Knowledge> ask(Words part, Nimber asked);
  Knowledge search(Words part, Nimber asked);
  std::optional<Knowledge> run(Words part, Nimber asked, int threads, std::uint64_t allowance);
  void open_checkpoint(Words start);

  detail::Rules rules_;
  Context context_;
  GameName name_;
  Method method_;
  TableExpander scales_;
  std::optional<NimberSearch::Shared> shared_;  // empty once the game has proved unsuited
  std::optional<SearchCheckpoint> checkpoint_;
  std::deque<NimberSearch> searches_;
  std::unique_ptr<detail::Engine> general_;
};

}  // namespace grundy::engines
