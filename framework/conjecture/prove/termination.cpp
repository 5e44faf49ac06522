// The search for a ranking function. It fits one to the moves seen so far, and the solver either confirms it or gives
// a move that does not lower it. The fit is the greedy one of Alias, Darte, Feautrier and Gonnord (2010): take a term
// that no move raises and some lower, set those aside, and go on with the rest.
#include <fmt/ranges.h>

#include "conjecture/prove/branch.hpp"
#include "conjecture/prove/induction.hpp"
#include "lang/algebra/simplify.hpp"

namespace grundy::conjecture {
namespace {

constexpr int max_refutations = 40;
constexpr std::size_t max_weightings = 4000;
constexpr Int far_below = -(Int{1} << 40);  // a floor for games that count up to a limit, or down past 0

/// A term that is said to fall only from values of at least `floor`.
struct Rank {
  Expr term;
  Int floor = 0;
};

/// The statement's variables before a move, and in one part of its result.
struct Step {
  Point from;
  Point to;
};

Expr weighted_sum(const std::vector<Expr>& terms, const std::vector<Int>& weights) {
  Expr sum = number(0);
  for (std::size_t i = 0; i < terms.size(); ++i)
    sum = make(Op::add, {sum, make(Op::multiply, {number(weights[i]), terms[i]})});
  return tidied(sum);
}

/// Plainest first.
std::vector<Expr> usual_terms(const Statement& statement) {
  const std::vector<Expr>& fields = statement.rules.fields;
  const Expr sum = lang::chain(Op::add, fields);
  std::vector<Expr> terms{sum};
  terms.insert(terms.end(), fields.begin(), fields.end());
  terms.insert(terms.end(), {lang::chain(Op::max, fields), lang::chain(Op::min, fields)});
  for (const Expr& field : fields) {
    for (const Expr& top : statement.variables) {
      if (top != field) terms.push_back(make(Op::subtract, {top, field}));
    }
  }
  for (const Expr& top : std::span(statement.variables).first(statement.variables.size() - fields.size()))
    terms.push_back(make(Op::subtract, {top, sum}));
  const auto sizes = fields | transform([](const Expr& field) { return make(Op::abs, {field}); }) | to_vector;
  terms.insert(terms.end(), {lang::chain(Op::add, sizes), make(Op::abs, {sum}), make(Op::negate, {sum})});
  for (const Expr& field : fields) terms.insert(terms.end(), {make(Op::abs, {field}), make(Op::negate, {field})});
  return terms;
}

class RankSearch {
 public:
  explicit RankSearch(Argument& argument)
      : argument_(&argument),
        statement_(&argument.statement()),
        branches_(branches_of(statement_->rules)),
        terms_(usual_terms(*statement_)),
        results_(statement_->after),
        evaluator_(*argument.context().budget) {}

  Expr run() {
    std::vector<Rank> ranks{{terms_[0]}};
    for (int round = 0; round < max_refutations && !ranks.empty(); ++round) {
      const std::optional<LeftOpen> open = argument_->attempt("play terminates", stall(ranks), results_);
      if (!open) {
        explain(ranks);
        return falls(ranks);
      }
      if (!open->suspect) throw LeftOpen(*open);
      const auto split = open->suspect->end() - std::ssize(results_);
      Step& step = steps_.emplace_back(
          Step{{open->suspect->begin(), split}, {open->suspect->begin(), split - std::ssize(results_)}});
      step.to.insert(step.to.end(), split, open->suspect->end());
      ranks = fit();
    }
    throw LeftOpen{"play terminates",
                   fmt::format("no ranking function was found; the last failed at the move from {} to {}",
                               statement_->show(steps_.back().from), statement_->show(steps_.back().to))};
  }

 private:
  Expr falls(const std::vector<Rank>& ranks) const {
    Expr lower = number(0);
    for (auto rank = ranks.rbegin(); rank != ranks.rend(); ++rank) {
      const Expr after = statement_->rules.at(rank->term, results_);
      const Expr drops =
          both(make(Op::less, {after, rank->term}), make(Op::greater_equal, {rank->term, number(rank->floor)}));
      lower = either(drops, both(make(Op::less_equal, {after, rank->term}), lower));
    }
    return lower;
  }

