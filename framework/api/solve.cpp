#include <fmt/format.h>

#include "api/columns.hpp"
#include "api/session_state.hpp"
#include "api/values.hpp"
#include "conjecture/verdicts.hpp"
#include "formats/inputs.hpp"
#include "misere/genera.hpp"
#include "solve/position.hpp"

namespace grundy {
namespace {

Value::Record fields_of(const Evaluation& evaluation, Value::Record before = {}) {
  before.insert(before.end(), {{"outcome", evaluation.outcome_name()},
                               {"grundy", evaluation.grundy},
                               {"margin", evaluation.margin},
                               {"exits", api::exits_of(evaluation)}});
  return before;
}

MisereForm form_of(const std::vector<sums::Term>& terms, Budget& budget) {
  misere::Genera genera(budget);
  return {genera.genus(terms), genera.is_tame(terms), genera.form(terms)};
}

/// The tests rest on the same theorems and periods, so the auditor gets the first of them and then ever fewer.
Evaluation evaluate_test(sums::Match& match, bool with_value, Int test) {
  constexpr Int always_audited = 16;
  const auto read = [&](sums::Match& solved) {
    const SolveResult result{.evaluation = api::evaluation_of(solved.assess(with_value))};
    if (test < always_audited || std::has_single_bit(static_cast<std::uint64_t>(test)))
      conjecture::require_agreement(conjecture::audit_solution(solved, with_value));
    return result;
  };
  return solve::answer(match, with_value, read).evaluation;
}

SolveResult computed_result(sums::Match& match, const SolveRequest& request, const Context& context, bool& told) {
  SolveResult result{.evaluation = api::evaluation_of(match.assess(!request.outcome)),
                     .convention = context.convention,
                     .by_theorem = match.uses_theorem(),
                     .boards = api::boards_of(match),
                     .theorem = match.theorem()};
  conjecture::require_agreement(conjecture::audit_solution(match, !request.outcome));
  if (request.on_evaluation && !std::exchange(told, true)) request.on_evaluation(result);
  if (request.form) result.form = form_of(match.terms(), *context.budget);
  try {
    const sums::Winning winning = match.winning_plays();
    for (const sums::Play& play : winning.plays) result.winning_moves.push_back(api::move_of(match, play));
    result.all_winning_moves = winning.complete;
    const sums::Winning drawing = match.drawing_plays();
    for (const sums::Play& play : drawing.plays) result.drawing_moves.push_back(api::move_of(match, play));
    result.all_drawing_moves = drawing.complete;
    if (request.explain) result.options = api::options_of(match, !request.outcome, SIZE_MAX);
  } catch (const Error&) {
    context.budget->report(
        fmt::format("the position is solved ({}), but not yet its options", result.evaluation.text()));
    throw;
  }
  return result;
}

}  // namespace

std::string genus_text(const std::vector<Nimber>& genus) {
  constexpr Nimber first_long = 10;
  std::string text = fmt::format("{}^", genus.at(0));
  for (std::size_t i = 1; i < genus.size(); ++i)
    text += genus[i] < first_long ? std::to_string(genus[i]) : fmt::format("({})", genus[i]);
  return text;
}

SolveResult LoadedGame::solve(const SolveRequest& request) const {
  if (request.form && options_.convention != Convention::misere)
    throw Error("the simplest form is one of misère play; in normal play the Grundy value says it all");
  if (options_.cases) throw Error("test cases have a result each; solve them with solve_cases");
  return loaded_->call(options_, [&](const Context& context) {
    sums::Match match = api::sum_of(*this, request.bindings, request.plus, context);
    bool told = false;
    const auto read = [&](sums::Match& solved) { return computed_result(solved, request, context, told); };
    return request.form ? read(match) : solve::answer(match, !request.outcome, read);
  });
}

TableResult LoadedGame::solve_cases(const SolveRequest& request, const RowStream& stream) const {
  if (request.explain || request.form) throw Error("a test has only its value and outcome; solve it alone for more");
  GameOptions options = options_;
  options.cases = true;
  return loaded_->call(options, [&](const Context& context) {
    TableResult result{.heading = {.names = {"test", "grundy", "margin", "outcome"}, .bound = 1}};
    const bool scores = engines::Capabilities(loaded_->type.table).scores;
    std::erase(result.heading.names, scores ? "grundy" : "margin");
    api::RowOutlet outlet(stream, result.heading, result.rows, *context.budget);
    std::vector<std::shared_ptr<sums::Game>> games;
    for (Int test = 0; test == 0 || test < context.inputs->tests(); ++test, ++result.count) {
      context.inputs->select(test);
      sums::Match match = api::sum_of(*this, request.bindings, request.plus, context, games);
      if (context.inputs->tests() == 0)
        throw Error("test cases come from a file; name it, as in @input.txt or heaps=@input.txt");
      games = match.terms() | transform(&sums::Term::game) | to_vector;
      games.erase(std::unique(games.begin(), games.end()), games.end());
      const Evaluation found = evaluate_test(match, !request.outcome, test);
      result.unknown += found.outcome ? 0 : 1;
      outlet({.cells = {test + 1, scores ? Value(found.margin) : Value(found.grundy), found.outcome_name()},
              .evaluation = found});
    }
    return result;
  });
}

Value to_value(const Move& move) {
  Value::Record fields{{"move", move.move}, {"to", move.to}};
  if (!move.label.empty()) fields.emplace_back("label", move.label);
  if (move.score) fields.emplace_back("score", *move.score);
  if (move.part) fields.emplace_back("part", *move.part);
  return fields;
}

Value to_value(const SolveResult& result) {
  const auto listed = [](const std::vector<Move>& moves) -> Value::List {
    return moves | transform([](const Move& move) { return to_value(move); }) | to_vector;
  };
  Value::Record fields = fields_of(result.evaluation);
  fields.emplace_back("winning_moves", listed(result.winning_moves));
  if (!result.drawing_moves.empty() || !result.all_drawing_moves)
    fields.insert(fields.end(),
                  {{"drawing_moves", listed(result.drawing_moves)}, {"all_drawing_moves", result.all_drawing_moves}});
  fields.insert(fields.end(), {{"all_winning_moves", result.all_winning_moves},
                               {"convention", result.convention == Convention::misere ? "misere" : "normal"},
                               {"by_theorem", result.by_theorem},
                               {"theorem", api::null_if_empty(result.theorem)}});
  if (const auto& theory = result.form) {
    const Value::List genus(theory->genus.begin(), theory->genus.end());
    fields.insert(fields.end(), {{"genus", genus}, {"tame", theory->tame}, {"form", theory->form}});
  }
  if (result.options) {
    Value::List options;
    for (const auto& [move, evaluation] : result.options->first)
      options.emplace_back(fields_of(evaluation, to_value(move).as<Value::Record>()));
    fields.emplace_back("options", std::move(options));
  }
  return fields;
}

}  // namespace grundy
