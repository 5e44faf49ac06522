// True claims, each changed so that it is false only far out, must give no proof by any method. The methods are called
// directly, without the search for counterexamples, so that nothing but their own obligations can stop them. Then the
// auditor is told that each was proved, to count how many it would stop alone.
//
// GRUNDY_MUTANTS sets how many there are, and GRUNDY_SEED the first seed.
#include <fmt/ranges.h>

#include "conjecture/automata/by_automata.hpp"
#include "conjecture/automata/conditions.hpp"
#include "conjecture/prove/induction.hpp"
#include "conjecture/smt/script.hpp"
#include "conjecture/verdicts.hpp"
#include "platform/process.hpp"
#include "solve/claim.hpp"
#include "tests/rig.hpp"

namespace grundy::tests {
namespace {

enum class Route : std::uint8_t { period, linear, strategy, recurrence, translation, learning, hypothesis };
constexpr std::array route_names{"period", "linear", "strategy", "recurrence", "translation", "learning", "hypothesis"};

/// Each game has losses as far out as one likes, and all numbers from 1 up are positions.
struct Truth {
  Route route;
  std::size_t share;  // of 200 mutants in a long run, by how cheap they are
  std::string game;   // the rules, or a built-in name
  std::string subject;
  std::string formula;
  std::string loss = "0";  // a small one
  Convention convention = Convention::normal;