  /// Some move leads to `results_` and does not lower the ranks.
  Query stall(const std::vector<Rank>& ranks) const {
    Query query{both(statement_->domain, negation(falls(ranks))), {number(0)}};
    for (const Branch& branch : branches_) {
      for (const std::vector<Expr>& part : branch.parts) {
        Expr& leads = query.some.emplace_back(branch.possible);
        for (std::size_t i = 0; i < part.size(); ++i) leads = both(leads, make(Op::equal, {results_[i], part[i]}));
      }
    }
    return query;
  }

  std::optional<Int> value_at(const Expr& term, const Point& point) {
    for (std::size_t i = 0; i < point.size(); ++i) evaluator_[statement_->variables[i]->slot()] = point[i];
    return evaluator_.attempt(*term);
  }

  /// The steps that the rank does not lower, or nothing if one raises it.
  std::optional<std::vector<Step>> left_by(const Rank& rank, const std::vector<Step>& steps) {
    std::vector<Step> left;
    for (const Step& step : steps) {
      const std::optional<Int> before = value_at(rank.term, step.from);
      const std::optional<Int> after = value_at(rank.term, step.to);
      if (!before || !after || *after > *before) return std::nullopt;
      if (*after == *before || *before < rank.floor) left.push_back(step);
    }
    return left;
  }

  /// Weights of the fields under which every step falls, by the perceptron's rule, or null.
  Expr weighted_term(const std::vector<Step>& steps) const {
    const std::vector<Expr>& fields = statement_->rules.fields;
    std::vector<Int> weights(fields.size(), 1);
    std::vector<Int> fall(fields.size());
    const auto stalls = [&](const Step& step) {
      constexpr Int steep = 1 << 12;  // so that nothing below overflows
      for (std::size_t i = 0, at = step.from.size() - fields.size(); i < fields.size(); ++i, ++at)
        fall[i] = std::clamp(lang::apply(Op::subtract, step.from[at], step.to[at]).value_or(0), -steep, steep);
      return std::inner_product(weights.begin(), weights.end(), fall.begin(), Int{0}) <= 0;
    };
    for (std::size_t round = 0; round < max_weightings; ++round) {
      if (std::ranges::none_of(steps, stalls)) return weighted_sum(fields, weights);
      for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = std::max<Int>(0, weights[i] + fall[i]);
    }
    return nullptr;
  }

  /// Empty if no ranks fit.
  std::vector<Rank> fit() {
    std::vector<Rank> ranks;
    for (std::vector<Step> steps = steps_; !steps.empty();) {
      std::optional<Rank> best;
      std::vector<Step> fewest = steps;
      const auto offer = [&](const Rank& rank) {
        std::optional<std::vector<Step>> left = left_by(rank, steps);
        if (!left || left->size() >= fewest.size()) return;
        best = rank;
        fewest = std::move(*left);
      };
      for (const Expr& term : terms_) offer({term});
      if (const Expr weighted = best ? nullptr : weighted_term(steps)) offer({weighted});
      for (std::size_t i = 0; !best && i < terms_.size(); ++i) offer({terms_[i], far_below});
      if (!best) return {};
      ranks.push_back(*best);
      steps = std::move(fewest);
    }
    return ranks;
  }

  void explain(const std::vector<Rank>& ranks) const {
    const std::vector<Expr> terms = ranks | transform(&Rank::term) | to_vector;
    const Int floor = std::ranges::min(ranks, {}, &Rank::floor).floor;
    argument_->hypothesis().ranks = terms;
    argument_->say(fmt::format(
        "Play terminates: every move lowers {}{}, from a value of at least {}. So assume the claim of all options.",
        to_string(terms.size() == 1 ? *terms[0] : *make({.op = Op::tuple, .args = terms})),
        terms.size() == 1 ? "" : " lexicographically", floor));
  }

  Argument* argument_;
  const Statement* statement_;
  std::vector<Branch> branches_;
  std::vector<Expr> terms_;
  std::vector<Expr> results_;  // a variable for each field after a move
  std::vector<Step> steps_;
  lang::Evaluator evaluator_;
};

}  // namespace

Expr show_termination(Argument& argument) {
  if (argument.statement().rules.loopy)
    throw Unsupported{"a loopy game, where induction on the length of play does not apply"};
  return RankSearch(argument).run();
}

}  // namespace grundy::conjecture
