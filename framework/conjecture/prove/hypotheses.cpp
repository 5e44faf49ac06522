// Guesses claims that could carry an induction where the user's own is too weak.
#include "conjecture/fit/observations.hpp"
#include "conjecture/prove/induction.hpp"

namespace grundy::conjecture {
namespace {

Observations observe_values(Sweep& sweep, const Statement& statement, const Budget& budget) {
  Observations data;
  for (const Expr& variable : statement.variables)
    data.variables.push_back(lang::variable(variable->name, data.variables.size()));
  data.fields = statement.rules.fields.size();
  lang::Evaluator evaluator(budget);
  while (sweep.next()) {
    Point point;
    for (const Expr& variable : statement.variables) {
      point.push_back(sweep.evaluator().number(*sweep.scope().find(variable->name)));
      evaluator[variable->slot()] = point.back();
    }
    if (evaluator.attempt(*statement.domain).value_or(0) == 0) continue;
    data.add(point, static_cast<Int>(sweep.game()->assess(sweep.state(), true).grundy.value_or(0)));
  }
  data.fitted = fitted_rows(data.points.size());
  return data;
}

void fit(const Observations& values, const Statement& statement, const Budget& budget, Hypotheses& found) {
  found.examples = values.points;
  if (values.points.empty()) return;
  const auto propose = [&](const Observations& data) {
    for (const Candidate& candidate : fit_formulas(data, {}, budget))
      found.claims.push_back(claim_of(candidate.formula, data.truth_valued));
  };
  if (!asks(*statement.claim, Question::g) && !statement.rules.splits()) {
    Observations wins = values;
    wins.truth_valued = true;
    for (Int& result : wins.results) result = result != 0 ? 1 : 0;
    propose(wins);
  }
  propose(values);
}

}  // namespace

Hypotheses guess_hypotheses(const GameType& type, const std::vector<Binding>& box, const Statement& statement,
                            const Context& context, Steps effort) {
  context.budget->report("looking for a stronger claim");
  Hypotheses found;
  const auto search = [&] {
    Sweep sweep(type, Arguments({}, box), context, Sweep::Over::valid_positions);
    fit(observe_values(sweep, statement, *context.budget), statement, *context.budget, found);
  };
  // The rules may fail where the claim does not look.
  detail::succeeds(Error::Kind::bad_input, [&] { within(effort, *context.budget, search); });
  return found;
}

}  // namespace grundy::conjecture
