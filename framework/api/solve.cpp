#include <fmt/format.h>

#include "api/beyond_tables.hpp"
#include "api/loaded.hpp"
#include "api/sum.hpp"
#include "api/values.hpp"
#include "conjecture/verdicts.hpp"
#include "runtime/misere/genera.hpp"

namespace grundy {
namespace {

Value::Record fields_of(const Evaluation& evaluation, Value::Record before = {}) {
  before.insert(before.end(),
                {{"outcome", evaluation.outcome_name()}, {"grundy", evaluation.grundy}, {"margin", evaluation.margin}});
  return before;
}

MisereForm form_of(const std::vector<runtime::Term>& terms, detail::Budget& budget) {
  runtime::misere::Genera genera(budget);
  return {genera.genus(terms), genera.is_tame(terms), genera.form(terms)};
}

SolveResult computed_result(runtime::Match& match, const SolveRequest& request, const runtime::Context& context) {
  SolveResult result{.evaluation = api::evaluation_of(match.assess(!request.outcome)),
                     .convention = context.convention,
                     .by_theorem = match.uses_theorem(),
                     .boards = api::boards_of(match)};
  conjecture::require_agreement(conjecture::audit_solution(match));
  if (request.on_evaluation) request.on_evaluation(result);
  if (request.form) result.form = form_of(match.terms(), *context.budget);
  try {
    api::add_winning_moves(match, match.winning_plays(), result);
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
  return loaded_->call(options_, [&](const runtime::Context& context) {
    runtime::Match match = api::sum_of(*this, request.bindings, request.plus, context);
    if (request.form) return computed_result(match, request, context);
    return api::compute_or_prove(match, request, context, computed_result);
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
  Value::List moves;
  for (const Move& move : result.winning_moves) moves.push_back(to_value(move));
  Value::Record fields = fields_of(result.evaluation);
  fields.emplace_back("winning_moves", std::move(moves));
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
