#include "tests/fuzz/parsers.hpp"

#include <sys/mman.h>

#include "analysis/result_file.hpp"
#include "engines/checkpoint_file.hpp"
#include "formats/inputs.hpp"
#include "games/catalogue.hpp"
#include "loading/game_type.hpp"
#include "sweep/totals/survey.hpp"

namespace grundy::tests {
namespace {

using engines::Context;

/// A file in memory.
struct Stored {
  explicit Stored(std::string_view bytes) { file.write_from(0, bytes); }

  platform::File file{memfd_create("fuzz", 0), "fuzz"};
  std::string path = "/proc/self/fd/" + std::to_string(file.descriptor());
};

void survey(const loading::GameType& type, const std::vector<std::string>& bindings, const Context& context,
            const std::string& where = {}) {
  sweep::Sweep sweep(type, bindings, context);
  sweep::Survey(sweep, {.where = where}).run({});
}

void solve(const std::string& game, const std::vector<std::string>& bindings, const Context& context) {
  survey(games::catalogue().load(game, context), bindings, context, "win");
}

void feed_formula(const std::string& text, const Context& context) {
  if (sweep::is_binding(text)) {
    survey(games::catalogue().load("stone-game", context), {text}, context);
  } else {
    survey(games::catalogue().load("nim", context), {"n=0..9"}, context, text);
  }
}

void feed_rules(const std::string& bytes, const Context& context) {
  lang::RuleSet rules = lang::parse_rules("fuzz.game", lang::decode_text("fuzz.game", bytes));
  std::vector<std::string> bindings;
  bindings.reserve(rules.fields.size());
  for (const lang::Expr& field : rules.fields) bindings.push_back(field->name + "=7");
  survey(loading::scripted_game("fuzz.game", std::move(rules), *context.budget), bindings, context,
         "len(winning) >= 0");
}

/// For boards and codes, the first byte chooses among the games that read such a text.
std::string after_choice(const std::string& text) {
  if (text.empty()) throw Error("empty");
  return text.substr(1);
}

void feed_code(const std::string& text, const Context& context) {
  const char* name = "subtract";
  if (text.starts_with('o')) name = "octal";
  if (text.starts_with('a')) name = "allbut";
  loading::GameType type = games::catalogue().load(name, context);
  type.variant = after_choice(text);
  survey(type, {"n=0..9"}, context, "len(winning) >= 0");
}

/// A first comment chooses the settings, and the length or the last byte what is wanted.
void feed_data(std::string_view parser, const std::string& text, const Context& context) {
  const Stored stored(text);
  formats::Settings settings{.cases = text.starts_with("#c")};
  if (text.starts_with("##")) settings.header = text.starts_with("###");
  if (text.starts_with("#i")) settings.index = settings.thousands = true;
  if (text.starts_with("#=")) settings.graph_format = text.substr(2, text.find('\n') - 2);
  formats::Inputs inputs(*context.budget, settings);
  if (parser == "numbers") {
    const std::array<formats::Wanted, 4> wanted{{{{"n"}, 0}, {{"n"}, 1}, {{"n"}, 2}, {{"a", "b"}, 0}}};
    inputs.values(stored.path, wanted.at(text.size() % wanted.size()));
  } else if (parser == "bfile") {
    inputs.terms(stored.path);
  } else {
    const std::shared_ptr<const formats::GraphFile> graphs = inputs.graphs(stored.path, text.ends_with(' '));
    for (lang::Int i = 0; i < graphs->size(); ++i) graphs->at(i).adjacency();
  }
}

/// After a '!' come the facts of one chunk, which is given the checksums that a fuzzer could not find.
void feed_search(const std::string& text, Context context) {
  constexpr std::size_t before_facts = 152;
  const auto sealed = [](std::string bytes) {
    engines::put_number(bytes, platform::checksum(bytes));
    return bytes;
  };
  Stored stored(text.starts_with('!') ? "" : text);
  context.checkpoint = stored.path;
  solve("cram", {"board=...../...../....."}, context);
  if (!text.starts_with('!')) return;
  std::string head;
  for (const std::size_t number : {1UL, text.size() - 1, 0UL, 0UL}) engines::put_number(head, number);
  stored.file.write_from(before_facts, sealed(head) + sealed(text.substr(1)));
  solve("cram", {"board=...../...../....."}, context);
}

void dispatch(std::string_view parser, const std::string& text, Context context) {
  if (parser == "formula") {
    feed_formula(text, context);
  } else if (parser == "rules") {
    feed_rules(text, context);
  } else if (parser == "code") {
    feed_code(text, context);
  } else if (parser == "board") {
    solve(text.starts_with('c') ? "cram" : "chomp", {"board=" + after_choice(text)}, context);
  } else if (parser == "graph" || parser == "numbers" || parser == "bfile") {
    feed_data(parser, text, context);
  } else if (parser == "search") {
    feed_search(text, context);
  } else if (parser == "checkpoint") {
    const Stored stored(text);
    context.checkpoint = stored.path;
    solve("officers", {"n=30"}, context);
  } else if (parser == "results") {
    const analysis::ResultFile file(Stored(text).path, [](const auto& /*inquiry*/, const auto& /*line*/) {}, context);
    file.find({"octal:0.77", "", false, "values"});
  } else {
    throw std::invalid_argument("no such parser");
  }
}

}  // namespace

Fed feed(std::string_view parser, std::string_view bytes, Steps patience) {
  detail::Budget budget(1 << 22);
  try {
    const bool finished =
        engines::within(patience, budget, [&] { dispatch(parser, std::string(bytes), {.budget = &budget}); });
    return finished ? Fed::accepted : Fed::unfinished;
  } catch (const Error&) {
    return Fed::refused;
  }
}

}  // namespace grundy::tests
