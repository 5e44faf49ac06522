#include "conjecture/prove/prove.hpp"

#include <fmt/format.h>

#include "analysis/period.hpp"
#include "conjecture/automata/by_automata.hpp"
#include "conjecture/prove/foundations.hpp"
#include "conjecture/prove/hypotheses.hpp"
#include "conjecture/prove/induction.hpp"
#include "conjecture/prove/periodic_claim.hpp"
#include "conjecture/prove/trials.hpp"
#include "conjecture/smt/linear_form.hpp"
#include "conjecture/verdicts.hpp"
#include "runtime/game_type.hpp"

namespace grundy::conjecture {
namespace {

using Verdict = Proof::Verdict;

constexpr double search_share = 0.1;  // of the effort, for each search of a table

/// The one game that a conjecture is about.
struct Subject {
  Subject(const Trials& trials, const Conjecture& conjecture, const Context& context) {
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
        Int room = longest_list;
        fixed[binding.name] = written(value, binding.variable->depth, room);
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

  /// There is one if there are `rules` or a period theorem.
  std::unique_ptr<audit::Definition> definition(const GameType& type, const Context& context) const {
    if (!game) return audit::define(type.symbolic, constants, *context.budget);
    std::unique_ptr<audit::Definition> defined = definition_of(*game);
    defined->constants.insert(constants.begin(), constants.end());
    return defined;
  }

  /// A long one stays a name, which the prover then refuses.
  static Expr written(const lang::Value& value, int depth, Int& room) {
    if (!value.list) return lang::number(value.number);
    std::vector<Expr> items;
    for (room -= value.list->size(); room >= 0 && std::ssize(items) < value.list->size();)
      items.push_back(written(value.list->at(std::ssize(items)), depth - 1, room));
    return room < 0 ? nullptr : lang::make({.op = lang::Op::list, .args = std::move(items), .depth = depth});
  }

  static constexpr Int longest_list = 256;

  std::map<std::string, Expr> fixed;
  audit::Constants constants;  // the same as values
  std::shared_ptr<Game> game;  // unless some parameter is symbolic
  std::optional<lang::RuleSet> rules;
  std::string no_rules;  // why there are none
  bool has_period_theorem = false;
};

class Prover {
 public:
  Prover(const GameType& type, const Conjecture& conjecture, const Context& context)
      : request_(conjecture), context_(context), trials_(type, request_, context), solver_(context_, request_.effort) {}

  Proof run() {
    try {
      if (!trials_.unknowns().obstacle.empty()) return {.reason = trials_.unknowns().obstacle};
      const Subject subject(trials_, request_, context_);
      search_table({3e2});
      if (is_open() && subject.has_period_theorem) use_period();
      if (is_open() && subject.rules) use_rules(*subject.rules, subject.fixed);
      search_further();
      if (!subject.rules) explain(subject.no_rules + "; test the claim with 'verify'");
      if (std::string objection = audit_verdict(subject); !objection.empty())
        return {.reason = std::move(objection), .is_faulty = true};
    } catch (const Untrusted& solver) {
      return {.reason = solver.message, .is_faulty = true};
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::limit) throw;
      return {.reason = fmt::format("{}; it was {}", error.what(), context_.budget->status())};
    }
    if (trials_.refuted()) return {.verdict = Verdict::refuted, .counterexample = trials_.counterexample()};
    if (is_open() && !trials_.fault().empty())
      proof_.reason += "\nThe claim cannot be evaluated everywhere; restrict it with an assumption. " + trials_.fault();
    return proof_;
  }

 private:
  std::string audit_verdict(const Subject& subject) {
    if (is_open()) return "";
    context_.budget->report("checking the verdict");
    if (trials_.refuted()) {
      Point point;
      for (const auto& [name, value] : trials_.counterexample()) point.push_back(value);
      Probe probe(trials_.type(), trials_.between(point, point), request_, context_);
      return audit_sweep(probe.sweep, {probe.assumed_claim()}, false);
    }
    const std::vector<Point>& examples = trials_.examples();
    return audit_theorem(
        {context_.convention, request_.claim, request_.assumption, proof_.hypothesis, {examples.at(0)}},
        *subject.definition(trials_.type(), context_), *context_.budget);
  }

  bool is_open() const { return proof_.verdict == Verdict::unknown && !trials_.refuted(); }
  /// The first reason stands, since it is that of the most direct method.
  void explain(std::string reason) {
    if (is_open() && proof_.reason.empty()) proof_.reason = std::move(reason);
  }
  engines::Deadline briefly(double shares = 1) const { return {context_, request_.effort * search_share * shares}; }

  /// Boxes of growing size, so that a small counterexample comes first.
  void search_table(const std::vector<double>& sizes) {
    context_.budget->report("looking for a counterexample");
    const engines::Deadline deadline = briefly();
    for (const double positions : sizes) trials_.test_briefly(trials_.box(positions), deadline);
  }

  void search_further() {
    if (is_open() && !std::exchange(searched_further_, true)) search_table({3e3, 3e4});
  }

