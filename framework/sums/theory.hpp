// What decides a sum without playing it out: a class for each part, in a monoid. Unless a theory says otherwise, the
// classes are Grundy values, and add by xor. The winning moves of a sum are found here, for every theory.
#pragma once

#include "lang/eval/list.hpp"
#include "sums/game.hpp"

namespace grundy::sums {

struct Term {
  std::shared_ptr<Game> game;
  Position state;
  /// The compact form of a long sum: if there are any, the term is a part for each of them, and has no `state`.
  lang::List heaps{};

  std::size_t parts() const { return std::max<std::size_t>(1, static_cast<std::size_t>(heaps.size())); }
  detail::Part as_part() const { return {&game->rules(), state}; }
  std::int64_t largest_word() const;
  /// Calls `visit(state)` for each part, until it returns false.
  template <class Visit>
  bool each_part(Visit visit) const {
    for (Int i = 0; i < heaps.size(); ++i) {
      game->rules().budget().poll();
      if (!visit(Words(std::array{heaps[i]}))) return false;
    }
    return heaps.size() != 0 || visit(Words(state));
  }
};

/// A move in one part of a sum.
struct Play {
  std::size_t part;
  Position move;
  std::int64_t score;
  std::vector<Position> result;  // what that part becomes
};

/// The list is the caller's, so it is held against the room that is left, and not charged for good.
void add_play(std::vector<Play>& plays, std::size_t part, const detail::MoveView& move, Budget& budget);

struct Winning {
  std::vector<Play> plays;
  bool complete = true;    // false if some moves were not tried or not decided, so that more may win
  bool undecided = false;  // some option depends on positions past the bound
};

class Theory : boost::noncopyable {
 public:
  using Class = std::uint64_t;  // 0 is that of the empty sum

  virtual ~Theory() = default;

  /// Empty if the theory cannot tell.
  virtual std::optional<Class> of(Game& game, Words state) = 0;
  virtual std::optional<Class> of_sum(std::span<const Term> terms);
  virtual Class plus(Class a, Class b) const { return a ^ b; }
  /// With the Grundy value, if the theory has it.
  virtual Assessment assess(Class sum) const { return {detail::loss_if(sum == 0), sum}; }
  Assessment assess_sum(std::span<const Term> terms) { return assess_if_known(of_sum(terms)); }
  Assessment assess_if_known(std::optional<Class> sum) const { return sum ? assess(*sum) : Assessment{}; }

  /// Of a sum that is won, and has that class. A long sum, or a huge heap, gets only its first few.
  Winning winning_plays(std::span<const Term> terms, Class total);

 protected:
  /// A part in which winning moves are sought.
  struct Part {
    Game& game;
    Words state;
    std::size_t index;
    Class others;           // the sum of the other parts
    std::int64_t patience;  // how many moves of a huge heap to try
  };

  virtual bool adds_by_xor() const { return true; }
  /// How many parts may be searched, if that is slow.
  virtual std::size_t most_searched() const { return SIZE_MAX; }
  /// Whether the result of the move and the other parts make a loss.
  virtual bool wins(const Part& part, const detail::MoveView& move);
  /// These add the winning moves, and return the number of moves that they tried.
  virtual std::size_t search(const Part& part, Winning& winning);
  std::size_t try_each(const Part& part, Words moves, Winning& winning);
  /// For a game that has `moves_to`.
  std::size_t try_moves_to(const Part& part, Nimber value, Winning& winning);

 private:
  Winning search_parts(std::span<const Term> terms, Class total, std::int64_t patience);
};

}  // namespace grundy::sums
