// A position or a sum whose large parts are answered by theorems.
#pragma once

#include "conjecture/theorem.hpp"

namespace grundy::conjecture {

/// How far out of reach the largest part is, of those for which a theorem might be found. It is judged by the positions
/// below it and by its own moves, so it says nothing for certain.
enum class Reach : std::uint8_t {
  trivial,  // or no part could have a theorem
  likely,
  doubtful,
  hopeless
};
Reach reach_of(const runtime::Match& match);
/// Whether the memory limit has a byte for each position below every part.
bool may_fit_a_table(const runtime::Match& match);

class ProvedMatch {
 public:
  /// The match must outlive the result, and its reach is not trivial. If there is none, `obstacle` says why.
  static std::optional<ProvedMatch> of(const runtime::Match& match, bool with_values, std::string& obstacle);

  const Assessment& assessment() const { return assessment_; }
  /// The theorems in words.
  std::string text() const;

  runtime::Match::Winning winning_plays() const;
  /// The option that the play leads to.
  Assessment assess(const runtime::Play& play) const;

 private:
  explicit ProvedMatch(const runtime::Match& match) : match_(&match) {}

  const Theorem* theorem_of(const runtime::Term& part) const;
  std::optional<Nimber> value_of(const runtime::Term& part) const;
  runtime::Match::Winning moves_to(const runtime::Term& part, Nimber target) const;

  const runtime::Match* match_;
  std::vector<std::pair<const Game*, Theorem>> theorems_;
  Assessment assessment_;
};

}  // namespace grundy::conjecture
