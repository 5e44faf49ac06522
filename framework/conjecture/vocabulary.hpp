// The names from lower layers that guessing and proving use throughout.
#pragma once

#include "lang/algebra/linear.hpp"
#include "sweep/totals/questions.hpp"

namespace grundy::conjecture {

using engines::billion, engines::within;
using lang::make, lang::number, lang::Unsupported;
using loading::GameType;
using sums::Assessment, sums::Game, sums::Result;
using sweep::Answers, sweep::Arguments, sweep::ask, sweep::asks, sweep::asks_anything, sweep::Binding, sweep::Question,
    sweep::question_of, sweep::Sweep;

/// `win <=> formula`, or `g == formula`.
inline Expr claim_of(const Expr& formula, bool of_outcomes) {
  return lang::make(of_outcomes ? Op::iff : Op::equal, {ask(of_outcomes ? Question::win : Question::g), formula});
}

}  // namespace grundy::conjecture
