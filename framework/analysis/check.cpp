#include "analysis/check.hpp"

#include <fmt/ranges.h>

namespace grundy::analysis {
namespace {

using sums::Assessment;
using sums::Game;
using sums::Result;
using sweep::Sweep;

/// Sorted. In normal play only single parts are solved; in misère play, whole sums.
using Parts = std::vector<Position>;

Parts sorted(Parts parts) {
  std::ranges::sort(parts);
  return parts;
}

std::string show(const Assessment& assessment) {
  if (assessment.margin) return fmt::format("margin {}", *assessment.margin);
  return assessment.grundy ? fmt::format("g = {}", *assessment.grundy)
                           : fmt::format("a {}", sums::to_string(assessment.outcome));
}

/// The game with all that its rules file claims, and no plan. Null if the game itself relies on all of that.
std::unique_ptr<Game> claimed_game(const Game& game) {
  if (!game.type().as_claimed) return nullptr;
  Context context = game.context();
  context.plain = true;
  return std::make_unique<Game>(*game.type().as_claimed, game.parameters(), context);
}

/// A sentence for each kind of line that the solvers leave unused.
std::string unused_lines(const Game& game) {
  const loading::GameType& type = game.type();
  if (!type.as_claimed) return "";
  const lang::RuleSet& claimed = *type.as_claimed->symbolic;
  std::string text;
  for (const std::vector<std::size_t>& group : claimed.symmetric) {
    if (std::ranges::count(type.symbolic->symmetric, group) != 0) continue;
    const auto names = group | transform([&](std::size_t field) { return claimed.fields[field]->name; });
    text += fmt::format(" 'symmetric {}' is not used, since the rules read differently with those fields swapped.",
                        fmt::join(names, ", "));
  }
  if (claimed.canonical.empty()) return text;
  return text + (sums::needs_canonical(game) ? " A large job uses 'canonical' once it has passed a test."
                                             : " The solvers do not use 'canonical'.");
}

class Inspector {
 public:
  explicit Inspector(Game& game)
      : game_(&game),
        claimed_(claimed_game(game)),
        rules_(claimed().rules().fork()),
        misere_(game.context().misere()) {}

  /// Returns how many positions it checked, or throws a `Breach`.
  std::size_t inspect(const Position& root) {
    if (rules_.loopy()) return inspect_loopy(root);
    const std::size_t before = solved_.size();
    solve({root});
    // Laws are checked from the end of play up, so the first breach is at its cause.
    for (std::size_t i = before; i < solved_.size(); ++i) check_values(Parts(*solved_[i]));
    return solved_.size() - before;
  }

 private:
  struct Option {
    Parts parts;
    std::int64_t score;
  };

  /// A position of a game with cycles.
  struct Junction {
    const Position* state = nullptr;
    Result outcome = Result::unknown;
    std::size_t open_moves = 0;        // that are not known to lose
    std::vector<Junction*> parents{};  // once for each move that leads here
  };

  static constexpr std::size_t bytes_per_position = 256;  // about what the plain containers take

  Game& claimed() { return claimed_ ? *claimed_ : *game_; }

  [[noreturn]] void breach(std::string law, const Parts& at, std::string finding) const {
    throw Breach{std::move(law), game_->show(at), std::move(finding)};
  }

  std::vector<Option> options(const Parts& sum) {
    std::vector<Option> all;
    for (std::size_t i = 0; i < sum.size(); ++i) {
      detail::each_move(rules_.moves(sum[i]), [&](const detail::MoveView& move) {
        Parts parts = move.parts();
        for (std::size_t j = 0; j < sum.size(); ++j) {
          if (j != i) parts.push_back(sum[j]);
        }
        if (misere_ && rules_.splits())
          std::erase_if(parts, [&](const Position& part) { return game_->rules().moves(part).empty(); });
        all.push_back({sorted(std::move(parts)), move.score});
      });
    }
    return all;
  }

  /// What must be solved to assess the sum.
  std::vector<Parts> needs(const Parts& sum) const {
    if (misere_) return {sum};
    return sum | transform([](const Position& part) { return Parts{part}; }) | to_vector;
  }

  Assessment known(const Parts& sum) const {
    if (misere_ || sum.size() == 1) return known_.at(sum);
    Nimber total = 0;
    for (const Position& part : sum) {
      const std::optional<Nimber> value = known_.at({part}).grundy;
      if (!value) breach("parts end in losses", sum, "a part of this sum can end in a win or a draw");
      total ^= *value;
    }
    return {detail::loss_if(total == 0), total};
  }

  void solve(const Parts& root) {
    std::vector<Parts> stack = needs(root);
    std::set<Parts> open;
    while (!stack.empty()) {
      rules_.budget().poll();
      const Parts sum = stack.back();
      if (known_.contains(sum)) {
        stack.pop_back();
      } else if (open.insert(sum).second) {
        if (sum.size() == 1) check_moves(sum[0]);
        push_options(sum, open, stack);
      } else {
        solved_.push_back(&known_.emplace(sum, by_definition(sum)).first->first);
        open.erase(sum);
      }
    }
  }

