#include "rules/planned_engine.hpp"

#include <fmt/format.h>

#include <cmath>

#include "platform/compiler.hpp"

namespace grundy::rules {
namespace {

constexpr Steps before_planning = 3 * engines::million;  // about what planning and loading cached code take
constexpr double most_pruned = 16;                       // positions of a sweep
constexpr double positions_to_plan = 1 << 13;
constexpr double positions_to_compile = 1 << 21;  // the interpreter needs longer for these than a compiler does
// A position of a search costs as much as many cells of a table. So a table that is this small, or is no larger than
// so many cells for each position that is wanted, is filled without asking whether play reaches all of it.
constexpr double small_table = 1 << 26;
constexpr double cells_per_position = 128;
constexpr double scanned_cells_per_position = 24;  // where each cell takes a loop over its moves
constexpr double steps_per_searched_step = 8;
constexpr double diagonal_cells = 8;         // the same for a table of diagonals, beside one of rows
constexpr double worth_constants = 1 << 24;  // positions of a game, which then gets a program of its own
constexpr double square_waste = 4;           // a sorted table that is so much larger than an unsorted one saves nothing
constexpr int most_universes = 64;
constexpr double largest_stream = 0x1p60;  // cells, whose index must not overflow

constexpr std::size_t most_remembered = 1 << 12;  // answers
constexpr int audited_play = 512;                 // positions
constexpr std::uint64_t searches_per_audit = 251;

Int ask_for(native::Goal goal, detail::Engine& engine, Words state) {
  if (goal == native::Goal::outcome) return engine.outcome(state) == detail::Result::loss ? 0 : 1;
  return goal == native::Goal::value ? static_cast<Int>(engine.required_grundy(state))
                                     : engine.margin(state).value_or(0);
}

/// The first of the planner's sizes that has room for the box.
std::size_t size_for(const native::Box& box) {
  std::size_t size = 0;
  const auto is_within = [&](const lang::Range& range) {
    return range.within(-Planner::sizes.at(size) / 8, Planner::sizes.at(size) / (size == 0 ? 8 : 2));
  };
  while (size + 1 < Planner::sizes.size() && !std::ranges::all_of(box, is_within)) ++size;
  return size;
}

bool is_dense(const native::Table::Size& size, double positions) {
  return size.cells <= positions * (size.steps > size.cells ? scanned_cells_per_position : cells_per_position);
}

native::Box box_of(Words state) {
  native::Box box;
  for (const Int field : state) box.push_back({field, field});
  return box;
}

}  // namespace

PlannedEngine::PlannedEngine(Planner& planner, PlanAudit& audit, const detail::Rules& rules, const Context& context,
                             engines::GameName name)
    : planner_(&planner),
      audit_(&audit),
      rules_(rules.fork()),
      interpreter_(rules, context.convention),
      policy_{&context, context.native || context.patience == 0},
      has_numbers_(rules.width() == planner.rules().fields.size()),
      unrolled_(planner, policy_),
      name_(std::move(name)),
      prunes_(rules.splits() && !context.misere()),
      listers_(planner.rules(), [this] { return planner_->shape(Planner::sizes.size() - 1); }, context, audit) {}

/// The games of a sweep share a program, so the work on all of them counts towards compiling it.
void PlannedEngine::expect_sweep(Extent extent) {
  expected_ = std::move(extent);
  const Context& context = *policy_.context;
  if (expected_.positions < worth_constants && planner_->open(expected_.parameters) &&
      expected_.positions >= positions_to_plan && context.work->thread == std::this_thread::get_id() &&
      detail::step_count.spent - context.work->started > context.patience) {
    const plan::Layout* const layout = planner_->layout({.size = size_for(expected_.box), .open = true});
    policy_.may_compile = policy_.may_compile || (layout != nullptr && !layout->shape->inputs.empty());
  }
}

std::optional<Nimber> PlannedEngine::grundy(Words state) {
  if (rules_.scores()) return std::nullopt;
  const auto question = [](detail::Engine& engine, const Parts& parts) {
    return ask_for(Goal::value, engine, parts[0]);
  };
  const std::optional<Int> found = may_prune() ? by_pruning({detail::owned(state)}, question) : std::nullopt;
  return static_cast<Nimber>(found ? *found : answer(state, Goal::value));
}

bool PlannedEngine::has_value(Words state, Nimber value) {
  const auto question = [value](detail::Engine& engine, const Parts& parts) -> Int {
    return engine.has_value(parts[0], value) ? 1 : 0;
  };
  const std::optional<Int> found = may_prune() ? by_pruning({detail::owned(state)}, question) : std::nullopt;
  return found ? *found != 0 : static_cast<Nimber>(answer(state, Goal::value)) == value;
}

detail::Result PlannedEngine::outcome_of_sum(const std::vector<Position>& parts) {
  const auto question = [](detail::Engine& engine, const Parts& sum) {
    return static_cast<Int>(engine.outcome_of_sum(sum));
  };
  const std::optional<Int> found = may_prune() ? by_pruning(parts, question) : std::nullopt;
  return found ? static_cast<detail::Result>(*found) : Engine::outcome_of_sum(parts);
}

detail::Result PlannedEngine::outcome(Words state) {
  if (const auto lead = margin(state)) return detail::result_of_margin(*lead);
  return detail::loss_if(rules_.splits() ? has_value(state, 0) : answer(state, Goal::outcome) == 0);
}

std::optional<std::int64_t> PlannedEngine::margin(Words state) {
  return rules_.scores() ? std::optional(answer(state, Goal::margin)) : std::nullopt;
}

/// Empty once all the questions so far have taken so many steps. No position that was solved is lost.
template <class Question>
std::optional<Int> PlannedEngine::interpret(Steps allowed, Question question) {
  if (interpreted_steps_ >= allowed) return std::nullopt;
  const Share share(allowed - interpreted_steps_);
  std::optional<Int> found;
  try {
    found = question(interpreter_);
  } catch (const Error&) {
    if (interpreted_steps_ + share.used() <= allowed) throw;
  }
  interpreted_steps_ += share.used();
  return found;
}

template <class Work>
auto PlannedEngine::attempt(Work work) -> decltype(work()) {
  try {
    if (!interpreted_ && (!not_cached_ || policy_.may_compile)) return work();
  } catch (const native::NotCached&) {
    not_cached_ = true;
  } catch (const Disagreement& fault) {
    abandon_plan(fault);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    if (policy_.context->native) native::refuse_native(error.what());
    interpreted_ = true;  // no program could be made
  }
  return {};
}

/// The interpreter takes over, unless an answer that has been given may be wrong.
void PlannedEngine::abandon_plan(const Disagreement& fault) {
  interpreted_ = true;
  values_ = outcomes_ = nullptr;
  listers_.give_up();
  const auto stands = [&](const Given& one) { return one.question(interpreter_, one.parts) == one.answer; };
  const bool has_checkpoint = !policy_.context->checkpoint.empty();
  if (has_checkpoint || !remembers_ || !std::ranges::all_of(given_, stands)) {
    throw Error(fmt::format("{}, so the answers so far{} cannot be trusted; the plain engine uses no plan",
                            fault.what(), has_checkpoint ? " and the checkpoint" : ""),
                Error::Kind::limit);
  }
  policy_.context->warn(fmt::format("{}, so the rules are interpreted", fault.what()));
}

void PlannedEngine::remember(Given answer) {
  remembers_ = given_.size() < most_remembered;
  given_.push_back(std::move(answer));
}

Int PlannedEngine::given(Words state, Goal goal, Int found) {
  const Int answer = goal == Goal::outcome ? std::min<Int>(found, 1) : found;
  const auto question = [goal](detail::Engine& engine, const Parts& parts) { return ask_for(goal, engine, parts[0]); };
  if (remembers_) remember({{detail::owned(state)}, question, answer});
  return answer;
}

/// The first answers from a table are audited one by one, besides the sample of its cells.
bool PlannedEngine::confirms(const native::Table& table, Words state) try {
  audit_->play(state, 1, table.answers());
  return true;
} catch (const Disagreement& fault) {
  abandon_plan(fault);
  return false;
}

/// A sweep wants most of the values that pruning would pass over.
bool PlannedEngine::may_prune() const {
  return prunes_ && (expected_.positions <= most_pruned || !policy_.context->checkpoint.empty());
}

/// Numbers are better off in a table, if one fits. And pruning might pass over a fault that the interpreter reports.
bool PlannedEngine::suits_pruning(Words state) {
  if (!has_numbers_) return true;
  if (engines::is_in_small_box(state)) return false;
  const native::Table* const table = tableless_ ? nullptr : table_for(box_of(state), Goal::value);
  const plan::Shape* const shape = planner_->shape(size_for(box_of(state)));
  return (table == nullptr || !table->size_for(box_of(state))) && shape != nullptr && shape->is_safe();
}

/// Empty if the parts are for another method.
template <class Question>
std::optional<Int> PlannedEngine::by_pruning(const std::vector<Position>& parts, Question question) {
  const Context& context = *policy_.context;
  const auto ask = [&](detail::Engine& engine) { return question(engine, parts); };
  const bool may_choose = context.checkpoint.empty();
  const bool is_trying = may_choose && !policy_.may_compile && !pruned_;
  if (const auto found = is_trying ? interpret(before_planning, ask) : std::nullopt) return found;
  if (may_choose && std::ranges::none_of(parts, [&](const auto& part) { return suits_pruning(part); }))
    return std::nullopt;
  if (is_trying && !listers_.is_cached(parts[0])) {
    if (const auto found = interpret(context.patience, ask)) return found;
  }
  if (!pruned_) {
    pruned_.emplace(rules_, context, name_,
                    engines::SearchEngine::Method{
                        .threads = platform::has_compiler() ? context.threads : 1,
                        .expander = [this](const detail::Rules& rules) { return listers_.expander(rules); },
                        .exhaustive = [this]() -> detail::Engine& {
                          prunes_ = false;
                          return *this;
                        }});
  }
  try {
    const Int found = ask(*pruned_);
    if (remembers_) remember({parts, question, found});
    return found;
  } catch (const Disagreement& fault) {
    pruned_.reset();
    abandon_plan(fault);
    return by_pruning(parts, question);
  }
}

Int PlannedEngine::answer(Words state, Goal goal) {
  for (const native::Table* table : {values_, goal == Goal::outcome ? outcomes_ : nullptr}) {
    const auto found = table != nullptr ? table->find(state) : std::nullopt;
    if (!found) continue;
    if (!remembers_) return *found;
    if (!confirms(*table, state)) break;
    return given(state, goal, *found);
  }
  const auto question = [&](detail::Engine& engine) { return ask_for(goal, engine, state); };
  const auto native = [&]() -> std::optional<Int> {
    const std::optional<Int> found = natively(state, goal);
    if (!found) return std::nullopt;
    return given(state, goal, *found);
  };
  if (!policy_.may_compile) {
    if (const auto found = interpret(before_planning, question)) return *found;
    if (const auto found = attempt(native)) return *found;
    if (const auto found = interpret(policy_.context->patience, question)) return *found;
    policy_.may_compile = true;
  }
  const std::optional<Int> found = attempt(native);
  given_up_ += found ? 0 : 1;
  return found ? *found : question(interpreter_);
}

Planner::Form PlannedEngine::form_for(const native::Box& box) {
  const std::size_t expected = size_for(expected_.box);
  const Planner::Form sorted{.size = std::max(size_for(box), expected + 1 < Planner::sizes.size() ? expected : 0),
                             .open = true};
  Planner::Form unsorted = sorted;
  unsorted.unsorted = true;
  const native::Box& all = expected_.box.empty() ? box : expected_.box;
  const auto cells = [&](Planner::Form form) {
    const plan::Layout* const layout = planner_->layout(form);
    const auto extents = layout != nullptr ? layout->extents(all) : std::nullopt;
    return extents ? native::volume_of(*extents) : HUGE_VAL;
  };
  if (planner_->rules().symmetric.empty() || cells(sorted) < positions_to_compile) return sorted;
  return square_waste * cells(unsorted) < cells(sorted) ? unsorted : sorted;
}

native::Table* PlannedEngine::table_for(const native::Box& box, Goal goal) {
  const plan::Layout* const layout = planner_->layout(form_for(box));
  if (layout == nullptr) return nullptr;
  const bool is_sieve = goal == Goal::outcome && !policy_.context->misere() && layout->suits_sieve();
  native::Table& table = tables_.try_emplace({layout, is_sieve}, *layout, is_sieve, policy_, audit_).first->second;
  return (is_sieve ? outcomes_ : values_) = &table;
}

std::optional<Int> PlannedEngine::natively(Words state, Goal goal) {
  if (const auto found = by_bits(state, goal)) return found;
  if (const auto found = tableless_ ? std::nullopt : by_table(state, goal)) return found;
  tableless_ = tableless_ || has_numbers_;
  return by_search(state, goal, INT64_MAX);
}

/// Play may reach only a sliver of the table, so a search gets the first try, for a fraction of the table's cost.
std::optional<Int> PlannedEngine::by_table(Words state, Goal goal) {
  if (const auto found = allowance_ != 0 ? by_search(state, goal, allowance_) : std::nullopt) return found;
  const Position fields = has_numbers_ ? detail::owned(state) : unrolled_.fields_of(state);
  const native::Box box = box_of(fields);
  native::Table* const table = has_numbers_ ? table_for(box, goal) : unrolled_.table_for(state);
  const auto size = table != nullptr ? table->size_for(box) : std::nullopt;
  if (!size) return std::nullopt;
  const bool is_due = size->steps <= small_table || is_dense(*size, expected_.positions) || table->find(fields);
  allowance_ = is_due ? 0 : static_cast<Int>(std::min(size->steps / steps_per_searched_step, largest_stream));
  if (const auto found = allowance_ != 0 ? by_search(state, goal, allowance_) : std::nullopt) return found;
  allowance_ = 0;
  const std::optional<Int> found = table->cover(box, expected_.box) ? table->find(fields) : std::nullopt;
  if (found && has_numbers_) audit_->play(state, 1, table->answers());
  if (found && !has_numbers_) audit_search(state, unrolled_.answers(state));
  return found;
}

std::optional<Int> PlannedEngine::by_bits(Words state, Goal goal) {
  if (universes_ < most_universes && SetSolver::suits(planner_->rules(), state) && (!sets_ || !sets_->knows(state))) {
    sets_ = SetSolver::of(*planner_, state, *policy_.context);
    universes_ = sets_ ? universes_ + 1 : most_universes;
  }
  if (!sets_ || !sets_->knows(state)) return std::nullopt;
  const Int found = sets_->solve(state, goal == Goal::outcome);
  audit_search(state, sets_->answers(goal == Goal::outcome));
  return found;
}

void PlannedEngine::audit_search(Words root, const PlanAudit::Answers& answers) {
  if (std::has_single_bit(++searched_)) {
    audit_->play(root, audited_play, answers);
  } else if (remembers_ || searched_ % searches_per_audit == 0) {
    audit_->play(root, 1, answers);
  }
}

std::optional<Int> PlannedEngine::by_search(Words state, Goal goal, Int most) {
  const std::vector<Position> reduced =
      rules_.table().reduce != nullptr ? rules_.reduce(state) : std::vector<Position>();
  for (std::size_t size = 1; size < Planner::sizes.size(); ++size) {
    const plan::Shape* const shape = planner_->shape(size);
    if (shape == nullptr && policy_.context->native) throw Error("the rules are too long to compile");
    if (shape == nullptr) break;
    // A search for the outcome passes over options, and so might pass over a fault that the interpreter reports.
    const Goal sought = goal == Goal::outcome && has_numbers_ && !shape->is_safe() ? Goal::value : goal;
    const auto is_beyond = [&](Int field) { return field < -shape->largest || field > shape->largest; };
    if (has_numbers_ && std::ranges::any_of(state, is_beyond)) continue;
    native::Search& search = searches_.try_emplace({size, sought}, *shape, sought, policy_).first->second;
    const Words root = reduced.empty() ? state : reduced[0];
    const std::optional<Int> found = search.solve(root, most);
    if (found) audit_search(root, search.answers());
    if (found || !search.is_outgrown()) return found;
  }
  return std::nullopt;
}

/// Null unless a few rows of a table suffice for the expected sweep. Rows should be long. Diagonals are the better rows
/// if a move stays within an ordinary one, unless the box is so narrow that they would be short or mostly outside it.
const plan::Layout* PlannedEngine::streaming_layout() {
  constexpr Int short_row = 64;
  constexpr Int longest_turned = 1 << 26;
  using Choice = std::pair<const plan::Layout*, Int>;  // with the length of its rows, or 0 if there is none
  const auto if_dense = [&](bool diagonal, bool turned) -> Choice {
    const plan::Layout* const layout = planner_->layout({size_for(expected_.box), diagonal, turned, true, true});
    const auto extents = layout != nullptr && layout->look_back() ? layout->extents(expected_.box) : std::nullopt;
    const double most_cells = (diagonal ? diagonal_cells : cells_per_position) * expected_.positions;
    return extents && native::volume_of(*extents) <= std::min(most_cells, largest_stream)
               ? Choice(layout, extents->back())
               : Choice();
  };
  Choice best = if_dense(false, false);
  if (best.first == nullptr || best.first->axes.size() == 1) return best.first;
  if (const Choice turned = best.second < short_row ? if_dense(false, true) : best;
      turned.second > best.second && turned.second <= longest_turned)
    best = turned;
  const auto stays = [](const plan::TableLine& line) { return line.stride && !line.stride->leaves_row; };
  const Choice diagonal = std::ranges::any_of(best.first->lines, stays) ? if_dense(true, false) : Choice();
  return diagonal.second >= std::min(short_row, best.second) ? diagonal.first : best.first;
}

std::optional<native::Sums> PlannedEngine::total(const native::Survey& survey, bool with_values) {
  if (expected_.positions < positions_to_plan && !policy_.may_compile) return std::nullopt;
  policy_.may_compile = policy_.may_compile || expected_.positions >= positions_to_compile;
  return attempt([&]() -> std::optional<native::Sums> {
    const plan::Layout* const streaming = survey.asks_others ? nullptr : streaming_layout();
    try {
      if (const auto sums = streaming != nullptr
                                ? native::Table::stream(*streaming, survey, expected_.box, policy_, *audit_)
                                : std::nullopt)
        return sums;
    } catch (const native::NotCached&) {
      return std::nullopt;
    }
    if (streaming != nullptr && survey.claim) return std::nullopt;  // it fails somewhere, perhaps long before the end
    native::Table* const table = table_for(expected_.box, with_values || rules_.splits() ? Goal::value : Goal::outcome);
    const auto size = table != nullptr ? table->size_for(expected_.box) : std::nullopt;
    if (!size || !is_dense(*size, expected_.positions) || !table->cover(expected_.box, expected_.box))
      return std::nullopt;
    try {
      return table->total(survey, expected_.box);
    } catch (const native::NotCached&) {
      return std::nullopt;  // the table itself still serves
    }
  });
}

std::string describe_plan(Planner& planner, Words state, const Context& context) {
  if (state.empty() || std::ranges::none_of(planner.rules().fields, &Node::depth))
    return planner.describe(context.misere());
  if (SetSolver::suits(planner.rules(), state) && SetSolver::of(planner, state, context))
    return "The set's elements are known in advance, so a position is one word of bits, which needs no compiler.";
  const native::CompilePolicy policy{&context, false};
  if (platform::has_compiler() && UnrolledTables(planner, policy).table_for(state) != nullptr)
    return "No move changes a length, so native code fills a dense table with an axis for each element.";
  return planner.describe(context.misere());
}

}  // namespace grundy::rules
