// The theories that decide a misère sum: tameness, and the quotient.
#include <fmt/format.h>

#include "misere/large_sums.hpp"
#include "misere/part_graph.hpp"
#include "misere/quotient_solver.hpp"
#include "misere/tameness.hpp"

namespace grundy::misere {
namespace {

using sums::Game;
using sums::Term;

/// Takes in parts one at a time, and the heaps of a game only until their classes have a proved period.
class TheoryOfParts : public sums::Theory {
 public:
  explicit TheoryOfParts(Budget& budget) : budget_(&budget), graph_(budget, [this](PartId part) { take_in(part); }) {}

  void cover(std::span<const Term> terms) {
    for (const Term& term : terms) {
      if (!is_heap(*term.game, term.state)) {
        graph_.parts_of(*term.game, term.state);
        continue;
      }
      auto row = std::ranges::find(rows_, term.game.get(), &Row::game);
      if (row == rows_.end()) row = rows_.insert(row, {term.game.get(), term.game->period_theorem()});
      row->last = std::max(row->last, static_cast<std::size_t>(term.state[0]));
    }
    std::erase_if(rows_, [&](const Row& row) { return knows_nim() && is_nim(*row.game); });
    // One game's heaps can refine the classes of another's, so the periods must hold in one and the same monoid.
    for (bool settled = false; !settled;) {
      settled = true;
      for (Row& row : rows_) settled = !extend(row) && settled;
    }
  }

  std::optional<Class> of(Game& game, Words state) override {
    if (!is_heap(game, state)) {
      Class total = 0;
      for (const PartId part : graph_.parts_of(game, state)) total = plus(total, of_part(part));
      return total;
    }
    const auto heap = static_cast<std::size_t>(state[0]);
    const auto row = std::ranges::find(rows_, &game, &Row::game);
    if (row == rows_.end()) return class_of(Tame::heap(heap));
    return of_part(graph_.heaps(game).at(row->period ? row->period->fold(heap) : heap));
  }

 protected:
  static Class class_of(Tame tame) { return tame.value << 1 | (tame.firm ? 1 : 0); }
  PartGraph& graph() { return graph_; }

 private:
  struct Row {
    Game* game;
    std::optional<kernels::PeriodTheorem> theorem;
    std::size_t last = 0;  // the largest heap in the sum
    std::optional<kernels::Period> period{};
  };

  bool adds_by_xor() const override { return false; }
  virtual void take_in(PartId part) = 0;
  virtual Class of_part(PartId part) const = 0;
  virtual bool knows_nim() const = 0;

  /// False if the game's heaps were enough already.
  bool extend(Row& row) {
    const std::vector<PartId>& heaps = graph_.heaps(*row.game);
    const std::size_t before = heaps.size();
    if (!row.theorem) graph_.heap(*row.game, row.last);
    for (row.period.reset(); heaps.size() <= row.last; graph_.heap(*row.game, heaps.size())) {
      if (!row.theorem || !kernels::is_time_to_look(heaps.size())) continue;
      budget_->report(fmt::format("misère theory has covered the heaps below {}", heaps.size()));
      row.period = row.theorem->prove(heaps.size(), [&](std::size_t heap) { return of_part(heaps[heap]); }, *budget_);
      if (row.period) break;
    }
    return heaps.size() != before;
  }

  Budget* budget_;
  PartGraph graph_;
  std::vector<Row> rows_;
};

class TameTheory final : public TheoryOfParts {
 public:
  struct Wild : std::exception {};

  explicit TameTheory(Budget& budget) : TheoryOfParts(budget), parts_(budget) {}

  Class plus(Class a, Class b) const override { return class_of(tame_of(a) + tame_of(b)); }
  sums::Assessment assess(Class sum) const override {
    const Nimber value = tame_of(sum).misere_value();
    return {detail::loss_if(value == 0), value};
  }

 private:
  static Tame tame_of(Class code) { return {code >> 1, (code & 1) != 0}; }

  void take_in(PartId part) override {
    parts_.add(part, graph().options(part));
    if (!parts_[part]) throw Wild();
  }
  Class of_part(PartId part) const override { return class_of(parts_[part].value_or(Tame{})); }
  bool knows_nim() const override { return true; }
  std::size_t search(const Part& part, sums::Winning& winning) override {
    const bool steers = is_heap(part.game, part.state) && part.game.table().moves_to != nullptr && is_nim(part.game);
    return steers ? try_moves_to(part, assess(part.others).grundy.value_or(0), winning) : Theory::search(part, winning);
  }

  TameParts parts_;
};

class QuotientTheory final : public TheoryOfParts {
 public:
  explicit QuotientTheory(Budget& budget)
      : TheoryOfParts(budget), solver_([this](PartId part) { return graph().options(part); }, budget) {}

  Class plus(Class a, Class b) const override {
    return solver_.quotient().times(static_cast<Element>(a), static_cast<Element>(b));
  }
  sums::Assessment assess(Class sum) const override {
    const Monoid& quotient = solver_.quotient();
    sums::Assessment found{detail::loss_if(quotient.losing(static_cast<Element>(sum)))};
    for (std::size_t size = 0; size < nim_heaps_.size(); ++size) {
      if (quotient.losing(static_cast<Element>(plus(sum, of_part(nim_heaps_[size]))))) found.grundy = size;
    }
    return found;
  }
  void tell_values_below(Nimber values) {
    while (nim_heaps_.size() < values) nim_heaps_.push_back(nim_heaps_.empty() ? 0 : graph().with_options(nim_heaps_));
  }

 private:
  void take_in(PartId /*part*/) override { solver_.add_part(); }
  Class of_part(PartId part) const override { return solver_.quotient().phi()[part]; }
  bool knows_nim() const override { return false; }

  QuotientSolver solver_;
  std::vector<PartId> nim_heaps_;
};

}  // namespace

std::unique_ptr<sums::Theory> theory_by_tameness(std::span<const Term> terms, Budget& budget) {
  try {
    auto theory = std::make_unique<TameTheory>(budget);
    theory->cover(terms);
    return theory;
  } catch (const TameTheory::Wild&) {
    return nullptr;
  }
}

std::unique_ptr<sums::Theory> theory_by_quotient(std::span<const Term> terms, Budget& budget, Nimber values) {
  auto theory = std::make_unique<QuotientTheory>(budget);
  theory->tell_values_below(values);
  theory->cover(terms);
  return theory;
}

}  // namespace grundy::misere