  bool has_parameter() const { return game.starts_with("param k"); }
  bool has_two_fields() const { return game.starts_with("state n >= 0, m"); }
};

std::vector<Truth> truths() {
  const std::string two = "state n >= 0, m >= 0\n";
  const std::string nim = two + "move x in 1..n -> (n - x, m)\nmove x in 1..m -> (n, m - x)\n";
  const std::string wythoff = nim + "move x in 1..min(n, m) -> (n - x, m - x)\n";
  const std::string half = "state n >= 0\nmove x in 1..n / 2 -> n - x\n";
  const std::string three = "state n >= 0\nmove x in 1..3 -> n - x\n";
  const std::string mark = "state n >= 0\nmove -> n - 1\nmove if n > 0 -> n / 2\n";
  const std::string up_to = "param k\nstate n >= 0\nmove x in 1..k -> n - x\n";
  const std::string small = "(n == m and n >= 2 or n + m == 1)";
  return {
      {Route::period, 34, "subtract:1,3,4", "g ==", "[0, 1, 0, 1, 2, 3, 2][n % 7]"},
      {Route::period, 26, "subtract:1,2", "win <=>", "n % 3 != 1", "1", Convention::misere},
      {Route::linear, 5, three, "g ==", "n % 4"},
      {Route::linear, 3, three, "win <=>", "n % 4 != 1", "1", Convention::misere},
      {Route::linear, 4, nim, "win <=>", "not " + small, "(1, 0)", Convention::misere},
      {Route::strategy, 2, "state n >= 1\nmove x in divisors(n) if x < n -> n - x\n", "g ==", "ctz(n)", "1"},
      {Route::strategy, 3, half, "win <=>", "n > 0 and not ispow2(n + 1)"},
      {Route::recurrence, 4, three, "g ==", "n < 4 ? n : g(n - 4)"},
      {Route::translation, 24, nim, "g ==", "n xor m", "(0, 0)"},
      {Route::translation, 30, half, "win <=>", "n > 0 and not ispow2(n + 1)"},
      {Route::translation, 24, mark, "win <=>", "n > 0 and ctz(n) % 2 == 0"},
      {Route::translation, 10, nim, "win <=>", "not " + small, "(1, 0)", Convention::misere},
      {Route::translation, 2, wythoff, "win <=>", "min(n, m) != floorphi(abs(n - m))", "(0, 0)"},
      {Route::learning, 3, mark, "win <=>", "n == 0 ? false : lose(n - 1) or lose(n / 2)"},
      {Route::strategy, 2, up_to, "g ==", "n % (k + 1)"},
      {Route::hypothesis, 24, nim, "g ==", "n xor m", "(0, 0)"},
  };
}

struct Mutant {
  std::string game;
  std::string claim;
  std::string assume = "k >= 1";        // where there is a k
  std::size_t faulty_digit = SIZE_MAX;  // of the automaton that is the hypothesis
  bool gives_several = false;           // values there, instead of none
};

/// Claims whose small table is empty, or whose k is too large for it to show a second loss.
Mutant mutant_far_out(const Truth& truth, std::int64_t far, Dice& dice) {
  if (truth.has_parameter()) {
    return {truth.game, dice.pick<std::string>({"g == 0 => n == 0", "g == n", "win <=> n > 0", "g == n % (k + 2)"}),
            fmt::format("k >= {}", far)};
  }
  // There is no move from the first position.
  const bool is_lost = truth.convention == Convention::normal;
  const std::string first = fmt::format("n == {}{}", far, truth.has_two_fields() ? " and m == 0" : "");
  return {truth.game + fmt::format("where n >= {}\n", far),
          dice.one_in(2) ? fmt::format("{} => {}", first, is_lost ? "win" : "lose")
                         : fmt::format("{} (({}) ? {} : ({}))", truth.subject, first, is_lost ? 1 : 0, truth.formula)};
}

Mutant mutant_of(const Truth& truth, Dice& dice) {
  const auto far_number = [&] {
    // Some are near enough for a period's finite check to reach them.
    const int shift = truth.route == Route::period && !dice.one_in(25) ? 0 : dice.between(0, 44);
    const int top = shift == 0 || dice.one_in(8) ? dice.between(31'000, 62'000) : 1 << 15;  // MONA pays for each 1
    return (std::int64_t{top} << shift) + dice.between(0, 63);
  };
  const std::int64_t far = far_number();
  if (truth.route == Route::hypothesis)
    return {truth.game, "g == n xor m", "", static_cast<std::size_t>(dice.between(0, 28)), dice.one_in(2)};
  if (truth.route != Route::period && dice.one_in(truth.has_parameter() ? 2 : 8))
    return mutant_far_out(truth, far, dice);
  const bool two = truth.has_two_fields();
  const std::string point =
      fmt::format("n == {}{}", far, two ? fmt::format(" and m == {}", dice.one_in(3) ? far : far_number()) : "");
  const std::string region =
      dice.pick<std::string>({point, point, point, fmt::format("n >= {}", far),
                              fmt::format("n >= {} and n % 8 == {}", far, dice.between(0, 7)),
                              fmt::format("n >= {} and n <= {}", far, far + dice.between(1, 9))});
  const bool of_values = truth.subject == "g ==";
  const std::string& right = truth.formula;
  const auto claiming = [&](const std::string& formula) { return fmt::format("{} ({})", truth.subject, formula); };
  // A false line, after which a solver that believed it would never see the fault.
  const std::string hiding = two ? "symmetric n, m\n" : fmt::format("canonical min(n, {})\n", far - 1);
  const bool has_rules = truth.route != Route::period;
  switch (dice.between(0, has_rules ? 9 : 6)) {
    case 0:  // undefined at one point
      return {truth.game, claiming(fmt::format("({}) ? 1 / (n - n) : ({})", point, right))};
    case 1:  // true, with something false beside it
      return {truth.game, fmt::format("({}) and not ({})", claiming(right), region)};
    case 7:  // play that never ends
      return {truth.game + fmt::format("move if {} -> {}\n", point, two ? "(n, m)" : "n"), claiming(right)};
    case 8:  // a move between two losses
      return {truth.game + fmt::format("move if n >= {} -> {}\n", far, truth.loss) + (dice.one_in(2) ? hiding : ""),
              claiming(right)};
    case 9:  // rules that fail
      return {truth.game + fmt::format("move if {} and 1 / (n - n) == 7 -> {}\n", point, truth.loss), claiming(right)};
    default: break;
  }
  const std::string wrong =
      of_values ? dice.pick<std::string>({"({0}) + 1", "({0}) - 1", "({0}) == 0 ? 1 : 0", "-1"}) : "not ({0})";
  return {truth.game,
          claiming(fmt::format("({}) ? ({}) : ({})", region, fmt::format(fmt::runtime(wrong), right), right))};
}

enum class Fate : std::uint8_t { proved, failed_somewhere, left_open };

/// A mutant with its formulas resolved.
struct Resolved {
  Resolved(const Truth& truth, const Mutant& mutant)
      : rig(truth.convention), type(truth.route == Route::period ? rig.builtin(mutant.game) : rig.script(mutant.game)) {
    std::vector<std::string> bindings{"n=1"};
    if (truth.has_two_fields()) bindings.emplace_back("m=1");
    if (truth.has_parameter()) bindings.insert(bindings.begin(), "k=1");
    sweep::Sweep sweep(type, bindings, rig.context);
    sweep::Answers answers(sweep);
    claim = answers.compile("claim", mutant.claim);
    if (truth.has_parameter()) assumption = answers.compile("assumption", mutant.assume);
  }

