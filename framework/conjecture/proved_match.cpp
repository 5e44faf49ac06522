#include "conjecture/proved_match.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

namespace grundy::conjecture {
namespace {

using runtime::Match;
using runtime::Play;

constexpr double trivial_work = 1e6;  // positions times moves
constexpr double likely_work = 2e9;
constexpr double hopeless_work = 1e14;
constexpr double hopeless_positions = 2e9;
constexpr std::size_t max_searched_parts = 8;

/// With each variable in the middle of its range.
double moves_at(const runtime::Term& part, const lang::RuleSet& rules) {
  lang::Evaluator evaluator(*part.game->context().budget);
  for (std::size_t i = 0; i < rules.parameters.size(); ++i)
    evaluator[rules.parameters[i].variable->slot()] = part.game->parameters()[i];
  for (std::size_t i = 0; i < rules.fields.size(); ++i) evaluator[rules.fields[i]->slot()] = part.state[i];
  double moves = 1;
  for (const lang::MoveLine& line : rules.moves) {
    double of_line = 1;
    for (const Expr& each : line.variables) {
      const lang::Node& list = each->arg(0);
      if (list.op != lang::Op::range) continue;
      const Int first = evaluator.attempt(list.arg(0)).value_or(0);
      const Int last = evaluator.attempt(list.arg(1)).value_or(0);
      of_line *= std::max(static_cast<double>(last) - static_cast<double>(first) + 1, 1.0);
      evaluator[each->slot()] = std::midpoint(first, last);
    }
    moves += of_line;
  }
  return moves;
}

double positions_below(const runtime::Term& part) {
  double positions = 1;
  for (const Int field : part.state) positions *= std::abs(static_cast<double>(field)) + 1;
  return positions;
}

Reach reach_of_part(const runtime::Term& part) {
  if (!Theorem::is_possible(*part.game)) return Reach::trivial;
  const double positions = positions_below(part);
  const double work = positions * moves_at(part, *part.game->type().symbolic);
  if (positions > hopeless_positions || work > hopeless_work) return Reach::hopeless;
  if (work > likely_work) return Reach::doubtful;
  return work > trivial_work ? Reach::likely : Reach::trivial;
}

/// The term itself, or the largest of its heaps.
runtime::Term largest_part(const runtime::Term& term) {
  if (term.heaps.size() == 0) return term;
  Int largest = term.heaps[0];
  for (Int i = 1; i < term.heaps.size(); ++i) largest = std::max(largest, term.heaps[i]);
  return {term.game, {largest}};
}

bool are_alike(const Game& a, const Game& b) {
  return a.type().symbolic == b.type().symbolic && std::ranges::equal(a.parameters(), b.parameters());
}

}  // namespace

Reach reach_of(const Match& match) {
  Reach reach = Reach::trivial;
  if (match.uses_theorem() || (match.size() > 1 && match.terms()[0].game->context().misere())) return reach;
  for (const runtime::Term& term : match.terms()) {
    if (match.size() > 1 && term.game->rules().loopy()) return Reach::trivial;
    reach = std::max(reach, reach_of_part(largest_part(term)));
  }
  return reach;
}

bool may_fit_a_table(const Match& match) {
  return std::ranges::all_of(match.terms(), [](const runtime::Term& term) {
    return positions_below(largest_part(term)) <= static_cast<double>(term.game->context().budget->limit());
  });
}

std::optional<ProvedMatch> ProvedMatch::of(const Match& match, bool with_values, std::string& obstacle) {
  ProvedMatch proved(match);
  const bool is_sum = match.size() > 1;
  const Reach too_far = std::min(reach_of(match), Reach::doubtful);
  for (const runtime::Term& term : match.terms()) {
    if (reach_of_part(largest_part(term)) < too_far || proved.theorem_of(term) != nullptr) continue;
    std::optional<Theorem> theorem = Theorem::of(*term.game, with_values || is_sum, obstacle);
    if (!theorem) return std::nullopt;
    if (is_sum && !theorem->gives_values()) {
      obstacle = "a sum needs Grundy values, and all that was proved is that " + theorem->text();
      return std::nullopt;
    }
    obstacle = theorem->audit_at(*term.game, largest_part(term).state);
    if (!obstacle.empty()) throw Error(obstacle, Error::Kind::limit);
    proved.theorems_.emplace_back(term.game.get(), std::move(*theorem));
  }
  std::optional<Assessment> found =
      is_sum ? Assessment{Result::loss, 0} : proved.theorems_[0].second.assess(match.part(0).state);
  for (std::size_t i = 0; is_sum && found && i < match.size(); ++i) {
    const std::optional<Nimber> value = proved.value_of(match.part(i));
    const Nimber total = found->grundy.value_or(0) ^ value.value_or(0);
    found = value ? std::optional(Assessment{detail::loss_if(total == 0), total}) : std::nullopt;
  }
  if (!found) {
    obstacle = fmt::format("it is proved that {}, but that cannot be evaluated here in 64 bits", proved.text());
    return std::nullopt;
  }
  proved.assessment_ = *found;
  return proved;
}

std::string ProvedMatch::text() const {
  std::vector<std::string> texts;
  texts.reserve(theorems_.size());
  for (const auto& [game, theorem] : theorems_)
    texts.push_back((match_->terms().size() > 1 ? "in " + game->type().name + ", " : "") + theorem.text());
  return fmt::format("{}", fmt::join(texts, "; "));
}

const Theorem* ProvedMatch::theorem_of(const runtime::Term& part) const {
  const auto found =
      std::ranges::find_if(theorems_, [&](const auto& one) { return are_alike(*one.first, *part.game); });
  return found == theorems_.end() ? nullptr : &found->second;
}

std::optional<Nimber> ProvedMatch::value_of(const runtime::Term& part) const {
  part.game->context().budget->poll();
  const Theorem* const theorem = theorem_of(part);
  if (theorem == nullptr) return part.game->grundy(part.state);
  return theorem->assess(part.state).value_or(Assessment{}).grundy;
}

Match::Winning ProvedMatch::moves_to(const runtime::Term& part, Nimber target) const {
  if (const Theorem* const theorem = theorem_of(part)) return theorem->moves_to(part.state, target);
  Match alone({part}, false);
  Match::Winning found{alone.plays()};
  std::erase_if(found.plays, [&](const Play& play) { return alone.assess(play, true).grundy != target; });
  return found;
}

/// In a long sum, it looks only at the first few parts whose value must fall, since those are sure to have a move.
Match::Winning ProvedMatch::winning_plays() const {
  if (assessment_.outcome != Result::win) return {};
  if (match_->size() == 1) return moves_to(match_->part(0), 0);
  Match::Winning all{.plays = {}, .complete = match_->size() <= max_searched_parts};
  for (std::size_t i = 0, searched = 0; i < match_->size() && searched < max_searched_parts; ++i) {
    const runtime::Term part = match_->part(i);
    const Nimber value = value_of(part).value_or(0);
    const Nimber target = value ^ assessment_.grundy.value_or(0);
    if (target > value && match_->size() > max_searched_parts) continue;
    ++searched;
    Match::Winning found = moves_to(part, target);
    for (Play& play : found.plays) all.plays.emplace_back(std::move(play)).part = i;
    all.complete = all.complete && found.complete;
  }
  return all;
}

Assessment ProvedMatch::assess(const Play& play) const {
  const runtime::Term part = match_->part(play.part);
  if (match_->size() == 1 && play.result.size() == 1)
    return theorems_[0].second.assess(play.result[0]).value_or(Assessment{});
  Nimber total = part.game->context().misere() ? 1 : 0;  // where nothing can be left
  std::vector<runtime::Position> changed = play.result;
  if (match_->size() > 1) {
    total = assessment_.grundy.value_or(0);
    changed.push_back(part.state);
  }
  for (const runtime::Position& state : changed) {
    const std::optional<Nimber> value = value_of({part.game, state});
    if (!value) return {};
    total ^= *value;
  }
  return {detail::loss_if(total == 0), total};
}

}  // namespace grundy::conjecture
