// Integer arithmetic in WS1S. A variable is a natural number, and an integer is a choice of linear forms in variables,
// each under a guard, so that signs, minima and conditions need no variables of their own.
#pragma once

#include <functional>

#include "conjecture/automata/ws1s.hpp"
#include "conjecture/vocabulary.hpp"

namespace grundy::conjecture::automata {

/// In the variables of a script, by their numbers.
using Affine = lang::Combination<std::size_t>;
/// Empty if it has no lower bound.
std::optional<Int> least_of(const Affine& form);

/// For some values of the `locals` the guard holds, and then the integer is `value`.
struct Case {
  Affine value;
  Formula guard = Formula::constant(true);
  std::vector<std::size_t> locals{};
};

/// Where the integer is defined, the cases that apply agree on it. Elsewhere none applies.
using Term = std::vector<Case>;

/// The cases of `next` for each case of `term`.
Term then(const Term& term, const std::function<Term(const Affine&)>& next);
Term where(const Formula& guard, const Term& term);
Term operator|(Term a, const Term& b);

/// Gives an object its present value back at the end of a scope.
template <class Object>
class Restoring : boost::noncopyable {
 public:
  explicit Restoring(Object& object) : object_(&object), before_(object) {}
  ~Restoring() { *object_ = std::move(before_); }

 private:
  Object* object_;
  Object before_;
};

/// Keeps a script's variables and definitions. What has no automaton throws `Unsupported`.
class Arithmetic {
 public:
  /// A `size` is the number of elements in a set, and a `place` is the same for a set 0, 1, 2, ... Only binary has
  /// them. They grow like logarithms, so no automaton compares them with a `number`.
  enum class Kind : std::uint8_t { number, place, size };

  explicit Arithmetic(Numeration numeration);

  const Numeration& numeration() const { return numeration_; }
  const std::string& definitions() const { return definitions_; }
  void add_definition(const std::string& text) { definitions_ += text; }

  std::size_t declare(Kind kind = Kind::number);
  static std::string name(std::size_t variable) { return "x" + std::to_string(variable); }
  Tracks tracks(std::size_t variable) const { return tracks_named(name(variable), numeration_.width()); }
  /// Of a constant that is not negative, or of a bare variable that is a number.
  Tracks tracks(const Affine& atom) const;
  /// That the tracks spell a value of the variable's kind.
  Formula is_valid(std::size_t variable) const;

  /// That the integer is defined and has the property.
  Formula holds(const Term& term, const std::function<Formula(const Affine&)>& property) const;
  Formula is_zero(const Affine& written);
  Formula is_natural(const Affine& written);
  Formula compare(Op op, const Affine& a, const Affine& b);

  /// `body()`, which is called several times, with new variables for the sums of older ones that it compares its own
  /// with. Where carries run both ways, quantifying over a' and b' costs far less beside b - a than beside a and b.
  Formula with_named_sums(const std::function<Formula()>& body);

  /// The same as an atom for `tracks`, and undefined where it is negative.
  Term natural(const Affine& form);
  Term apply(Op op, const Affine& a);
  Term apply(Op op, const Affine& a, const Affine& b);

 private:
  using Summands = std::vector<std::pair<Tracks, Int>>;  // with their multiples

  // In arithmetic.cpp: sums and comparisons.
  Formula naming(std::span<const Affine> sums, const std::function<Formula()>& body);
  Affine shortened(Affine form);
  bool has_sizes(const Affine& form) const;
  Summands positive_part(const Affine& form) const;
  Formula with_sum(const Summands& summands, const std::function<Formula(const Tracks&)>& property);
  Formula is_sum(Summands summands, const Tracks& total);
  Formula sizes_are_natural(const Affine& form);

  // In functions.cpp: everything else.
  void require(const Numeration& needed, Op op) const;
  /// A new variable, which has the property.
  Term such_that(Kind kind, const std::function<Formula(const Affine&)>& property);
  Term such_that(Kind kind, const Affine& argument, std::string_view pattern);
  Term divide(const Affine& a, Int divisor);
  Term remainder(const Affine& a, Int divisor);
  Term remainder_of_size(const Affine& a, Int divisor);
  Term bitwise(Op op, const Affine& a, const Affine& b);
  Term power_of_two(const Affine& exponent);
  Term floor_phi(const Affine& a);

  Numeration numeration_;
  std::vector<Kind> kinds_;
  std::string definitions_;
  std::vector<Affine> zeros_;     // in the scope of the formula that is being written
  std::vector<Affine> compared_;  // the forms so far that need an adder
};

/// Whether `Arithmetic::apply` is sure to define the result for all operands.
bool is_total(Op op);
/// The integer that is 1 where the formula holds and 0 elsewhere.
Term indicator(const Formula& formula);

}  // namespace grundy::conjecture::automata
