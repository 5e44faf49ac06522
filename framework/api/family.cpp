#include "api/family.hpp"

#include <fmt/format.h>

#include <range/v3/view/concat.hpp>

#include "api/columns.hpp"

namespace grundy {

std::string Family::text() const {
  std::string text = platform::counted(games, "game");
  const char* mark = ":";
  for (const auto& [verdict, number] : verdicts)
    text += fmt::format("{} {} {}", std::exchange(mark, ","), number, verdict);
  return text;
}

Value to_value(const Family& family) {
  Value::Record fields{{"rows", api::to_value(family.heading, family.rows)}, {"count", family.count}};
  fields.insert(fields.end(), family.verdicts.begin(), family.verdicts.end());
  return fields;
}

namespace api {
namespace {

/// `where`, which sees a game's bindings and what was found of it.
class Filter {
 public:
  Filter(sweep::Sweep& games, const FamilyRequest& request) : games_(&games), numbers_(request.numbers.size()) {
    Int id = 0;
    for (const std::string& name : ranges::views::concat(request.numbers, request.verdicts))
      games.scope().ask(name, {id++});
    where_ = games.compile("where", request.where);
  }

  /// A game that lacks a number does not pass a formula that needs it.
  bool passes(const Value& line) const {
    bool lacking = false;
    games_->evaluator().set_host([&](const Node& ask) {
      if (ask.slot() >= numbers_) return lang::Value{line["verdict"].as<std::string>() == ask.name ? 1 : 0};
      const Value& number = line[ask.name];
      lacking = lacking || number.is_null();
      return lang::Value{number.is_null() ? 1 : number.as<std::int64_t>()};
    });
    try {
      return !where_ || (games_->evaluator().truth(*where_) && !lacking);
    } catch (const lang::Fault&) {
      if (!lacking) throw;
      return false;
    }
  }

 private:
  sweep::Sweep* games_;
  std::size_t numbers_;
  Expr where_;
};

}  // namespace

std::variant<Family, Value> run_study(const detail::Loaded& game, const analysis::Study& study,
                                      const FamilyRequest& request, const Context& context) {
  const analysis::FamilyPlan plan{game.type,   *request.bindings,       request.out.empty() ? "" : game.type.checksum(),
                                  request.out, game.session->cluster(), request.over};
  Family family;
  for (const std::string& verdict : request.verdicts) family.verdicts.emplace_back(verdict, 0);
  if (game.session->follows()) {
    study_family(plan, study, context, {});
    return family;
  }
  sweep::Sweep games(game.type, *request.bindings, context, request.over);
  const Filter filter(games, request);
  if (!games.next_game()) throw Error("the family is empty; write a range from its smaller end, as in a=1..10");
  if (!games.is_family() && !request.as_family && request.where.empty()) {
    Value only;
    study_family(plan, study, context, [&](const Value& line) { only = line; });
    return only;
  }
  family.heading = heading_of(games, {"game"}, request.columns);
  RowOutlet outlet(*request.stream, family.heading, family.rows, *context.budget);
  study_family(plan, study, context, [&](const Value& line) {
    if (family.games++ != 0) games.next_game();
    for (auto& [verdict, number] : family.verdicts) number += verdict == line["verdict"].as<std::string>() ? 1 : 0;
    if (games.is_family()) context.budget->report(family.text());
    if (!filter.passes(line)) return;
    ++family.count;
    Row row{.cells = {line["game"]}};
    add_bound_cells(games, games.shown_values(), row.cells);
    for (const std::string& column : request.columns) row.cells.push_back(line[column]);
    outlet(row);
  });
  return family;
}

}  // namespace api
}  // namespace grundy
