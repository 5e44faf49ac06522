#include "conjecture/automata/by_automata.hpp"

#include <fmt/ranges.h>

#include "conjecture/automata/conditions.hpp"
#include "conjecture/automata/learner.hpp"
#include "conjecture/prove/induction.hpp"

namespace grundy::conjecture {
namespace automata {
namespace {

constexpr Steps least_mona_effort = 3 * billion;
constexpr Steps doubt_percent = 40;  // of the effort, for deciding an automaton that nothing has borne out yet

/// Those in which `read` throws no `Unsupported`. If there is none, it throws what the first threw.
std::vector<Numeration> numerations_that(std::size_t enough, const std::function<void(Numeration)>& read) {
  std::vector<Numeration> found;
  std::optional<Unsupported> first;
  for (const Numeration& numeration : numerations()) {
    try {
      if (found.size() < enough) {
        read(numeration);
        found.push_back(numeration);
      }
    } catch (const Unsupported& unsupported) {
      if (!first) first = unsupported;
    }
  }
  if (first && found.empty()) throw Unsupported(*first);
  return found;
}

/// A proof in one numeration. Each step that fails throws `LeftOpen`.
class Derivation {
 public:
  Derivation(const Statement& statement, Numeration numeration, const Context& context, Steps effort)
      : statement_(&statement),
        context_(&context),
        effort_(std::max(effort, least_mona_effort)),
        translator_(statement, numeration, *context.budget),
        rule_conditions_(rule_conditions(statement, translator_, context.misere())) {}

  /// The claim is its own induction hypothesis.
  void assume_claim() {
    const std::vector<Expr> sides = statement_->sides();
    if (sides.size() == 1) {
      translator_.answer_by(sides[0]);
    } else {
      translator_.answer_by(statement_->is_complete() ? nullptr : sides[0], sides[1]);
    }
    Formula fault = Formula::constant(false);
    for (const Expr& side : sides) fault |= translator_.undefined(*side);
    conditions_ = game_conditions(*statement_, translator_, context_->misere());
    conditions_.insert(conditions_.begin(), {"the claim is defined", translator_.truth(*statement_->domain) & fault});
    proof_.hypothesis = statement_->hypothesis();
  }

  void assume(const Automaton& automaton) {
    translator_.answer_by(automaton.dfa);
    conditions_ = game_conditions(*statement_, translator_, context_->misere());
    proof_.hypothesis = automaton.hypothesis();
    proof_.argument.push_back(fmt::format("The hypothesis, learnt from a table: {}.", automaton.description()));
    proof_.attachments.push_back({"automaton.dot", to_dot(automaton.dfa, automaton.description())});
  }

  /// The step comes first, since that is where a wrong hypothesis fails.
  void induct() {
    std::vector<Condition> all = rule_conditions_;
    all.insert(all.end(), conditions_.begin(), conditions_.end());
    require(all);
    prove_adder(translator_.arithmetic().numeration());
    prove_termination();
    proof_.argument.push_back(fmt::format("By automata, MONA shows that {}.", names_of(all, "; that ")));
  }

  /// That `formula` holds throughout the domain, with its questions answered by the hypothesis.
  std::vector<Condition> corollary(const Expr& formula) {
    const Formula domain = translator_.truth(*statement_->domain);
    const Formula fault = translator_.undefined(*formula);
    return {{"the claim is defined", domain & fault},
            {"the claim follows from the hypothesis", domain & !fault & !translator_.truth(*formula)}};
  }
  void deduce(const Expr& formula) {
    require(corollary(formula));
    proof_.argument.push_back("MONA also shows that the claim follows from the hypothesis.");
  }

  /// The claim's own automaton, for the certificate. The proof does not need it, so any failure leaves it out.
  void draw_claim() {
    const Numeration& numeration = translator_.arithmetic().numeration();
    const auto draw = [&](bool of_values) {
      Translator translator = translator_;
      if (of_values) translator.add_free({statement_->smaller});
      const Expr accepted = of_values ? claim_of(statement_->smaller, false) : ask(Question::lose);
      const Formula formula = translator.truth(*both(statement_->domain, accepted));
      const Automaton automaton{compile(translator, formula, *context_->budget), numeration, unknowns_of(*statement_),
                                of_values};
      proof_.attachments.push_back({"automaton.dot", to_dot(automaton.dfa, automaton.description())});
    };
    if (!statement_->is_complete() || numeration.width() != 1 || statement_->variables.size() >= Learner::max_tracks)
      return;
    const Share aside(2 * least_mona_effort, Share::Kind::aside);
    within(least_mona_effort, *context_->budget, [&] { draw(translator_.values_are_numbers()); });
  }

