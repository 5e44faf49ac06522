#include "lang/algebra/facts.hpp"

namespace grundy::lang {
namespace {

constexpr Int largest_bound = Int{1} << 40;  // a larger one would soon overflow, and is seldom needed
constexpr std::size_t max_inequalities = 200;
constexpr int max_splits = 4;

Int coefficient(const Linear& value, const Linear::Term& term) {
  const auto found = value.terms().find(term);
  return found == value.terms().end() ? 0 : found->second;
}

/// The unknown whose elimination makes the fewest new inequalities.
Linear::Term cheapest_unknown(const std::vector<Linear>& values) {
  std::map<Linear::Term, std::pair<int, int>> signs;
  for (const Linear& value : values) {
    for (const auto& [term, times] : value.terms()) ++(times > 0 ? signs[term].first : signs[term].second);
  }
  return std::ranges::min_element(signs, {}, [](const auto& entry) { return entry.second.first * entry.second.second; })
      ->first;
}

bool has_no_solution(std::vector<Linear> values) {
  while (values.size() <= max_inequalities) {
    for (Linear& value : values) {
      if (value.is_constant() && value.constant() < 0) return true;
      value = value.reduced();
    }
    std::erase_if(values, [](const Linear& value) { return value.is_constant(); });
    if (values.empty()) break;
    const Linear::Term unknown = cheapest_unknown(values);
    std::vector<Linear> rest;
    for (const Linear& lower : values) {
      const Int times = coefficient(lower, unknown);
      if (times == 0) rest.push_back(lower);
      for (const Linear& upper : std::span(values).first(times > 0 ? values.size() : 0)) {
        if (const Int other = coefficient(upper, unknown); other < 0) rest.push_back(lower * -other + upper * times);
      }
    }
    values = std::move(rest);
  }
  return false;
}

}  // namespace

Facts Facts::with(const Linear& value) const {
  Facts more = *this;
  more.values_.push_back(value);
  return more;
}

Facts Facts::with(const Expr& condition) const {
  Facts more = *this;
  more.ranges_.assume(condition);
  more.assume(condition);
  return more;
}

void Facts::assume(const Expr& condition) {
  const std::vector<Expr>& args = condition->args;
  const Op list = condition->op == Op::in ? args[1]->op : Op::number;
  if (condition->op == Op::logical_and) {
    for (const Expr& operand : args) assume(operand);
  } else if (condition->op == Op::greater_equal) {
    values_.push_back(Linear(args[0]) - Linear(args[1]));
  } else if (condition->op == Op::logical_or) {
    alternatives_.emplace_back(args[0], args[1]);
  } else if (condition->op == Op::not_equal) {
    alternatives_.emplace_back(make(Op::less, args), make(Op::greater, args));
  } else if (list == Op::divisors || list == Op::digits || list == Op::primefactors || list == Op::primes) {
    values_.push_back(Linear(args[1]->args[0]) - Linear(args[0]));
  } else if (const Expr plainer = in_plainer_terms(condition)) {
    assume(plainer);
  }
}

void Facts::describe(const Expr& atom) {
  const Linear value(atom);
  const Range range = ranges_.of(atom);
  if (range.low >= -largest_bound && range.low <= largest_bound)
    values_.push_back(value - Linear(static_cast<Int>(range.low)));
  if (range.high >= -largest_bound && range.high <= largest_bound)
    values_.push_back(Linear(static_cast<Int>(range.high)) - value);
  if (const std::optional<Cases> cases = cases_of(*atom)) {
    const auto is = [&](const Expr& condition, const Linear& result) {
      return make(Op::logical_and, {condition, make(Op::equal, {atom, result.formula()})});
    };
    alternatives_.emplace_back(is(cases->condition, cases->first), is(negation(cases->condition), cases->second));
    for (const Linear& operand : {cases->first, cases->second}) {
      if (atom->op != Op::choose) values_.push_back(atom->op == Op::min ? operand - value : value - operand);
    }
  } else if (is_unary(atom->op) || is_binary(atom->op)) {
    describe_operator(atom);
  }
}

void Facts::describe_operator(const Expr& atom) {
  const Linear value(atom);
  const Linear a(atom->args.front());
  const Linear b(atom->args.back());
  const auto least = [&](const Expr& operand) {
    return static_cast<Int>(std::clamp<Int128>(ranges_.of(operand).low, -1, 2));
  };
  const Int least_a = least(atom->args.front());
  const Int least_b = least(atom->args.back());
  const auto given = [&](bool condition, const Linear& fact) {
    if (condition) values_.push_back(fact);
  };
  switch (atom->op) {
    case Op::divide:
      given(least_a >= 0 && least_b >= 1, a - value * least_b);
      if (!b.is_constant() || least_b < 1) break;
      given(true, a - value * b.constant());
      given(true, value * b.constant() + b - Linear(1) - a);
      break;
    case Op::modulo:
      given(least_b >= 1, b - Linear(1) - value);
      given(least_a >= 0 && least_b >= 1, a - value);
      break;
    case Op::multiply:
      given(least_a >= 0 && least_b >= 0, value - a * least_b);
      given(least_a >= 0 && least_b >= 0, value - b * least_a);
      break;
    case Op::power:
      given(least_a >= 2 && least_b >= 0, value - b - Linear(1));
      given(least_a >= 0 && least_b >= 1, value - a);
      break;
    case Op::isqrt:
    case Op::ilog2:
    case Op::popcount: given(least_a >= 0, a - value); break;
    case Op::spf:
    case Op::gcd: given(least_a >= 1, a - value); break;
    case Op::fib: given(true, value + Linear(1) - a); break;
    case Op::fact: given(true, value - a); break;
    default: break;
  }
}

bool Facts::refute(int splits) {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Linear value = values_[i];
    for (const auto& [term, times] : value.terms()) {
      if (described_.insert(term.key).second) describe(term.atom);
    }
  }
  if (has_no_solution(values_)) return true;
  if (splits == 0 || alternatives_.empty()) return false;
  const auto [first, second] = alternatives_.back();
  alternatives_.pop_back();
  return with(first).refute(splits - 1) && with(second).refute(splits - 1);
}

bool Facts::are_contradictory() const {
  try {
    return Facts(*this).refute(max_splits);
  } catch (const Unsupported&) {
    return false;
  }
}

bool Facts::imply(const Linear& value) const {
  if (value.is_never_negative(ranges_) || with(Linear(-1) - value).are_contradictory()) return true;
  // isqrt(a) >= m follows from a >= m * m, and ilog2(a) >= m from a >= 2 ** m.
  return std::ranges::any_of(value.terms(), [&](const auto& entry) {
    const Expr& atom = entry.first.atom;
    if (entry.second != 1 || (atom->op != Op::isqrt && atom->op != Op::ilog2)) return false;
    const Expr m = (Linear(atom) - value).formula();
    const Expr inverse = atom->op == Op::isqrt ? make(Op::multiply, {m, m}) : make(Op::power, {number(2), m});
    return with(Linear(inverse) - Linear(1) - Linear(atom->args[0])).are_contradictory();
  });
}

bool Facts::imply(const Expr& condition) const {
  if (condition->op == Op::greater_equal) return imply(Linear(condition->args[0]) - Linear(condition->args[1]));
  Facts opposite = *this;
  opposite.assume(negation(condition));
  return opposite.are_contradictory();
}

}  // namespace grundy::lang
