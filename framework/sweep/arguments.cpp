#include "sweep/arguments.hpp"

#include <fmt/ranges.h>

#include <set>

namespace grundy::sweep {

using runtime::Field;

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
  lang::contains(*parsed, [&](const lang::Node& node) {
    if (node.op == lang::Op::name) used.insert(node.name);
    if (node.op != lang::Op::each) return false;
    for (const Expr& local : lang::bound_by(lang::make(node))) own.insert(local->name);
    return false;
  });
  std::vector<std::string> names;
  std::ranges::set_difference(used, own, std::back_inserter(names));
  return names;
}

bool uses_name(const std::string& argument, const std::string& name) {
  const std::size_t equals = argument.find('=');
  return equals != std::string::npos && argument.find(name, equals) != std::string::npos &&
         std::ranges::count(free_names(argument.substr(equals + 1)), name) != 0;
}

std::vector<std::string> in_binding_order(std::vector<std::string> arguments, const std::vector<Binding>& ready,
                                          const std::vector<Field>& parameters) {
  auto last = arguments.end();
  for (const Binding& binding : ready) {
    auto place =
        std::ranges::find_if(arguments, [&](const std::string& other) { return uses_name(other, binding.name); });
    if (binding.stored && binding.stored->size == 1) place = arguments.begin();
    if (binding.stored && binding.stored->beside) place = last + 1;
    last = arguments.insert(place, binding.name);
  }
  // A default goes right after the last name that it uses, so that the user's formulas can use it in turn.
  for (const Field& parameter : parameters) {
    if (parameter.fallback.empty() || std::ranges::count(arguments, parameter.name, name_of) != 0) continue;
    const std::vector<std::string> used = free_names(parameter.fallback);
    const auto last_used = std::find_if(arguments.rbegin(), arguments.rend(), [&](const std::string& argument) {
      return std::ranges::count(used, name_of(argument)) != 0;
    });
    arguments.insert(last_used.base(), parameter.name + "=" + parameter.fallback);
  }
  return arguments;
}

std::string unbound_index(const runtime::GameType& type, const std::vector<std::string>& arguments,
                          const std::string& purpose) {
  const std::vector<Field> fields = runtime::state_fields(type);
  const std::vector<Field> parameters = runtime::parameter_fields(type.table);
  const auto field_of = [&](const std::string& name) {
    const Field* const in_state = field_named(fields, name);
    return in_state != nullptr ? in_state : field_named(parameters, name);
  };
  std::vector<std::string> unbound;
  const auto note = [&](const std::string& name) {
    if (std::ranges::count(arguments, name, name_of) + std::ranges::count(unbound, name) == 0) unbound.push_back(name);
  };
  const auto note_required = [&](const std::vector<Field>& all) {
    for (const Field& field : all) {
      if (!field.optional && field.fallback.empty() && field.type->kind != GRUNDY_VARIANT) note(field.name);
    }
  };
  note_required(fields);
  if (unbound.empty()) {
    note_required(parameters);
    for (const std::string& argument : arguments) {
      const Field* const field = field_of(name_of(argument));
      if (field != nullptr && (field->is_text() || field->name == type.graph_file)) continue;
      for (const std::string& name : free_names(argument.substr(argument.find('=') + 1))) {
        if (const Field* const known = field_of(name); known == nullptr || known->fallback.empty()) note(name);
      }
    }
  }
  if (unbound.empty() && fields.size() == 1) note(fields[0].name);
  const std::string need = fmt::format("{} runs along one heap, or one other number that is left unbound", purpose);
  if (unbound.empty()) throw Error(fmt::format("{}, but {} has none left; bind one name less", need, type.name));
  if (unbound.size() > 1)
    throw Error(fmt::format("{}, but {} has {}; bind all but one", need, type.name, fmt::join(unbound, ", ")));
  if (const Field* const field = field_of(unbound[0]); field != nullptr && field->type->kind != GRUNDY_INTEGER) {
    throw Error(fmt::format("{0}, but {1} is no number; give it as a formula in one, as in {1}={2}", need, unbound[0],
                            field->is_graph() ? "path(n)" : "1..n"));
  }
  return unbound[0];
}

}  // namespace grundy::sweep
