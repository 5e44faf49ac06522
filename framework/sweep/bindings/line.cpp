// The part of `Sweep` that goes over lines: sequences of positions along one number.
#include <fmt/format.h>

#include "sweep/bindings/sweep.hpp"

namespace grundy::sweep {

/// Sets an argument aside if its value varies along the line.
bool Sweep::defer(const Argument& argument) {
  if (over_ != Over::lines) return false;
  const auto is_used = [&](const Argument& earlier) { return argument.uses(earlier.name); };
  if (!argument.uses(index_) && std::ranges::none_of(deferred_, is_used)) return false;
  deferred_.push_back(argument);
  return true;
}

bool Sweep::is_along_heaps() const { return fields_.size() == 1 && fields_[0].name == index_ && deferred_.empty(); }

std::unique_ptr<Sweep> Sweep::along(Int first, Int last) {
  std::vector<Binding> ready;
  for (const Binding& binding : bindings_) {
    if (binding.name == "?") continue;
    if (binding.text && binding.sweeps()) throw Error("a line of positions needs one graph, and not a file of many");
    ready.push_back(binding.text ? binding
                                 : Binding::of(binding.name, binding.variable->depth,
                                               {.values = lang::List::of({evaluator_.value(*binding.variable)})}));
    ready.back().shown = false;
  }
  ready.push_back(Binding::of(index_, {lang::make(Op::range, {lang::number(first), lang::number(last)})}));
  auto arguments = deferred_ | filter(std::not_fn(&Argument::is_default)) | transform(&Argument::text) | to_vector;
  GameType type = type_;
  type.variant = variant();
  auto line = std::make_unique<Sweep>(std::move(type), Arguments(arguments, ready), context_);
  for (const Binding& binding : line->bindings()) {
    if (binding.sweeps() && binding.name != index_)
      throw Error(
          fmt::format("{} has several values for each {}, so the positions are no sequence", binding.name, index_));
  }
  return line;
}

}  // namespace grundy::sweep
