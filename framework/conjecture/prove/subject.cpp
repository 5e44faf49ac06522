#include "conjecture/prove/subject.hpp"

#include "conjecture/verdicts.hpp"
#include "sweep/bindings/stored.hpp"

namespace grundy::conjecture {

Subject::Subject(const Trials& trials, const Conjecture& conjecture, const Context& context) {
  const Unknowns& unknowns = trials.unknowns();
  const GameType& type = trials.type();
  const Point origin(unknowns.names.size());
  Probe probe(type, trials.between(origin, origin), conjecture, context);
  if (std::ranges::any_of(probe.sweep.bindings(), &Binding::sweeps)) {
    throw Error(
        "'prove' takes one value for a parameter; leave it out to prove the claim for all values, and restrict those "
        "with an assumption");
  }
  probe.sweep.next_game();
  for (const Binding& binding : probe.sweep.bindings()) {
    if (std::ranges::count(unknowns.names, binding.name) == 0) {
      if (!binding.variable) continue;
      const lang::Value& value = constants[binding.name] = probe.sweep.evaluator().value(*binding.variable);
      Int room = 256;  // a longer list stays a name, which the prover then refuses
      fixed[binding.name] = sweep::literal(value, binding.variable->depth, room);
    } else if (probe.sweep.is_in_game_name(binding)) {
      no_rules = type.full_name() + " is another game at each position, and a proof is about one game";
      return;
    }
  }
  no_rules = type.full_name() + " has no symbolic rules to reason about, as a rules file would";
  if (type.symbolic && type.symbolic->scores()) no_rules = "the prover does not read scores";
  if (type.symbolic && !type.symbolic->scores()) rules = *type.symbolic;
  if (unknowns.symbolic != 0) return;
  game = probe.sweep.game();
  if (!type.symbolic) rules = heap_twin(*game);
  has_period_theorem = analysis::period_theorem(*game).has_value();
}

std::unique_ptr<audit::Definition> Subject::definition(const GameType& type, const Context& context) const {
  if (!game) return audit::define(type.symbolic, constants, *context.budget);
  std::unique_ptr<audit::Definition> defined = definition_of(*game);
  defined->constants.insert(constants.begin(), constants.end());
  return defined;
}

std::optional<Statement> statement_of(const GameType& type, const Conjecture& conjecture, const Context& context) {
  const Trials trials(type, conjecture, context);
  if (!trials.unknowns().obstacle.empty()) return std::nullopt;
  const Subject subject(trials, conjecture, context);
  if (!subject.rules) return std::nullopt;
  return Statement(*subject.rules, subject.fixed, conjecture.claim ? conjecture.claim : lang::number(1),
                   conjecture.assumption);
}

std::string audit_hypothesis(const GameType& type, const Conjecture& conjecture, const audit::Hypothesis& hypothesis,
                             bool is_proved, const Context& context) {
  const Subject subject(Trials(type, conjecture, context), conjecture, context);
  return audit_theorem({context.convention, nullptr, conjecture.assumption, hypothesis, {}, is_proved},
                       *subject.definition(type, context), *context.budget);
}

}  // namespace grundy::conjecture
