// A sweep's arguments, and what can be told of them before they are bound: their order, and the name that they leave
// unbound.
#pragma once

#include "sweep/bindings/binding.hpp"

namespace grundy::sweep {

/// NAME=VALUE as it was written, or a binding that was made by `Binding::of` or by another sweep.
struct Argument {
  explicit Argument(std::string written);
  explicit Argument(Binding binding) : name(binding.name), made(std::move(binding)) {}

  /// As a user would write it.
  std::string to_string() const;
  bool uses(const std::string& other) const;

  std::string name;
  std::string text{};
  std::optional<Binding> made{};
  bool is_default = false;
};

/// In the order of the sweep, whose last varies fastest.
struct Arguments : std::vector<Argument> {
  Arguments() = default;
  Arguments(std::initializer_list<std::string> written) : Arguments(std::vector(written)) {}
  /// Each of the `made` ones goes before the first that uses it.
  Arguments(const std::vector<std::string>& written, const std::vector<Binding>& made = {});

  bool binds(const std::string& name) const { return std::ranges::count(*this, name, &Argument::name) != 0; }
};

/// Null if there is none that can be bound.
const loading::Field* field_named(const std::vector<loading::Field>& fields, const std::string& name);

/// The names that formulas with commas between them use and do not bind. None if the text is no such formulas.
std::vector<std::string> free_names(const std::string& formulas);

/// With NAME=DEFAULT for each parameter that is left out.
Arguments with_defaults(Arguments arguments, const std::vector<loading::Field>& parameters);

/// The fields that are left unbound, or else the parameters and the names that the arguments use.
std::vector<std::string> unbound_names(const loading::GameType& type, const Arguments& arguments);
/// The one of those that a sequence of positions runs along. Throws, saying that `purpose` needs one, if there are none
/// or several.
std::string unbound_index(const loading::GameType& type, const Arguments& arguments, const std::string& purpose);

}  // namespace grundy::sweep
