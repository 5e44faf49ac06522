// A proof while it is being made. Each step is an obligation: a query that must have no solution.
#pragma once

#include "conjecture/prove/proof.hpp"
#include "conjecture/smt/smt_solver.hpp"

namespace grundy::conjecture {

/// Thrown for an obligation that was not discharged.
struct LeftOpen {
  std::string obligation;
  std::string said;                // why not, if there is no suspect
  std::optional<Point> suspect{};  // where it seems to fail: `Statement::variables`, and perhaps more
  bool certain = false;            // that it fails there, since nothing was abstracted
  std::optional<Point> option{};   // of the suspect, if a move is at fault
};

class Argument {
 public:
  /// All three must outlive it. A copy goes on from the steps so far.
  Argument(const Statement& statement, const SmtSolver& solver, const Context& context)
      : statement_(&statement), solver_(&solver), context_(&context) {}

  const Statement& statement() const { return *statement_; }
  const SmtSolver& solver() const { return *solver_; }
  const Context& context() const { return *context_; }

  void say(std::string step) { proof_.argument.push_back(std::move(step)); }
  /// For the auditor.
  audit::Hypothesis& hypothesis() { return proof_.hypothesis; }
  /// For one that another program has discharged.
  void keep(Proof::Obligation obligation) { proof_.obligations.push_back(std::move(obligation)); }

  /// Keeps the obligation if its `failure` has no solution. A suspect ends with the values of the `further` variables.
  std::optional<LeftOpen> attempt(const std::string& obligation, const Query& failure,
                                  const std::vector<Expr>& further = {});
  /// As `attempt`, with a suspect that is as near the origin as it can quickly be brought.
  std::optional<LeftOpen> attempt_near(const std::string& obligation, const Query& failure,
                                       const std::vector<Expr>& further = {});
  /// With a share of the solver's steps. False if that is not enough; throws `LeftOpen` if the obligation fails.
  bool succeeds_soon(const std::string& obligation, const Query& failure, double share);
  /// Throws `LeftOpen` unless it succeeds.
  void require(const std::string& obligation, const Query& failure);
  /// For a failure at some position of the domain.
  void require(const std::string& obligation, const Expr& failure) {
    require(obligation, Query{both(statement_->domain, failure)});
  }

  Proof conclude(Proof::Method method) const;

 private:
  const Statement* statement_;
  const SmtSolver* solver_;
  const Context* context_;
  Proof proof_;
  std::set<std::string> lemmas_;
};

}  // namespace grundy::conjecture
