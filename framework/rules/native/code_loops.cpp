// Loops: over the elements of a list, the clauses of a comprehension, and the moves of a line.
#include <fmt/format.h>

#include "rules/native/code.hpp"

namespace grundy::rules::native {
namespace {

/// Whether its vertices fit a word, and each edge is listed at both its ends.
bool is_small_graph(const lang::View& graph) {
  for (Int v = 0; v < graph.size() && v < mask_size; ++v) {
    for (Int i = 0; i < graph.list_at(v).size(); ++i) {
      const Int u = graph.list_at(v)[i];
      if (u < 0 || u >= graph.size() || !lang::is_member({v}, graph.list_at(u))) return false;
    }
  }
  return graph.size() <= mask_size;
}

std::string checked_loop(const std::string& name, const std::string& low, const std::string& high,
                         const std::string& body) {
  return fmt::format("{{\nconst Int {0}_low = {1}, {0}_high = {2};\nrequire_short(job, {0}_low, {0}_high);\n{3}}}\n",
                     name, low, high, paid_loop(name, name + "_low", name + "_high", body));
}

}  // namespace

std::string paid_loop(std::string_view name, std::string_view low, std::string_view high, std::string_view body) {
  return fmt::format(
      "for (Int {0} = {1}; {0} <= {2};) "
      "for (const Int {0}_paid = paid_until(job, {0}, {2}); {0} <= {0}_paid; ++{0}) {{\n{3}}}\n",
      name, low, high, body);
}

Code::Text Code::declare(const Node& variable, const Item& value) {
  const Text called = fresh("v");
  name(variable, {called, value.form});
  return fmt::format("const {} {} = {};\n", value.type(), called, value.text);
}

Code::Text Code::framed(const std::function<Text()>& statements) const {
  const int before = unit_->lists;
  const Text inside = statements();
  const bool makes_lists = std::exchange(unit_->lists, before) != before;
  return fmt::format("{{\n{}{}}}\n", makes_lists ? "const Frame frame(job);\n" : "", inside);
}

Code::Text Code::provided(const std::vector<Expr>& conditions, const Body& body) const {
  Code inner = *this;
  for (const Expr& condition : conditions) inner.ranges_.assume(condition);
  return fmt::format("if ({}) {{\n{}}}\n", all_of(conditions), body(inner));
}

/// `use` gets each element as an expression, which it must write once.
Code::Text Code::each(const Expr& list, bool in_order, const Use& use) const {
  const Node& node = *list;
  const std::vector<Expr>& args = node.args;
  const Text i = fresh("i");
  const bool is_constant = ranges_.constants().value(list).has_value();
  if (node.op == Op::range) return checked_loop(i, number(args[0]), number(args[1]), use({i}));
  if (node.op == Op::comprehension && !is_constant)
    return clauses(std::span(args).subspan(1), in_order, [&](const Code& inner) { return use(inner.item(args[0])); });
  if (is_mask(list)) {
    return fmt::format("for (Word {0} = paid_for(job, {1}); {0} != 0; {0} &= {0} - 1) {{\n{2}}}\n", i, mask(list),
                       use({"as<Int>(__builtin_ctzll(" + i + "))"}));
  }
  if (node.op == Op::digits && !in_order) {
    return fmt::format(
        "{{\nWord {0} = {1};\nrequire(job, as<Int>({0}) >= 0);\nspend(job, 4);\ndo {{\n{2}}} while (({0} /= 10) != "
        "0);\n}}\n",
        i, number(args[0]), use({"as<Int>(" + i + " % 10)"}));
  }
  if (node.op == Op::primefactors) {
    return fmt::format(
        "for (Int {0} = {1}, {0}_prime = 0; next_prime_factor(job, {0}, {0}_prime);) {{\nspend(job, 1);\n{2}}}\n", i,
        number(args[0]), use({i + "_prime"}));
  }
  if (node.op == Op::components && is_mask(args[1])) {
    const auto graph = constant_masks(args[0]);
    const std::optional<lang::Value>& known = ranges_.constants().value(args[0]);
    if (graph && known && known->list && is_small_graph(*known->list)) {
      return fmt::format(
          "for (Word {0} = paid_for(job, {1}), {0}_part = 0; {0} != 0; {0} &= ~{0}_part) {{\n"
          "{0}_part = first_component(job, {2}, {0});\n{3}}}\n",
          i, mask(args[1]), *graph, use({i + "_part", Item::Form::mask}));
    }
  }
  const bool by_factors = node.op == Op::divisors && !in_order && !is_constant;
  unit_->lists += by_factors ? 1 : 0;
  const Text elements = by_factors ? fmt::format("unordered_divisors(job, {})", number(args[0])) : this->list(list);
  const Text next = fmt::format("{0}_all[{0}]", i);
  const Item element = node.depth == 1 ? Item{next} : Item{"as<List>(" + next + ")", Item::Form::list};
  return fmt::format("{{\nconst List {0}_all = {1};\nconst Int {0}_size = {0}_all[0];\n{2}}}\n", i, elements,
                     paid_loop(i, "1", i + "_size", use(element)));
}

Code::Text Code::bind(const Node& variable, const Expr& pattern, const Item& value, const lang::Range& range) {
  ranges_.set(variable.slot(), range);
  if (!pattern) return declare(variable, value);
  const Text whole = fresh("whole");
  Text text = fmt::format("const List {0} = as<List>({1});\nrequire(job, {0}[0] == {2});\n", whole, element(value),
                          pattern->args.size());
  for (int place = 0; const Expr& member : pattern->args) {
    const Text piece = fmt::format("{}[{}]", whole, ++place);
    const bool is_pattern = member->op == Op::list;
    const Item item =
        member->depth == 0 && !is_pattern ? Item{piece} : Item{"as<List>(" + piece + ")", Item::Form::list};
    text += bind(is_pattern ? variable : *member, is_pattern ? member : nullptr, item, range);
  }
  return text;
}

Code::Text Code::clauses(std::span<const Expr> rest, bool in_order, const Body& body) const {
  if (rest.empty()) return body(*this);
  const Node& clause = *rest[0];
  const Body further = [&](const Code& inner) { return inner.clauses(rest.subspan(1), in_order, body); };
  if (clause.op != Op::each) return provided({rest[0]}, further);
  return each(clause.args[0], in_order, [&](const Item& value) {
    Code inner = *this;
    const Text declarations =
        inner.bind(clause, clause.args.size() > 1 ? clause.args[1] : nullptr, value, ranges_.of(clause.args[0]));
    return declarations + further(inner);
  });
}

Code::Text Code::range_loop(const plan::Line& line, std::size_t level, const Body& inside) const {
  const auto [low, high] = line.ends_of(level);
  const Text x = fresh("x");
  Code inner = *this;
  inner.name(*line.loops[level].variable, {x});
  inner.ranges_.set(line.loops[level].variable->slot(), {ranges_.of(low).low, ranges_.of(high).high});
  const std::vector<Expr> ending = line.ending_guards(level, ranges_);
  if (ending.empty()) return checked_loop(x, number(low), number(high), inside(inner));
  return fmt::format("for (Int {0} = {1}, {0}_high = {2}; {0} <= {0}_high && {3}; ++{0}) {{\nspend(job, 1);\n{4}}}\n",
                     x, number(low), number(high), inner.all_of(ending), inside(inner));
}

/// The last loop's list. A small range that the first condition filters by a set becomes a set itself.
Expr Code::narrowed_list(const plan::Line& line, std::size_t level) const {
  const plan::Loop& loop = line.loops[level];
  if (line.safe || level + 1 != line.loops.size() || loop.list->op != Op::range || !unit_->masks) return loop.list;
  const Expr first = lang::unchain(Op::logical_and, line.guards[0])[0];
  const Node& test = first->op == Op::logical_not ? first->arg(0) : *first;
  if (test.op != Op::in || !lang::is_variable(test.arg(0), loop.variable->slot()) || test.arg(1).op != Op::variable ||
      !is_mask(test.args[1]) || !ranges_.of(loop.list).within(0, mask_size - 1)) {
    return loop.list;
  }
  const auto without = [](const Expr& a, const Expr& b) {
    return lang::make({.op = Op::without, .args = {a, b}, .depth = 1});
  };
  return first->op == Op::in ? without(loop.list, without(loop.list, test.args[1])) : without(loop.list, test.args[1]);
}

Code::Text Code::loops(const plan::Line& line, std::size_t level, const Body& body) const {
  if (level == line.loops.size()) return body(*this);
  const plan::Loop& loop = line.loops[level];
  const Body inside = [&](const Code& inner) {
    return framed([&] {
      return inner.provided(line.conditions_at(level + 1),
                            [&](const Code& met) { return met.loops(line, level + 1, body); });
    });
  };
  if (!loop.list) return range_loop(line, level, inside);
  // A repeat in a list gives the same moves again. In a multiset it comes straight after.
  const bool may_repeat = loop.list->op == Op::variable && loop.list->depth == 1 && !is_mask(loop.list);
  const Text before = fresh("before");
  const Text opening = may_repeat ? fmt::format("Int {0} = 0;\nbool {0}_is_set = false;\n", before) : "";
  return opening + each(narrowed_list(line, level), false, [&](const Item& value) {
           Code inner = *this;
           const Text declarations = inner.bind(*loop.variable, loop.pattern, value, ranges_.of(loop.list));
           if (!may_repeat) return declarations + inside(inner);
           return declarations +
                  fmt::format("if ({0}_is_set && {0} == {1}) continue;\n{0} = {1};\n{0}_is_set = true;\n", before,
                              inner.number(loop.variable)) +
                  inside(inner);
         });
}

Code::Text Code::moves(const plan::Line& line, const Body& body) const {
  return framed(
      [&] { return provided(line.conditions_at(0), [&](const Code& met) { return met.loops(line, 0, body); }); });
}

Code::Text Code::parts(const plan::Line& line,
                       const std::function<Text(const Code&, const std::vector<Expr>&)>& use) const {
  Text text;
  for (const std::vector<Expr>& part : line.parts) {
    if (!line.generated) {
      text += use(*this, part);
      continue;
    }
    const auto fields = part | transform([](const Expr& column) { return column->args[0]; }) | to_vector;
    text += clauses(std::span(part[0]->args).subspan(1), false, [&](const Code& inner) { return use(inner, fields); });
  }
  return text;
}

}  // namespace grundy::rules::native
