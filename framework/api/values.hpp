// The library's own positions, moves and values, as its users get them.
#pragma once

#include <grundy/engine/solving.hpp>

#include "lang/eval/list.hpp"
#include "runtime/match.hpp"

namespace grundy::api {

inline Value only(bool present, const Value& value) { return present ? value : Value(); }
inline Value null_if_empty(const std::string& text) { return only(!text.empty(), text); }
/// A field of a result file's line. Throws, with the reason only, if it is neither null nor a count.
std::optional<std::int64_t> count_in(const Value& record, const char* name);

Value value_of(const lang::Value& value);
Evaluation evaluation_of(const runtime::Assessment& assessment);
Move move_of(const runtime::Match& match, const runtime::Play& play);
void add_winning_moves(const runtime::Match& match, const runtime::Match::Winning& winning, SolveResult& result);
std::vector<std::string> boards_of(const runtime::Match& match);

Options options_of(runtime::Match& match, bool with_values, std::size_t at_most);
/// For a counterexample, which is an answer even if its options are too many or too hard.
Options few_options_of(runtime::Match match, bool with_values);

}  // namespace grundy::api
