// The operators and functions of the language that automata can compute, besides sums and comparisons.
#include <fmt/format.h>

#include "conjecture/automata/arithmetic.hpp"
#include "conjecture/smt/script.hpp"

namespace grundy::conjecture::automata {
namespace {

constexpr Int max_listed_remainders = 4;  // as constants, they can be factors
constexpr Int max_size_divisor = 64;
constexpr Int max_exponent_shift = 12;  // 2 ** (k + 12) is 4096 * 2 ** k

Unsupported no_automaton(Op op) {
  return Unsupported(fmt::format("this use of '{}' in an automaton", lang::traits(op).text));
}

/// -1 - a, whose bits are those of a, inverted.
Affine complement(const Affine& a) { return a * -1 - 1; }

Term mapped(const Term& term, const std::function<Affine(const Affine&)>& function) {
  return then(term, [&](const Affine& value) { return Term{{function(value)}}; });
}

Term negated(const Term& term) {
  return mapped(term, [](const Affine& value) { return value * -1; });
}

Term constant_or_undefined(std::optional<Int> value, bool may_be_undefined) {
  if (!value && !may_be_undefined) throw Unsupported{"a constant past 64 bits"};
  return value ? Term{{Affine{*value}}} : Term{};
}

}  // namespace

bool is_total(Op op) {
  for (const Op total : {Op::add, Op::subtract, Op::negate, Op::multiply, Op::min, Op::max, Op::abs, Op::bit_and,
                         Op::bit_or, Op::bit_xor, Op::floorphi, Op::isfib, Op::ispow2, Op::iff, Op::logical_not}) {
    if (op == total) return true;
  }
  return lang::is_comparison(op);
}

void Arithmetic::require(const Numeration& needed, Op op) const {
  if (numeration_ != needed) throw no_automaton(op);
}

Term Arithmetic::such_that(Kind kind, const std::function<Formula(const Affine&)>& property) {
  const std::size_t variable = declare(kind);
  const Affine value = Affine::of(variable);
  return where(property(value), {{value, Formula::constant(true), {variable}}});
}

/// In the pattern, {0} is the natural number `argument` and {1} is the new variable.
Term Arithmetic::such_that(Kind kind, const Affine& argument, std::string_view pattern) {
  return such_that(kind, [&](const Affine& result) {
    return holds(natural(argument), [&](const Affine& atom) {
      return Formula(fmt::format(fmt::runtime(pattern), tracks(atom), tracks(result)));
    });
  });
}

Term Arithmetic::divide(const Affine& a, Int divisor) {
  if (divisor == 0) return {};
  if (divisor < 0) return divide(a * -1, (Affine{divisor} * -1).constant);
  const auto quotient = [&](const Affine& dividend) {
    return such_that(Kind::number, [&](const Affine& q) {
      const Term rest = such_that(Kind::number, [&](const Affine& r) { return compare(Op::less, r, {divisor}); });
      return holds(rest, [&](const Affine& r) { return is_zero(q * divisor + r - dividend); });
    });
  };
  return quotient(a) | mapped(quotient(complement(a)), complement);
}

Term Arithmetic::remainder(const Affine& a, Int divisor) {
  if (divisor == 0) return {};
  if (divisor < 0) return negated(remainder(a * -1, (Affine{divisor} * -1).constant));
  if (has_sizes(a)) return remainder_of_size(a, divisor);
  Affine reduced{lang::apply(Op::modulo, a.constant, divisor).value_or(0)};
  for (const auto& [variable, coefficient] : a.coefficients)
    reduced = reduced + Affine::of(variable) * (coefficient % divisor);
  const auto leaves = [&](const Affine& r) {
    const Term any = such_that(Kind::number, [](const Affine& /*q*/) { return Formula::constant(true); });
    return holds(any, [&](const Affine& q) {
      const Formula above = is_zero(reduced - r - q * divisor);
      return least_of(reduced) ? above : above | is_zero(reduced - r + q * divisor);
    });
  };
  if (divisor > max_listed_remainders)
    return such_that(Kind::number, [&](const Affine& r) { return compare(Op::less, r, {divisor}) & leaves(r); });
  Term cases;
  for (Int r = 0; r < divisor; ++r) cases = std::move(cases) | where(leaves({r}), {{Affine{r}}});
  return cases;
}

Term Arithmetic::remainder_of_size(const Affine& a, Int divisor) {
  if (a.coefficients.size() > 1 || divisor > max_size_divisor) throw no_automaton(Op::modulo);
  const auto [variable, coefficient] = *a.coefficients.begin();
  const auto states = static_cast<std::size_t>(divisor);
  Dfa counter;
  for (std::size_t state = 0; state < states; ++state)
    counter.transitions.insert(counter.transitions.end(), {state, (state + 1) % states});
  Term cases;
  for (Int r = 0; r < divisor; ++r) {
    const std::string predicate = fmt::format("has_{}_modulo_{}", r, divisor);
    counter.accepting.assign(states, false);
    counter.accepting[static_cast<std::size_t>(r)] = true;
    if (definitions_.find(predicate + "(") == std::string::npos) add_definition(define(predicate, counter));
    cases = std::move(cases) | where(call(predicate, {name(variable)}),
                                     apply(Op::modulo, Affine{r} * coefficient + a.constant, {divisor}));
  }
  return cases;
}

/// In two's complement, by the signs of the operands.
Term Arithmetic::bitwise(Op op, const Affine& a, const Affine& b) {
  require(binary, op);
  const char* const connective = op == Op::bit_and ? "&" : op == Op::bit_or ? "|" : "<=> ~";
  const auto has = [](bool inverted) { return inverted ? "notin" : "in"; };
  Term cases;
  for (const bool minus_a : {false, true}) {
    for (const bool minus_b : {false, true}) {
      const bool minus = lang::apply(op, Int{minus_a}, Int{minus_b}) == 1;
      const Term bits = such_that(Kind::number, [&](const Affine& result) {
        return holds(natural(minus_a ? complement(a) : a), [&](const Affine& x) {
          return holds(natural(minus_b ? complement(b) : b), [&](const Affine& y) {
            return Formula(fmt::format("(all1 p: p {} {} <=> (p {} {} {} (p {} {})))", has(minus), tracks(result),
                                       has(minus_a), tracks(x), connective, has(minus_b), tracks(y)));
          });
        });
      });
      cases = std::move(cases) | (minus ? mapped(bits, complement) : bits);
    }
  }
  return cases;
}

Term Arithmetic::power_of_two(const Affine& exponent) {
  if (exponent.is_constant()) return apply(Op::power, {2}, exponent);
  const auto [variable, coefficient] = *exponent.coefficients.begin();
  if (exponent.coefficients.size() > 1 || coefficient != 1 || kinds_[variable] != Kind::place ||
      std::abs(exponent.constant) > max_exponent_shift)
    throw no_automaton(Op::power);
  return such_that(Kind::number, [&, place = variable](const Affine& power) {
    return Formula(fmt::format("(ex1 p, q: (all1 r: r in {} <=> r < p) & p + {} = q + {} & {} = {{q}})", name(place),
                               std::max<Int>(exponent.constant, 0), std::max<Int>(-exponent.constant, 0),
                               tracks(power)));
  });
}

/// For k >= 0, floorphi(k + 1) - 1 has the digits of k, each one place higher. And floorphi(-k) = -floorphi(k) - 1.
Term Arithmetic::floor_phi(const Affine& a) {
  require(fibonacci, Op::floorphi);
  const auto of_positive = [&](const Affine& k) {
    return mapped(such_that(Kind::number, k - 1, "{1} = {0} + 1"), [](const Affine& shifted) { return shifted + 1; });
  };
  return where(is_zero(a), {{Affine{0}}}) | of_positive(a) | mapped(of_positive(a * -1), complement);
}

Term Arithmetic::apply(Op op, const Affine& a) {
  if (a.is_constant()) return constant_or_undefined(lang::apply(op, a.constant), !is_total(op));
  const auto has_digits = [&](const Numeration& needed, std::string_view pattern) {
    require(needed, op);
    return indicator(
        holds(natural(a), [&](const Affine& x) { return Formula(fmt::format(fmt::runtime(pattern), tracks(x))); }));
  };
  constexpr std::string_view below_lowest = "({0} ~= {{}} & (all1 p: p in {1} <=> (all1 q: q <= p => q notin {0})))";
  constexpr std::string_view below_highest = "({0} ~= {{}} & (all1 p: p in {1} <=> (ex1 q: q > p & q in {0})))";
  switch (op) {
    case Op::negate: return {{a * -1}};
    case Op::abs: return apply(Op::max, a, a * -1);
    case Op::floorphi: return floor_phi(a);
    case Op::ispow2: return has_digits(binary, "(ex1 p: {0} = {{p}})");
    case Op::isfib: return has_digits(fibonacci, "(ex1 p: {0} sub {{p}})");
    case Op::ctz: return such_that(Kind::place, a, below_lowest) | such_that(Kind::place, a * -1, below_lowest);
    case Op::ilog2: return such_that(Kind::place, a, below_highest);
    case Op::popcount: return such_that(Kind::size, a, "{0} = {1}");
    default: throw no_automaton(op);
  }
}

Term Arithmetic::apply(Op op, const Affine& a, const Affine& b) {
  if (a.is_constant() && b.is_constant())
    return constant_or_undefined(lang::apply(op, a.constant, b.constant), !is_total(op));
  const auto constant = [&](const Affine& form) { return form.is_constant() ? form.constant : throw no_automaton(op); };
  switch (op) {
    case Op::add: return {{a + b}};
    case Op::subtract: return {{a - b}};
    case Op::multiply: return {{a.is_constant() ? b * a.constant : a * constant(b)}};
    case Op::divide: return divide(a, constant(b));
    case Op::modulo: return remainder(a, constant(b));
    case Op::min:
    case Op::max: {
      const Formula first = op == Op::min ? is_natural(b - a) : is_natural(a - b);
      return where(first, {{a}}) | where(!first, {{b}});
    }
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return bitwise(op, a, b);
    case Op::shift_left:
      return then(power_of_two(b), [&](const Affine& power) { return apply(Op::multiply, a, power); });
    case Op::shift_right:
      return then(power_of_two(b), [&](const Affine& power) { return apply(Op::divide, a, power); });
    case Op::power:
      if (constant(a) != 2) throw no_automaton(op);
      return power_of_two(b);
    default: throw no_automaton(op);
  }
}

}  // namespace grundy::conjecture::automata
