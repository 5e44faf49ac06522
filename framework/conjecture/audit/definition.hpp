// A game as its author defined it: the options of a position, with no plan, symmetry or theorem.
#pragma once

#include <grundy/detail/rules.hpp>
#include <map>

#include "conjecture/audit/enclosure.hpp"
#include "lang/syntax/rule_set.hpp"

namespace grundy::conjecture::audit {

/// Where a theorem ranges over parameters too, they come first, and no move changes them.
using Parts = std::span<const Position>;
/// The names that have one value throughout.
using Constants = std::map<std::string, lang::Value>;

/// The work that a check may do, where a step is about one move. It counts, so an audit is the same on any machine.
class Allowance {
 public:
  Allowance(Int steps, const Budget& budget) : left_(steps), budget_(&budget) {}
  /// At most so many of the steps of `whole`.
  Allowance(Int steps, Allowance& whole)
      : left_(std::min(steps, whole.left_)), whole_(&whole), budget_(whole.budget_) {}

  Int left() const { return left_; }
  const Budget& budget() const { return *budget_; }
  /// False, with one step spent, if there are not so many left.
  bool spend(double steps = 1);

 private:
  Int left_;
  Allowance* whole_ = nullptr;
  const Budget* budget_;
};

class Definition : boost::noncopyable {
 public:
  /// Returns false to stop.
  using Visit = std::function<bool(Parts)>;
  /// Whether an option whose parts have their numbers in these enclosures could be of interest.
  using Filter = std::function<bool(std::span<const std::vector<Enclosure>>)>;

  virtual ~Definition() = default;

  virtual bool has(const Position& position) = 0;
  /// Whether it got through all the options, apart from any that the filter let it skip. Throws `lang::Fault` where
  /// the rules are undefined.
  virtual bool each_option(const Position& position, Allowance& allowance, const Visit& visit,
                           const Filter& filter = {}) = 0;
  /// The outcome of a position without moves, in normal play.
  virtual Outcome ending(const Position& /*position*/) { return Outcome::loss; }
  virtual std::string show(const Position& position) = 0;

  std::vector<std::string> names;  // of a position's numbers, if it is only numbers
  std::size_t parameters = 0;      // so many of those
  Constants constants;
  std::vector<Expr> conditions;                           // the formulas of the rules, if it has any
  static constexpr std::size_t conditions_of_domain = 2;  // the first of those: the bounds and `where`
};

/// For rules whose fields are numbers. The parameters that are no `constants` become part of a position.
std::unique_ptr<Definition> define(std::shared_ptr<const lang::RuleSet> rules, Constants constants, Budget& budget);
/// By the `moves` of a plugin table. `numbers` has the range of each field, unless one is no number.
std::unique_ptr<Definition> define(const detail::Rules& rules, std::vector<std::pair<std::string, Enclosure>> numbers,
                                   std::function<std::string(const Position&)> show);

}  // namespace grundy::conjecture::audit
