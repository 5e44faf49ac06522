#include "sums/match.hpp"

#include <fmt/format.h>

#include "sums/nimbers.hpp"

namespace grundy::sums {

namespace {

bool is_earlier(const Play& a, const Play& b) { return std::tie(a.part, a.move) < std::tie(b.part, b.move); }

}  // namespace

Match::Match(std::vector<Term> terms, bool use_theorems)
    : use_theorems_(use_theorems), misere_(terms[0].game->context().misere()) {
  for (const Term& term : terms) {
    if ((terms.size() > 1 || term.parts() > 1) && term.game->rules().scores()) {
      throw Error(fmt::format("{} is a scoring game, which has no Grundy value and cannot be part of a sum",
                              term.game->type().name));
    }
    loopy_ = loopy_ || term.game->rules().loopy();
  }
  restore(std::move(terms));
}

void Match::restore(std::vector<Term> terms) {
  terms_ = std::move(terms);
  total_.reset();
  size_ = 0;
  for (const Term& term : terms_) size_ += term.parts();
  if (misere_) return;
  uses_theorem_ = use_theorems_ && std::ranges::any_of(terms_, [](const Term& term) {
                    return term.game->table().theorem != nullptr && term.largest_word() > theorem_threshold;
                  });
  const bool may_steer = uses_theorem_ || (use_theorems_ && size_ != terms_.size());
  if (!loopy_) theory_ = std::make_unique<Nimbers>(uses_theorem_, may_steer);
  if (loopy_ && use_theorems_) smith_ = std::make_shared<SmithValues>(uses_theorem_, may_steer);
}

void Match::use_only(std::unique_ptr<Theory> theory, std::string theorem) {
  theory_ = std::move(theory);
  theorem_ = std::move(theorem);
  uses_theorem_ = true;
  shortcut_.reset();
  total_.reset();
}

Term Match::part(std::size_t index) const {
  auto term = terms_.begin();
  if (size_ == terms_.size()) term += static_cast<std::ptrdiff_t>(std::exchange(index, 0));
  for (; index >= term->parts(); ++term) index -= term->parts();
  return term->heaps.size() == 0 ? *term : Term{term->game, {term->heaps[static_cast<Int>(index)]}};
}

std::optional<Theory::Class> Match::total() { return total_ ? total_ : total_ = theory_->of_sum(terms_); }

Assessment Match::by_theory(std::optional<Theory::Class> sum, bool with_value) const {
  const Assessment found = theory_->assess_if_known(sum);
  return with_value ? found : Assessment{found.outcome};
}

std::vector<Term> Match::after(const Play& play) const {
  std::vector<Term> terms;
  for (std::size_t index = 0; index < size_; ++index) {
    Term term = part(index);
    if (index != play.part) {
      terms.push_back(std::move(term));
      continue;
    }
    for (const Position& state : play.result) terms.push_back({term.game, state});
  }
  return terms;
}

Assessment Match::assess(bool with_value) {
  if (theory_ && size_ > 1) return by_theory(total(), with_value);
  if (terms_.size() == size_) return assess(terms_, with_value);
  throw Error(fmt::format("a sum of {} parts can be solved only in normal play and without cycles", size_),
              Error::Kind::limit);
}

Assessment Match::assess(const Play& play, bool with_value) {
  if (size_ <= 2 || !theory_) return assess(after(play), with_value);
  std::vector changed{part(play.part)};
  for (const Position& state : play.result) changed.push_back({changed[0].game, state});
  const std::optional<Theory::Class> change = theory_->of_sum(changed);
  return by_theory(change && total() ? std::optional(*change ^ *total()) : std::nullopt, with_value);
}

Assessment Match::assess(const std::vector<Term>& terms, bool with_value) {
  if (terms.empty())
    return {detail::loss_if(!misere_),
            with_value && !(loopy_ && misere_) ? std::optional<Nimber>(misere_) : std::nullopt};
  if (const auto known = shortcut_ ? shortcut_->assess(terms, with_value) : std::nullopt) return *known;
  if (terms.size() == 1 && !uses_theorem_) return terms[0].game->assess(terms[0].state, with_value);
  if (theory_) return by_theory(theory_->of_sum(terms), with_value);
  if (const auto sum = smith_ ? smith_->of_sum(terms) : std::nullopt)
    return with_value ? smith_->assess(*sum) : Assessment{smith_->assess(*sum).outcome};
  if (!product_) {
    Game& any = *terms[0].game;
    product_ = loopy_ ? loopy_sum_engine(any.rules(), any.context()) : detail::misere_sum_engine(any.rules());
  }
  const std::vector<detail::Part> parts = terms | transform(&Term::as_part) | to_vector;
  if (const auto value = with_value ? product_->grundy_of_mixed(parts) : std::nullopt)
    return {detail::loss_if(*value == 0), value};
  return {.outcome = product_->outcome_of_mixed(parts),
          .exits = with_value ? product_->exits_of_mixed(parts) : std::nullopt};
}

std::vector<Play> Match::plays_in(std::size_t index, std::vector<Play> earlier) const {
  const Term term = part(index);
  detail::Rules& rules = term.game->rules();
  detail::each_move(rules.moves(term.state),
                    [&](const detail::MoveView& move) { add_play(earlier, index, move, rules.budget()); });
  return earlier;
}

std::vector<Play> Match::plays() {
  std::vector<Play> all;
  for (std::size_t index = 0; index < size_; ++index) all = plays_in(index, std::move(all));
  return all;
}

Match::FirstPlays Match::first_plays(std::size_t at_most) {
  constexpr std::size_t max_counted = 1 << 16;
  const std::size_t page = std::clamp(at_most, max_counted, detail::max_moves) + 1;
  FirstPlays first;
  std::size_t count = 0;
  for (std::size_t index = 0; index < size_; ++index) {
    const Term term = part(index);
    detail::Rules& rules = term.game->rules();
    const grundy_query pages = rules.table().move_page;
    rules.budget().poll();
    detail::each_move(pages == nullptr ? rules.moves(term.state)
                                       : rules.some_moves(pages, {0, static_cast<std::int64_t>(page)}, term.state),
                      [&](const detail::MoveView& move) {
                        if (++count <= at_most) add_play(first.plays, index, move, rules.budget());
                      });
    if (count >= page && (pages != nullptr || index + 1 < size_)) return first;
  }
  first.total = count;
  return first;
}

Result Match::judge(const Play& play) {
  const Assessment option = assess(play, false);
  return detail::for_mover(option.outcome, option.margin, play.score);
}

/// False if some value that matters depends on the bound, so that the sum must be played out.
bool Match::wins_by_smith(Winning& winning) {
  const std::optional<Theory::Class> sum = smith_ && size_ > 1 ? smith_->of_sum(terms_) : std::nullopt;
  if (!sum) return false;
  smith_->has_missed();
  Winning found = smith_->winning_plays(terms_, *sum);
  if (smith_->has_missed()) return false;
  winning = std::move(found);
  return true;
}

/// The parts with cycles go first, since the others may have a great many moves.
Winning Match::drawing_plays() {
  constexpr std::size_t most_listed = 1000;
  Winning drawing;
  if (!loopy_ || assess(false).outcome != Result::draw) return drawing;
  for (const bool loopy : {true, false}) {
    for (std::size_t index = 0; index < size_; ++index) {
      const Term term = part(index);
      if (term.game->can().loopy != loopy) continue;
      const bool is_left_out =
          drawing.plays.size() >= most_listed || (!loopy && std::cmp_greater(term.largest_word(), most_listed));
      drawing.complete = drawing.complete && !is_left_out;
      for (Play& play : is_left_out ? std::vector<Play>() : plays_in(index)) {
        const Result result = judge(play);
        drawing.complete = drawing.complete && result != Result::unknown;
        if (result == Result::draw) drawing.plays.push_back(std::move(play));
      }
    }
  }
  std::ranges::stable_sort(drawing.plays, is_earlier);
  return drawing;
}

Winning Match::winning_plays() {
  const Result outcome = assess(false).outcome;
  Winning winning{.plays = {}, .undecided = outcome == Result::unknown};
  if (Theory* const theory = misere_theory(); outcome == Result::win && theory != nullptr) {
    winning = theory->winning_plays(terms_, theory->of_sum(terms_).value_or(0));
  } else if (outcome == Result::win && theory_ &&
             (size_ > 1 || uses_theorem_ || terms_[0].game->table().heap_rules != nullptr)) {
    winning = theory_->winning_plays(terms_, total().value_or(0));
  } else if (outcome == Result::win && !wins_by_smith(winning)) {
    for (Play& play : plays()) {
      const Result result = judge(play);
      winning.undecided = winning.undecided || result == Result::unknown;
      if (result == Result::win) winning.plays.push_back(std::move(play));
    }
  }
  winning.complete = winning.complete && !winning.undecided;
  std::ranges::stable_sort(winning.plays, is_earlier);
  return winning;
}

}  // namespace grundy::sums
