// Single positions and sums: reading them from the command line, and showing them to people.
#pragma once

#include "cli/commands.hpp"
#include "runtime/match.hpp"

namespace grundy::cli {

struct Setup {
  std::vector<runtime::Term> terms;
  std::string title;
};

/// From `GAME NAME=VALUE... + GAME ...`, where bare values are heaps.
Setup read_position(const Request& request);

/// The boards of the terms that have one, indented.
std::string show_boards(const runtime::Match& match);
std::string show_play(const runtime::Match& match, const runtime::Play& play);
std::string show_assessment(const runtime::Assessment& assessment);

/// A line for each of the first options, with its value.
std::string show_options(runtime::Match& match, bool with_values, std::size_t at_most);
/// For a counterexample, which is an answer even if its options are too many or too hard.
std::string show_options_briefly(runtime::Match& match, bool with_values);

}  // namespace grundy::cli
