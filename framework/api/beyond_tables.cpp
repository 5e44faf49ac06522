#include "api/beyond_tables.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/misere/large_sums.hpp"
#include "api/values.hpp"
#include "conjecture/proved_match.hpp"

namespace grundy::api {
namespace {

using conjecture::Reach;

// A large position may still reach few others, or suit a fast engine, so computing always gets the first turn.
constexpr engines::Seconds patience_if_doubtful{10};
constexpr engines::Seconds patience_if_hopeless{1};

/// The same parts in new games, whose tables go when this does.
runtime::Match afresh(const runtime::Match& match, const runtime::Context& context) {
  std::vector<runtime::Term> terms = match.terms();
  std::map<const runtime::Game*, std::shared_ptr<runtime::Game>> games;
  for (runtime::Term& term : terms) {
    std::shared_ptr<runtime::Game>& game = games[term.game.get()];
    if (!game) game = std::make_shared<runtime::Game>(term.game->type(), term.game->parameters(), context);
    term.game = game;
  }
  runtime::Match fresh(std::move(terms), true);
  fresh.use(analysis::misere::shortcut_for(fresh.terms()));
  return fresh;
}

SolveResult result_by(const conjecture::ProvedMatch& proved, runtime::Match& match, const SolveRequest& request,
                      const runtime::Context& context) {
  const auto evaluation = [&](runtime::Assessment found) {
    if (request.outcome) found.grundy.reset();
    return evaluation_of(found);
  };
  SolveResult result{.evaluation = evaluation(proved.assessment()),
                     .convention = context.convention,
                     .by_theorem = true,
                     .theorem = proved.text()};
  request.on_evaluation(result);
  context.budget->report(fmt::format("the position is solved ({}), but not yet its options", result.evaluation.text()));
  add_winning_moves(match, proved.winning_plays(), result);
  if (!request.explain) return result;
  Options& options = result.options.emplace();
  for (const runtime::Play& play : match.plays())
    options.first.push_back({move_of(match, play), evaluation(proved.assess(play))});
  return result;
}

}  // namespace

SolveResult compute_or_prove(runtime::Match& match, const SolveRequest& request, const runtime::Context& context,
                             const Computation& compute) {
  const Reach reach = conjecture::reach_of(match);
  if (reach == Reach::trivial) return compute(match, request, context);
  bool told = false;
  SolveRequest once = request;
  once.on_evaluation = [&](const SolveResult& result) {
    if (!std::exchange(told, true) && request.on_evaluation) request.on_evaluation(result);
  };

  std::string failure;  // the limit that computing met, unless it was only cut short
  {
    std::optional<engines::Deadline> deadline;
    if (reach != Reach::likely && context.checkpoint.empty())
      deadline.emplace(context, reach == Reach::hopeless ? patience_if_hopeless : patience_if_doubtful);
    const runtime::Context& first = deadline ? deadline->context() : context;
    try {
      runtime::Match trial = afresh(match, first);
      return compute(trial, once, first);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::limit || context.budget->stopped() != detail::Budget::Stop::none) throw;
      if (first.budget->stopped() == detail::Budget::Stop::none) failure = error.what();
    }
  }

  std::string obstacle;
  if (const auto proved = conjecture::ProvedMatch::of(match, !request.outcome, obstacle)) {
    const bool lacks_value = !request.outcome && !proved->assessment().grundy;
    if (lacks_value && failure.empty() && conjecture::may_fit_a_table(match)) {
      context.warn(
          fmt::format("a theorem gives the outcome, a {}, but the Grundy value must be computed, which may be slow",
                      runtime::to_string(proved->assessment().outcome)));
      try {
        runtime::Match trial = afresh(match, context);
        return compute(trial, once, context);
      } catch (const Error& error) {
        if (error.kind() != Error::Kind::limit || context.budget->stopped() != detail::Budget::Stop::none) throw;
      }
    }
    return result_by(*proved, match, once, context);
  }
  obstacle = "no theorem answers for it: " + obstacle;
  context.budget->report(obstacle);
  context.budget->poll();
  if (!failure.empty()) throw Error(failure, Error::Kind::limit);
  context.warn(fmt::format("the position may be too large to compute, and {}", obstacle));
  return compute(match, once, context);
}

}  // namespace grundy::api
