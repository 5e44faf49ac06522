// A program written against <grundy/engine.hpp> of release 1.1. It prints the lines whose expectation fails.
// Its arguments are a b-file of Kayles and a scratch folder.
#include <algorithm>
#include <grundy/engine.hpp>
#include <iostream>
#include <range/v3/view/iota.hpp>
#include <source_location>

namespace {

using grundy::Value;

struct Take {
  int most;
  using State = int;
  auto moves(State n) const { return ranges::views::iota(1, std::clamp(n, 0, most) + 1); }
  static State play(State n, int taken) { return n - taken; }
};

void expect(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds) std::cout << "line " << where.line() << '\n';
}

std::int64_t number(const Value& value) { return value.as<std::int64_t>(); }

void values() {
  const Value value = Value::Record{{"a", Value::List{1, true, "x", Value()}}};
  expect(value["a"].is<Value::List>() && value["a"].as<Value::List>()[3].is_null());
  expect(Value(7).json() == "7");
  expect(grundy::is_binding("n=3") && !grundy::is_binding("n == 3"));
}

void loading(const grundy::Session& session) {
  expect(std::ranges::any_of(session.games(), [](const grundy::GameListing& game) {
    return game.name == "cram" && !game.bindings.empty() && !game.summary.empty() && !game.limits.empty();
  }));
  expect(session.evaluate("2**10 + 1e3") == 2024);
  const grundy::LoadedGame nim = session.load(
      "nim", {.convention = grundy::Convention::misere, .bound = 50, .plain = true, .checkpoint = "", .header = false});
  expect(nim.name() == "nim" && nim.options().plain && !nim.with({}).options().plain);
  expect(nim.fields().at(0).name == "n" && !nim.fields().at(0).is_text);
  grundy::Solver<Take> solver{Take{3}, session};
  expect(solver.grundy(10) == 2 && solver.winning_moves(10).front() == 2);
  try {
    session.load("no such game");
    expect(false);
  } catch (const grundy::Error& error) {
    expect(error.kind() == grundy::Error::Kind::bad_input);
  }
}

void solving(const grundy::Session& session) {
  const grundy::LoadedGame nim = session.load("nim");
  int told = 0;
  const grundy::SolveResult sum = nim.solve({.bindings = {"3", "4"},
                                             .plus = {{.game = session.load("kayles"), .bindings = {"n=5"}}},
                                             .outcome = false,
                                             .explain = true,
                                             .on_evaluation = [&](const grundy::SolveResult&) { ++told; }});
  expect(told == 1 && sum.evaluation.outcome == grundy::Outcome::win && sum.evaluation.grundy == 3);
  expect(!sum.evaluation.margin && sum.evaluation.outcome_name() == std::string("win"));
  expect(sum.all_winning_moves && !sum.by_theorem && sum.theorem.empty() && sum.boards.empty());
  expect(sum.convention == grundy::Convention::normal && number(to_value(sum)["grundy"]) == 3);
  const grundy::Move& move = sum.winning_moves.at(0);
  expect(number(move.move) == 3 && number(move.to["n"]) == 0 && move.part == 0);
  expect(!move.text.empty() && move.label.empty() && !move.score);
  const grundy::Options options = sum.options.value_or(grundy::Options{});
  expect(options.complete && options.omitted.empty() && options.first.at(0).move.part == 0);
  expect(options.first.at(0).evaluation.grundy.has_value());

  const grundy::LoadedGame kayles = session.load("kayles", {.convention = grundy::Convention::misere});
  const grundy::MisereForm form = kayles.solve({.bindings = {"5"}, .form = true}).form.value_or(grundy::MisereForm{});
  expect(grundy::genus_text(form.genus) == "4^146" && !form.tame && form.form.as<Value::List>().size() == 4);

  grundy::Bout bout = nim.play({.bindings = {"n=2"}, .plus = {}});
  expect(bout.position() == "n=2" && bout.moves().size() == 2 && bout.boards().empty() && !bout.points());
  expect(bout.judge(bout.best()).outcome == grundy::Outcome::win);
  bout.make(bout.best());
  expect(bout.moves().empty() && bout.result() == grundy::Outcome::loss);
  bout.undo();
  expect(bout.moves().size() == 2);
}

