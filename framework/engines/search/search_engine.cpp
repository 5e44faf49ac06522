#include "engines/search/search_engine.hpp"

#include "platform/team.hpp"

namespace grundy::engines {

bool is_in_small_box(Words state) {
  constexpr double most_cells = 1 << 24;
  double cells = 1;
  for (const std::int64_t word : state) cells *= std::abs(static_cast<double>(word)) + 1;
  return cells <= most_cells;
}

SearchEngine::SearchEngine(const detail::Rules& rules, Context context, GameName name, Method method)
    : rules_(rules.fork()),
      context_(std::move(context)),
      name_(std::move(name)),
      method_(std::move(method)),
      scales_(rules),
      shared_(std::in_place, rules.budget(), method_.max_buckets) {}

std::uint64_t SearchEngine::nodes() const {
  std::uint64_t total = 0;
  for (const NimberSearch& search : searches_) total += search.nodes();
  return total;
}

std::optional<Nimber> SearchEngine::grundy_of_sum(const std::vector<Position>& parts) {
  Nimber total = 0;
  for (const Position& part : hardest_last(parts)) total ^= value_of(part);
  return total;
}

bool SearchEngine::sum_has_value(const std::vector<Position>& states, Nimber value) {
  const std::vector<Position> parts = hardest_last(states);
  if (parts.empty()) return value == 0;
  for (std::size_t i = 0; i + 1 < parts.size(); ++i) value ^= value_of(parts[i]);
  const std::optional<Knowledge> facts = ask(parts.back(), value);
  return facts ? facts->is(value) : exhaustive().has_value(parts.back(), value);
}

void SearchEngine::fill_values(Position state, std::size_t field, Words numbers, std::int64_t* values) {
  if (shares() && numbers.size() > 1) {
    exhaustive().fill_values(std::move(state), field, numbers, values);
  } else {
    Engine::fill_values(std::move(state), field, numbers, values);
  }
}

/// The parts that do not cancel in pairs.
std::vector<Position> SearchEngine::hardest_last(const std::vector<Position>& states) {
  std::map<Position, bool> is_odd;
  for (const Position& state : states) {
    for (Position& part : rules_.reduce(state)) is_odd[std::move(part)] ^= true;
  }
  std::vector<Position> parts;
  for (const auto& [part, odd] : is_odd) {
    if (odd) parts.push_back(part);
  }
  std::ranges::stable_sort(parts, {}, [&](const Position& part) { return scales_.weight(part); });
  return parts;
}

detail::Engine& SearchEngine::exhaustive() {
  if (method_.exhaustive) return method_.exhaustive();
  if (!general_) general_ = detail::general_engine(rules_, Convention::normal);
  return *general_;
}

Nimber SearchEngine::value_of(Words part) {
  const std::optional<Knowledge> facts = ask(part, any_value);
  return facts ? facts->value() : exhaustive().required_grundy(part);
}

/// Empty if the part is for the exhaustive engine.
std::optional<Knowledge> SearchEngine::ask(Words part, Nimber asked) {
  if (!shared_ || (shares() && rules_.width() != 0 && is_in_small_box(part))) return std::nullopt;
  if (!context_.checkpoint.empty() && !checkpoint_) open_checkpoint(part);
  std::optional<Knowledge> facts;
  try {
    facts = search(part, asked);
  } catch (const NimberSearch::Unsupported&) {
    searches_.clear();
    shared_.reset();
    if (checkpoint_) context_.warn("play is too long, or values too large, for the search that a checkpoint can keep");
  } catch (const Error&) {
    if (checkpoint_) checkpoint_->save();
    throw;
  }
  if (checkpoint_) checkpoint_->save();
  rules_.budget().report("");
  return facts;
}

Knowledge SearchEngine::search(Words part, Nimber asked) {
  constexpr std::uint64_t solo_nodes = 1000;  // a smaller search does not repay starting threads
  std::optional<Knowledge> facts = run(part, asked, 1, solo_nodes);
  while (!facts) {
    if (shared_->table.wants_to_grow(shared_->entries)) shared_->table.grow(shared_->entries);
    facts = run(part, asked, method_.threads, UINT64_MAX);
  }
  return *facts;
}

/// Empty if the search paused before it had the answer.
std::optional<Knowledge> SearchEngine::run(Words part, Nimber asked, int threads, std::uint64_t allowance) {
  NimberSearch::Shared& shared = *shared_;
  while (std::ssize(searches_) < threads) {
    searches_.emplace_back(method_.expander ? method_.expander(rules_) : std::make_unique<TableExpander>(rules_),
                           shared, rules_.budget(), searches_.empty());
  }
  std::vector<std::optional<Knowledge>> found(static_cast<std::size_t>(threads));
  shared.pause = false;
  platform::Team().run(threads, [&](int member) {
    const auto index = static_cast<std::size_t>(member);
    try {
      found[index] = searches_[index].ask_root(part, asked, allowance);
    } catch (const NimberSearch::Paused&) {
      found[index].reset();
    } catch (...) {
      shared.pause = true;
      throw;
    }
    shared.pause = true;
  });
  const auto answered = std::ranges::find_if(found, [](const auto& facts) { return facts.has_value(); });
  return answered == found.end() ? std::nullopt : *answered;
}

void SearchEngine::open_checkpoint(Words start) {
  NimberSearch::Shared& shared = *shared_;
  checkpoint_.emplace(context_, name_, rules_, start, [&](Words part, Knowledge facts, std::uint64_t nodes) {
    const TranspositionTable::Key key(part);
    shared.entries += shared.table.store(key, facts, nodes) ? 1 : 0;
    if (!shared.table.wants_to_grow(shared.entries)) return;
    shared.table.grow(shared.entries);
    shared.table.store(key, facts, nodes);  // it may have been too long
  });
  shared.checkpoint = &*checkpoint_;
}

}  // namespace grundy::engines
