#include "sweep/bindings/arguments.hpp"

#include <fmt/ranges.h>

#include "sweep/bindings/stored.hpp"

namespace grundy::sweep {

const Field* field_named(const std::vector<Field>& fields, const std::string& name) {
  const auto found = std::ranges::find_if(
      fields, [&](const Field& field) { return field.name == name && field.type->kind != GRUNDY_VARIANT; });
  return found == fields.end() ? nullptr : &*found;
}

std::vector<std::string> free_names(const std::string& formulas) {
  Expr parsed;
  try {
    parsed = lang::Parser({"binding", "[" + formulas + "]"}).whole();
  } catch (const Error&) {
    return {};  // it is refused where it is bound
  }
  std::set<std::string> used;
  std::set<std::string> own{"true", "false"};
  lang::contains(*parsed, [&](const Node& node) {
    if (node.op == Op::name) used.insert(node.name);
    if (node.op != Op::each) return false;
    for (const Expr& local : lang::bound_by(lang::make(node))) own.insert(local->name);
    return false;
  });
  std::vector<std::string> names;
  std::ranges::set_difference(used, own, std::back_inserter(names));
  return names;
}

Argument::Argument(std::string written) : name(written.substr(0, written.find('='))), text(std::move(written)) {
  if (!is_binding(text))
    throw Error(fmt::format("'{}' is not a binding; write NAME=VALUE without spaces, as in n=1..100", text));
}

std::string Argument::to_string() const { return made ? name + "=" + lang::to_string(*made->items.at(0)) : text; }

bool Argument::uses(const std::string& other) const {
  return text.find(other, name.size()) != std::string::npos &&
         std::ranges::count(free_names(text.substr(name.size() + 1)), other) != 0;
}

Arguments::Arguments(const std::vector<std::string>& written, const std::vector<Binding>& made)
    : vector(written.begin(), written.end()) {
  auto last = end();
  for (const Binding& binding : made) {
    auto place = std::ranges::find_if(*this, [&](const Argument& other) { return other.uses(binding.name); });
    if (binding.stored && binding.stored->size == 1) place = begin();
    if (binding.stored && binding.stored->beside) place = last + 1;
    last = emplace(place, binding);
  }
}

/// A default goes right after the last name that it uses, so that the user's formulas can use it in turn.
Arguments with_defaults(Arguments arguments, const std::vector<Field>& parameters) {
  for (const Field& parameter : parameters) {
    if (parameter.fallback.empty() || arguments.binds(parameter.name)) continue;
    const std::vector<std::string> used = free_names(parameter.fallback);
    const auto last_used =
        std::find_first_of(arguments.rbegin(), arguments.rend(), used.begin(), used.end(),
                           [](const Argument& argument, const std::string& name) { return argument.name == name; });
    arguments.emplace(last_used.base(), parameter.name + "=" + parameter.fallback)->is_default = true;
  }
  return arguments;
}

std::vector<std::string> unbound_names(const loading::GameType& type, const Arguments& arguments) {
  const std::vector<Field> fields = loading::state_fields(type);
  const std::vector<Field> parameters = loading::parameter_fields(type.table);
  const auto field_of = [&](const std::string& name) {
    const Field* const in_state = field_named(fields, name);
    return in_state != nullptr ? in_state : field_named(parameters, name);
  };
  std::vector<std::string> unbound;
  const auto note = [&](const std::string& name) {
    if (!arguments.binds(name) && std::ranges::count(unbound, name) == 0) unbound.push_back(name);
  };
  const auto note_required = [&](const std::vector<Field>& all) {
    for (const Field& field : all) {
      if (!field.optional && field.fallback.empty() && field.type->kind != GRUNDY_VARIANT) note(field.name);
    }
  };
  note_required(fields);
  if (unbound.empty()) {
    note_required(parameters);
    for (const Argument& argument : arguments) {
      const Field* const field = field_of(argument.name);
      if (argument.made || (field != nullptr && field->is_text())) continue;
      const std::string value = argument.text.substr(argument.name.size() + 1);
      if (argument.name == type.graph_file && !is_graph_formula(value)) continue;
      for (const std::string& name : free_names(value)) {
        if (const Field* const known = field_of(name); known == nullptr || known->fallback.empty()) note(name);
      }
    }
  }
  if (unbound.empty() && fields.size() == 1) note(fields[0].name);
  return unbound;
}

std::string unbound_index(const loading::GameType& type, const Arguments& arguments, const std::string& purpose) {
  const std::vector<std::string> unbound = unbound_names(type, arguments);
  const std::string need = fmt::format("{} runs along one heap, or one other number that is left unbound", purpose);
  if (unbound.empty()) throw Error(fmt::format("{}, but {} has none left; bind one name less", need, type.name));
  if (unbound.size() > 1)
    throw Error(fmt::format("{}, but {} has {}; bind all but one", need, type.name, fmt::join(unbound, ", ")));
  std::vector<Field> fields = loading::state_fields(type);
  std::ranges::copy(loading::parameter_fields(type.table), std::back_inserter(fields));
  if (const Field* const field = field_named(fields, unbound[0]);
      field != nullptr && field->type->kind != GRUNDY_INTEGER) {
    throw Error(fmt::format("{0}, but {1} is no number; give it as a formula in one, as in {1}={2}", need, unbound[0],
                            field->is_graph() || field->name == type.graph_file ? "path(n)" : "1..n"));
  }
  return unbound[0];
}

}  // namespace grundy::sweep
