// The translation of lists: those of a fixed length are written out, and the others become quantifiers.
#include <fmt/format.h>

#include "conjecture/automata/translator.hpp"
#include "conjecture/smt/script.hpp"

namespace grundy::conjecture::automata {
namespace {

constexpr Int max_items = 400;

Unsupported unreadable(const Node& formula) { return Unsupported(to_string(formula) + " in an automaton"); }

std::vector<Expr> written_out(const lang::List& list) {
  if (list.size() > max_items) throw Unsupported{fmt::format("a list of over {} elements in an automaton", max_items)};
  std::vector<Expr> elements;
  elements.reserve(static_cast<std::size_t>(list.size()));
  for (Int i = 0; i < list.size(); ++i) {
    elements.push_back(list.is_nested() ? lang::make({.op = Op::list, .args = written_out(list.list_at(i)), .depth = 1})
                                        : lang::number(list[i]));
  }
  return elements;
}

}  // namespace

Expr endless_range(Int least) {
  const Expr infinity = lang::make(Op::divide, {lang::number(1), lang::number(0)});
  return lang::make({.op = Op::range, .args = {lang::number(least), infinity}, .name = "endless", .depth = 1});
}

std::vector<Expr> Translator::items(const Node& list) const {
  if (list.op == Op::list) return list.args;
  if (const std::optional<Folded> folded = fold(list); folded && *folded && list.depth <= 2)
    return written_out((*folded)->list.value_or(lang::List()));
  std::vector<Expr> elements;
  if (list.op == Op::comprehension && list.args.size() == 2 && list.arg(1).op == Op::each &&
      list.arg(1).args.size() == 1) {
    for (const Expr& item : items(list.arg(1).arg(0)))
      elements.push_back(lang::substitute(list.args[0], {list.arg(1).slot()}, {item}));
    return elements;
  }
  if (list.op != Op::index || list.depth != 1) throw unreadable(list);
  std::vector<std::vector<Expr>> columns;  // a row of a table has an element of each
  for (const Expr& row : items(list.arg(0))) {
    const std::vector<Expr> cells = items(*row);
    if (cells.empty() || (!columns.empty() && columns.size() != cells.size())) throw unreadable(list);
    columns.resize(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) columns[i].push_back(cells[i]);
  }
  for (const std::vector<Expr>& column : columns)
    elements.push_back(lang::make(Op::index, {lang::make(Op::list, column), list.args[1]}));
  return elements;
}

Term Translator::reduce(const Node& formula) {
  if (formula.op == Op::len) return {{Affine{std::ssize(items(formula.arg(0)))}}};
  if (lang::traits(formula.op).kind != lang::Traits::Kind::reduction) throw unreadable(formula);
  const std::vector<Expr> operands = items(formula.arg(0));
  if (operands.empty() || formula.op == Op::common_divisor || formula.op == Op::common_multiple)
    throw unreadable(formula);
  return term(*lang::chain(lang::traits(formula.op).step, operands));
}

Term Translator::index(const Node& formula) {
  std::vector<Term> entries;
  for (const Expr& item : items(formula.arg(0))) entries.push_back(term(*item));
  return then(term(formula.arg(1)), [&](const Affine& place) {
    Term chosen;
    for (std::size_t i = 0; i < entries.size(); ++i)
      chosen = std::move(chosen) | where(arithmetic_.is_zero(place - static_cast<Int>(i)), entries[i]);
    return chosen;
  });
}

Formula Translator::is_member(const Node& formula) {
  const Node& list = formula.arg(1);
  if (list.op == Op::range) {
    return truth(*lang::make(Op::less_equal, {list.args[0], formula.args[0]})) &
           truth(*lang::make(Op::less_equal, {formula.args[0], list.args[1]}));
  }
  return arithmetic_.holds(term(formula.arg(0)), [&](const Affine& wanted) {
    return for_some(list, [&](const Affine& element) { return arithmetic_.is_zero(wanted - element); });
  });
}

Formula Translator::for_some_in_range(const Node& range, Kind kind, const Property& property) {
  const Term first = term(range.arg(0));
  const Term last = term(range.arg(1));
  const auto is_there = [&](const Affine& element) {
    const Formula above =
        arithmetic_.holds(first, [&](const Affine& end) { return arithmetic_.is_natural(element - end); });
    const Formula below =
        arithmetic_.holds(last, [&](const Affine& end) { return arithmetic_.is_natural(end - element); });
    return above.is(false) || below.is(false) ? above & below : above & below & property(element);
  };
  std::optional<Int> least = 0;
  for (const Case& end : first) least = std::min(least, least_of(end.value));  // no bound is less than any
  const std::size_t variable = arithmetic_.declare(kind);
  const auto element = [&](const Affine& value) { return Term{{value, Formula::constant(true), {variable}}}; };
  const Affine natural = Affine::of(variable);
  return arithmetic_.holds(least ? element(natural + *least) : element(natural) | element(natural * -1 - 1), is_there);
}

/// The element of a range is a variable if it can be. As an exponent it must be a place, and as a factor a constant.
Formula Translator::for_some(const Node& list, const Property& property) {
  if (list.depth != 1) throw unreadable(list);
  if (list.op == Op::comprehension) {
    return for_some_binding(std::span(list.args).subspan(1),
                            [&] { return arithmetic_.holds(term(list.arg(0)), property); });
  }
  if (list.op == Op::choose) {
    const Formula condition = truth(list.arg(0));
    return (condition & for_some(list.arg(1), property)) | ((!condition) & for_some(list.arg(2), property));
  }
  if (is_endless(list)) {
    const std::size_t variable = arithmetic_.declare();
    return arithmetic_.holds({{Affine::of(variable) + list.arg(0).value, Formula::constant(true), {variable}}},
                             property);
  }
  if (list.op == Op::range) {
    try {
      return for_some_in_range(list, Kind::number, property);
    } catch (const Unsupported& as_number) {
      try {
        return for_some_in_range(list, Kind::place, property);
      } catch (const Unsupported&) {
        if (!fold(list)) throw Unsupported(as_number);
      }
    }
  }
  Formula any = Formula::constant(false);
  for (const Expr& item : items(list)) any |= arithmetic_.holds(term(*item), property);
  return any;
}

Formula Translator::for_some_binding(std::span<const Expr> clauses, const Body& body) {
  if (clauses.empty()) return body();
  const Node& clause = *clauses[0];
  if (clause.op != Op::each) {
    const Formula condition = truth(clause);
    return condition.is(false) ? condition : condition & for_some_binding(clauses.subspan(1), body);
  }
  return for_some(clause.arg(0), [&](const Affine& element) {
    const Restoring scope(bound_);
    bound_[clause.slot()] = element;
    return for_some_binding(clauses.subspan(1), body);
  });
}

Formula Translator::undefined_binding(std::span<const Expr> clauses, const Node& element) {
  if (clauses.empty()) return undefined(element);
  const Node& clause = *clauses[0];
  return undefined(clause.op == Op::each ? clause.arg(0) : clause) |
         for_some_binding(clauses.first(1), [&] { return undefined_binding(clauses.subspan(1), element); });
}

}  // namespace grundy::conjecture::automata
