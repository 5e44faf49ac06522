// The audit of a claim about all positions.
#include <fmt/format.h>

#include "conjecture/audit/audit.hpp"
#include "conjecture/audit/referee.hpp"
#include "conjecture/audit/sampler.hpp"

namespace grundy::conjecture::audit {
namespace {

constexpr Int listing_steps = 300;  // for the options of a far position, before they are searched instead
constexpr Int search_steps = 900;   // for one value among them
constexpr Int deepest_recurrence = 200;

/// Ends the audit.
struct Disagreement {
  std::string what;
};

class TheoremAudit {
 public:
  TheoremAudit(const Theorem& theorem, Definition& game, const Budget& budget)
      : theorem_(&theorem),
        hypothesis_(&theorem.hypothesis),
        game_(&game),
        budget_(&budget),
        referee_(game, theorem.convention),
        sampler_(game, theorem.assumption, formulas_of(theorem), budget) {
    if (theorem.claim) claim_.emplace(theorem.claim, game, budget);
    if (theorem.assumption) assumption_.emplace(theorem.assumption, game, budget);
    for (const Expr& rank : hypothesis_->ranks) ranks_.emplace_back(rank, game, budget);
  }

  Objection run(Allowance& allowance) {
    try {
      Allowance near(allowance.left() * 2 / 5, allowance);
      sampler_.each_first(theorem_->suspects, near, [&](const Position& position) { return play_out(position, near); });
      if (theorem_->is_proved) look_far(allowance);
    } catch (const Disagreement& disagreement) {
      return fmt::format("at {}, {}", game_->show(here_), disagreement.what);
    } catch (const lang::Fault& fault) {
      if (theorem_->is_proved)
        return fmt::format("at {}, something is undefined: {}", game_->show(here_), fault.what());
    }
    const bool is_vacuous = here_.empty() && claim_;
    return is_vacuous ? Objection("no position meets the assumption and the game's bounds") : std::nullopt;
  }

 private:
  static std::vector<Expr> formulas_of(const Theorem& theorem) {
    std::vector formulas{theorem.claim, theorem.hypothesis.formula};
    std::erase(formulas, nullptr);
    return formulas;
  }

  bool misere() const { return theorem_->convention == Convention::misere; }
  std::string in_words(Int value) const {
    if (hypothesis_->of_values) return fmt::format("the value {}", value);
    return value == 0 ? "a loss" : "a win";
  }

  /// False if the allowance is too small.
  bool play_out(const Position& position, Allowance& allowance) {
    here_ = position;
    const Oracle played = [&](const Position& other) { return referee_.value(other, allowance); };
    const std::optional<Int> value = played(position);
    if (referee_.found_cycle() && theorem_->is_proved) throw Disagreement{"play need not end"};
    if (!value) return false;
    if (is_false(position, allowance, played))
      throw Disagreement{fmt::format("the claim is false, since g = {}", *value)};
    const Int truth = hypothesis_->of_values ? *value : std::min<Int>(*value, 1);
    if (const std::optional<Int> claimed = read(position, allowance);
        claimed && !is_unsaid(*claimed) && claimed != truth)
      throw Disagreement{fmt::format("the definition gives {}, and not {}", in_words(truth), in_words(*claimed))};
    return true;
  }

  bool is_false(const Position& position, Allowance& allowance, const Oracle& oracle) {
    return claim_ && (!assumption_ || assumption_->at(position, allowance, oracle).value_or(0) != 0) &&
           claim_->at(position, allowance, oracle) == 0;
  }

  bool is_unsaid(Int value) const { return !hypothesis_->of_values && value == Hypothesis::unsaid; }

  /// Each depth of a recurrence has an evaluator of its own.
  Formula& hypothesis_at(std::size_t depth) {
    if (depth == formulas_.size()) formulas_.emplace_back(hypothesis_->formula, *game_, *budget_);
    return formulas_[depth];
  }

  std::optional<Int> read(const Position& position, Allowance& allowance, std::size_t depth = 0) {
    if (hypothesis_->table)
      return allowance.spend(static_cast<double>(hypothesis_->cost - 1)) ? hypothesis_->table(position) : std::nullopt;
    if (!hypothesis_->formula || depth > deepest_recurrence) return std::nullopt;
    const auto recur = [&](const Position& other) { return read(other, allowance, depth + 1); };
    return hypothesis_at(depth).at(position, allowance, std::ref(recur));
  }

  std::optional<Int> read(Parts option, Allowance& allowance) {
    if (option.size() == 1) return read(option[0], allowance);
    if (option.empty()) return misere() ? 1 : 0;
    if (misere() || !hypothesis_->of_values) return std::nullopt;
    Int total = 0;
    for (const Position& part : option) {
      const std::optional<Int> own = read(part, allowance);
      if (!own) return std::nullopt;
      total ^= *own;
    }
    return total;
  }

  void look_far(Allowance& allowance) {
    Allowance suspicion(allowance.left() / 2, allowance);
    for (const Position& suspect : theorem_->suspects) {
      Allowance share(suspicion.left() / 2, suspicion);
      if (sampler_.is_in_domain(suspect, share)) look_at(suspect, share, share.left() / 2);
    }
    Allowance sampling(allowance.left() / 8, allowance);
    for (const Position& position : sampler_.far(sampling)) {
      Allowance share(12 * search_steps, allowance);
      look_at(position, share, listing_steps);
    }
  }

