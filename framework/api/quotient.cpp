#include "misere/quotient.hpp"

#include <fmt/format.h>

#include "api/family.hpp"
#include "api/values.hpp"
#include "conjecture/verdicts.hpp"
#include "sweep/bindings/terms.hpp"

namespace grundy {
namespace {

constexpr double family_patience = 10;  // seconds; a game whose quotient is infinite would hold up all the others

Value words_to_value(const std::vector<std::string>& words) {
  return words | transform(api::null_if_empty) | to_vector;
}

std::vector<std::string> words_of_value(const Value& list) {
  const auto text = [](const Value& word) { return word.is_null() ? "" : word.as<std::string>(); };
  return list.as<Value::List>() | transform(text) | to_vector;
}

/// From a line of a result file. Throws, with the reason only, if it is damaged.
QuotientResult quotient_of_line(const Value& line) {
  const auto count = [](const Value& record, const char* name) { return api::count_in(record, name).value_or(0); };
  QuotientResult result{.game = line["game"].as<std::string>(),
                        .whole = line["verdict"].as<std::string>() == "proved",
                        .stopped = line["stopped"].is_null() ? "" : line["stopped"].as<std::string>(),
                        .order = count(line, "order"),
                        .generators = words_of_value(line["presentation"]["generators"]),
                        .relations = words_of_value(line["presentation"]["relations"]),
                        .p_portion = words_of_value(line["p_portion"]),
                        .phi = words_of_value(line["phi"]),
                        .last_heap = count(line, "last_heap"),
                        .period = count(line, "period"),
                        .preperiod = count(line, "preperiod")};
  for (const Value& step : line["growth"].as<Value::List>())
    result.growth.push_back({count(step, "heap"), count(step, "order"), count(step, "losing")});
  if (!result.whole && (result.period != 0 || line["verdict"].as<std::string>() != "partial"))
    throw Error("its verdict does not match its other fields");
  if (count(line, "losing") != std::ssize(result.p_portion)) throw Error("its P-portion does not have its size");
  return result;
}

/// Whether the bindings, or the game itself, name a position and not a game of heaps.
bool names_a_position(const loading::GameType& type, const Bindings& bindings) {
  const std::vector<loading::Field> fields = loading::state_fields(type.table);
  if (fields.size() != 1 || fields[0].type->kind != GRUNDY_INTEGER || type.table.start != nullptr) return true;
  if (type.scripted && type.symbolic->start.at(0)) return true;
  return std::ranges::any_of(bindings, [&](const std::string& binding) {
    return !sweep::is_binding(binding) || binding.substr(0, binding.find_first_of(" =")) == fields[0].name;
  });
}

/// Runs `find()`, with the steps of so many seconds if they are given.
template <class Find>
QuotientResult within(std::optional<double> seconds, Find find) {
  const Share share(seconds ? engines::steps_in(*seconds) : engines::all_steps);
  return find();
}

QuotientResult of_position(const detail::Loaded& game, const QuotientRequest& request, const Context& context) {
  if (request.max || !request.out.empty() || request.as_family || !request.where.empty()) {
    throw Error(
        "the quotient of one position has no last heap, family or result file; those need a game of one heap, with "
        "that heap unbound");
  }
  if (game.session->follows()) return {};
  sweep::Summands summands(context);
  summands.add(game.type, request.bindings);
  const std::vector<sums::Term> terms = summands.take();
  QuotientResult result =
      within(request.patience, [&] { return misere::quotient_of_followers(terms, *context.budget); });
  conjecture::require_agreement(conjecture::audit_quotient(result, *terms[0].game, terms, false));
  result.game = game.type.full_name();
  return result;
}

QuotientResult of_heaps(const detail::Loaded& game, const QuotientRequest& request, const Context& context) {
  // One game that the whole run's time limit stops still has its answer, but the study then ends in an error.
  std::optional<QuotientResult> alone;
  const auto solve = [&](sweep::Sweep& games, std::size_t max) -> analysis::Study::Findings {
    const bool many = games.is_family();
    QuotientResult result = within(many ? request.patience.value_or(family_patience) : request.patience, [&] {
      return misere::quotient_of_heaps(*games.game(), max, *games.context().budget);
    });
    conjecture::require_agreement(conjecture::audit_quotient(result, *games.game(), {}, many));
    result.game = games.game_name();
    many ? games.context().budget->poll() : void(alone = result);
    if (!request.out.empty() && to_value(result).json().size() > analysis::ResultFile::max_line_bytes / 2) {
      games.context().warn(
          fmt::format("the line of {} leaves out phi and the relations, which are too long", result.game));
      result.phi.clear();
      result.relations.clear();
    }
    return {to_value(result), result.stopped.empty() ? max : static_cast<std::size_t>(result.last_heap.value_or(0))};
  };
  const auto max = [&](sweep::Sweep& games) {
    return request.max ? static_cast<std::size_t>(*request.max) : misere::default_last_heap(*games.game());
  };
  const api::FamilyRequest wanted{.bindings = &request.bindings,
                                  .out = request.out,
                                  .as_family = request.as_family,
                                  .where = request.where,
                                  .stream = &request.stream,
                                  .verdicts = {"proved", "partial"},
                                  .columns = {"verdict", "order", "losing", "preperiod", "period", "last_heap"},
                                  .numbers = {"order", "losing", "period", "preperiod", "last_heap"}};
  try {
    auto found = run_study(game, {"quotient", max, solve, quotient_of_line}, wanted, context);
    if (const Value* const line = std::get_if<Value>(&found)) return alone ? *alone : quotient_of_line(*line);
    return {.family = std::get<Family>(std::move(found))};
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::limit || !alone || request.as_family || !request.where.empty()) throw;
    return *alone;
  }
}

}  // namespace

QuotientResult LoadedGame::quotient() const { return quotient({}); }

QuotientResult LoadedGame::quotient(const QuotientRequest& request) const {
  if (request.max.value_or(0) < 0) throw Error("the last heap cannot be negative");
  if (const double patience = request.patience.value_or(1); !(patience > 0 && patience <= 1e9))
    throw Error("the time for each game must be more than 0 and at most 10^9 seconds");
  GameOptions options = options_;
  options.convention = Convention::misere;
  if (!options.checkpoint.empty()) throw Error("a checkpoint cannot hold a quotient; keep it in a result file");
  return loaded_->call(options, [&](const Context& context) {
    return (names_a_position(loaded_->type, request.bindings) ? of_position : of_heaps)(*loaded_, request, context);
  });
}

Value to_value(const QuotientResult& result) {
  if (result.family) return to_value(*result.family);
  using api::only;
  Value::List growth;
  for (const auto& [heap, order, losing] : result.growth)
    growth.emplace_back(Value::Record{{"heap", heap}, {"order", order}, {"losing", losing}});
  return Value::Record{{"verdict", result.whole ? "proved" : "partial"},
                       {"order", result.order},
                       {"losing", result.p_portion.size()},
                       {"period", only(result.period != 0, result.period)},
                       {"preperiod", only(result.period != 0, result.preperiod)},
                       {"last_heap", result.last_heap},
                       {"stopped", api::null_if_empty(result.stopped)},
                       {"presentation", Value::Record{{"generators", words_to_value(result.generators)},
                                                      {"relations", words_to_value(result.relations)}}},
                       {"p_portion", words_to_value(result.p_portion)},
                       {"phi", words_to_value(result.phi)},
                       {"positions", only(!result.last_heap, words_to_value(result.positions))},
                       {"growth", std::move(growth)}};
}

}  // namespace grundy
