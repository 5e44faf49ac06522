// A sum of positions, of one game or of several: who wins, and how.
#pragma once

#include "runtime/game.hpp"

namespace grundy::runtime {

struct Term {
  std::shared_ptr<Game> game;
  Position state;
};

/// A move in one term of a sum.
struct Play {
  std::size_t part;
  Position move;
  std::int64_t score;
  std::vector<Position> result;  // what that term becomes
};

class Match {
 public:
  /// A position with a field past this is too large to compute, if its game has a theorem.
  static constexpr std::int64_t theorem_threshold = 100'000;

  struct Winning {
    std::vector<Play> plays;
    bool complete = true;  // false if a heap has too many moves to list them all
  };

  /// `terms` is not empty.
  Match(std::vector<Term> terms, bool use_theorems);

  const std::vector<Term>& terms() const { return terms_; }
  bool uses_theorem() const;

  Assessment assess(bool with_value);
  Winning winning_plays();
  std::vector<Play> plays();
  /// The option that the play leads to, for the player who moves next.
  Assessment assess(const Play& play, bool with_value) { return assess(after(play), with_value); }
  /// How the play turns out for the player who makes it.
  Result judge(const Play& play);
  /// Makes the play. The match may then have no terms left.
  void advance(const Play& play) { terms_ = after(play); }
  void restore(std::vector<Term> terms) { terms_ = std::move(terms); }

 private:
  std::vector<Term> after(const Play& play) const;
  Assessment assess(const std::vector<Term>& terms, bool with_value);
  bool by_theorem(const Term& term) const;
  Nimber value_of(const Term& term) const;
  bool reaches(const Term& term, const std::vector<Position>& parts, Nimber target) const;
  void add_winning_by_value(std::size_t part, Nimber target, Winning& winning);
  void add_first_winning(std::size_t part, Nimber target, Winning& winning);

  std::vector<Term> terms_;
  bool use_theorems_;
  bool misere_;
  bool loopy_ = false;
  std::unique_ptr<detail::ProductEngine> product_;  // for sums that xor cannot settle
};

}  // namespace grundy::runtime