void tables(const grundy::Session& session) {
  const grundy::LoadedGame game = session.load(Take{3});
  const grundy::TableResult table = game.table({.bindings = {"n=0..9"}, .where = "win", .show = {"n * n"}});
  const grundy::Heading& heading = table.heading;
  expect(table.count == 7 && table.unknown == 0 && heading.names.at(heading.swept.at(0)) == "n");
  expect(heading.bound == 1 && heading.has_values && !heading.has_margins && !heading.sweeps_others);
  expect(number(table.rows.at(3).cells.at(heading.asked.at(0))) == 25 && table.rows.at(3).evaluation.grundy == 1);
  expect(number(to_value(heading, table.rows.at(3))["n"]) == 5 && to_value(table)["rows"].is<Value::List>());
  expect(game.table({.bindings = {"n=0..9"}, .sum = "g"}).sum == 13);
  expect(game.table({.bindings = {"n=0..9"}, .count = true, .outcome = true, .by = "outcome"}).rows.size() == 2);

  std::size_t seen = 0;
  const grundy::RowStream stream{.on_heading = [&](const grundy::Heading&) { seen += 1000; },
                                 .on_row = [&](const grundy::Row&) { ++seen; },
                                 .on_batch =
                                     [&](const grundy::RowBatch& batch) {
                                       expect(batch.fixed.empty() && batch.has_values && batch.more <= 100);
                                       seen += std::min(batch.numbers.size(), batch.values.size());
                                     }};
  expect(session.load("kayles").table({.bindings = {"n=1..100"}, .stream = stream}).rows.empty() && seen == 1100);

  const grundy::CountResult count = game.count({.bindings = {"n=0..3"}, .heaps = 2, .unordered = false, .mod = 100});
  expect(count.win == "12" && count.loss == "4" && to_value(count)["win"].as<std::string>() == "12");
  const grundy::CheckResult laws = game.check({.bindings = {"n=9"}});
  expect(laws.holds() && laws.checked == 10 && !laws.breach && number(to_value(laws)["checked"]) == 10);
  const grundy::CheckResult::Breach breach = session.rules("state n >= 0\ncanonical n % 2\nmove x in 1..2 -> n - x")
                                                 .check({.bindings = {"n=9"}})
                                                 .breach.value_or(grundy::CheckResult::Breach{});
  expect(!breach.law.empty() && !breach.position.empty() && !breach.finding.empty());
}

void claims(const grundy::Session& session, const std::string& bfile, const std::string& folder) {
  const grundy::LoadedGame game = session.rules("param k = 3\nstate n >= 0\nmove x in 1..k -> n - x");
  const grundy::VerifyResult seen = game.verify({.claim = "win",
                                                 .bindings = {"n=0..9"},
                                                 .where = "n > 0",
                                                 .all = true,
                                                 .outcome = true,
                                                 .explain = true,
                                                 .stream = {},
                                                 .show = {"n + 1"}});
  expect(!seen.holds() && seen.checked == 9 && seen.failed == 2 && seen.unknown == 0);
  expect(seen.counterexamples.size() == 2 && seen.counterexample.value_or(grundy::Row{}).options.first.size() == 3);
  expect(seen.heading.asked.size() == 1 && to_value(seen)["verdict"].as<std::string>() == "refuted");
  expect(session.load("kayles").verify({.bfile = bfile}).holds());

  const grundy::GuessResult guess = game.guess({.bindings = {"n=0..60"}, .outcome = false, .certificate = ""});
  const grundy::GuessResult::Pattern pattern = guess.grundy.value_or(grundy::GuessResult::Pattern{});
  expect(pattern.proved && !pattern.method.empty() && pattern.reason.empty() && pattern.assuming == "k=3");
  expect(game.verify({.claim = "g == " + pattern.formula, .bindings = {"n=0..99"}}).holds());
  expect(guess.win && !guess.automaton && guess.fitted + guess.tested >= 61 + guess.beyond && !guess.range.empty());
  expect(to_value(guess)["grundy"]["status"].as<std::string>() == "proved");
  const grundy::GuessResult::Automaton none{};
  expect(!none.of_values && !none.proved && none.states == 0);
  expect((none.numeration + none.description + none.assuming + none.reason).empty());

  const grundy::ProveResult proof =
      game.prove({.claim = "g == n % (k + 1)", .bindings = {}, .assume = "k >= 1", .certificate = folder + "/proof"});
  expect(proof.proved() && !proof.theorem.empty() && !proof.argument.empty() && !proof.proof().empty());
  expect(proof.reason.empty() && to_value(proof)["method"].as<std::string>() == proof.method);
  const grundy::ProveResult wrong = game.prove({.claim = "win", .bindings = {"k=3"}, .outcome = true, .explain = true});
  expect(!wrong.proved() && wrong.counterexample && !wrong.heading.names.empty());
  expect(session.load("divisor").prove("g == ctz(n)").proved());
}

