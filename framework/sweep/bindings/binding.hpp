// NAME=VALUE arguments.
#pragma once

#include "loading/fields.hpp"

namespace grundy::formats {
class GraphFile;
}

namespace grundy::sweep {

using loading::Field;

/// Whether an argument has the form NAME=..., and so is no claim.
bool is_binding(std::string_view argument);

/// A formula that was resolved in another scope, as the same tree in the slots of this one. Its free variables are
/// matched by name, and no function or question is looked up again.
Expr adopt(const Expr& formula, lang::Scope& scope);

/// Values that are no formulas, since they come from a file or from another sweep.
struct Stored {
  Int size = 1;
  lang::List values{};
  std::shared_ptr<const formats::GraphFile> graphs{};  // in place of `values`
  Int first = 0;                                       // of those graphs
  std::string origin{};                                // as the user named it, if it is a file
  bool beside = false;                                 // it steps along with the binding before it, which is stored too

  lang::Value at(Int place) const;
};

struct Binding {
  /// `field` is null for a name that only other formulas use.
  static Binding parse(const std::string& argument, const loading::Field* field, lang::Scope& scope,
                       const Context& context);
  /// Ready-made, for a `Sweep` to adopt: the name takes each of these numbers or lists of numbers.
  static Binding of(const std::string& name, std::vector<Expr> items) {
    return {.name = name, .variable = lang::variable(name, 0), .items = std::move(items)};
  }
  /// The same for stored values of that depth.
  static Binding of(const std::string& name, int depth, Stored values);

  std::string name;
  Expr variable{};  // null for text
  /// Each is a value of the variable or, if it is one level deeper, a list of values. Where stored values are too
  /// many for a formula, this is a variable that no scope has.
  std::vector<Expr> items{};
  std::optional<std::string> text{};
  bool shown = true;  // false for a default
  std::optional<Stored> stored{};
  std::shared_ptr<Int> place{};      // of the present value among the stored ones
  std::optional<lang::Type> form{};  // of a field that keeps some level ascending

  bool sweeps() const;
  bool mentions(const Binding& other) const;
  /// What stands for the present value in a row, if not the value itself: a text, a file's name or a graph's code.
  std::optional<std::string> label() const;
};

}  // namespace grundy::sweep
