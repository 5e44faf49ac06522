#include "misere/quotient.hpp"

#include <fmt/format.h>

#include "lang/algebra/ranges.hpp"
#include "loading/fields.hpp"
#include "misere/part_graph.hpp"
#include "misere/quotient_solver.hpp"
#include "rules/interpret/positions.hpp"

namespace grundy::misere {
namespace {

/// A graph of parts, and the quotient of those that it has.
struct GrowingQuotient {
  /// `progress` is called after each part.
  explicit GrowingQuotient(Budget& budget, const std::function<void(PartId, const Monoid&)>& progress = {})
      : graph(budget,
              [this, progress](PartId part) {
                solver.add_part();
                if (progress) progress(part, solver.quotient());
              }),
        solver([this](PartId part) { return graph.options(part); }, budget) {}

  /// Runs `work` until it ends or meets a limit, and then describes the quotient.
  template <class Work>
  void find(QuotientResult& result, Work work) const {
    try {
      work();
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::limit) throw;
      result.stopped = error.what();
    }
    const Monoid& quotient = solver.quotient();
    result.order = static_cast<std::int64_t>(quotient.order());
    for (std::size_t i = 0; i < quotient.generators().size(); ++i) result.generators.push_back(generator_name(i));
    result.relations = relations_of(quotient);
    for (Element x = 0; x < quotient.order(); ++x) {
      if (quotient.losing(x)) result.p_portion.push_back(word_of(quotient, x));
    }
  }

  PartGraph graph;
  QuotientSolver solver;
};

/// A bounded heap may start above 0, and `where` may leave some out.
bool is_position(sums::Game& game, std::int64_t heap) {
  if (heap < loading::state_fields(game.table())[0].type->min) return false;
  try {
    return game.rules().admits(std::array{heap});
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    return false;
  }
}

/// No heap outside is a position, by the type of the state or by a rules file's bounds and `where`.
struct HeapLimits {
  std::int64_t largest;
  bool may_be_negative;
};

HeapLimits limits_of(const sums::Game& game) {
  const grundy_type& field = *loading::state_fields(game.table())[0].type;
  if (!game.type().scripted) return {std::max<std::int64_t>(field.max, 0), field.min < 0};
  const lang::RuleSet& script = *game.type().symbolic;
  const rules::Positions positions(script, game.parameters().data(), *game.context().budget);
  lang::Evaluator parameters(*game.context().budget);
  positions.set_parameters(parameters);
  const Expr condition = both(script.bounds, script.where);
  const auto has_none = [&](lang::Range heaps) {
    const auto truth = bounds_of(*condition, script.fields[0]->slot(), heaps, parameters);
    return truth && truth->is_false();
  };
  std::int64_t largest = INT64_MAX;
  for (std::int64_t low = 0; low < largest;) {
    const std::int64_t middle = std::midpoint(low, largest);
    if (has_none({middle + 1, INT64_MAX})) {
      largest = middle;
    } else {
      low = middle + 1;
    }
  }
  return {largest, !has_none({INT64_MIN, -1})};
}

}  // namespace

std::size_t default_last_heap(sums::Game& game) {
  constexpr std::array<std::size_t, 3> by_parts{1'000'000, 100'000, 2'000};
  const auto theorem = game.period_theorem();
  return theorem ? by_parts.at(theorem->most_parts() - 1) : 1'000;
}

QuotientResult quotient_of_heaps(sums::Game& game, std::size_t last, Budget& budget) {
  require_short(game);
  const HeapLimits limits = limits_of(game);
  const auto largest = static_cast<std::size_t>(limits.largest);
  last = std::min(last, largest);
  const auto theorem = game.period_theorem();
  GrowingQuotient growing(budget);
  QuotientResult result;

  constexpr std::size_t no_position = SIZE_MAX;
  struct Slice {
    std::size_t first, size;
  };
  Buffer<Slice> heaps(budget);  // each one's parts, of which `reduce` may make several
  Buffer<PartId> parts(budget);
  std::size_t count = 0;
  std::size_t used = 0;
  const auto element = [&](std::size_t heap) {
    return growing.solver.quotient().image({parts.data() + heaps[heap].first, heaps[heap].size});
  };
  const auto take_in = [&](std::size_t heap) {
    const std::array state{static_cast<std::int64_t>(heap)};
    if (is_heap(game, state)) return std::optional(std::vector{growing.graph.heap(game, heap)});
    return is_position(game, state[0]) ? std::optional(growing.graph.parts_of(game, state)) : std::nullopt;
  };
  growing.find(result, [&] {
    bool gapless = true;
    for (std::size_t heap = 0, order = 1; heap <= last && !result.whole; ++heap) {
      budget.poll();
      heaps.make_room(heap + 1);
      heaps[heap] = {no_position, 0};
      const auto own = take_in(heap);
      gapless = gapless && own;
      if (own) {
        parts.make_room(used + own->size());
        heaps[heap] = {used, own->size()};
        for (const PartId part : *own) parts[used++] = part;
      }
      count = heap + 1;
      const Monoid& quotient = growing.solver.quotient();
      const bool grew = std::exchange(order, quotient.order()) != quotient.order();
      if (grew) {
        result.growth.push_back({static_cast<std::int64_t>(heap), static_cast<std::int64_t>(order),
                                 static_cast<std::int64_t>(quotient.losing_count())});
      }
      if (!grew && !kernels::is_time_to_look(heap) && heap != last) continue;
      game.context().budget->report(fmt::format("the heaps up to {} have a quotient of order {}", heap, order));
      const auto period = theorem && gapless ? theorem->prove(count, element, budget) : std::nullopt;
      result.whole = period || (heap == largest && !limits.may_be_negative);
      if (!period) continue;
      result.period = static_cast<std::int64_t>(period->period);
      result.preperiod = static_cast<std::int64_t>(period->preperiod);
    }
  });
  while (count > 0 && heaps[count - 1].first == no_position) --count;
  if (count == 0 && result.stopped.empty())
    throw Error(fmt::format("no heap up to {} is a position of the game", last));
  result.last_heap = static_cast<std::int64_t>(std::max<std::size_t>(count, 1) - 1);
  for (std::size_t heap = 0; heap < count; ++heap)
    result.phi.push_back(heaps[heap].first == no_position ? "" : word_of(growing.solver.quotient(), element(heap)));
  return result;
}

QuotientResult quotient_of_followers(std::span<const sums::Term> terms, Budget& budget) {
  GrowingQuotient growing(budget, [&](PartId part, const Monoid& quotient) {
    terms[0].game->context().budget->report(
        fmt::format("the first {} followers have a quotient of order {}", part, quotient.order()));
  });
  QuotientResult result;
  growing.find(result, [&] {
    for (const sums::Term& term : terms) growing.graph.parts_of(*term.game, term.state);
    result.whole = true;
  });
  const Monoid& quotient = growing.solver.quotient();
  for (PartId part = 1; part < growing.solver.parts(); ++part) {
    result.positions.push_back(growing.graph.show(part));
    result.phi.push_back(word_of(quotient, quotient.phi()[part]));
  }
  return result;
}

}  // namespace grundy::misere