void periods(const grundy::Session& session, const std::string& folder) {
  const grundy::PeriodResult kayles = session.load("kayles").period();
  expect(kayles.proved() && kayles.period == 12 && kayles.preperiod == 71 && kayles.saltus == 0);
  expect(kayles.game == "octal:0.77" && !kayles.theorem.empty() && kayles.along.empty() && kayles.stopped.empty());
  expect(kayles.window.from == 71 && kayles.window.shift == 12 && kayles.window.to < kayles.last_heap);
  expect(kayles.largest == 8 && kayles.largest_at == 27 && kayles.rare && number(to_value(kayles)["period"]) == 12);
  const grundy::Family family = session.load("subtract:1,a")
                                    .period({.bindings = {"a=2..5"},
                                             .max = 1000,
                                             .outcome = false,
                                             .out = folder + "/periods.jsonl",
                                             .as_family = true,
                                             .where = "period == 2",
                                             .stream = {}})
                                    .family.value_or(grundy::Family{});
  expect(family.proved() && family.games == 4 && family.count == 2 && family.rows.size() == 2);
  expect(family.heading.names.at(0) == "game" && family.verdicts.at(0).first == "proved" && !family.text().empty());
}

void quotients(const grundy::Session& session) {
  const grundy::LoadedGame game = session.load("octal:0.75");
  const grundy::QuotientResult all = game.quotient();
  expect(all.proved() && all.whole && all.order == 8 && all.period == 2 && all.preperiod == 8 && !all.family);
  expect(all.game == "octal:0.75" && all.stopped.empty() && all.last_heap && all.positions.empty());
  expect(!all.generators.empty() && !all.relations.empty() && all.p_portion.size() == 2 && all.phi.at(0) == "1");
  expect(all.growth.back().heap == 5 && all.growth.back().order == 8 && all.growth.back().losing == 2);
  const grundy::QuotientResult part = game.quotient(
      {.bindings = {}, .max = 3, .patience = 60, .out = "", .as_family = false, .where = "", .stream = {}});
  expect(!part.proved() && number(to_value(part)["order"]) == 6);
}

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words, words + count);
  const grundy::Session session({.threads = 2,
                                 .memory = std::size_t{1} << 30,
                                 .time_limit = 100,
                                 .on_warning = [](const std::string& text) { std::cout << text << '\n'; },
                                 .on_progress = [](const std::string&) {}});
  session.set_time_limit(200);
  session.cancel();  // no call is in progress
  [[maybe_unused]] const std::string progress = session.progress();
  values();
  loading(session);
  solving(session);
  tables(session);
  claims(session, arguments.at(1), arguments.at(2));
  periods(session, arguments.at(2));
  quotients(session);
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
