// A rules file that gives a number no lower bound has mostly forgotten it, and a search would then fill the memory.
#include <fmt/format.h>

#include "lang/algebra/ranges.hpp"
#include "sums/game.hpp"

namespace grundy::sums {
namespace {

/// The place of the first such field, or nothing.
std::optional<std::size_t> unbounded_field(const GameType& type) {
  if (!type.scripted || type.symbolic->loopy) return std::nullopt;
  const lang::RuleSet& rules = *type.symbolic;
  lang::Ranges ranges;
  ranges.assume(rules.bounds);
  for (std::size_t field = 0; field < rules.fields.size(); ++field) {
    const std::size_t slot = rules.fields[field]->slot();
    if (rules.fields[field]->depth != 0 || mentions(*rules.where, slot)) continue;
    const lang::Range range = ranges.of(rules.fields[field]);
    if (!mentions(*rules.bounds, slot) || (range.low <= INT64_MIN && range.high < INT64_MAX)) return field;
  }
  return std::nullopt;
}

/// Whether the line has a move from every position, whatever the fields are.
bool always_moves(const lang::MoveLine& line, const lang::Ranges& ranges) {
  const auto has_values = [&](const Expr& each) {
    const Node& list = each->arg(0);
    if (list.op == Op::list) return !list.args.empty();
    return list.op == Op::range && ranges.of(list.args[0]).high <= ranges.of(list.args[1]).low;
  };
  return ranges.of(line.legal).is_true() && std::ranges::all_of(line.variables, has_values);
}

}  // namespace

std::string bound_advice(const GameType& type) {
  const std::optional<std::size_t> field = unbounded_field(type);
  if (!field) return "";
  return fmt::format("{0} has no lower bound; give it one in the 'state' line, such as {0} >= 0",
                     type.symbolic->fields[*field]->name);
}

void refuse_if_endless(const GameType& type, Words parameters) {
  if (!unbounded_field(type)) return;
  const lang::RuleSet& rules = *type.symbolic;
  lang::Ranges ranges;
  for (std::size_t i = 0; i < rules.parameters.size() && rules.parameters[i].type.depth() == 0; ++i)
    ranges.set(rules.parameters[i].variable->slot(), {parameters[i], parameters[i]});
  const auto goes_on = [](const lang::MoveLine& line) { return !line.generated && !line.parts.empty(); };
  const auto is_endless = [&](const lang::MoveLine& line) { return always_moves(line, ranges); };
  if (std::ranges::all_of(rules.moves, goes_on) && std::ranges::any_of(rules.moves, is_endless))
    throw Error("play never ends, since every position has a move: " + bound_advice(type));
}

void warn_if_endless(Game& game, Words state) {
  constexpr Int far_below = -5'000;
  constexpr Steps effort = 20 * engines::million;
  const std::optional<std::size_t> field = unbounded_field(game.type());
  if (!field || !game.type().symbolic->is_arithmetic()) return;
  const Int floor = std::max(std::min<Int>(state[*field], 0), INT64_MIN - far_below) + far_below;
  Position here = detail::owned(state);
  const auto fall = [&] {
    for (Int before = INT64_MAX; here[*field] < before && here[*field] > floor;) {
      before = here[*field];
      game.rules().budget().poll();
      detail::each_move(game.rules().moves(Position(here)), [&](const detail::MoveView& move) {
        for (const Position& part : move.parts()) here = part[*field] < here[*field] ? part : here;
      });
    }
  };
  detail::succeeds(Error::Kind::bad_input, [&] { engines::within(effort, game.rules().budget(), fall); });
  if (here[*field] <= floor)
    game.context().warn(
        fmt::format("play may never end, since it reaches {}: {}", game.show(here), bound_advice(game.type())));
}

}  // namespace grundy::sums