  void use_period() {
    search_further();
    if (!is_open() || !trials_.fault().empty()) return;
    context_.budget->report("looking for a period");
    const engines::Deadline deadline(context_, request_.effort / 2);
    deadline.attempt([&] {
      Probe origin(trials_.type(), trials_.between({0}, {0}), request_, deadline.context());
      if (!origin.sweep.next()) return;
      Game& game = *origin.sweep.game();
      const analysis::PeriodReport found =
          analysis::find_period(game, analysis::default_last_heap(game), !origin.answers.wants_values());
      if (!found.period || !found.proved()) return;
      const std::optional<Tail> tail =
          claim_tail(origin.assumed_claim(), origin.sweep.scope().find(trials_.unknowns().names[0]), *found.period,
                     origin.sweep.evaluator());
      if (tail) check_tail(found, *tail, origin.answers.wants_values(), deadline.context());
    });
  }

  void check_tail(const analysis::PeriodReport& found, const Tail& tail, bool of_values, const Context& context) {
    const Int last = tail.from + tail.period - 1;
    const std::uint64_t left_out = trials_.test(trials_.between({0}, {last}), context);
    if (trials_.refuted() || !trials_.fault().empty() || trials_.examples().empty() || left_out != 0) return;
    const kernels::Period period = found.period.value_or(kernels::Period{});
    proof_.verdict = Verdict::proved;
    proof_.method = Proof::Method::period;
    proof_.hypothesis = hypothesis_of(found);
    proof_.argument = {
        fmt::format(
            "The {} have period {} from heap {}, by {}: they repeat after {} heaps for all heaps from {} to {}.",
            of_values ? "values" : "outcomes", period.period, period.preperiod, found.theorem, found.window_period,
            found.window_start, found.window_end - 1),
        fmt::format("So from heap {}, whether the claim holds repeats with period {}.", tail.from, tail.period),
        fmt::format("It holds for every heap from 0 to {}.", last)};
  }

  /// For a domain that the small boxes missed.
  void find_example(const Statement& statement) {
    const Expr wanted = both(statement.domain, statement.assumption);
    const SmtSolver::Answer answer = solver_.solve({wanted}, statement.variables);
    if (answer.unsatisfiable)
      throw Error(
          "no position meets the assumption and the game's bounds, so there is nothing to prove; loosen the "
          "assumption");
    lang::Evaluator evaluator(*context_.budget);
    for (std::size_t i = 0; answer.model && i < statement.variables.size(); ++i)
      evaluator[statement.variables[i]->slot()] = (*answer.model)[i];
    if (!answer.model || evaluator.attempt(*wanted).value_or(0) == 0)
      throw LeftOpen{"the domain is not empty", answer.said, std::nullopt};
    constexpr Int nearby = 8;  // a strategy is learnt from the positions around it
    Point last = *answer.model;
    for (Int& value : last) value = lang::apply(lang::Op::add, value, nearby).value_or(value);
    trials_.add_example(*answer.model);
    trials_.test_briefly(trials_.between(*answer.model, last), briefly());
  }

  /// Runs a method of proof, unless the claim is settled or known to be false.
  void attempt(const Statement& statement, const std::function<void(Argument&)>& method) {
    if (!is_open() || !proof_.suspect.empty()) return;
    try {
      Argument argument(statement, solver_, context_);
      method(argument);
    } catch (const Unsupported& unsupported) {
      explain("the prover cannot reason about " + unsupported.what);
    } catch (const LeftOpen& open) {
      if (!statement.corollary) follow_up(statement, open);
    }
  }

  /// Looks for a counterexample where an obligation failed, and otherwise says what happened.
  void follow_up(const Statement& statement, const LeftOpen& open) {
    search_further();
    if (!open.suspect) {
      explain(fmt::format("it was not shown that {} ({})", open.obligation, open.said));
      return;
    }
    const Point& suspect = *open.suspect;
    trials_.test_briefly(trials_.between(suspect, suspect), briefly());
    if (open.option) trials_.test_briefly(trials_.between(*open.option, *open.option), briefly());
    const std::string place =
        open.option ? fmt::format("the move from {} to {}", statement.show(suspect), statement.show(*open.option))
                    : statement.show(suspect);
    if (!open.certain) {
      explain(fmt::format(
          "it was not shown that {}: the prover's lemmas do not rule out a failure at {}, though there may be none",
          open.obligation, place));
      return;
    }
    explain(fmt::format("it is not true that {}: that fails at {}", open.obligation, place));
    if (!statement.is_complete()) return;
    Point first = suspect;  // one of its options may be at fault
    for (Int& field : std::span(first).subspan(trials_.unknowns().symbolic)) field = std::min<Int>(field, 0);
    trials_.test_briefly(trials_.between(first, suspect), briefly());
    if (is_open()) proof_.suspect = trials_.unknowns().at(suspect);
  }

  void use_exact_question(const Statement& statement, const std::vector<Point>& examples) {
    attempt(statement, [&](Argument& argument) {
      if (!is_linear(statement)) return;
      show_foundations(argument, examples[0], statement.sides());
      show_step_exactly(argument);
      proof_ = argument.conclude(Proof::Method::linear);
    });
  }

