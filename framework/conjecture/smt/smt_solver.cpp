#include "conjecture/smt/smt_solver.hpp"

#include <fmt/format.h>

#include <charconv>

#include "conjecture/smt/lemmas.hpp"
#include "conjecture/smt/linear_form.hpp"
#include "conjecture/verdicts.hpp"
#include "platform/process.hpp"

namespace grundy::conjecture {
namespace {

/// From a reply such as "((n_0 5) (k_1 (- 2)))".
std::optional<lang::Int> value_of(std::string_view reply, const std::string& name) {
  const std::size_t start = reply.find("(" + name + " ");
  if (start == std::string_view::npos) return std::nullopt;
  reply.remove_prefix(start + name.size() + 2);
  const bool negative = reply.starts_with("(- ");
  if (negative) reply.remove_prefix(3);
  lang::Int value = 0;
  if (std::from_chars(reply.data(), reply.data() + reply.size(), value).ec != std::errc()) return std::nullopt;
  return negative ? -value : value;
}

}  // namespace

SmtSolver::SmtSolver(const engines::Context& context, engines::Seconds limit)
    : context_(&context),
      limit_(limit),
      program_(platform::environment(
          "GRUNDY_SMT", !platform::is_installed("z3") && platform::is_installed("cvc5") ? "cvc5" : "z3")) {}

SmtSolver SmtSolver::hurried(double share) const {
  SmtSolver solver = *this;
  solver.limit_ *= share;
  return solver;
}

bool SmtSolver::is_installed() const { return platform::is_installed(program_); }

std::string SmtSolver::run(const std::string& script) const {
  const bool is_cvc = program_.find("cvc", program_.rfind('/') + 1) != std::string::npos;
  const std::vector<std::string> command = is_cvc
                                               ? std::vector<std::string>{program_, "--lang=smt2", "--produce-models"}
                                               : std::vector<std::string>{program_, "-smt2", "-in"};
  std::string reply = fmt::format("gave no answer in {:g} s", limit_.count());
  const engines::Deadline deadline(*context_, limit_);
  deadline.attempt([&] {
    const platform::Finished solver = platform::run_process(command, script, *deadline.context().budget);
    reply = solver.succeeded ? solver.output : "failed: " + solver.output + solver.errors;
  });
  return reply;
}

void SmtSolver::require_honesty(const Query& refuted) const {
  constexpr engines::Seconds ample{60};
  if (*is_trusted_) return;
  SmtSolver patient = *this;
  patient.limit_ = ample;
  const lang::Expr& given = refuted.given;
  const std::string reply =
      patient.run(smt_script({lang::number(1), {given, lang::make(lang::Op::logical_not, {given})}}, {}));
  if (reply != "sat\n") {
    throw Untrusted{fmt::format(
        "the SMT solver {} finds no solution to a problem that has one, so nothing that it says is a proof; install it "
        "again, or name another in GRUNDY_SMT",
        program_)};
  }
  *is_trusted_ = true;
}

SmtSolver::Answer SmtSolver::solve(Query query, const std::vector<lang::Expr>& variables) const {
  Answer answer;
  std::vector<lang::Expr> formulas;
  query.each_formula([&](lang::Expr& formula) {
    formulas.push_back(formula = linearize(formula));
    answer.exact = answer.exact && !lang::contains(*formula, is_opaque);
  });
  answer.script =
      smt_script(query, answer.exact ? std::vector<lang::Expr>{} : lemma_instances(formulas, answer.lemmas));
  const std::string reply = run(answer.script);
  answer.unsatisfiable = reply == "unsat\n";  // a solver goes on after an error, so nothing else will do
  if (answer.unsatisfiable) require_honesty(query);
  if (reply != "sat\n") {
    answer.said = fmt::format(
        "{} {}", program_,
        reply == "unknown\n" ? "could not decide it" : reply.substr(0, std::min<std::size_t>(reply.find('\n'), 200)));
    return answer;
  }
  answer.said = "it may fail where numbers pass 64 bits";
  const auto is_used = [&](const lang::Expr& variable) {
    return answer.script.find("(declare-const " + smt_name(*variable) + " ") != std::string::npos;
  };
  std::string names;
  for (const lang::Expr& variable : variables) names += is_used(variable) ? " " + smt_name(*variable) : "";
  const std::string values = names.empty() ? "" : run(answer.script + "(get-value (" + names + "))\n");
  std::vector<lang::Int> model;
  for (const lang::Expr& variable : variables) {
    const std::optional<lang::Int> value = is_used(variable) ? value_of(values, smt_name(*variable)) : 0;
    if (!value) return answer;
    model.push_back(*value);
  }
  answer.model = std::move(model);
  return answer;
}

}  // namespace grundy::conjecture