  void look_at(const Position& position, Allowance& allowance, Int listing) {
    if (allowance.left() <= 0) return;
    here_ = position;
    Allowance reading(2 * search_steps, allowance);
    const std::optional<Int> claimed = read(position, reading);
    if (!claimed) {
      Allowance playing(search_steps, allowance);
      play_out(position, playing);
      return;
    }
    if (*claimed < 0) throw Disagreement{"the proof gives the position no natural number as its value"};
    for (const Int stand_in : is_unsaid(*claimed) ? std::vector<Int>{0, 1} : std::vector{*claimed}) {
      const Oracle supposed = [&](const Position& other) {
        const std::optional<Int> value = other == position ? stand_in : read(other, reading);
        return value && is_unsaid(*value) ? std::nullopt : value;
      };
      if (is_false(position, reading, supposed))
        throw Disagreement{fmt::format("the claim is false for {}, which the proof allows", in_words(stand_in))};
    }
    check_options(*claimed, allowance, listing);
  }

  /// Whether an option with that value shows the claimed one to be wrong.
  bool contradicts(Int claimed, Int option) const {
    return hypothesis_->of_values ? option == claimed : claimed == 0 && option != 1;
  }

  void require_lower(Parts option, Allowance& allowance) {
    for (const Position& part : option) {
      bool is_lower = ranks_.empty();
      for (Formula& rank : ranks_) {
        const std::optional<Int> before = rank.at(here_, allowance);
        const std::optional<Int> after = rank.at(part, allowance);
        is_lower = !before || !after || *after < *before;
        if (is_lower || after != before) break;
      }
      if (!is_lower) throw Disagreement{fmt::format("the move to {} does not bring the end nearer", game_->show(part))};
    }
  }

  /// The hypothesis at an option, which must not contradict the claimed value.
  std::optional<Int> read_option(Int claimed, Parts option, Allowance& allowance) {
    const std::optional<Int> value = read(option, allowance);
    if (!value || !contradicts(claimed, *value)) return value;
    std::string shown;
    for (const Position& part : option) shown += (shown.empty() ? "" : " + ") + game_->show(part);
    throw Disagreement{fmt::format("the proof gives {}, which the move to {} contradicts", in_words(claimed),
                                   option.empty() ? "nothing" : shown)};
  }

  [[noreturn]] void miss(Int claimed, Int wanted) const {
    throw Disagreement{fmt::format("the proof gives {}, but no move leads to {}", in_words(claimed), in_words(wanted))};
  }

  void check_options(Int claimed, Allowance& allowance, Int listing) {
    constexpr std::size_t ranked = 8;  // a move that does not lower the rank is seldom alone, or else on its own line
    std::vector<Int> values;
    std::size_t options = 0;
    Allowance share(listing, allowance);
    const auto note = [&](Parts option) {
      if (++options <= ranked || option.size() != 1 || option[0] >= here_) require_lower(option, allowance);
      if (const std::optional<Int> value = read_option(claimed, option, allowance)) values.push_back(*value);
      return true;
    };
    const bool complete = game_->each_option(here_, share, std::ref(note));
    if (is_unsaid(claimed)) return;
    if (complete && options == 0 && misere()) {
      if (claimed != 1) throw Disagreement{fmt::format("there is no move, but the proof gives {}", in_words(claimed))};
      return;
    }
    if (complete && values.size() == options) {
      if (const Int missing = least_missing(values); missing < claimed) miss(claimed, missing);
    } else if (hypothesis_->formula && !has_questions(*hypothesis_->formula) && (options > 0 || !misere())) {
      search_options(claimed, values, allowance);
    }
  }

  /// Where the options are too many to list, it looks for the claimed value and for a few of the smaller ones. A
  /// formula that is wrong in one case often has the true value as a part.
  void search_options(Int claimed, const std::vector<Int>& reached, Allowance& allowance) {
    constexpr std::size_t most_wanted = 5;
    std::vector<Int> wanted{claimed - 1, 0};
    Formula& formula = hypothesis_at(0);
    lang::contains(*formula.tree(), [&](const Node& node) {
      for (std::size_t i = 1; hypothesis_->of_values && node.op == Op::choose && i < 3; ++i) {
        if (node.depth == 0 && formula.numbers_in(node.arg(i)))
          wanted.push_back(formula.part_at(node.arg(i), here_, allowance).value_or(0));
      }
      return false;
    });
    wanted.push_back(claimed / 2);
    if (hypothesis_->of_values || claimed == 0) search(claimed, claimed, allowance);
    std::set<Int> done(reached.begin(), reached.end());
    for (std::size_t searches = 0; const Int value : wanted) {
      if (value < 0 || value >= claimed || !done.insert(value).second || ++searches > most_wanted) continue;
      if (search(claimed, value, allowance)) miss(claimed, value);
    }
  }

  /// Whether it is sure that no option has the wanted value.
  bool search(Int claimed, Int wanted, Allowance& allowance) {
    Allowance share(search_steps, allowance);
    const auto may_have_it = [&](std::span<const std::vector<Enclosure>> parts) {
      share.spend(hypothesis_->formula->size / 8.0);
      return parts.size() != 1 || hypothesis_at(0).over(parts[0]).has(wanted);
    };
    const auto lacks_it = [&](Parts option) { return read_option(claimed, option, share).value_or(wanted) != wanted; };
    return game_->each_option(here_, share, std::ref(lacks_it), std::ref(may_have_it));
  }

  const Theorem* theorem_;
  const Hypothesis* hypothesis_;
  Definition* game_;
  const Budget* budget_;
  Referee referee_;
  Sampler sampler_;
  std::optional<Formula> claim_;
  std::optional<Formula> assumption_;
  std::deque<Formula> formulas_;
  std::deque<Formula> ranks_;
  Position here_;  // that is being looked at
};

}  // namespace

Objection check(const Theorem& theorem, Definition& game, Allowance allowance) {
  return TheoremAudit(theorem, game, allowance.budget()).run(allowance);
}

}  // namespace grundy::conjecture::audit
