// What the commands say of positions and moves. Include <grundy/engine.hpp>.
#pragma once

#include <grundy/engine/value.hpp>

namespace grundy {

/// Each is NAME=VALUE in the language of formulas, such as "n=1..100", or NAME=@FILE. The file "-" is standard input.
using Bindings = std::vector<std::string>;

/// What is known of a position, for the player to move.
struct Evaluation {
  std::optional<Outcome> outcome{};  ///< empty if it depends on positions past the bound
  std::optional<Nimber> grundy{};
  std::optional<std::int64_t> margin{};
  /// If play may run in cycles and the value is infinite: the finite values of the options, ascending.
  std::optional<std::vector<Nimber>> exits{};

  /// "loss", "win", "draw" or "unknown".
  const char* outcome_name() const;
  /// Such as "g = 2, win" or "g = ∞{0, 1}, win".
  std::string text() const;
};

struct Move {
  Value move{};
  Value to{};                         ///< a record of the state's fields; any number of parts but one is a list of them
  std::optional<std::size_t> part{};  ///< in a sum, counted from 0
  std::string text{};                 ///< such as "3 -> n=4"
  std::string label{};                ///< of its line in a rules file, or empty
  std::optional<std::int64_t> score{};  ///< in a scoring game
};

struct Option {
  Move move{};
  Evaluation evaluation{};  ///< for the player who moves next
};

/// The first options of a position.
struct Options {
  std::vector<Option> first{};
  bool complete = true;
  std::string omitted{};  ///< if not empty, the limit that kept them from being listed
};

}  // namespace grundy
