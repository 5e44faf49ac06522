// Each list becomes a written list of new variables. Then the operators on written lists are worked out, from the
// leaves up. What is left over is still a formula, so only the results of moves must come out as written lists.
#include "rules/plan/unrolling.hpp"

#include <fmt/format.h>

namespace grundy::rules::plan {
namespace {

using Exprs = std::vector<Expr>;

constexpr std::size_t first_element_slot = first_spare_slot / 2;

Expr listed(Exprs elements) { return make({.op = Op::list, .args = std::move(elements), .depth = 1}); }

/// Dropping such a formula loses no fault.
bool is_leaf(const Expr& formula) { return formula->args.empty(); }

Expr chain_or(Op op, Int otherwise, const Exprs& operands) {
  return operands.empty() ? number(otherwise) : chain(op, operands);
}

class Unroller {
 public:
  explicit Unroller(Constants& constants) : constants_(&constants) {}

  Expr plain(const Expr& formula) const {
    const Expr node = constants_->fold(with_operands(formula, [&](const Expr& operand) { return plain(operand); }));
    const Expr simpler = node->args.empty() || node->op == Op::each ? nullptr : worked_out(node);
    return simpler ? simpler : node;
  }

  /// Of a written list, or a short constant one.
  std::optional<Exprs> elements(const Expr& list) const {
    if (list->op == Op::list && list->depth == 1) return list->args;
    const std::optional<List> known = constants_->numbers(list);
    if (!known || known->size() > max_unrolled) return std::nullopt;
    Exprs all;
    for (Int i = 0; i < known->size(); ++i) all.push_back(number((*known)[i]));
    return all;
  }

  /// The same in any order. An element is dropped only where it is the same formula.
  Exprs unordered(const Expr& list) const {
    if (list->op == Op::sorted || list->op == Op::reversed) return unordered(list->args[0]);
    if (list->op != Op::join && list->op != Op::without) return ordered(list);
    Exprs all = unordered(list->args[0]);
    for (const Expr& other : unordered(list->args[1])) {
      const auto same = std::ranges::find(all, key_of(*other), [](const Expr& element) { return key_of(*element); });
      if (list->op == Op::join) {
        all.push_back(other);
      } else if (same != all.end() && is_leaf(other)) {
        all.erase(same);
      } else {
        throw Unsupported("a move may change the length of a list");
      }
    }
    return all;
  }

  Exprs ordered(const Expr& list) const {
    if (std::optional<Exprs> all = elements(list)) return std::move(*all);
    throw Unsupported("a move may change the length of a list");
  }

  /// A line for each value of the variables that run over such lists.
  void add_lines(MoveLine line, std::size_t done, std::vector<MoveLine>& lines) const {
    if (lines.size() > max_lines) throw Unsupported("there are very many kinds of move");
    const auto change = [](MoveLine& one, std::size_t from, const std::function<Expr(const Expr&)>& replacement) {
      for (Expr& each : std::span(one.variables).subspan(from))
        each = with_operands(
            each, [&](const Expr& operand) { return operand == each->args[0] ? replacement(operand) : operand; });
      for (Exprs& part : one.parts) std::ranges::transform(part, part.begin(), replacement);
      one.legal = replacement(one.legal);
      if (one.score) one.score = replacement(one.score);
    };
    change(line, done, [&](const Expr& formula) { return plain(formula); });
    for (; done < line.variables.size(); ++done) {
      const Expr each = line.variables[done];
      const std::optional<Exprs> values = elements(each->args[0]);
      if (!values || !std::ranges::all_of(*values, is_leaf)) continue;
      line.variables.erase(line.variables.begin() + static_cast<std::ptrdiff_t>(done));
      for (const Expr& value : *values) {
        MoveLine one = line;
        change(one, done, [&](const Expr& formula) { return substitute(formula, {each->slot()}, {value}); });
        add_lines(std::move(one), done, lines);
      }
      return;
    }
    if (!is_number(line.legal, 0)) lines.push_back(std::move(line));
  }

