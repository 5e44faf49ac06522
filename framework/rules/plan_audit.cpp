#include "rules/plan_audit.hpp"

#include <fmt/format.h>

#include <cmath>

namespace grundy::rules {
namespace {

using engines::million;
using Kind = PlanAudit::Answers::Kind;

// All the audits of a command may take so many steps, and a share of those that it has taken itself.
constexpr Steps audit_allowance = 20 * million;
constexpr int audit_share = 25;
constexpr Steps longest_turn = 100 * million;
constexpr Steps first_turn = 100'000;  // for the first positions of a plan, however few steps are left
constexpr Steps steps_per_word = 40;   // of an option, to look it up or to sort it
constexpr Steps steps_per_take = 200;
constexpr Steps steps_per_position = 400;
constexpr Steps steps_per_error = 20'000;
constexpr int always_listed = 8;  // of the first positions of a pruned search
constexpr Int first_cells = 256;
constexpr Int random_cells = 512;
constexpr Int small_number = 64;

double largest_number(Words state) {
  double largest = 0;
  for (const Int field : state) largest = std::max(largest, std::abs(static_cast<double>(field)));
  return largest;
}

/// Moves on to the next cell with no coordinate from `side` on. False after the last.
bool next_in_corner(std::vector<Int>& cell, const std::vector<Int>& ends, Int side) {
  for (std::size_t axis = cell.size(); axis-- > 0; cell[axis] = 0) {
    if (++cell[axis] < std::min(ends[axis], side)) return true;
  }
  return false;
}

Int least_missing(const std::vector<Int>& values) {
  std::vector<bool> seen(values.size() + 1);
  for (const Int value : values) {
    if (value >= 0 && value < std::ssize(seen)) seen[static_cast<std::size_t>(value)] = true;
  }
  return std::find(seen.begin(), seen.end(), false) - seen.begin();
}

}  // namespace

/// A comparison goes on until it has used half of the steps that the command has left for audits, so that the next gets
/// some too. False if there are none.
template <class Compare>
bool PlanAudit::take_turn(bool is_first, Compare compare, Steps kept_back) {
  engines::CommandWork& work = *context_->work;
  const Steps share =
      (detail::step_count.spent - (work.thread == std::this_thread::get_id() ? work.started : 0)) / audit_share;
  const Steps left = audit_allowance + share - work.audits;
  // A long job saves up, or it could never afford one of its largest positions.
  const bool is_due = left > std::max({kept_back, share / 8, million});
  if (!is_due && !is_first) return false;
  const Share turn(is_due ? std::min(left / 2, longest_turn) : first_turn, Share::Kind::aside);
  too_large_ = HUGE_VAL;
  try {
    compare();
  } catch (const Error&) {
    if (Share::left() >= 0) throw;
  }
  work.audits += turn.used();
  return true;
}

PlanAudit::PlanAudit(const lang::RuleSet& rules, Words parameters, const detail::Rules& interpreter,
                     const Context& context)
    : rules_(&rules),
      interpreter_(interpreter.fork()),
      context_(&context),
      positions_(rules, parameters.data(), *context.budget),
      evaluator_(*context.budget),
      random_(detail::hash(parameters)) {
  positions_.set_parameters(evaluator_);
}

void PlanAudit::disagree(Words state) {
  const lang::Arena::Frame frame(evaluator_.arena());
  positions_.enter(state.data(), evaluator_);
  throw Disagreement(fmt::format("this is a fault in grundy: its plan for the rules and its interpreter disagree at {}",
                                 positions_.show(evaluator_)));
}

bool PlanAudit::is_position(Words state) try { return interpreter_.admits(state); } catch (const Error&) {
  context_->budget->poll(steps_per_error);
  return false;
}

/// Empty where the rules fail, or the options are too many for this turn. The interpreter may need far longer for a
/// position than a plan does.
std::optional<detail::Options> PlanAudit::options_of(Words state) {
  const double size = std::ranges::any_of(rules_->fields, &Node::depth) ? 0 : largest_number(state);
  if (size > too_large_) return std::nullopt;
  const Steps allowed = Share::left() / 2;
  std::optional<detail::Options> options;
  try {
    const Share listing(allowed / 2);
    options = interpreter_.options(state);
  } catch (const Error& error) {
    context_->budget->poll(steps_per_error);
    if (error.kind() == Error::Kind::bad_input) return std::nullopt;
  }
  if (!options || std::ssize(options->words) * steps_per_word > allowed) {
    too_large_ = size / 2;
    return std::nullopt;
  }
  context_->budget->poll(std::ssize(options->words) * steps_per_word);
  return options;
}

const std::vector<Int>& PlanAudit::landmarks() {
  if (!landmarks_.empty()) return landmarks_;
  std::set<Int> found{0};
  const auto add = [&](Int number) {
    if (number > INT64_MIN && number < INT64_MAX - 1) found.insert({number - 1, number, number + 1, number + 2});
  };
  const auto varies = [&](const Node& node) {
    const auto is_it = [&](const auto& parameter) { return parameter.variable->slot() == node.slot(); };
    return node.depth > 0 || (node.op == Op::variable && std::ranges::none_of(rules_->parameters, is_it));
  };
  const auto visit = [&](const Expr& formula) {
    lang::rewrite(formula, [&](const Node& node) -> Expr {
      if (node.op == Op::each || contains(node, varies)) return nullptr;
      if (const std::optional<Int> constant = evaluator_.attempt(node)) add(*constant);
      return lang::number(0);
    });
  };
  lang::RuleSet(*rules_).each_formula(visit);
  for (const auto& parameter : rules_->parameters) {
    const lang::View list = parameter.type.depth() == 1 ? evaluator_.view(*parameter.variable) : lang::View();
    for (Int i = 0; i < std::min(list.size(), small_number); ++i) add(list[i]);
  }
  landmarks_.assign(found.begin(), found.end());
  return landmarks_;
}

/// The interpreter sorts symmetric fields, and a plan that does not may have the option in another order.
std::optional<Int> PlanAudit::find_image(Words option, const Answers& answers) const {
  constexpr int most_images = 24;
  std::optional<Int> found = answers.find(option);
  if (found || rules_->symmetric.empty() || std::ranges::any_of(rules_->fields, &Node::depth)) return found;
  Position image = detail::owned(option);
  std::vector<std::size_t> order = rules_->symmetric[0];
  for (int i = 1; !found && i < most_images; ++i) {
    std::ranges::next_permutation(order);
    for (std::size_t k = 0; k < order.size(); ++k) image[rules_->symmetric[0][k]] = option[order[k]];
    found = answers.find(image);
  }
  return found;
}

/// Returns a random part of an option that the plan has solved, if there is one.
std::optional<Position> PlanAudit::check(Words state, const Answers& answers) {
  context_->budget->poll(steps_per_position);
  const std::optional<Int> claimed = answers.find(state);
  const std::optional<detail::Options> options = claimed ? options_of(state) : std::nullopt;
  if (!claimed || !options) return std::nullopt;
  if (answers.kind == Kind::margins) check_margin(state, *claimed, answers);
  std::vector<Int> values;
  std::vector<Words> solved;
  Int value = 0;
  bool is_known = true;
  bool all_known = true;
  options->each(
      [&](Words part) {
        const std::optional<Int> found = find_image(part, answers);
        if (found) solved.push_back(part);
        value ^= found.value_or(0);
        is_known = is_known && found;
      },
      [&] {
        if (is_known) values.push_back(value);
        all_known = std::exchange(is_known, true) && all_known;
        value = 0;
        return true;
      });
  const Int mex = context_->misere() && options->words.empty() ? 1 : least_missing(values);
  const bool is_outcome = answers.kind == Kind::outcomes;
  const bool is_decided = all_known || (is_outcome && mex != 0);
  const bool is_possible = !answers.is_search && (is_outcome || std::ranges::count(values, *claimed) == 0);
  const bool agrees = is_decided ? *claimed == (is_outcome ? std::min<Int>(mex, 1) : mex) : is_possible;
  if (!agrees && answers.kind != Kind::margins) disagree(state);
  if (solved.empty()) return std::nullopt;
  return detail::owned(solved[static_cast<std::size_t>(random_below(std::ssize(solved)))]);
}

void PlanAudit::check_margin(Words state, Int margin, const Answers& answers) try {
  std::optional<Int128> best;
  bool all_known = true;
  detail::each_move(interpreter_.moves(state), [&](const detail::MoveView& move) {
    const std::optional<Int> reply = find_image(interpreter_.reduce(move.parts()[0])[0], answers);
    all_known = all_known && reply;
    best = std::max(best, std::optional(Int128{move.score} - reply.value_or(0)));
  });
  if (all_known ? best.value_or(0) != margin : answers.is_search) disagree(state);
} catch (const Error&) {
  context_->budget->poll(steps_per_error);
}

/// Half are anywhere, and the rest favour the start of each axis, where the moves run into the ends of play.
std::vector<Int> PlanAudit::random_cell(const Rows& rows) {
  std::vector<Int> cell;
  for (const Int end : rows.ends) {
    const Int first = cell.empty() ? rows.first : 0;
    const Int width = static_cast<Int>(std::bit_width(static_cast<std::uint64_t>(end - first)));
    cell.push_back(first + (random_below(end - first) >> (random_below(2) == 0 ? 0 : random_below(width))));
  }
  return cell;
}

bool PlanAudit::table(const Rows& rows, const Answers& answers) {
  const auto visit = [&](const Position& state) {
    if (answers.find(state) && is_position(state)) check(state, answers);
  };
  return take_turn(rows.first == 0, [&] { check_cells(rows, visit); });
}

void PlanAudit::loopy_table(const Rows& rows, const std::function<detail::Result(Words)>& find) {
  using detail::Result;
  const auto visit = [&](const Position& state) {
    const auto options = find(state) != Result::unknown && is_position(state) ? options_of(state) : std::nullopt;
    if (!options) return;
    std::set<Result> replies;
    options->each([&](Words option) { replies.insert(find(option)); }, [] { return true; });
    const bool wins = replies.contains(Result::loss) || (replies.empty() && context_->misere());
    const Result otherwise = replies.contains(Result::unknown) ? Result::unknown
                             : replies.contains(Result::draw)  ? Result::draw
                                                               : Result::loss;
    if (find(state) != (wins ? Result::win : otherwise)) disagree(state);
  };
  take_turn(true, [&] { check_cells(rows, visit); });
}

void PlanAudit::check_cells(const Rows& rows, const std::function<void(const Position&)>& visit) {
  double cells = static_cast<double>(rows.ends[0] - rows.first);
  for (const Int end : std::span(rows.ends).subspan(1)) cells *= static_cast<double>(end);
  // So few cells are all checked.
  const auto axes = static_cast<double>(rows.ends.size());
  const Int side = cells <= random_cells ? INT64_MAX : std::lround(std::pow(first_cells, 1 / axes));
  std::vector<Int> cell(rows.ends.size());
  cell[0] = rows.first;
  for (bool more = rows.first < side; more; more = next_in_corner(cell, rows.ends, side)) visit(rows.position(cell));
  for (Int i = 0; cells > random_cells && i < random_cells; ++i) {
    Position state = rows.position(random_cell(rows));
    visit(state);
    state[static_cast<std::size_t>(random_below(std::ssize(state)))] =
        landmarks()[static_cast<std::size_t>(random_below(std::ssize(landmarks())))];
    if (i % 2 == 0) visit(state);
  }
}

void PlanAudit::play(Words state, int count, const Answers& answers) {
  const auto play_on = [&] {
    for (Position here = detail::owned(state); count > 0; --count) {
      std::optional<Position> next = check(here, answers);
      if (!next && detail::same(here, state)) break;
      here = next ? std::move(*next) : detail::owned(state);
    }
  };
  take_turn(count > 1, play_on, count > 1 ? 0 : audit_allowance / 2);
}

void PlanAudit::options(Words state, const std::function<std::optional<Options>()>& list) {
  take_turn(listings_++ < always_listed, [&] { check_options(state, list); });
}

void PlanAudit::check_options(Words state, const std::function<std::optional<Options>()>& list) {
  const std::optional<detail::Options> options = options_of(state);
  const std::optional<Options> listed = options ? list() : std::nullopt;
  if (!options || !listed) return;
  context_->budget->poll(4 * steps_per_word * std::ssize(options->words));
  Options wanted;
  std::vector<Position> parts;
  options->each([&](Words part) { parts.push_back(detail::owned(part)); },
                [&] {
                  std::ranges::sort(parts);
                  wanted.insert(std::exchange(parts, {}));
                  return true;
                });
  if (wanted != *listed) disagree(state);
}

/// Of one position. Empty where the answers do not reach.
std::optional<PlanAudit::Tally> PlanAudit::tally_of(Words state, const Answers& answers, const Formulas& formulas) try {
  bool is_known = true;
  evaluator_.set_host([&](const Node& ask) {
    Position asked = ask.args.empty() ? detail::owned(state) : Position();
    for (const Expr& field : ask.args) asked.push_back(evaluator_.number(*field));
    const std::optional<Int> found = answers.find(asked);
    is_known = is_known && found;
    return lang::Value{found.value_or(0)};
  });
  positions_.enter(state.data(), evaluator_);
  if (!evaluator_.truth(*formulas.swept)) return Tally{};
  if (!interpreter_.admits(state)) return Tally{0, 1, 0, 0};
  Tally tally{};
  if (!formulas.where || evaluator_.truth(*formulas.where)) {
    tally = {1, 0, formulas.sum ? evaluator_.number(*formulas.sum) : 0, 0};
    if (formulas.by) (void)__builtin_sub_overflow(evaluator_.number(*formulas.by), formulas.first_key, &tally[3]);
    if (formulas.claim && !evaluator_.truth(*formulas.claim) && is_known) disagree(state);
  }
  return is_known ? std::optional(tally) : std::nullopt;
} catch (const Error& error) {
  context_->budget->poll();
  if (error.kind() == Error::Kind::bad_input) disagree(state);
  return std::nullopt;
}

void PlanAudit::totals(const Rows& rows, const Answers& answers, const Formulas& formulas,
                       const std::function<std::optional<Tally>(Words, Int)>& tally) {
  take_turn(rows.first == 0, [&] { check_totals(rows, answers, formulas, tally); });
}

void PlanAudit::check_totals(const Rows& rows, const Answers& answers, const Formulas& formulas,
                             const std::function<std::optional<Tally>(Words, Int)>& tally) {
  constexpr Int longest_stretch = 150;  // longer than a few turns of any vector loop
  constexpr Int stretches = 64;
  Formulas plain = formulas;
  for (const auto& [variable, value] : formulas.inputs)
    plain.swept = lang::substitute(plain.swept, {variable->slot()}, {lang::number(value)});
  for (Int i = 0; i < stretches; ++i) {
    std::vector<Int> cell = random_cell(rows);
    if (i < 2) {  // the starts of the first row and of the last
      std::ranges::fill(cell, 0);
      cell[0] = i == 0 ? rows.first : std::max(rows.first, rows.ends[0] - (cell.size() > 1 ? 1 : longest_stretch));
    }
    const Int length = std::min(longest_stretch, rows.ends.back() - cell.back());
    const std::optional<Tally> whole = tally(cell, length);
    if (!whole) continue;
    const Position first = rows.position(cell);
    Tally rest = *whole;
    Int done = 0;
    for (; done < length; ++done, ++cell.back()) {
      context_->budget->poll(steps_per_position);
      const Position state = rows.position(cell);
      const std::optional<Tally> wanted = tally_of(state, answers, plain);
      if (!wanted) break;
      if (tally(cell, 1).value_or(*wanted) != *wanted) disagree(state);
      for (std::size_t k = 0; k < rest.size(); ++k) (void)__builtin_sub_overflow(rest[k], (*wanted)[k], &rest[k]);
    }
    if (done == length && rest != Tally{}) disagree(first);
  }
}

void PlanAudit::check_heap(Int heap, const HeapRules& takes) {
  const std::array state{heap};
  const std::optional<detail::Options> options = is_position(state) ? options_of(state) : std::nullopt;
  if (!options) return;
  std::vector<std::pair<Int, Int>> left;  // the smaller heap and the larger, with 0 for none
  std::pair<Int, Int> heaps;
  options->each(
      [&](Words part) {
        if (part[0] != 0 && heaps.first != 0) disagree(state);
        if (part[0] != 0) heaps = {std::min(part[0], heaps.second), std::max(part[0], heaps.second)};
      },
      [&] {
        left.push_back(std::exchange(heaps, {}));
        return true;
      });
  std::ranges::sort(left);
  left.erase(std::unique(left.begin(), left.end()), left.end());
  std::size_t matched = 0;
  const auto expect = [&](Int smaller, Int larger) {
    if (!std::ranges::binary_search(left, std::pair(smaller, larger))) disagree(state);
    ++matched;
  };
  for (const auto& [count, digit] : takes.takes) {
    if (count > heap) break;
    const Int rest = heap - count;
    if ((digit & (rest == 0 ? 1U : 2U)) != 0) expect(0, rest);
    for (Int part = 1; (digit & 4U) != 0 && part <= (rest - (takes.unequal ? 1 : 0)) / 2; ++part)
      expect(part, rest - part);
  }
  if (matched != left.size()) disagree(state);
}

void PlanAudit::heaps(const std::function<std::shared_ptr<const HeapRules>(Int)>& takes) {
  constexpr Int random_heaps = 8;
  constexpr Int largest_random = 1 << 10;
  Int listed = small_number;
  std::shared_ptr<const HeapRules> found = takes(listed);
  take_turn(true, [&] {
    for (Int heap = 0; heap <= small_number; ++heap) check_heap(heap, *found);
    std::set<Int> others(landmarks().begin(), landmarks().end());
    for (Int i = 0; i < random_heaps; ++i) others.insert(random_below(largest_random));
    if (!found->takes.empty() && found->takes.back().count < INT64_MAX)
      others.insert({found->takes.back().count, found->takes.back().count + 1});
    for (const Int other : others) {
      if (other > listed && !found->finite) {
        if (other > Share::left() / (2 * steps_per_take)) return;
        listed = 2 * other;
        found = takes(listed);
      }
      if (other > small_number) check_heap(other, *found);
    }
  });
}

}  // namespace grundy::rules
