#include "conjecture/automata/arithmetic.hpp"

#include <fmt/format.h>

#include "conjecture/smt/script.hpp"

namespace grundy::conjecture::automata {
namespace {

constexpr Int max_coefficient = 4096;  // multiplying by m takes at least m states
constexpr Int max_size_constant = 128;
constexpr std::size_t max_named_sums = 2;
constexpr std::size_t max_cases = 4096;

}  // namespace

std::optional<Int> least_of(const Affine& form) {
  const bool falls = std::ranges::any_of(form.coefficients, [](const auto& entry) { return entry.second < 0; });
  return falls ? std::nullopt : std::optional(form.constant);
}

Term then(const Term& term, const std::function<Term(const Affine&)>& next) {
  Term all;
  for (const Case& first : term) {
    Term cases = where(first.guard, next(first.value));
    for (Case& second : cases) second.locals.insert(second.locals.begin(), first.locals.begin(), first.locals.end());
    all = std::move(all) | cases;
  }
  return all;
}

Term where(const Formula& guard, const Term& term) {
  if (guard.is(false)) return {};
  Term guarded = term;
  for (Case& one : guarded) one.guard = guard & one.guard;
  return guarded;
}

Term operator|(Term a, const Term& b) {
  a.insert(a.end(), b.begin(), b.end());
  if (a.size() > max_cases) throw Unsupported{"a formula with so many cases"};
  return a;
}

Term indicator(const Formula& formula) { return where(formula, {{Affine{1}}}) | where(!formula, {{Affine{0}}}); }

Arithmetic::Arithmetic(Numeration numeration) : numeration_(numeration), definitions_(define_numbers(numeration)) {}

std::size_t Arithmetic::declare(Kind kind) {
  if (kind != Kind::number && numeration_ != binary) throw Unsupported{"exponents outside binary"};
  kinds_.push_back(kind);
  return kinds_.size() - 1;
}

Tracks Arithmetic::tracks(const Affine& atom) const {
  return atom.is_constant() ? tracks_of(atom.constant, numeration_) : tracks(atom.coefficients.begin()->first);
}

Formula Arithmetic::is_valid(std::size_t variable) const {
  if (kinds_[variable] == Kind::place)
    return Formula(fmt::format("(all1 p: p + 1 in {0} => p in {0})", name(variable)));
  return numeration_ == binary ? Formula::constant(true) : call("number", {tracks(variable)});
}

Formula Arithmetic::holds(const Term& term, const std::function<Formula(const Affine&)>& property) const {
  Formula any = Formula::constant(false);
  for (const Case& one : term) {
    Formula body = one.guard & property(one.value);
    for (auto local = one.locals.rbegin(); local != one.locals.rend(); ++local)
      body = exists(tracks(*local), is_valid(*local) & body);
    any |= body;
  }
  return any;
}

bool Arithmetic::has_sizes(const Affine& form) const {
  return std::ranges::any_of(form.coefficients, [&](const auto& entry) { return kinds_[entry.first] != Kind::number; });
}

Arithmetic::Summands Arithmetic::positive_part(const Affine& form) const {
  Summands summands;
  for (const auto& [variable, coefficient] : form.coefficients) {
    if (coefficient > max_coefficient)
      throw Unsupported{fmt::format("a factor or divisor over {} in an automaton", max_coefficient)};
    if (coefficient > 0) summands.emplace_back(tracks(variable), coefficient);
  }
  if (form.constant > 0 || summands.empty()) summands.emplace_back(tracks(Affine{std::max<Int>(form.constant, 0)}), 1);
  return summands;
}

Formula Arithmetic::with_sum(const Summands& summands, const std::function<Formula(const Tracks&)>& property) {
  if (summands.size() == 1 && summands[0].second == 1) return property(summands[0].first);
  const Tracks total = tracks(declare());
  return exists(total, is_sum(summands, total) & property(total));
}

/// Partial sums are quantified as early as can be, and multiples are made by doubling.
Formula Arithmetic::is_sum(Summands summands, const Tracks& total) {
  if (summands.size() == 1) {
    const auto [number, times] = summands[0];
    if (times == 1) return call("equal", {number, total});
    if (times % 2 == 0)
      return with_sum({{number, times / 2}}, [&](const Tracks& half) { return call("add", {half, half, total}); });
    summands = {{number, times - 1}, {number, 1}};
  }
  const Summands last{summands.back()};
  summands.pop_back();
  return with_sum(summands, [&](const Tracks& x) {
    return with_sum(last, [&](const Tracks& y) { return call("add", {x, y, total}); });
  });
}

Formula Arithmetic::with_named_sums(const std::function<Formula()>& body) {
  const std::size_t older = kinds_.size();
  compared_.clear();
  Formula plain = body();
  std::vector<Affine> sums;
  for (Affine sum : compared_) {
    if (sum.coefficients.size() < 4) return plain;  // its carries would multiply with those of the named sum
    sum.constant = 0;
    sum.coefficients.erase(sum.coefficients.lower_bound(older), sum.coefficients.end());
    if (sum.coefficients.size() < 2) continue;
    sum = sum / sum.common_factor() * (sum.coefficients.begin()->second < 0 ? -1 : 1);
    if (std::ranges::count(sums, sum) == 0) sums.push_back(sum);
  }
  return numeration_.b == 0 || sums.empty() || sums.size() > max_named_sums ? plain : naming(sums, body);
}

Formula Arithmetic::naming(std::span<const Affine> sums, const std::function<Formula()>& body) {
  if (sums.empty()) return body();
  return holds(natural(sums[0]) | then(natural(sums[0] * -1), [](const Affine& size) { return Term{{size * -1}}; }),
               [&](const Affine& named) {
                 const Restoring scope(zeros_);
                 zeros_.push_back(sums[0] - named);
                 return naming(sums.subspan(1), body);
               });
}

Affine Arithmetic::shortened(Affine form) {
  for (const Affine& zero : zeros_) {
    const auto [variable, coefficient] = *zero.coefficients.begin();
    if (!form.coefficients.contains(variable)) continue;
    const Affine same = form - zero * (form.coefficients.at(variable) / coefficient);
    if (same.coefficients.size() < form.coefficients.size()) form = same;
  }
  const auto is_unit = [](const auto& entry) { return std::abs(entry.second) == 1; };
  const bool is_order = form.coefficients.size() == 2 && std::ranges::all_of(form.coefficients, is_unit) &&
                        (form.constant == 0 || form.constant == -1);
  if (form.coefficients.size() > 1 && !is_order) compared_.push_back(form);
  return form;
}

Formula Arithmetic::is_zero(const Affine& written) {
  const Affine form = shortened(written);
  if (form.is_constant()) return Formula::constant(form.constant == 0);
  const Int factor = form.common_factor();
  if (form.constant % factor != 0 || least_of(form) > 0 || least_of(form * -1) > 0) return Formula::constant(false);
  if (has_sizes(form)) return is_natural(form) & is_natural(form * -1);
  Summands left = positive_part(form / factor);
  Summands right = positive_part(form / factor * -1);
  if (right.size() == 1 && right[0].second == 1) std::swap(left, right);
  return with_sum(left, [&](const Tracks& total) { return is_sum(right, total); });
}

Formula Arithmetic::is_natural(const Affine& written) {
  const Affine form = shortened(written);
  if (least_of(form) >= 0) return Formula::constant(true);
  if (least_of(form * -1) > 0) return Formula::constant(false);
  Affine reduced = form / form.common_factor();
  if (has_sizes(reduced)) return sizes_are_natural(reduced);
  const bool strict = reduced.constant < 0;  // which spares the sum with 1 in a < b
  if (strict) ++reduced.constant;
  return with_sum(positive_part(reduced), [&](const Tracks& more) {
    return with_sum(positive_part(reduced * -1), [&](const Tracks& fewer) {
      return strict ? call("less", {fewer, more}) : !call("less", {more, fewer});
    });
  });
}

/// The coefficients have no common factor.
Formula Arithmetic::sizes_are_natural(const Affine& form) {
  const auto [first, sign] = *form.coefficients.begin();
  if (sign < 0) return !sizes_are_natural(form * -1 - 1);
  if (std::abs(form.constant) > max_size_constant)
    throw Unsupported{fmt::format("an exponent or a count of digits over {}", max_size_constant)};
  if (form.coefficients.size() == 1) {
    Formula more = Formula::constant(true);
    for (Int i = -form.constant; i > 0; --i) {
      const Formula is_next(i == 1 ? "true" : fmt::format("p{} > p{}", i, i - 1));
      more = Formula(fmt::format("(ex1 p{0}: p{0} in {1} & {2})", i, name(first), (is_next & more).text()));
    }
    return more;
  }
  const auto [second, coefficient] = *form.coefficients.rbegin();
  if (form.coefficients.size() > 2 || sign != 1 || coefficient != -1 || kinds_[first] != Kind::place ||
      kinds_[second] != Kind::place)
    throw Unsupported{"a sum of an exponent or a count of digits with anything but a constant"};
  return Formula(fmt::format("(ex1 p, q: (all1 r: r in {} <=> r < p) & (all1 r: r in {} <=> r < q) & p + {} >= q + {})",
                             name(first), name(second), std::max<Int>(form.constant, 0),
                             std::max<Int>(-form.constant, 0)));
}

Formula Arithmetic::compare(Op op, const Affine& a, const Affine& b) {
  switch (op) {
    case Op::equal: return is_zero(a - b);
    case Op::not_equal: return !is_zero(a - b);
    case Op::less: return is_natural(b - a - 1);
    case Op::less_equal: return is_natural(b - a);
    case Op::greater: return is_natural(a - b - 1);
    case Op::greater_equal: return is_natural(a - b);
    default: throw Unsupported{"this comparison"};
  }
}

Term Arithmetic::natural(const Affine& form) {
  if (form.is_constant()) return form.constant < 0 ? Term{} : Term{{form}};
  const bool is_bare = form.constant == 0 && form.coefficients.size() == 1 && form.coefficients.begin()->second == 1;
  if (is_bare && !has_sizes(form)) return {{form}};
  return such_that(Kind::number, [&](const Affine& same) { return is_zero(form - same); });
}

}  // namespace grundy::conjecture::automata
