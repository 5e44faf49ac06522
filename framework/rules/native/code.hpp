// Turns formulas into C++, over the headers in support/. Only numbers and names of its own making go into the text.
//
// An operator is checked unless the ranges of its operands show that it cannot fault. A list is made only where it
// must be: a loop over a range, a comprehension or a set runs over its elements directly.
// Every cast is written `as<Type>(...)`, and all work that can grow is paid for, so that a run can be stopped.
#pragma once

#include "rules/plan/lines.hpp"

namespace grundy::rules::native {

/// A set of the numbers below this can be one word.
inline constexpr Int mask_size = 63;

/// Generated source, and what it needs of the engine.
struct Program {
  std::string text{};
  bool has_rows = false;  // of a table
  std::vector<lang::List> constants{};
  std::vector<Expr> calls{};  // each an operator on the variables 0, 1, ...
};

/// The C++ for a value, whose type is Int, List or Word.
struct Item {
  enum class Form : std::uint8_t { number, list, mask };

  std::string text;
  Form form = Form::number;

  const char* type() const;
};

/// A place in a program: what the variables are called there, and what is known of them.
class Code {
 public:
  using Text = std::string;
  using Body = std::function<Text(const Code&)>;

  /// The start of a call that looks for an element in a constant list.
  struct Test {
    Text call;
    bool by_bits;
  };
  /// What all the places of one program share.
  struct Unit {
    Program program{};
    bool masks = false;  // whether every set that is made may be taken to fit a word
    std::function<Text(const Code&, const Node& ask)> answer{};  // for the questions of a claim
    std::string_view constants = "job->constants";               // or a copy that no store can change
    std::size_t inputs = 0;        // the first constants, which the text must not depend on
    std::map<Expr, Test> tests{};  // by constant list
    int names = 0;
    int lists = 0;  // places so far that make one
  };

  Code(Unit& unit, lang::Ranges ranges) : unit_(&unit), ranges_(std::move(ranges)) {}

  Text number(const Expr& formula) const;
  Text truth(const Expr& formula) const { return "(" + number(formula) + " != 0)"; }
  Text all_of(const std::vector<Expr>& conditions) const;
  /// In the form that suits it best, or in the one that is wanted.
  Item item(const Expr& formula) const;
  Text as(Item::Form form, const Expr& formula) const;

  Text fresh(std::string_view stem) const { return std::string(stem) + std::to_string(unit_->names++); }
  /// Says what a variable is called from here on.
  void name(const Node& variable, const Item& item) { names_[variable.slot()] = item; }
  /// The same with a new name, whose declaration it returns.
  Text declare(const Node& variable, const Item& value);
  lang::Ranges& ranges() { return ranges_; }
  const lang::Ranges& ranges() const { return ranges_; }

  /// Runs the body if the conditions hold.
  Text provided(const std::vector<Expr>& conditions, const Body& body) const;
  /// Runs the body for each move of a line, whose first `level` loops have been entered and their conditions met.
  Text loops(const plan::Line& line, std::size_t level, const Body& body) const;
  /// The whole line.
  Text moves(const plan::Line& line, const Body& body) const;
  /// Runs `use` for each part of the move in hand, with the formulas of its fields.
  Text parts(const plan::Line& line, const std::function<Text(const Code&, const std::vector<Expr>&)>& use) const;
  /// A block that gives back the lists that it makes.
  Text framed(const std::function<Text()>& statements) const;

 private:
  using Use = std::function<Text(const Item&)>;

  Text operation(const Expr& formula) const;
  Text checked(Op op, const Text& a, const Text& b) const;
  Text from_lists(const Expr& formula) const;
  Text membership(const Expr& element, const Expr& list) const;
  std::pair<Expr, Int> near_base(const Expr& number) const;
  std::optional<Text> sum_of_slice(const Node& slice) const;
  Test test_for(const lang::List& list, int depth) const;
  Text reduction(const Expr& formula) const;
  Text element(const Expr& formula) const;
  Text element(const Item& item) const;

  bool is_mask(const Expr& list) const;
  Text mask(const Expr& list) const;
  Text bits(const Expr& list, bool all_fit) const;
  Text list(const Expr& formula) const;
  Text made_list(const Expr& formula) const;
  std::optional<Text> constant_masks(const Expr& lists) const;
  Text constant(const lang::List& value) const;
  int call_for(const Node& node) const;
  Text interpreted(const Expr& formula) const;

  Text each(const Expr& list, bool in_order, const Use& use) const;
  Text clauses(std::span<const Expr> rest, bool in_order, const Body& body) const;
  Text bind(const Node& variable, const Expr& pattern, const Item& value, const lang::Range& range);
  Expr narrowed_list(const plan::Line& line, std::size_t level) const;
  Text range_loop(const plan::Line& line, std::size_t level, const Body& inside) const;

  Unit* unit_;
  lang::Ranges ranges_;
  std::map<std::size_t, Item> names_;
};

std::string literal(Int number);
/// A loop of `name` from `low` to `high`, in stretches between which it can be stopped. `high` must be cheap.
std::string paid_loop(std::string_view name, std::string_view low, std::string_view high, std::string_view body);

}  // namespace grundy::rules::native
