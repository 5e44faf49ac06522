// The options of any game that splits, from its plugin table.
#pragma once

#include "engines/search/expansion.hpp"
#include "lang/eval/arena.hpp"

namespace grundy::engines {

class TableExpander : public Expander {
 public:
  explicit TableExpander(const detail::Rules& rules) : rules_(rules.fork()), arena_(rules.budget()) {}

  void expand(Words part, Expansion& expansion) override;
  /// The last step of that, once the options are listed.
  void finish(Expansion& expansion);
  /// An estimate of the work to solve a part: from its `difficulty`, or else from how much is in its state.
  double weight(Words part);

 private:
  double size_of(const grundy_type& type, const std::int64_t*& next);

  detail::Rules rules_;
  lang::Arena arena_;
};

}  // namespace grundy::engines
