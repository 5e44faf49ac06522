#include "conjecture/smt/script.hpp"

#include <fmt/format.h>

#include "conjecture/smt/script.hpp"
#include "lang/eval/evaluator.hpp"
#include "lang/syntax/parser.hpp"
#include "lang/tree/scope.hpp"
#include "platform/process.hpp"
#include "tests/unit/lang/random_formula.hpp"

namespace grundy::tests {
namespace {

using lang::Expr;
using lang::Int;
using lang::make;
using lang::number;
using lang::Op;

std::string random_linear_formula(Dice& dice, int depth) {
  if (depth == 0) return dice.pick<std::string>({"a", "b", "a", "b", "(a - 7)", "(3 - b)", "5", "(-2)"});
  const std::string left = random_linear_formula(dice, depth - 1);
  const std::string right = random_linear_formula(dice, dice.between(0, depth - 1));
  const int constant = dice.pick({2, 3, 4, 7, 1, -1, -3});
  switch (dice.between(0, 5)) {
    case 0:
    case 1: return fmt::format("(({} + {}) {} {})", left, dice.between(-9, 9), dice.pick({'/', '%'}), constant);
    case 2: return fmt::format("({} * {})", constant, left);
    case 3: return fmt::format("{}({}, {})", dice.pick({"min", "max"}), left, right);
    case 4: return fmt::format("(({} % 4) {} ({} % 8))", left, dice.pick({"xor", "&", "|"}), right);
    default: return fmt::format("({} {} {})", left, dice.pick({"+", "-", "<", "==", "or"}), right);
  }
}

/// Questions for one run of a solver, each with the answer that the evaluator implies.
class SmtExam {
 public:
  SmtExam() {
    a_ = scope_.declare("a");
    b_ = scope_.declare("b");
  }

  /// The script must allow the formula's value at a point, and if nothing is abstracted, no other.
  void add(const std::string& text, Int a, Int b) {
    const Expr formula = scope_.resolve(lang::Parser({"test", text}).whole());
    evaluator_[0] = a;
    evaluator_[1] = b;
    const std::optional<Int> value = evaluator_.attempt(*formula);
    if (!value) return;
    const Expr linear = conjecture::linearize(formula);
    const Expr a_is = make(Op::equal, {a_, number(a)});
    const Expr b_is = make(Op::equal, {b_, number(b)});
    const Expr right = make(Op::equal, {linear, number(*value)});
    const std::string place = fmt::format("{} at a={} b={}", text, a, b);
    ask({both(both(a_is, b_is), right)}, "sat", place);
    if (lang::contains(*linear, conjecture::is_opaque)) return;
    ask({both(both(a_is, b_is), negation(right))}, "unsat", place);
    if (++exact_ % 4 != 0) return;
    ask({a_is, {}, {{{b_}, both(b_is, right)}}}, "unsat", "with b bound, " + place);
    ask({a_is, {}, {{{b_}, both(b_is, negation(right))}}}, "sat", "with b bound, " + place);
  }

  void check(const std::vector<std::string>& solver) {
    const platform::Finished run = platform::run_process(solver, scripts_, budget_);
    std::istringstream replies(run.output);
    for (const auto& [wanted, place] : answers_) {
      std::string reply;
      std::getline(replies, reply);
      CAPTURE(solver[0], place, run.errors);
      REQUIRE(reply == wanted);
    }
  }

  int exact() const { return exact_; }

 private:
  void ask(const conjecture::Query& query, const std::string& answer, const std::string& place) {
    scripts_ += conjecture::smt_script(query, {}) + "(reset)\n";
    answers_.emplace_back(answer, place);
  }

  lang::Scope scope_;
  Expr a_;
  Expr b_;
  detail::Budget budget_{1 << 26};
  lang::Evaluator evaluator_{budget_};
  std::string scripts_;
  std::vector<std::pair<std::string, std::string>> answers_;
  int exact_ = 0;
};

TEST_CASE("the SMT text of a formula agrees with the evaluator", "[smt]") {
  Dice dice(11);
  SmtExam exam;
  for (int round = 0; round < 120; ++round) {
    const std::string text = round % 2 == 0 ? random_formula(dice, 2) : random_linear_formula(dice, 3);
    const int a = dice.between(-12, 12);
    exam.add(text, a, dice.between(-12, 12));
  }
  CHECK(exam.exact() > 60);
  exam.check({"z3", "-smt2", "-in"});
  exam.check({"cvc5", "--lang=smt2", "--strict-parsing"});
}

}  // namespace
}  // namespace grundy::tests