  void push_options(const Parts& sum, const std::set<Parts>& open, std::vector<Parts>& stack) {
    for (const Option& option : options(sum)) {
      for (Parts& next : needs(option.parts)) {
        if (open.contains(next))
          breach("play ends", next, fmt::format("a cycle returns to it from {}", game_->show(sum)));
        if (known_.contains(next)) continue;
        charge_.add(bytes_per_position);
        stack.push_back(std::move(next));
      }
    }
  }

  Assessment by_definition(const Parts& sum) {
    const std::vector<Option> all = options(sum);
    if (all.empty()) return ending(sum);
    std::set<Result> results;
    std::set<std::optional<Nimber>> values;
    std::optional<std::int64_t> margin;
    for (const Option& option : all) {
      if (!std::ranges::all_of(needs(option.parts), [&](const Parts& next) { return known_.contains(next); }))
        impure(sum);
      const Assessment next = known(option.parts);
      results.insert(next.outcome);
      values.insert(next.grundy);
      if (!next.margin) continue;
      const std::optional<Int> lead = lang::apply(Op::subtract, option.score, *next.margin);
      if (!lead) throw Error("the margin overflows 64 bits");
      margin = std::max(margin.value_or(*lead), *lead);
    }
    if (margin) return {detail::result_of_margin(*margin), std::nullopt, margin};
    Nimber mex = 0;
    while (values.contains(mex)) ++mex;
    const Result otherwise = results.contains(Result::draw) ? Result::draw : Result::loss;
    return {results.contains(Result::loss) ? Result::win : otherwise,
            values.contains(std::nullopt) ? std::nullopt : std::optional(mex)};
  }

  Assessment ending(const Parts& sum) {
    if (rules_.scores()) return {Result::draw, std::nullopt, 0};
    const Outcome normal = sum.size() == 1 ? rules_.ending(sum[0], Convention::normal) : Outcome::loss;
    return {detail::to_result(misere_ ? detail::Rules::opposite(normal) : normal),
            normal == Outcome::loss ? std::optional<Nimber>(misere_ ? 1 : 0) : std::nullopt};
  }

  [[noreturn]] void impure(const Parts& at) const {
    breach("moves and play are pure", at, "asking again gave other moves or other results");
  }

  std::set<Parts> solver_options(const Position& state) {
    std::set<Parts> all;
    Parts parts;
    rules_.options(state).each([&](Words part) { parts.push_back(detail::owned(part)); },
                               [&] {
                                 all.insert(sorted(std::exchange(parts, {})));
                                 return true;
                               });
    return all;
  }

  Parts reduced(const Parts& sum) {
    Parts parts;
    for (const Position& state : sum) std::ranges::move(rules_.reduce(state), std::back_inserter(parts));
    return sorted(std::move(parts));
  }

  void check_moves(const Position& state) {
    constexpr int repeats = 3;
    const Position first = detail::owned(rules_.moves(state));
    for (int i = 0; i < repeats; ++i) {
      if (!detail::same(rules_.moves(state), first)) impure({state});
    }
    std::set<Parts> played;
    detail::each_move(first, [&](const detail::MoveView& move) {
      for (const Position& part : move.parts()) check_is_position(state, part);
      played.insert(reduced(move.parts()));
    });
    if (played == solver_options(state)) return;
    if (!detail::same(rules_.moves(state), first)) impure({state});
    breach("options are the results of the moves", {state}, "the two differ, or are not repeatable");
  }

  void check_is_position(const Position& from, const Position& to) {
    try {
      rules_.admits(to);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::bad_input) throw;
      breach("moves lead to positions", {from},
             fmt::format("a move leads to {}, but {}", game_->show(to), error.what()));
    }
  }

  std::size_t inspect_loopy(const Position& root) {
    std::vector<Junction*> fresh;
    reach(root, fresh);
    std::size_t checked = 0;
    for (std::size_t i = 0; i < fresh.size(); ++i) {
      rules_.budget().poll();
      const Position& state = *fresh[i]->state;
      if (engines::is_beyond(game_->table(), state, game_->context().bound)) {
        passed_bound_ = true;
        continue;
      }
      check_moves(state);
      check_loopy_symmetry(state);
      link(*fresh[i], fresh);
      ++checked;
    }
    if (rules_.splits()) return checked;  // the outcome of a sum does not follow from those of its parts
    for (const Junction* junction : fresh) {
      check_loopy_outcome(*junction, *game_);
      if (claimed_) check_loopy_outcome(*junction, *claimed_);
    }
    return checked;
  }

  Junction& reach(const Position& state, std::vector<Junction*>& fresh) {
    const auto [entry, is_new] = junctions_.try_emplace(state);
    if (!is_new) return entry->second;
    charge_.add(bytes_per_position + state.size() * sizeof(Int));
    entry->second.state = &entry->first;
    return *fresh.emplace_back(&entry->second);
  }

