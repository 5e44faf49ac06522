// A sum of positions, of one game or of several: who wins, and how.
#pragma once

#include "lang/eval/list.hpp"
#include "runtime/game.hpp"

namespace grundy::runtime {

struct Term {
  std::shared_ptr<Game> game;
  Position state;
  /// The compact form of a long sum: if there are any, the term is a part for each of them, and has no `state`.
  lang::List heaps{};
};

/// A move in one part of a sum.
struct Play {
  std::size_t part;
  Position move;
  std::int64_t score;
  std::vector<Position> result;  // what that part becomes
};

class Match {
 public:
  /// A position with a field past this is too large to compute, if its game has a theorem.
  static constexpr std::int64_t theorem_threshold = 100'000;
  /// The search of a compact term for winning plays ends at so many.
  static constexpr std::size_t max_compact_plays = 20'000;

  struct Winning {
    std::vector<Play> plays;
    bool complete = true;    // false if some moves were not tried or not decided, so that more may win
    bool undecided = false;  // some option depends on positions past the bound
  };
  struct FirstPlays {
    std::vector<Play> plays;
    std::optional<std::size_t> total;  // empty if there are too many to count
  };

  /// Misère theory, which is asked first. It has no answer where the sum must be played out.
  class Shortcut {
   public:
    Shortcut() = default;
    Shortcut(const Shortcut&) = delete;
    Shortcut& operator=(const Shortcut&) = delete;
    virtual ~Shortcut() = default;

    virtual std::optional<Assessment> assess(const std::vector<Term>& terms, bool with_value) = 0;
    /// By the theory that `assess` has found, if there is one, and with no further search.
    virtual std::optional<Assessment> by_known_theory(const std::vector<Term>& terms) = 0;
    /// Of a sum that was assessed as a win.
    virtual std::optional<Winning> winning_plays(const std::vector<Term>& terms) = 0;
  };

  /// `terms` is not empty.
  Match(std::vector<Term> terms, bool use_theorems);
  void use(std::unique_ptr<Shortcut> shortcut) { shortcut_ = std::move(shortcut); }

  const std::vector<Term>& terms() const { return terms_; }
  /// The number of parts, and one of them. They are the terms, unless one of those is compact.
  std::size_t size() const { return size_; }
  Term part(std::size_t index) const;
  bool uses_theorem() const { return uses_theorem_; }

  Assessment assess(bool with_value);
  /// Of any sum of the terms' followers. Empty unless the match was assessed by misère theory.
  std::optional<Assessment> by_misere_theory(const std::vector<Term>& terms) {
    return shortcut_ ? shortcut_->by_known_theory(terms) : std::nullopt;
  }
  Winning winning_plays();
  std::vector<Play> plays();
  /// Quick however many moves a heap has.
  FirstPlays first_plays(std::size_t at_most);
  /// The option that the play leads to, for the player who moves next.
  Assessment assess(const Play& play, bool with_value);
  /// How the play turns out for the player who makes it.
  Result judge(const Play& play);
  /// Makes the play. The match may then have no terms left.
  void advance(const Play& play) { restore(after(play)); }
  void restore(std::vector<Term> terms);

 private:
  std::vector<Term> after(const Play& play) const;
  Assessment assess(const std::vector<Term>& terms, bool with_value);
  bool adds_by_xor() const { return !misere_ && !loopy_; }
  bool by_theorem(const Term& term) const;
  Nimber value_of(Game& game, Words state) const;
  /// Calls `visit(first, heaps, values)` for each block of a compact term's heaps, until it returns false.
  void each_block(const Term& term, const std::function<bool(std::size_t, Words, Words)>& visit) const;
  Nimber total();

  bool reaches(Game& game, const detail::MoveView& move, Nimber target) const;
  std::size_t add_winning_by_value(const Term& term, std::size_t part, Nimber target, bool steer, Winning& winning);
  std::size_t add_first_winning(const Term& term, std::size_t part, Nimber target, Winning& winning);
  void add_winning_of_heaps(const Term& term, std::size_t first_part, Winning& winning);

  std::vector<Term> terms_;
  bool use_theorems_;
  bool misere_;
  bool loopy_ = false;
  std::size_t size_ = 0;
  bool uses_theorem_ = false;
  std::optional<Nimber> total_;                     // the xor of the parts' values
  std::unique_ptr<detail::ProductEngine> product_;  // for sums that xor cannot settle
  std::unique_ptr<Shortcut> shortcut_;
};

}  // namespace grundy::runtime
