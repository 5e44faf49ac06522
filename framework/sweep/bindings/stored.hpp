// Bindings that are read from files. They are ready-made, for a `Sweep` to adopt.
#pragma once

#include "sweep/bindings/binding.hpp"

namespace grundy::sweep {

/// The value as a formula. Null once more than `room` numbers and lists are needed.
Expr literal(const lang::Value& value, int depth, Int& room);

std::shared_ptr<formats::Inputs> new_inputs(const Context& context, bool among_ranks = false);

/// NAME=@PATH. A number sweeps the file's integers, a list has them all, and a list of lists has one for each line.
/// A graph sweeps the file's graphs.
Binding from_file(const std::string& name, const loading::Field* field, const std::string& path,
                  const Context& context);

/// For a `GameType::graph_file`.
Binding from_graph_file(const std::string& name, const std::string& path, const Context& context);
/// Appends the present graph of such a binding, and returns the names of its vertices, if they have any.
std::vector<std::string> write_graph(const Binding& binding, Position& out);

/// Two bindings, which step together through the lines of a b-file.
std::vector<Binding> from_bfile(const std::string& index, const std::string& term, const std::string& path,
                                const Context& context);

}  // namespace grundy::sweep