  Proof conclude() const {
    Proof proof = proof_;
    proof.verdict = Proof::Verdict::proved;
    proof.method = Proof::Method::automata;
    return proof;
  }

 private:
  static std::string names_of(const std::vector<Condition>& conditions, std::string_view separator) {
    return fmt::format("{}", fmt::join(conditions | transform(&Condition::name), separator));
  }

  /// Keeps the script if no condition fails.
  Decision put(const std::string& obligation, const std::function<Decision(const Budget&)>& question) {
    context_->budget->report("proving that " + obligation);
    Decision decision;
    try {
      const Share share(effort_);
      decision = question(*context_->budget);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::limit) throw;
      context_->budget->poll();
      throw LeftOpen{obligation, error.what()};
    }
    if (!decision.failed) proof_.obligations.push_back({obligation, decision.script, "mona", "'unsatisfiable'"});
    return decision;
  }
  Decision put(const Translator& translator, const std::vector<Condition>& conditions) {
    try {
      return put(names_of(conditions, ", "),
                 [&](const Budget& budget) { return decide(translator, conditions, budget); });
    } catch (LeftOpen& open) {
      if (conditions.size() > 2) open.obligation = "the induction step holds";
      throw;
    }
  }

  void require(const std::vector<Condition>& conditions) {
    const Decision decision = put(translator_, conditions);
    if (!decision.failed) return;
    const Condition& condition = conditions[*decision.failed];
    if (!condition.has_position) throw LeftOpen{condition.name, "MONA finds no position in it", std::nullopt, true};
    throw LeftOpen{
        condition.name,
        "it fails at " + (decision.witness ? statement_->show(*decision.witness) : "a position past 64 bits"),
        decision.witness, true};
  }

  void prove_adder(const Numeration& numeration) {
    const std::string obligation = fmt::format("the adder for {} adds", numeration.name());
    if (put(obligation, [&](const Budget& budget) { return decide_adder(numeration, budget); }).failed)
      throw LeftOpen{obligation, "MONA refutes it"};
    proof_.argument.push_back(fmt::format("The adder of the numeration {} is proved by induction.", numeration.name()));
  }

  /// The two commonest rankings need no SMT solver, and work where moves are not linear. They are far cheaper in
  /// binary, whatever the rest of the proof uses.
  void prove_termination() {
    const std::vector<Expr>& fields = statement_->rules.fields;
    for (const std::vector<Expr>& ranks : {std::vector{lang::chain(Op::add, fields)}, fields}) {
      std::optional<Translator> translator;
      Condition ends{"play terminates", Formula::constant(true)};
      const Numeration simplest = numerations_that(1, [&](Numeration numeration) {
        ends.failure =
            translator.emplace(*statement_, numeration, *context_->budget).truth(*stalls(*statement_, ranks));
      })[0];
      if (!translator || put(*translator, {ends}).failed) continue;
      proof_.hypothesis.ranks = ranks;
      if (simplest != translator_.arithmetic().numeration()) prove_adder(simplest);
      proof_.argument.push_back(fmt::format(
          "Play terminates: the fields are bounded below, and every move lowers {}. So assume the hypothesis of all "
          "options.",
          ranks.size() == 1 ? to_string(*ranks[0]) : "them lexicographically"));
      return;
    }
    const SmtSolver solver(*context_, effort_);
    if (!solver.is_installed())
      throw LeftOpen{"play terminates", "the search for a ranking function needs an SMT solver: apt install z3"};
    Argument argument(*statement_, solver, *context_);
    show_termination(argument);
    const Proof ends = argument.conclude(Proof::Method::linear);
    proof_.hypothesis.ranks = ends.hypothesis.ranks;
    proof_.argument.insert(proof_.argument.end(), ends.argument.begin(), ends.argument.end());
    proof_.obligations.insert(proof_.obligations.end(), ends.obligations.begin(), ends.obligations.end());
  }

