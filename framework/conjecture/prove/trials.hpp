// Tries a conjecture on positions, with the real solver. Nothing else refutes a claim.
#pragma once

#include "conjecture/prove/proof.hpp"

namespace grundy::conjecture {

/// What a proof ranges over: the parameters that are not bound, then the fields.
struct Unknowns {
  Unknowns(const GameType& type, const Arguments& bound);

  NamedValues at(const Point& point) const;

  std::vector<std::string> names;
  std::size_t symbolic = 0;
  std::string obstacle;  // why there can be no proof, if one of them is no number
};

/// A sweep with the claim and the assumption in its slots.
struct Probe {
  Probe(const GameType& type, const std::vector<Binding>& bindings, const Conjecture& conjecture,
        const Context& context);

  Expr assumed_claim() const { return assume ? lang::make(Op::implies, {assume, claim}) : claim; }

  Sweep sweep;
  Answers answers;
  Expr assume;
  Expr claim;
};

class Trials {
 public:
  /// The conjecture and the context must outlive it.
  Trials(const GameType& type, const Conjecture& conjecture, const Context& context);

  const GameType& type() const { return type_; }
  const Unknowns& unknowns() const { return unknowns_; }

  /// The sweep with each unknown over its range.
  std::vector<Binding> between(const Point& first, const Point& last) const;
  /// A sweep of about so many positions near the origin.
  std::vector<Binding> box(double positions) const;

  /// Goes through the positions until one refutes the claim. Returns how many the game left out.
  std::uint64_t test(const std::vector<Binding>& sweep);
  /// The same for a share of the conjecture's effort.
  void test_briefly(const std::vector<Binding>& sweep);

  const NamedValues& counterexample() const { return counterexample_; }
  bool refuted() const { return !counterexample_.empty(); }
  /// Positions that meet the assumption.
  const std::vector<Point>& examples() const { return examples_; }
  void add_example(Point point) { examples_.push_back(std::move(point)); }
  /// The first that evaluating the claim met.
  const std::string& fault() const { return fault_; }

 private:
  GameType type_;
  const Conjecture* conjecture_;
  const Context* context_;
  Unknowns unknowns_;
  NamedValues counterexample_;
  std::vector<Point> examples_;
  std::string fault_;
};

}  // namespace grundy::conjecture
