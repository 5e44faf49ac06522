#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cmath>

#include "cli/commands.hpp"
#include "platform/words.hpp"

namespace grundy::cli {
namespace {

const Command& command_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  const std::string mend = platform::suggestion(name, names);
  throw Error(fmt::format("unknown command '{}'{}", name, mend.empty() ? "; 'grundy help' lists them" : mend));
}

[[noreturn]] void refuse_flag(const Command& command, const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  std::vector<std::string> names;
  for (const Flag& flag : command.flags()) names.push_back(fmt::format("--{}", flag.name));
  const bool elsewhere = std::ranges::count(all_flags(), name.substr(2), &Flag::name) != 0;
  const std::string mend = elsewhere ? "" : platform::suggestion(name, names);
  throw Error(fmt::format("'{}' has no flag {}{}", command.name, name,
                          mend.empty() ? fmt::format("; see 'grundy help {}'", command.name) : mend));
}

/// Joins NAME = VALUE into one binding, whether the shell or quotes have kept its spaces.
std::vector<std::string> with_bindings_joined(const std::vector<std::string>& words) {
  std::vector<std::string> joined;
  for (const std::string& word : words) {
    const std::string last = joined.empty() ? "" : joined.back();
    const bool is_sign = word.starts_with('=') && is_binding(last + word) && !is_binding(last);
    const bool is_value = is_binding(last) && last.find('=') + 1 == last.size() && !is_binding(word) && word != "+";
    (is_sign || is_value ? joined.back() : joined.emplace_back()) += word;
  }
  for (std::string& word : joined) {
    const std::size_t sign = word.find('=');
    if (sign == std::string::npos) continue;
    const std::string name = word.substr(0, word.find_last_not_of(' ', sign - 1) + 1);
    if (name != "g" && is_binding(name + word.substr(sign)))
      word.replace(name.size(), std::min(word.size(), word.find_first_not_of(' ', sign + 1)) - name.size(), "=");
  }
  return joined;
}

/// A positive decimal number, and what follows it.
std::pair<double, std::string> leading_number(const std::string& text) {
  char* rest = nullptr;
  const double number = std::strtod(text.c_str(), &rest);
  return {number > 0 && number < 1e18 ? number : 0, rest};
}

}  // namespace

Command parse_arguments(std::vector<std::string> arguments, Request& request) {
  if (arguments.empty()) throw Error("a command is needed; 'grundy help' lists them, with examples");
  if (arguments[0] == "--help" || arguments[0] == "-h" || arguments[0] == "--version") {
    if (arguments[0] == "--version") request.words = {"version"};
    return command_named("help");
  }
  const Command& command = command_named(arguments[0]);
  CLI::App app;
  app.allow_extras();  // CLI11 would take a word in [brackets] for a list, so words are not its positionals
  for (const Flag& flag : command.flags()) {
    const std::string name(flag.name);
    if (flag.value.empty()) {
      app.add_flag_callback("--" + name, [&request, name] { request.flags[name] = ""; });
    } else if (name == "show") {
      const auto add = [&request](const std::string& value) {
        if (value.empty()) throw Error("--show needs a value");
        request.shown.push_back(request.flags["show"] = value);
      };
      app.add_option_function<std::string>("--show", add)->trigger_on_parse();
    } else {
      app.add_option_function<std::string>("--" + name,
                                           [&request, name](const std::string& value) { request.flags[name] = value; });
    }
  }
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::CallForHelp&) {
    request.words = {arguments[0]};
    request.flags.clear();
    return command_named("help");
  } catch (const CLI::ParseError& error) {
    throw Error(fmt::format("{}; see 'grundy help {}'", error.what(), command.name));
  }
  for (const std::string& word : app.remaining()) {
    if (word.size() > 2 && word.starts_with("--")) refuse_flag(command, word);
    if (word != "--") request.words.push_back(word);
  }
  request.words = with_bindings_joined(request.words);
  for (const Flag& flag : command.flags()) {
    if (!flag.value.empty() && request.has(flag.name) && request.text(flag.name).empty())
      throw Error(fmt::format("--{} needs a value", flag.name));
  }
  if (std::ranges::count(platform::split(command.formats, ' '), request.format()) == 0) {
    throw Error(
        fmt::format("'{}' has no format '{}'; choose one of: {}", command.name, request.format(), command.formats));
  }
  return command;
}

std::size_t memory_limit(const Request& request) {
  if (!request.has("memory")) return 0;
  auto [size, unit] = leading_number(request.text("memory"));
  for (char& letter : unit) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  const std::size_t power = unit.empty() ? 0 : std::string_view("BKMGT").find(unit[0]);
  const bool known = unit.empty() || (power != std::string_view::npos &&
                                      (unit.size() == 1 || unit.substr(1) == "B" || unit.substr(1) == "IB"));
  const double bytes = known ? std::ldexp(size, static_cast<int>(10 * power)) : 0;
  if (bytes < 1 << 16 || bytes > 1e18)
    throw Error(fmt::format("--memory takes a size from 64K, such as 512M or 2G, not '{}'", request.text("memory")));
  return static_cast<std::size_t>(bytes);
}

std::optional<double> Request::seconds(std::string_view flag) const {
  if (!has(flag)) return std::nullopt;
  const auto [seconds, unit] = leading_number(text(flag));
  if (seconds == 0 || (!unit.empty() && unit != "s"))
    throw Error(fmt::format("--{} takes a positive number of seconds, not '{}'", flag, text(flag)));
  return std::min(seconds, 1e9);
}

}  // namespace grundy::cli