  /// Follows the moves of a position, and passes back what that settles.
  void link(Junction& from, std::vector<Junction*>& fresh) {
    bool wins = false;
    const Words moves = rules_.moves(*from.state);
    detail::each_move(moves, [&](const detail::MoveView& move) {
      for (const Position& part : move.parts()) {
        Junction& to = reach(part, fresh);
        wins = wins || to.outcome == Result::loss;
        if (to.outcome != Result::unknown) continue;
        charge_.add(2 * sizeof(void*));
        to.parents.push_back(&from);
        ++from.open_moves;
      }
    });
    if (!wins && from.open_moves != 0) return;
    from.outcome = detail::loss_if(moves.empty() ? !misere_ : !wins);
    for (std::vector settled{&from}; !settled.empty();) {
      const Junction& option = *settled.back();
      settled.pop_back();
      for (Junction* parent : option.parents) {
        if (parent->outcome != Result::unknown || (option.outcome == Result::win && --parent->open_moves != 0))
          continue;
        parent->outcome = detail::loss_if(option.outcome == Result::win);
        settled.push_back(parent);
      }
    }
  }

  /// A symmetry maps moves to moves. A rules file's `canonical` need only keep the outcome, where that can be tested.
  void check_loopy_symmetry(const Position& state) {
    const loading::GameType& type = claimed().type();
    if (type.table.reduce == nullptr || (type.scripted && !type.symbolic->canonical.empty() && !rules_.splits()))
      return;
    const Parts canonical = rules_.reduce(state);
    if (canonical.size() == 1 && solver_options(state) != solver_options(canonical[0]))
      breach("the symmetry keeps options", {state}, fmt::format("{} has other options", game_->show(canonical)));
  }

  void check_loopy_outcome(const Junction& junction, Game& game) {
    rules_.budget().poll();
    const Result truth = junction.outcome == Result::unknown && !passed_bound_ ? Result::draw : junction.outcome;
    const Result found = game.outcome(*junction.state);
    if (truth == Result::unknown || found == Result::unknown || found == truth) return;
    breach(game.table().reduce == nullptr ? "the engine agrees with the definition"
                                          : "the canonical form or symmetry keeps values",
           {*junction.state},
           fmt::format("the definition gives {}, but the engine gives {}", show({truth}), show({found})));
  }

  void expect(const char* law, const Parts& at, const std::string& source, const Assessment& found) const {
    const Assessment truth = known(at);
    if (std::tie(found.outcome, found.grundy, found.margin) != std::tie(truth.outcome, truth.grundy, truth.margin)) {
      breach(law, at, fmt::format("the definition gives {}, but {} gives {}", show(truth), source, show(found)));
    }
  }

  void check_values(const Parts& sum) {
    if (sum.size() != 1) return;
    const Position& state = sum[0];
    const grundy_table& table = game_->table();
    const Parts parts = reduced(sum);
    solve(parts);
    expect("the canonical form or symmetry keeps values", sum, game_->show(parts), known(parts));
    if (table.index != nullptr && parts == sum) {
      const auto [other, fresh] = by_index_.emplace(rules_.ask_number(table.index, state), state);
      if (!fresh) breach("indices differ", sum, fmt::format("{} has the same index", game_->show(other->second)));
    }
    if (table.theorem != nullptr && !misere_) {
      const auto value = static_cast<Nimber>(rules_.ask_number(table.theorem, state));
      expect("the theorem is right", sum, "the theorem", {detail::loss_if(value == 0), value});
    }
    Assessment quick = game_->assess(state, false);
    quick.grundy = known(sum).grundy;
    expect("the engine agrees with the definition", sum, "the outcome search", quick);
    expect("the engine agrees with the definition", sum, "the engine", game_->assess(state, true));
  }

  Game* game_;
  std::unique_ptr<Game> claimed_;
  detail::Rules rules_;
  bool misere_;
  std::map<Parts, Assessment> known_;
  std::vector<const Parts*> solved_;
  std::map<std::int64_t, Position> by_index_;
  std::map<Position, Junction> junctions_;
  bool passed_bound_ = false;
  Charge charge_{rules_.budget()};
};

}  // namespace

CheckReport check(Sweep& sweep) {
  CheckReport report;
  try {
    while (sweep.next_game()) {
      Inspector inspector(*sweep.game());
      const auto describe = [&](Words state) { report.plan = sweep.game()->plan(state) + unused_lines(*sweep.game()); };
      if (report.plan.empty()) describe({});
      while (sweep.next_position()) {
        if (!report.first) {
          report.first = {sweep.game(), sweep.state()};
          describe(sweep.state());
        }
        sweep.context().budget->report(
            fmt::format("{} positions checked, now at {}", report.checked, sweep.show_bindings()));
        report.checked += inspector.inspect(sweep.state());
      }
    }
  } catch (const Breach& breach) {
    report.breach = breach;
  }
  return report;
}

}  // namespace grundy::analysis
