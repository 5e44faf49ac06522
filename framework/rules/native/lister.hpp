// Native code that lists the options of one position, for the pruned search. Where it gives up on a position, the
// interpreter lists them.
#pragma once

#include "engines/search/expansion.hpp"
#include "rules/native/module.hpp"

namespace grundy::rules::native {

/// What the threads share: the programs, and the interpreter.
class Listers {
 public:
  /// `shape` gives null if the rules are too long to compile.
  Listers(const lang::RuleSet& rules, std::function<const plan::Shape*()> shape, const engines::Context& context)
      : rules_(&rules), shape_(std::move(shape)), context_(&context) {}

  /// Whether the program for this state needs no compiler.
  bool is_cached(detail::Words state);
  std::unique_ptr<engines::Expander> expander(const detail::Rules& rules);

 private:
  class Lister;

  /// Null if there can be none. Throws `NotCached`.
  std::unique_ptr<Module> load(bool masks, bool may_compile);
  bool fits_masks(detail::Words state, lang::Arena& arena) const;

  const lang::RuleSet* rules_;
  std::function<const plan::Shape*()> shape_;
  const engines::Context* context_;
  std::mutex mutex_;
  std::map<bool, Program> programs_;  // by whether sets are masks
  bool unsuited_ = false;
};

}  // namespace grundy::rules::native
