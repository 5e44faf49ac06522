#include "conjecture/prove/strategy.hpp"

#include <bitset>
#include <random>

#include "conjecture/fit/term_bank.hpp"

namespace grundy::conjecture {
namespace {

constexpr std::size_t max_fitted = 192;
constexpr std::size_t max_picks = 8;
constexpr std::size_t move_bank_size = 4000;
using Examples = std::bitset<max_fitted>;

std::vector<TermBank::Wrapper> move_wrappers() {
  const auto two_to = [](const Expr& exponent) { return make(Op::power, {number(2), exponent}); };
  const auto highest_bit = [](Int value, std::size_t /*row*/) {
    return value < 1 ? std::nullopt
                     : std::optional(static_cast<Int>(std::bit_floor(static_cast<std::uint64_t>(value))));
  };
  return {TermBank::with_constant(Op::add, 1),
          TermBank::with_constant(Op::subtract, 1),
          TermBank::with_constant(Op::multiply, 2),
          TermBank::with_constant(Op::divide, 2),
          TermBank::with_constant(Op::divide, 3),
          TermBank::function(Op::spf, 1),
          {two_to, [](Int value, std::size_t /*row*/) { return lang::apply(Op::power, 2, value); }, 1},
          {[=](const Expr& value) { return two_to(make(Op::ilog2, {value})); }, highest_bit, 1}};
}

/// As in Nim: how far each summand of an xor or an equation is from making the total 0, or `smaller`.
void add_balances(const Node& pair, const Expr& smaller, std::vector<Expr>& terms) {
  std::vector<Expr> summands;
  for (const Expr& side : pair.args) std::ranges::copy(lang::unchain(Op::bit_xor, side), std::back_inserter(summands));
  std::erase_if(summands, [](const Expr& summand) { return summand->op == Op::number || asks_anything(*summand); });
  for (std::size_t lowered = 0; summands.size() > 1 && lowered < std::min(summands.size(), max_picks); ++lowered) {
    std::vector<Expr> others = summands;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(lowered));
    const Expr rest = lang::chain(Op::bit_xor, others);
    for (const Expr& left : {rest, make(Op::bit_xor, {smaller, rest})})
      terms.push_back(make(Op::subtract, {summands[lowered], left}));
  }
}

/// The arithmetic inside a claim is what its strategy is most likely made of.
void add_subterms(const Expr& formula, const Expr& smaller, std::vector<Expr>& terms) {
  if ((formula->op == Op::bit_xor || formula->op == Op::equal || formula->op == Op::not_equal) &&
      formula->arg(0).depth == 0)
    add_balances(*formula, smaller, terms);
  const bool computes =
      (lang::is_unary(formula->op) || lang::is_binary(formula->op)) && !lang::traits(formula->op).truth;
  if (formula->op == Op::number || (computes && !asks_anything(*formula))) terms.push_back(formula);
  if (formula->op == Op::list || formula->op == Op::comprehension) return;
  for (const Expr& arg : formula->args) add_subterms(arg, smaller, terms);
}

}  // namespace

Strategist::Strategist(const Statement& statement, const std::vector<Branch>& branches, Expr need, Goal goal,
                       const Budget& budget)
    : statement_(&statement),
      need_(std::move(need)),
      goal_(std::move(goal)),
      budget_(&budget),
      evaluator_(budget),
      variables_(statement.variables) {
  variables_.push_back(statement.smaller);
  for (const Branch& branch : branches) {
    if (branch.variables.size() <= 1) (branch.variables.empty() ? moves_ : open_).push_back(branch);
  }
  unrolled_ = moves_.size();
}

std::optional<Int> Strategist::value_at(const Node& formula, const Point& example) {
  for (std::size_t i = 0; i < variables_.size(); ++i) evaluator_[variables_[i]->slot()] = example[i];
  return evaluator_.attempt(formula);
}

void Strategist::learn(const Point& example) {
  if (holds(*need_, example)) examples_.push_back(example);
}

