#include "loading/plugins.hpp"

#include <fmt/format.h>

#include "loading/fields.hpp"
#include "platform/compiler.hpp"
#include "platform/file.hpp"

namespace grundy::loading {
namespace {

/// A table may end after `options`; the refinements that follow are then absent.
constexpr std::size_t least_table = offsetof(grundy_table, validate);

bool is_well_formed(const grundy_type* type, std::uint32_t last_kind, int depth = 0) {
  constexpr int max_depth = 32;
  if (type == nullptr || type->kind > last_kind || depth > max_depth) return false;
  const auto fine = [&](const grundy_type& member) {
    return member.name != nullptr && is_well_formed(&member, last_kind, depth + 1);
  };
  if (type->kind == GRUNDY_STRUCT || type->kind == GRUNDY_CHOICE) {
    return (type->count == 0 || type->members != nullptr) && std::ranges::all_of(members(*type), fine);
  }
  const bool has_element = type->kind == GRUNDY_LIST || type->kind == GRUNDY_ARRAY || type->kind == GRUNDY_OPTIONAL;
  return !has_element || is_well_formed(type->members, last_kind, depth + 1);
}

bool is_complete(const grundy_table& table) {
  return table.name != nullptr && table.summary != nullptr && table.create != nullptr && table.destroy != nullptr &&
         table.moves != nullptr && table.options != nullptr && (table.draw == nullptr || table.start != nullptr) &&
         is_well_formed(table.parameters, GRUNDY_VARIANT) && table.parameters->kind == GRUNDY_STRUCT &&
         is_well_formed(table.state, GRUNDY_STRUCT) && is_well_formed(table.move, GRUNDY_CHOICE);
}

}  // namespace

GameType load_plugin(const platform::Library& library, const std::string& name) {
  const auto entry = library.function<decltype(grundy_plugin)>("grundy_plugin");
  const grundy_table* const given = entry != nullptr ? entry() : nullptr;
  if (given == nullptr) {
    throw Error(fmt::format(
        "{} is not a grundy plugin; end its source with GRUNDY_PLUGIN(grundy::entry<Game>(\"name\", \"summary\"))",
        name));
  }
  return adopt_table(*given, name);
}

GameType adopt_table(const grundy_table& given, const std::string& name) {
  if (given.version != GRUNDY_TABLE_VERSION) {
    throw Error(fmt::format(
        "{} has plugin table version {}, but this grundy reads version {}; rebuild the plugin or upgrade grundy", name,
        given.version, GRUNDY_TABLE_VERSION));
  }
  GameType type{.name = name};
  if (given.size >= least_table)
    std::memcpy(&type.table, &given, std::min<std::size_t>(given.size, sizeof(grundy_table)));
  if (!is_complete(type.table))
    throw Error(fmt::format("the plugin table of {} lacks a required member or has a malformed type", name));
  return type;
}

GameType compile_plugin(const std::string& source, const Context& context) {
  if (!std::ifstream(source)) platform::fail_on_file("read", source);
  // The library carries its own headers, so they match it wherever it was installed or linked.
  platform::Compilation compilation{
      .name = source,
      // Without its checks, a backward range-v3 iota reaches the adapter, which explains it.
      .arguments = {"-std=c++20", "-O3", "-funroll-loops", "-fvisibility=hidden", "-DRANGES_EXPECT(condition)=void(0)"},
      .headers = {
#include "embedded_headers.inc"
      }};
  for (const std::string_view folder : platform::split(GRUNDY_DEPENDENCY_FOLDERS, '|')) {
    if (!folder.empty()) compilation.arguments.insert(compilation.arguments.end(), {"-idirafter", std::string(folder)});
  }
  compilation.arguments.push_back(std::filesystem::absolute(source));
  if (const auto library = platform::cached_library(compilation)) return load_plugin(*library, source);
  context.budget->report("compiling " + source);
  const platform::Library library = compile_library(compilation, *context.budget, context.warn);
  context.budget->report("");
  return load_plugin(library, source);
}

}  // namespace grundy::loading
