#include "rules/interpret/positions.hpp"

#include <fmt/format.h>

namespace grundy::rules {
namespace {

lang::Item take_item(const lang::Type& type, const std::int64_t*& next, lang::Arena& arena) {
  return type.depth() == 0 ? lang::Item{*next++} : lang::Item{0, unpack(type, next, arena)};
}

void assign(const Node& variable, const lang::Item& item, lang::Evaluator& evaluator) {
  if (variable.depth == 0) {
    evaluator[variable.slot()] = item.number;
  } else {
    evaluator.slot_view(variable.slot()) = item.list;
  }
}

}  // namespace

const lang::Type& plain_type(int depth) {
  static const auto types = [] {
    std::array<lang::Type, lang::Type::max_depth + 1> all;
    for (std::size_t i = 0; i < all.size(); ++i) all.at(i).levels.assign(i, lang::Order::list);
    return all;
  }();
  return types.at(static_cast<std::size_t>(depth));
}

Positions::Positions(const lang::RuleSet& rules, const std::int64_t* parameters, Budget& budget)
    : rules_(&rules), lasting_(budget), canonical_(budget) {
  for (const auto& parameter : rules.parameters) parameters_.push_back(take_item(parameter.type, parameters, lasting_));
  set_parameters(canonical_);
}

void Positions::set_parameters(lang::Evaluator& evaluator) const {
  for (std::size_t i = 0; i < parameters_.size(); ++i)
    assign(*rules_->parameters[i].variable, parameters_[i], evaluator);
}

void Positions::enter(const std::int64_t* state, lang::Evaluator& evaluator) const {
  for (std::size_t i = 0; i < rules_->fields.size(); ++i)
    assign(*rules_->fields[i], take_item(rules_->types[i], state, evaluator.arena()), evaluator);
}

std::string Positions::show(lang::Evaluator& evaluator) const {
  constexpr std::size_t max_shown = 200;  // characters of a field
  std::string text;
  for (const Expr& field : rules_->fields) {
    const lang::Item item = evaluator.item(*field);
    const std::string value = field->depth == 0 ? std::to_string(item.number) : to_string(item.list);
    text += fmt::format("{}{}={:.{}}{}", text.empty() ? "" : " ", field->name, value, max_shown,
                        value.size() > max_shown ? " ..." : "");
  }
  return text;
}

Words Positions::words(std::span<const lang::Item> fields) {
  words_.clear();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const lang::Type& type = rules_->types[i];
    if (type.levels.empty()) {
      words_.push_back(fields[i].number);
      continue;
    }
    if (type.graph || type.digraph) require_graph(type, fields[i].list, "after a move, " + rules_->fields[i]->name);
    pack(type, fields[i].list, words_);
  }
  return words_;
}

Words Positions::canonical_words(std::span<lang::Item> fields) {
  sort_symmetric(*rules_, [&](std::size_t low, std::size_t high) {
    const bool numbers = rules_->types[low].levels.empty();
    if (numbers ? fields[high].number < fields[low].number : fields[high].list < fields[low].list)
      std::swap(fields[low], fields[high]);
  });
  if (rules_->canonical.empty()) return words(fields);
  const lang::Arena::Frame frame(canonical_.arena());
  for (std::size_t i = 0; i < fields.size(); ++i) assign(*rules_->fields[i], fields[i], canonical_);
  try {
    for (std::size_t i = 0; i < fields.size(); ++i) fields[i] = canonical_.item(*rules_->canonical[i]);
  } catch (const lang::Fault& fault) {
    throw Error(fmt::format("{}\n  at {}", fault.what(), show(canonical_)));
  }
  return words(fields);
}

}  // namespace grundy::rules