  const Statement* statement_;
  const Context* context_;
  Steps effort_;
  Translator translator_;
  std::vector<Condition> rule_conditions_;
  std::vector<Condition> conditions_;
  Proof proof_;
};

/// Learns, refutes and learns again from a larger table. `proved` gets the derivation of the automaton that holds.
std::optional<Automaton> search(const Statement& statement, bool of_values, const std::vector<Numeration>& usable,
                                const Context& context, Steps effort, const std::function<bool(const Automaton&)>& fits,
                                const std::function<void(Derivation&)>& proved) {
  const std::vector<Unknown> unknowns = unknowns_of(statement);
  std::optional<Automaton> found;
  std::optional<Derivation> derivation;
  std::vector<std::pair<Dfa, std::optional<std::string>>> tried;  // with why it is open, unless it is refuted
  within(effort, *context.budget, [&] {
    Learner learner(statement, of_values, usable, context);
    while (const std::optional<Learner::Candidate> candidate = learner.next()) {
      Automaton automaton{candidate->dfa, candidate->numeration, unknowns, of_values, statement.assumption};
      const auto is_observed = [&](const std::string& why) {
        automaton.proof.reason = why;
        if (candidate->confirmed && learner.is_exact(*candidate) && fits(automaton)) found = automaton;
        return found.has_value();
      };
      auto known = std::ranges::find(tried, automaton.dfa, [](const auto& entry) -> const Dfa& { return entry.first; });
      if (known != tried.end()) {
        if (known->second && is_observed(*known->second)) return;
        continue;
      }
      std::optional<std::string>& open = tried.emplace_back(automaton.dfa, std::nullopt).second;
      try {
        if (const std::string missing = missing_mona(); !missing.empty()) throw Unsupported(missing);
        derivation.emplace(statement, automaton.numeration, context,
                           candidate->confirmed ? effort : effort / 100 * doubt_percent);
        derivation->assume(automaton);
        derivation->induct();
        automaton.proof = derivation->conclude();
        found = std::move(automaton);
        return;
      } catch (const LeftOpen& left) {
        if (!left.certain) open = fmt::format("it was not shown that {} ({})", left.obligation, left.said);
      } catch (const Unsupported& unsupported) {
        open = fmt::format("the prover cannot reason about {}", unsupported.what());
      }
      if (open && is_observed(*open)) return;
    }
  });
  if (found && found->proved() && derivation) proved(*derivation);
  return found;
}

}  // namespace
}  // namespace automata

std::string Automaton::description() const {
  std::vector<std::string> names;
  names.reserve(unknowns.size() + 1);
  for (const auto& [variable, offset, most] : unknowns)
    names.push_back(offset == 0 ? variable->name : fmt::format("{} + {}", variable->name, -offset));
  if (of_values) names.emplace_back("g");
  return fmt::format("{} an automaton of {} state{} accepts ({}) in the numeration {}, least significant digit first",
                     of_values ? "g is the number for which" : "a position is lost exactly if", states(),
                     states() == 1 ? "" : "s", fmt::join(names, ", "), numeration.name());
}

/// The digits of g are found by following every choice at once. Only one is accepted, so each state needs one.
std::optional<Int> Automaton::at(const Point& point) const {
  const std::vector<Int> weights = numeration.weights();
  std::vector<std::size_t> letters(weights.size());
  std::size_t length = 0;  // of the longest number
  for (std::size_t i = 0; i < unknowns.size(); ++i) {
    const Int number = lang::apply(Op::subtract, point[i], unknowns[i].offset).value_or(-1);
    if (number < 0) return std::nullopt;
    const std::vector<int> digits = automata::digits_of(number, weights);
    length = std::max(length, digits.size());
    for (std::size_t place = 0; place < digits.size(); ++place)
      letters[place] |= static_cast<std::size_t>(digits[place]) << (i * dfa.width);
  }
  if (!of_values) {
    std::size_t state = 0;
    for (const std::size_t letter : std::span(letters).first(length)) state = dfa.next(state, letter);
    return dfa.accepting[state] ? 0 : 1;
  }
  using Key = std::pair<std::size_t, int>;  // a state, and the last digit of g
  std::map<Key, std::vector<int>> reached{{{0, 0}, {}}};
  for (std::size_t place = 0;; ++place) {
    for (const auto& [key, digits] : reached) {
      if (place >= length && dfa.accepting[key.first]) return automata::number_of(digits, weights);
    }
    if (place == letters.size()) return std::nullopt;
    std::map<Key, std::vector<int>> further;
    for (const auto& [key, digits] : reached) {
      for (int digit = 0; digit <= numeration.top_digit(); ++digit) {
        if (numeration.b != 0 && digit == numeration.a && key.second >= numeration.b) continue;  // not greedy
        const std::size_t whole = letters[place] | static_cast<std::size_t>(digit) << (unknowns.size() * dfa.width);
        const auto [entry, is_new] = further.try_emplace({dfa.next(key.first, whole), digit}, digits);
        if (is_new) entry->second.push_back(digit);
      }
    }
    reached = std::move(further);
  }
}