const std::vector<Branch>& Strategist::propose() {
  std::vector<Point> open = examples_;
  for (const Branch& move : std::span(moves_).first(unrolled_)) {
    const Expr works = both(move.possible, goal_(move));
    std::erase_if(open, [&](const Point& example) { return holds(*works, example); });
  }
  if (open.size() > max_fitted) {  // keep the first, the latest and a spread of the others
    constexpr std::ptrdiff_t ends = 32;
    std::rotate(open.begin(), open.end() - ends, open.end());
    std::shuffle(open.begin() + 2 * ends, open.end(), std::mt19937(static_cast<unsigned>(attempts_)));
    open.resize(max_fitted);
  }
  if (!open.empty() && !open_.empty()) cover(std::move(open));
  ++attempts_;
  return moves_;
}

/// A greedy set cover of the examples by pairs of a branch and a term.
void Strategist::cover(std::vector<Point> open) {
  std::vector<Expr> leaves{number(0), number(1), number(2), number(3)};
  leaves.insert(leaves.end(), variables_.begin(), variables_.end());
  add_subterms(statement_->claim, statement_->smaller, leaves);
  std::vector<TermBank::Term> seeds;
  for (const Expr& leaf : leaves) {
    TermBank::Term& seed = seeds.emplace_back(TermBank::Term{leaf, 1, {}});
    for (const Point& example : open) seed.values.push_back(TermBank::narrowed(value_at(*leaf, example)));
  }
  std::vector<Op> operators{Op::subtract, Op::add, Op::modulo};
  if (lang::contains(*statement_->claim, [](const Node& node) { return node.op == Op::bit_xor; }))
    operators.push_back(Op::bit_xor);
  std::vector<TermBank::Wrapper> wrappers = move_wrappers();
  // It is often simpler to say what a move leaves than what it takes.
  for (std::size_t i = 0; i + 1 < variables_.size(); ++i) {
    wrappers.push_back({[&, i](const Expr& left) { return make(Op::subtract, {variables_[i], left}); },
                        [&, i](Int left, std::size_t row) { return lang::apply(Op::subtract, open[row][i], left); }});
  }
  TermBank bank(std::move(wrappers), operators, *budget_);
  bank.grow(std::move(seeds), move_bank_size);

  struct Offer {
    const Branch* branch;
    const TermBank::Term* term;
    Examples solves;
  };
  std::vector<Offer> offers;
  for (const Branch& branch : open_) {
    const Expr works = both(branch.possible, goal_(branch));
    const std::size_t first = offers.size();
    for (const TermBank::Term& term : bank.terms()) offers.push_back({&branch, &term, {}});
    for (std::size_t row = 0; row < open.size(); ++row) {
      budget_->poll(15'000);
      std::map<Int, bool> known{{TermBank::undefined, false}};
      for (Offer& offer : std::span(offers).subspan(first)) {
        const auto [entry, fresh] = known.emplace(offer.term->values[row], false);
        evaluator_[branch.variables[0]->slot()] = entry->first;
        if (fresh) entry->second = holds(*works, open[row]);
        offer.solves[row] = entry->second;
      }
    }
  }
  // Attempts alternate between the fewest moves and the simplest.
  Examples solved;
  const auto merit = [&](const Offer& offer) {
    const auto gain = static_cast<double>((offer.solves & ~solved).count());
    return attempts_ % 2 == 0 ? gain / (offer.term->cost + 8) : gain / (offer.term->cost * offer.term->cost);
  };
  for (std::size_t picks = 0; picks < max_picks; ++picks) {
    const Offer& best = *std::ranges::max_element(offers, {}, merit);
    if (merit(best) == 0) break;
    solved |= best.solves;
    Branch move = best.branch->with(0, best.term->formula);
    if (std::ranges::count(moves_, move.describe(), &Branch::describe) == 0) moves_.push_back(std::move(move));
  }
}

}  // namespace grundy::conjecture
