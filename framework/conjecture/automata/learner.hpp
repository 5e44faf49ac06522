// Infers automata from a table that grows.
#pragma once

#include "conjecture/automata/numeration.hpp"
#include "conjecture/automata/table.hpp"

namespace grundy::conjecture::automata {

class Learner {
 public:
  static constexpr std::size_t max_tracks = 9;

  struct Candidate {
    Dfa dfa;
    Numeration numeration;
    bool confirmed;  // it was learnt before, with a digit less
  };

  /// The statement must outlive this.
  Learner(const Statement& statement, bool of_values, const std::vector<Numeration>& numerations,
          const Context& context);

  /// The next automaton that fits all of the table so far. While the table grows quickly, only confirmed ones are
  /// given, since that is far cheaper than a refutation. Empty once the table may grow no more.
  std::optional<Candidate> next();
  /// Whether, within the table's box, it accepts the rows and nothing else. `next` asks that only of the numbers with
  /// fewer digits than the box's side.
  bool is_exact(const Candidate& candidate) const;

 private:
  struct Progress {
    Numeration numeration;
    std::size_t digits = 0;
    std::optional<Dfa> last{};
    bool withheld = false;
  };

  Table table_;
  Budget* budget_;
  std::vector<Progress> progress_;
  bool grows_quickly_ = true;
  bool grows_ = true;
};

}  // namespace grundy::conjecture::automata
