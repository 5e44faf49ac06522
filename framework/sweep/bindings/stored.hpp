// Bindings that are read from files. They are ready-made, for a `Sweep` to adopt.
#pragma once

#include "lang/eval/evaluator.hpp"
#include "sweep/bindings/binding.hpp"

namespace grundy::sweep {

/// The value as a formula. Null once more than `room` numbers and lists are needed.
Expr literal(const lang::Value& value, int depth, Int& room);

/// NAME=@PATH. A number sweeps the file's integers, a list has them all, and a list of lists has one for each line.
/// A graph sweeps the file's graphs.
Binding from_file(const std::string& name, const loading::Field* field, const std::string& path,
                  const Context& context);

/// A binding for each field. They step together through the lines of the file.
std::vector<Binding> parts_from_file(const std::vector<std::string>& fields, const std::string& path,
                                     const Context& context);

/// Whether the value of a `GameType::graph_file` is a formula, such as path(5), and no path.
bool is_graph_formula(const std::string& value);
Binding from_graph_or_file(const std::string& argument, lang::Scope& scope, const Context& context);
/// Appends the present graph of such a binding, and returns the names of its vertices, if they have any.
std::vector<std::string> write_graph(const Binding& binding, lang::Evaluator& evaluator, Position& out);

/// Two bindings, which step together through the lines of a b-file.
std::vector<Binding> from_bfile(const std::string& index, const std::string& term, const std::string& path,
                                const Context& context);

}  // namespace grundy::sweep