audit::Hypothesis Automaton::hypothesis() const {
  constexpr Int modest = Int{1} << 31;  // no value of such a position that a proof could give is past 64 bits
  const auto value = [automaton = Automaton{dfa, numeration, unknowns, of_values}](const Point& point) {
    const std::optional<Int> found = automaton.at(point);
    return !found && std::ranges::max(point) < modest ? -1 : found;
  };
  return {.of_values = of_values, .table = value, .cost = of_values ? 200 : 12};
}

Proof prove_by_translation(const Statement& statement, const Context& context, Steps effort) {
  std::optional<automata::Derivation> derivation;
  automata::numerations_that(1, [&](automata::Numeration numeration) {
    derivation.emplace(statement, numeration, context, effort).assume_claim();
  });
  try {
    derivation->induct();
    if (statement.corollary) derivation->deduce(statement.corollary);
  } catch (LeftOpen& open) {
    open.certain = open.certain && statement.is_complete();
    throw;
  }
  derivation->draw_claim();
  return derivation->conclude();
}

Proof prove_by_learning(const Statement& statement, const Context& context, Steps effort) {
  using namespace automata;
  const bool of_values = statement.rules.splits() || asks(*statement.claim, Question::g);
  const std::vector<Numeration> usable = numerations_that(SIZE_MAX, [&](Numeration numeration) {
    Derivation trial(statement, numeration, context, effort);
    Automaton nothing{
        {statement.variables.size() + (of_values ? 1 : 0), numeration.width()}, numeration, {}, of_values};
    if (nothing.dfa.tracks() > Learner::max_tracks) throw Unsupported{"so many unknowns in a learnt automaton"};
    nothing.dfa.transitions.resize(nothing.dfa.letters());
    nothing.dfa.accepting = {false};
    trial.assume(nothing);
    trial.corollary(statement.claim);
  });
  std::optional<Proof> proof;
  const auto anything = [](const Automaton& /*automaton*/) { return true; };
  search(statement, of_values, usable, context, effort, anything, [&](Derivation& derivation) {
    derivation.deduce(statement.claim);
    proof = derivation.conclude();
  });
  if (!proof) throw LeftOpen{"the claim follows from an automaton", "none was both learnt from the table and proved"};
  return *proof;
}

std::optional<Automaton> find_automaton(const Statement& statement, bool of_values, const Context& context,
                                        Steps effort, const std::function<bool(const Automaton&)>& fits) {
  try {
    const std::vector<automata::Numeration> all(automata::numerations().begin(), automata::numerations().end());
    return automata::search(statement, of_values, all, context, effort, fits, [](automata::Derivation& /*proved*/) {});
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

Solution solve_by_automata(const Statement& statement, const Point& point, const Automaton* automaton,
                           const Expr& wanted, const std::vector<Expr>& variables, const Context& context,
                           Steps effort) {
  std::optional<automata::Decision> decision;
  const auto ask_in = [&](automata::Numeration numeration) {
    automata::Translator translator(statement, numeration, *context.budget);
    if (automaton != nullptr) translator.answer_by(automaton->dfa);
    for (std::size_t i = 0; i < point.size(); ++i) translator.fix(*statement.variables[i], point[i]);
    for (const automata::Unknown& unknown : automata::unknowns_of(variables, wanted)) translator.add_free(unknown);
    const automata::Condition none{"there is no solution", translator.truth(*wanted)};
    within(effort, *context.budget, [&] { decision = decide(translator, {none}, *context.budget); });
  };
  if (!automata::missing_mona().empty()) return {};
  detail::succeeds(Error::Kind::bad_input, [&] {
    automaton != nullptr ? ask_in(automaton->numeration) : void(automata::numerations_that(1, ask_in));
  });
  if (!decision || !decision->witness) return {.is_impossible = decision && !decision->failed};
  return {Point(decision->witness->end() - std::ssize(variables), decision->witness->end())};
}

}  // namespace grundy::conjecture