 private:
  /// The elements of a list, each with the condition under which it is one.
  std::optional<std::vector<std::pair<Expr, Expr>>> filtered(const Expr& list) const {
    const bool is_loop = list->op == Op::comprehension && list->depth == 1 && list->arg(1).op == Op::each &&
                         std::ranges::count(list->args, Op::each, &Node::op) == 1;
    const std::optional<Exprs> all = elements(is_loop ? list->arg(1).args[0] : list);
    if (!all || (is_loop && !std::ranges::all_of(*all, is_leaf))) return std::nullopt;
    std::vector<std::pair<Expr, Expr>> found;
    for (const Expr& element : *all) {
      const auto at = [&](const Expr& formula) { return plain(substitute(formula, {list->arg(1).slot()}, {element})); };
      found.emplace_back(
          is_loop ? at(chain_or(Op::logical_and, 1, {list->args.begin() + 2, list->args.end()})) : number(1),
          is_loop ? at(list->args[0]) : element);
    }
    return found;
  }

  /// Null if it stays as it is.
  Expr worked_out(const Expr& formula) const {
    const Op op = formula->op;
    const Exprs& args = formula->args;
    const Expr& list = op == Op::comprehension ? formula : args[op == Op::in ? 1 : 0];
    const auto found = op == Op::list || list->depth != 1 || is_constant_list(list) ? std::nullopt : filtered(list);
    if (!found) return nullptr;
    const auto joined_by = [&](Op step, Int neutral, const std::function<Expr(const Expr&)>& term) {
      Exprs terms;
      for (const auto& [condition, element] : *found)
        terms.push_back(is_number(condition, 1) ? term(element)
                                                : make(Op::choose, {condition, term(element), number(neutral)}));
      return chain_or(step, neutral, terms);
    };
    const auto itself = [](const Expr& element) { return element; };
    const auto is_wanted = [&](const Expr& element) { return make(Op::equal, {element, args[op == Op::in ? 0 : 1]}); };
    const auto is_true = [](const Expr& element) {
      return traits(element->op).truth ? element : make(Op::not_equal, {element, number(0)});
    };
    Exprs all;
    for (const auto& [condition, element] : *found) all.push_back(element);
    const bool is_whole = std::ranges::all_of(*found, [](const auto& one) { return is_number(one.first, 1); });
    switch (op) {
      case Op::sum: return joined_by(Op::add, 0, itself);
      case Op::nimsum: return joined_by(Op::bit_xor, 0, itself);
      case Op::any: return joined_by(Op::logical_or, 0, is_true);
      case Op::all: return joined_by(Op::logical_and, 1, is_true);
      case Op::count: return joined_by(Op::add, 0, is_wanted);
      case Op::in: return std::ranges::all_of(all, is_leaf) ? joined_by(Op::logical_or, 0, is_wanted) : nullptr;
      case Op::len:
        if (!std::ranges::all_of(all, is_leaf)) return nullptr;
        return constants_->fold(joined_by(Op::add, 0, [](const Expr& /*element*/) { return number(1); }));
      default: return is_whole ? on_whole_list(*formula, std::move(all)) : nullptr;
    }
  }

  bool is_constant_list(const Expr& list) const { return list->op != Op::list && constants_->value(list).has_value(); }

  /// The same slice of the list of places tells which elements are kept.
  Expr sliced(Node slice, const Exprs& all) const {
    slice.args[0] = make(Op::range, {number(0), number(std::ssize(all) - 1)});
    const std::optional<List> places = constants_->numbers(make(std::move(slice)));
    if (!places) return nullptr;
    Exprs kept;
    for (Int i = 0; i < places->size(); ++i) kept.push_back(all[static_cast<std::size_t>((*places)[i])]);
    return listed(std::move(kept));
  }