  void use_strategy(const Statement& statement, const std::vector<Point>& examples) {
    attempt(statement, [&](Argument& argument) {
      if (is_linear(statement)) return;
      show_foundations(argument, examples[0], statement.sides());
      show_step_by_strategy(argument, examples);
      proof_ = argument.conclude(Proof::Method::induction);
    });
  }

  /// With no `effort`, it only translates a claim that is not linear, which is quick. Otherwise it takes any claim,
  /// and may learn an automaton.
  void use_automata(const Statement& statement, engines::Seconds effort) {
    attempt(statement, [&](Argument& /*argument*/) {
      try {
        if (effort.count() > 0 || !is_linear(statement)) proof_ = prove_by_automata(statement, context_, effort);
      } catch (const Unsupported& unsupported) {
        if (effort.count() > 0 && unsupported.what.find("MONA") != std::string::npos)
          proof_.reason += "\nThe prover could not try " + unsupported.what;
      } catch (const LeftOpen& open) {
        if (!open.certain || !open.suspect) return;
        proof_.reason.clear();
        throw;
      }
    });
  }

  void use_rules(const lang::RuleSet& rules, const std::map<std::string, Expr>& fixed) {
    const Statement statement(rules, fixed, request_.claim, request_.assumption);
    if (!solver_.is_installed()) {
      explain(
          fmt::format("an induction needs an SMT solver, and '{}' was not found; install one (apt install z3), or name "
                      "it in GRUNDY_SMT",
                      solver_.program()));
      if (!trials_.examples().empty()) use_automata(statement, request_.effort);
      return;
    }
    if (trials_.examples().empty()) search_further();
    if (trials_.examples().empty()) attempt(statement, [&](Argument& /*argument*/) { find_example(statement); });
    if (trials_.examples().empty()) return;
    use_exact_question(statement, trials_.examples());
    use_automata(statement, {});
    search_further();
    use_strategy(statement, trials_.examples());
    if (!trials_.fault().empty() || rules.loopy) return;
    if (!statement.is_complete()) {
      attempt(statement, [&](Argument& argument) {
        show_by_recurrence(argument, trials_.examples()[0]);
        proof_ = argument.conclude(Proof::Method::induction);
      });
    }
    for (const Hypotheses found = stronger_claims(statement); const Expr& stronger : found.claims) {
      attempt(statement, [&](Argument& /*argument*/) {
        const Statement through(rules, fixed, request_.claim, request_.assumption, stronger);
        use_exact_question(through, found.examples);
        use_strategy(through, found.examples);
      });
    }
    use_automata(statement, request_.effort);
  }

  Hypotheses stronger_claims(const Statement& statement) const {
    constexpr double fitted_positions = 1e3;
    if (!is_open() || !proof_.suspect.empty()) return {};
    if (request_.stronger) return {*request_.stronger, trials_.examples()};
    return guess_hypotheses(trials_.type(), trials_.box(fitted_positions), statement, context_, request_.effort);
  }

  Conjecture request_;
  Context context_;
  Trials trials_;
  SmtSolver solver_;
  bool searched_further_ = false;
  Proof proof_;
};

}  // namespace

GameType without_symmetry(const GameType& type, const Context& context) {
  if (!type.scripted || (type.symbolic->symmetric.empty() && type.symbolic->canonical.empty())) return type;
  lang::RuleSet rules = *type.symbolic;
  rules.symmetric.clear();
  rules.canonical.clear();
  return runtime::scripted_game(type.name, std::move(rules), *context.budget);
}

const char* to_string(Proof::Method method) {
  constexpr std::array names{"period", "linear", "automata", "induction"};
  return names.at(static_cast<std::size_t>(method));
}

std::vector<Binding> bindings_at(const NamedValues& values) {
  std::vector<Binding> bindings;
  for (const auto& [name, value] : values) bindings.push_back(Binding::of(name, {lang::number(value)}));
  return bindings;
}

Proof prove(const GameType& type, const ProofRequest& request, const Context& context) {
  std::vector<std::string> bound;
  bound.reserve(request.bindings.size());
  for (const std::string& argument : request.bindings) bound.push_back(argument.substr(0, argument.find('=')));
  const Unknowns unknowns(type, bound);
  if (!unknowns.obstacle.empty()) return {.reason = unknowns.obstacle};
  Sweep sweep(type, request.bindings, context, Sweep::Over::valid_positions,
              bindings_at(unknowns.at(Point(unknowns.names.size()))));
  Answers answers(sweep);
  Conjecture conjecture{.claim = answers.compile("claim", request.claim),
                        .assumption = answers.compile("assumption", request.assume),
                        .effort = request.effort};
  if (!conjecture.claim) throw Error("the claim is empty; write one such as 'g == n % 4'");
  std::ranges::copy_if(sweep.bindings(), std::back_inserter(conjecture.fixed),
                       [&](const Binding& binding) { return std::ranges::count(bound, binding.name) != 0; });
  return prove(type, conjecture, context);
}

Proof prove(const GameType& type, const Conjecture& conjecture, const Context& context) {
  return Prover(type, conjecture, context).run();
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
