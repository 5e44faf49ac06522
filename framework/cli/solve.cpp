#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/positions.hpp"

namespace grundy::cli {
namespace {

using runtime::Assessment;
using runtime::Match;
using runtime::Play;

constexpr std::size_t max_shown_moves = 20;

Json::Members describe(const Match& match, const Play& play) {
  runtime::Game& game = *match.terms()[play.part].game;
  const std::int64_t* next = play.move.data();
  Json::Members members{{"move", json_of(*game.table().move, next)}, {"to", json_of(game, play.result)}};
  if (match.terms().size() > 1) members.emplace_back("part", play.part);
  return members;
}

void add_assessment(const Assessment& assessment, Json::Members& members) {
  members.insert(members.end(), {{"outcome", runtime::to_string(assessment.outcome)},
                                 {"grundy", assessment.grundy},
                                 {"margin", assessment.margin}});
}

void reply_in_json(const Request& request, Match& match, const Assessment& assessment) {
  const Match::Winning winning = match.winning_plays();
  std::vector<Json> moves;
  moves.reserve(winning.plays.size());
  for (const Play& play : winning.plays) moves.push_back(Json::object(describe(match, play)));
  Json::Members reply;
  add_assessment(assessment, reply);
  reply.insert(reply.end(), {{"winning_moves", Json::array(moves)},
                             {"all_winning_moves", winning.complete},
                             {"convention", request.context.misere() ? "misere" : "normal"},
                             {"by_theorem", match.uses_theorem()}});
  if (request.has("explain")) {
    std::vector<Json> options;
    for (const Play& play : match.plays()) {
      Json::Members option = describe(match, play);
      add_assessment(match.assess(play, !request.has("outcome")), option);
      options.push_back(Json::object(option));
    }
    reply.emplace_back("options", Json::array(options));
  }
  print_json(reply);
}

void reply_in_text(const Request& request, const std::string& title, Match& match, const Assessment& assessment) {
  constexpr std::array verdicts{"the player to move loses", "the player to move wins", "best play is a draw",
                                "the outcome depends on positions past --bound"};
  std::string value;
  if (assessment.grundy)
    value = fmt::format(" ({}Grundy value {})", request.context.misere() ? "misère " : "", *assessment.grundy);
  if (assessment.margin) value = fmt::format(" (margin {})", *assessment.margin);
  print(fmt::format("{}{}: {}{}.\n", show_boards(match), title,
                    verdicts.at(static_cast<std::size_t>(assessment.outcome)), value));
  if (match.uses_theorem()) print("The position is too large to compute, so this rests on the game's theorem.\n");
  const Match::Winning winning = match.winning_plays();
  if (!winning.plays.empty()) print("Winning moves:\n");
  const std::size_t shown = std::min(winning.plays.size(), max_shown_moves);
  for (const Play& play : std::span(winning.plays).first(shown)) print(fmt::format("  {}\n", show_play(match, play)));
  if (shown < winning.plays.size())
    print(fmt::format("  and {} more, which --format json lists\n", winning.plays.size() - shown));
  if (!winning.complete) print("There are too many moves to try them all, so more of them may win.\n");
  if (request.has("explain")) print(show_options(match, !request.has("outcome"), SIZE_MAX));
}

}  // namespace

Exit run_solve(const Request& request) {
  const Setup setup = read_position(request);
  Match match(setup.terms, true);
  const Assessment assessment = match.assess(!request.has("outcome"));
  try {
    if (request.json()) {
      reply_in_json(request, match, assessment);
    } else {
      reply_in_text(request, setup.title, match, assessment);
    }
  } catch (const Error&) {
    request.context.budget->report(
        fmt::format("the position is solved ({}), but not yet its options", show_assessment(assessment)));
    throw;
  }
  return assessment.outcome == runtime::Result::unknown ? undecided : answered;
}

}  // namespace grundy::cli
