#include "conjecture/prove/argument.hpp"

#include <fmt/ranges.h>

namespace grundy::conjecture {

std::optional<LeftOpen> Argument::attempt(const std::string& obligation, const Query& failure,
                                          const std::vector<Expr>& further) {
  context_->budget->report("proving that " + obligation);
  std::vector<Expr> variables = statement_->variables;
  variables.insert(variables.end(), further.begin(), further.end());
  SmtSolver::Answer answer = solver_->solve(failure, variables);
  if (!answer.unsatisfiable) return LeftOpen{obligation, answer.said, answer.model, answer.exact};
  keep({obligation, std::move(answer.script)});
  lemmas_.merge(answer.lemmas);
  return std::nullopt;
}

bool Argument::succeeds_soon(const std::string& obligation, const Query& failure, double share) {
  const SmtSolver solver = solver_->hurried(share);
  Argument hurried(*statement_, solver, *context_);
  const std::optional<LeftOpen> open = hurried.attempt_near(obligation, failure);
  if (open && open->suspect) throw LeftOpen(*open);
  if (open) return false;
  keep(std::move(hurried.proof_.obligations[0]));
  lemmas_.merge(hurried.lemmas_);
  return true;
}

std::optional<LeftOpen> Argument::attempt_near(const std::string& obligation, const Query& failure,
                                               const std::vector<Expr>& further) {
  std::optional<LeftOpen> open = attempt(obligation, failure, further);
  if (!open || !open->suspect || !open->certain) return open;
  for (const Int reach : {100, 10'000}) {
    const auto is_near = [&](Int value) { return -reach <= value && value <= reach; };
    if (std::ranges::all_of(*open->suspect, is_near)) break;
    Query nearer = failure;
    const Expr range = lang::make(Op::range, {lang::number(-reach), lang::number(reach)});
    for (const Expr& variable : statement_->variables)
      nearer.given = both(nearer.given, lang::make(Op::in, {variable, range}));
    std::optional<LeftOpen> again = Argument(*this).attempt(obligation, nearer, further);
    if (again && again->suspect) return again;
  }
  return open;
}

void Argument::require(const std::string& obligation, const Query& failure) {
  if (const std::optional<LeftOpen> open = attempt_near(obligation, failure)) throw LeftOpen(*open);
}

Proof Argument::conclude(Proof::Method method) const {
  Proof proof = proof_;
  proof.verdict = Proof::Verdict::proved;
  proof.method = method;
  if (!lemmas_.empty())
    proof.argument.push_back(fmt::format("Lemmas given to the solver: {}.", fmt::join(lemmas_, "; ")));
  return proof;
}

}  // namespace grundy::conjecture
