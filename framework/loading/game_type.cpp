#include "loading/game_type.hpp"

#include "loading/fields.hpp"
#include "rules/interpret/scripted_game.hpp"

namespace grundy::loading {
namespace {

GameType interpreted_type(const std::string& name, lang::RuleSet rules, Budget& budget) {
  const auto symbolic = std::make_shared<const lang::RuleSet>(std::move(rules));
  const std::shared_ptr<const grundy_table> table = rules::interpreted_table(name, symbolic, budget);
  return {.name = name, .table = *table, .owner = table, .symbolic = symbolic, .scripted = true};
}

}  // namespace

bool GameType::takes_variant() const {
  return std::ranges::count(members(*table.parameters), std::uint32_t{GRUNDY_VARIANT}, &grundy_type::kind) != 0;
}

std::string GameType::label_of(Words move) const {
  return scripted ? symbolic->moves[static_cast<std::size_t>(move[0])].label : "";
}

GameType scripted_game(const std::string& name, lang::RuleSet rules, Budget& budget) {
  GameType type = interpreted_type(name, rules::with_proved_symmetry(rules), budget);
  if (!rules.canonical.empty() || rules.symmetric != type.symbolic->symmetric)
    type.as_claimed = std::make_shared<const GameType>(interpreted_type(name, std::move(rules), budget));
  return type;
}

}  // namespace grundy::loading
