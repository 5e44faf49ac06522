// Bindings whose values are stored: NAME=@FILE, and those that one sweep hands to another.
#include "sweep/bindings/stored.hpp"

#include <fmt/format.h>

#include "formats/inputs.hpp"

namespace grundy::sweep {
namespace {

Stored graphs_in(const std::string& path, std::string origin, const Context& context) {
  std::shared_ptr<const formats::GraphFile> graphs = context.inputs->graphs(path);
  return {.size = graphs->size(), .graphs = graphs, .origin = std::move(origin)};
}

}  // namespace

Expr literal(const lang::Value& value, int depth, Int& room) {
  if (--room < 0) return nullptr;
  if (!value.list) return lang::number(value.number);
  std::vector<Expr> elements;
  for (Int i = 0; i < value.list->size(); ++i) {
    if (!elements.emplace_back(literal(value.list->at(i), depth - 1, room))) return nullptr;
  }
  return lang::make({.op = Op::list, .args = std::move(elements), .depth = depth});
}

std::shared_ptr<formats::Inputs> new_inputs(const Context& context, bool among_ranks) {
  return std::make_shared<formats::Inputs>(formats::DataFile{{}, {}, context.budget, context.header, context.warn},
                                           among_ranks);
}

lang::Value Stored::at(Int place) const {
  return graphs ? lang::Value{0, graphs->at(place).adjacency()} : values.at(place);
}

Binding Binding::of(const std::string& name, int depth, Stored values) {
  Int room = 10'000;
  const bool single = values.size == 1;
  Expr item;
  if (single) {
    item = literal(values.at(0), depth, room);
  } else if (!values.graphs) {
    item = literal({0, values.values}, depth + 1, room);
  }
  if (!item) item = lang::variable(values.origin, 0, single ? depth : depth + 1);
  return {.name = name, .variable = lang::variable(name, 0, depth), .items = {item}, .stored = std::move(values)};
}

std::optional<std::string> Binding::label() const {
  if (!stored || !stored->graphs) return text;
  return stored->size == 1 ? stored->origin : std::string(stored->graphs->code(*place));
}

Binding from_file(const std::string& name, const loading::Field* field, const std::string& path,
                  const Context& context) {
  const int depth = field == nullptr ? 0 : loading::depth_of(*field->type);
  if (field != nullptr && field->is_graph()) return Binding::of(name, depth, graphs_in(path, "@" + path, context));
  if (depth > 2) {
    throw Error(fmt::format("{} is nested too deep for a file, which gives numbers or a list for each line", name));
  }
  lang::List values = context.inputs->numbers(path, depth == 2);
  if (depth > 0) values = lang::List(std::vector{values});
  return Binding::of(name, depth, {.size = values.size(), .values = values, .origin = "@" + path});
}

Binding from_graph_file(const std::string& name, const std::string& path, const Context& context) {
  if (path.empty()) throw Error(fmt::format("{0} has no value; write {0}=FILE", name));
  return {.name = name, .text = path, .stored = graphs_in(path == "-" ? "./-" : path, path, context)};
}

std::vector<std::string> write_graph(const Binding& binding, Position& out) {
  formats::Graph graph = binding.stored->graphs->at(*binding.place);
  out.push_back(std::ssize(graph.labels));
  for (std::size_t vertex = 0; vertex < graph.labels.size(); ++vertex) {
    const std::vector<Int>& around = graph.neighbours[vertex];
    out.insert(out.end(), {std::ssize(around) + 1, graph.labels[vertex]});
    out.insert(out.end(), around.begin(), around.end());
  }
  return std::move(graph.names);
}

std::vector<Binding> from_bfile(const std::string& index, const std::string& term, const std::string& path,
                                const Context& context) {
  const auto [indices, terms] = context.inputs->terms(path);
  return {Binding::of(index, 0, {.size = indices.size(), .values = indices, .origin = path}),
          Binding::of(term, 0, {.size = terms.size(), .values = terms, .origin = path, .beside = true})};
}

}  // namespace grundy::sweep