  Expr on_whole_list(const Node& node, Exprs all) const {
    const bool has_place = node.args.size() > 1 && node.arg(1).op == Op::number && node.arg(1).value >= 0 &&
                           node.arg(1).value < std::ssize(all);
    const auto place = static_cast<std::size_t>(has_place ? node.arg(1).value : 0);
    switch (node.op) {
      case Op::comprehension: return listed(std::move(all));
      case Op::least:
      case Op::greatest: return all.empty() ? nullptr : chain(node.op == Op::least ? Op::min : Op::max, all);
      case Op::reversed: return listed({all.rbegin(), all.rend()});
      case Op::index: return has_place && std::ranges::all_of(all, is_leaf) ? all[place] : nullptr;
      case Op::replace:
        if (!has_place || !is_leaf(all[place])) return nullptr;
        all[place] = node.args[2];
        return listed(std::move(all));
      case Op::slice: return std::ranges::all_of(all, is_leaf) ? sliced(node, all) : nullptr;
      case Op::join:
        if (const std::optional<Exprs> more = elements(node.args[1])) {
          all.insert(all.end(), more->begin(), more->end());
          return listed(std::move(all));
        }
        return nullptr;
      default: return nullptr;
    }
  }

  Constants* constants_;
};

}  // namespace

RuleSet unrolled(const RuleSet& rules, Constants& constants, const std::vector<Int>& lengths) {
  RuleSet flat;
  flat.parameters = rules.parameters;
  flat.bounds = number(1);
  Exprs lists = rules.fields;
  for (std::size_t field = 0; field < lists.size(); ++field) {
    if (lists[field]->depth == 0) flat.fields.push_back(lists[field]);
    if (lists[field]->depth == 0) continue;
    Exprs elements;
    std::vector<std::size_t> group;
    for (Int i = 0; i < lengths[field]; ++i) {
      group.push_back(flat.fields.size());
      elements.push_back(
          variable(fmt::format("{}[{}]", lists[field]->name, i), first_element_slot + flat.fields.size()));
      flat.fields.push_back(elements.back());
      flat.bounds = both(flat.bounds, make(Op::greater_equal, {elements.back(), number(0)}));
    }
    if (rules.types[field].levels[0] == Order::multiset && group.size() > 1) flat.symmetric.push_back(group);
    lists[field] = listed(std::move(elements));
  }
  flat.types.resize(flat.fields.size());
  flat.start.resize(flat.fields.size());
  const Unroller unroller(constants);
  flat.bounds = both(flat.bounds, unroller.plain(rules.at(rules.bounds, lists)));
  flat.where = unroller.plain(rules.at(rules.where, lists));
  RuleSet written = rules;
  written.each_formula([&](Expr& formula) { formula = rules.at(formula, lists); });
  for (const MoveLine& line : written.moves) unroller.add_lines(line, 0, flat.moves);
  for (MoveLine& line : flat.moves) {
    Exprs result;
    for (std::size_t field = 0; const Expr& value : line.parts[0]) {
      const std::vector<Order>& levels = rules.types[field].levels;
      const Exprs more = levels.empty()             ? Exprs{value}
                         : levels[0] == Order::list ? unroller.ordered(value)
                                                    : unroller.unordered(value);
      if (!levels.empty() && std::ssize(more) != lengths[field])
        throw Unsupported("a move changes the length of a list");
      result.insert(result.end(), more.begin(), more.end());
      ++field;
    }
    line.parts = {result};
  }
  return flat;
}

bool keeps_to_its_fields(const Shape& shape) {
  const std::vector<Expr>& fields = shape.rules->fields;
  Facts ascending(shape.ranges);
  for (const std::vector<std::size_t>& group : shape.rules->symmetric) {
    for (std::size_t i = 1; i < group.size(); ++i)
      ascending = ascending.with(Linear(fields[group[i]]) - Linear(fields[group[i - 1]]));
  }
  const auto stays_inside = [&](const Line& line) {
    const Facts facts = line.added_to(ascending);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i]->slot() >= first_element_slot && !facts.imply(Linear(line.parts[0][i]))) return false;
    }
    return true;
  };
  return shape.is_safe() && std::ranges::all_of(shape.lines, stays_inside);
}

}  // namespace grundy::rules::plan