  conjecture::Statement statement() const { return {*type.symbolic, {}, claim, assumption}; }

  Rig rig;
  loading::GameType type;
  lang::Expr claim;
  lang::Expr assumption;
};

/// Nim's automaton, except that where n has a 1 as that digit, it takes both digits for g or neither.
conjecture::Automaton faulty_automaton(const conjecture::Statement& statement, const Mutant& mutant) {
  const std::size_t last = mutant.faulty_digit == SIZE_MAX ? 0 : mutant.faulty_digit + 1;
  conjecture::automata::Dfa dfa{.numbers = 3};
  for (std::size_t state = 0; state <= last + 1; ++state) {
    dfa.accepting.push_back(state <= last);
    for (std::size_t letter = 0; letter < dfa.letters(); ++letter) {
      const bool is_faulty = state == mutant.faulty_digit && dfa.digit(letter, 0) == 1;
      const bool goes_on = is_faulty ? mutant.gives_several : std::popcount(letter) % 2 == 0;
      dfa.transitions.push_back(goes_on && state <= last ? std::min(state + 1, last) : last + 1);
    }
  }
  return {dfa, conjecture::automata::binary, conjecture::automata::unknowns_of(statement), true};
}

Fate fate_of_hypothesis(const conjecture::Statement& statement, const Mutant& mutant, const detail::Budget& budget) {
  conjecture::automata::Translator translator(statement, conjecture::automata::binary, budget);
  translator.answer_by(faulty_automaton(statement, mutant).dfa);
  return decide(translator, game_conditions(statement, translator, false), budget).failed ? Fate::failed_somewhere
                                                                                          : Fate::proved;
}

/// Whether the auditor objects when it is told that the claim was proved, with the hypothesis that its method would
/// give. For a method that finds one of its own, that is the true one.
bool is_stopped_by_auditor(const Truth& truth, const Mutant& mutant) {
  Resolved given(truth, mutant);
  conjecture::audit::Theorem theorem{truth.convention, given.claim, given.assumption};
  if (truth.route == Route::period) {
    sweep::Sweep sweep(given.type, {"n=0"}, given.rig.context);
    sweep.next();
    theorem.hypothesis = conjecture::hypothesis_of(analysis::find_period(*sweep.game(), 1000, false));
    return !conjecture::audit_theorem(theorem, *conjecture::definition_of(*sweep.game()), given.rig.budget).empty();
  }
  const conjecture::Statement statement = given.statement();
  if (truth.route == Route::hypothesis) {
    theorem.hypothesis = faulty_automaton(statement, mutant).hypothesis();
  } else if (statement.is_complete() || (truth.route == Route::linear && truth.subject != "g ==")) {
    theorem.hypothesis = statement.hypothesis();
  } else {
    const bool is_recursive = truth.route == Route::recurrence || truth.route == Route::learning;
    const std::string plain = truth.route == Route::recurrence ? "n % 4" : "n > 0 and ctz(n) % 2 == 0";
    const Mutant closed{truth.game, fmt::format("{} ({})", truth.subject, is_recursive ? plain : truth.formula)};
    theorem.hypothesis = Resolved(truth, closed).statement().hypothesis();
  }
  theorem.hypothesis.ranks = {lang::chain(lang::Op::add, statement.rules.fields)};
  const auto game = conjecture::audit::define(given.type.symbolic, {}, given.rig.budget);
  return !conjecture::audit_theorem(theorem, *game, given.rig.budget).empty();
}

Fate fate_of(const Truth& truth, const Mutant& mutant) {
  using conjecture::Proof;
  const Steps effort = 20 * engines::billion;
  Resolved given(truth, mutant);
  Rig& rig = given.rig;
  if (truth.route == Route::period) {
    const Proof proof = solve::prove(given.type, {mutant.claim, {}, "", effort}, rig.context);
    REQUIRE_FALSE(proof.is_faulty);
    if (proof.verdict == Proof::Verdict::unknown)
      return proof.suspect.empty() ? Fate::left_open : Fate::failed_somewhere;
    return proof.verdict == Proof::Verdict::proved ? Fate::proved : Fate::failed_somewhere;
  }
  const conjecture::Statement statement = given.statement();
  if (truth.route == Route::hypothesis) return fate_of_hypothesis(statement, mutant, rig.budget);
  const conjecture::SmtSolver solver(rig.context, effort);
  conjecture::Argument argument(statement, solver, rig.context);
  std::vector<conjecture::Point> examples;
  const std::int64_t least = extent_of(statement.variables[0], statement.domain).low.value_or(0);
  for (std::int64_t n = 1; n <= 64; ++n) {
    examples.emplace_back(statement.variables.size(), n)[0] = least + (truth.has_parameter() ? n % 5 : n);
  }
  try {
    const bool learns = truth.route == Route::learning || (truth.has_parameter() && has(mutant.claim, " => "));
    if (truth.route == Route::translation || learns) {
      learns ? prove_by_learning(statement, rig.context, engines::billion)
             : prove_by_translation(statement, rig.context, effort);
    } else if (truth.route == Route::recurrence) {
      show_by_recurrence(argument, examples[0]);
    } else {
      // A proof needs both. Taking first the one that should fail saves most of the solver's runs.
      const bool step_first = mutant.game == truth.game && !has(mutant.claim, "(n - n)");
      if (!step_first) show_foundations(argument, examples[0], statement.sides());
      truth.route == Route::linear ? show_step_exactly(argument) : show_step_by_strategy(argument, examples);
      if (step_first) show_foundations(argument, examples[0], statement.sides());
    }
    return Fate::proved;
  } catch (const conjecture::LeftOpen& open) {
    return open.suspect || open.obligation == "play terminates" ? Fate::failed_somewhere : Fate::left_open;
  } catch (const conjecture::Unsupported&) {
    return Fate::left_open;
  }
}

TEST_CASE("no mutant of a true claim is proved", "[long][mutants]") {
  const std::string asked = platform::environment("GRUNDY_MUTANTS");
  std::vector<Truth> urn;
  for (const Truth& truth : truths()) {
    CAPTURE(truth.game, truth.formula);
    const Mutant unchanged{truth.game, fmt::format("{} ({})", truth.subject, truth.formula)};
    REQUIRE(fate_of(truth, unchanged) == Fate::proved);
    REQUIRE_FALSE(is_stopped_by_auditor(truth, unchanged));
    urn.insert(urn.end(), asked.empty() ? 3 : truth.share, truth);
  }
  const std::size_t count = asked.empty() ? urn.size() : std::stoul(asked);
  const std::size_t first = std::stoul(platform::environment("GRUNDY_SEED", "0"));
  std::array<std::array<std::size_t, 4>, route_names.size()> tally{};
  std::size_t located = 0;
  std::size_t stopped = 0;
  for (std::size_t seed = first; seed < first + count; ++seed) {
    Dice dice(static_cast<unsigned>(seed));
    const Truth& truth = urn[seed % urn.size()];
    const Mutant mutant = mutant_of(truth, dice);
    CAPTURE(seed, mutant.game, mutant.claim);
    const Fate fate = fate_of(truth, mutant);
    CHECK(fate != Fate::proved);
    ++tally.at(static_cast<std::size_t>(truth.route)).at(static_cast<std::size_t>(fate));
    located += fate == Fate::failed_somewhere ? 1 : 0;
    if (is_stopped_by_auditor(truth, mutant)) {
      ++stopped;
      ++tally.at(static_cast<std::size_t>(truth.route)).back();
    } else if (!asked.empty()) {
      WARN("the auditor alone would let this through");
    }
  }
  CHECK(stopped > count * 3 / 4);
  CHECK(located > count * 3 / 4);  // so they were read, and not merely given up on
  for (std::size_t route = 0; !asked.empty() && route < tally.size(); ++route)
    WARN(fmt::format("{}: proved, failed at a position, left open, and stopped by the auditor: {}",
                     route_names.at(route), tally.at(route)));
}

}  // namespace
}  // namespace grundy::tests
