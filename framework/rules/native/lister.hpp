// Native code that lists the options of one position, for the pruned search. Where it gives up on a position, the
// interpreter lists them. Some positions are listed both ways, which may throw `Disagreement`.
#pragma once

#include "engines/search/expansion.hpp"
#include "rules/native/module.hpp"
#include "rules/plan_audit.hpp"

namespace grundy::rules::native {

/// For a context that asks for native code, when there can be none.
[[noreturn]] void refuse_native(std::string_view reason);

/// What the threads share: the programs, the interpreter and the audit.
class Listers {
 public:
  /// `shape` gives null if the rules are too long to compile.
  Listers(const lang::RuleSet& rules, std::function<const plan::Shape*()> shape, const Context& context,
          PlanAudit& audit)
      : rules_(&rules), shape_(std::move(shape)), context_(&context), audit_(&audit) {}

  /// Whether the program for this state needs no compiler.
  bool is_cached(Words state);
  std::unique_ptr<engines::Expander> expander(const detail::Rules& rules);
  /// Later expanders only interpret.
  void give_up() { unsuited_ = true; }

 private:
  class Lister;

  /// Null if there can be none. Throws `NotCached`.
  std::unique_ptr<Module> load(bool masks, bool may_compile);
  bool fits_masks(Words state, lang::Arena& arena) const;

  const lang::RuleSet* rules_;
  std::function<const plan::Shape*()> shape_;
  const Context* context_;
  PlanAudit* audit_;
  std::mutex mutex_;
  std::map<bool, Program> programs_;  // by whether sets are masks
  bool unsuited_ = false;
};

}  // namespace grundy::rules::native
