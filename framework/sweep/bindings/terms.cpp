#include "sweep/bindings/terms.hpp"

#include <fmt/ranges.h>

#include "sweep/bindings/stored.hpp"

namespace grundy::sweep {
namespace {

[[noreturn]] void refuse_left_out(const GameType& type, const std::string& position) {
  throw Error(fmt::format("{} is not a position of {}: the game's 'where' leaves it out", position, type.name));
}

/// The field that values without a name are for: the only one, or the only one without a start.
std::string heap_field(const GameType& type, const std::vector<std::string>& values) {
  std::vector<loading::Field> fields = loading::state_fields(type);
  if (fields.size() > 1) std::erase_if(fields, [](const loading::Field& field) { return field.optional; });
  if (fields.size() == 1 && fields[0].type->kind == GRUNDY_INTEGER) return fields[0].name;
  if (fields.empty()) fields = loading::state_fields(type);
  const bool is_list = fields.size() == 1 && loading::depth_of(*fields[0].type) == 1;
  throw Error(fmt::format("{} is not played on heaps, so '{}' needs a name, as in {}={}", type.name, values[0],
                          fields.empty() ? "NAME" : fields[0].name,
                          fmt::join(std::span(values).first(is_list ? values.size() : 1), ",")));
}

/// The numbers that a line of a file must give: the fields that have neither a binding nor a start. None if one of
/// those is no number.
std::vector<std::string> open_fields(const GameType& type, const Arguments& bindings) {
  std::vector<std::string> names;
  for (const loading::Field& field : loading::state_fields(type)) {
    if (field.optional || bindings.binds(field.name)) continue;
    if (field.type->kind != GRUNDY_INTEGER) return {};
    names.push_back(field.name);
  }
  return names;
}

/// The values of a binding, if they are at hand as one list.
std::optional<lang::List> listed_values(Sweep& sweep, const Binding& binding) {
  if (binding.stored) return binding.stored->values;
  if (binding.items.size() != 1 || binding.items[0]->depth != 1) return std::nullopt;
  return sweep.evaluator().list(*binding.items[0]);
}

void require_heaps(Game& game, const loading::Field& field, const lang::List& heaps) {
  constexpr Int remembered = 1 << 20;  // a heap below this is put to the game only once
  std::vector<bool> seen(remembered);
  for (Int i = 0; i < heaps.size(); ++i) {
    const std::array heap{heaps[i]};
    const bool small = heap[0] >= 0 && heap[0] < remembered;
    if (small && seen[static_cast<std::size_t>(heap[0])]) continue;
    if (small) seen[static_cast<std::size_t>(heap[0])] = true;
    game.rules().budget().poll();
    if (heap[0] < field.type->min || heap[0] > field.type->max) {
      Position refused;
      loading::write_value(*field.type, {heap[0]}, field.name, refused);
    }
    if (!game.rules().admits(heap)) refuse_left_out(game.type(), game.show(heap));
  }
}

}  // namespace

void Summands::add(const GameType& type, std::vector<std::string> bindings) {
  const auto bare = std::ranges::stable_partition(bindings, is_binding);
  const std::vector<std::string> values(bare.begin(), bare.end());
  bindings.erase(bare.begin(), bare.end());
  if (values.empty()) {
    Sweep sweep(type, bindings, next_context());
    add_positions(sweep, sweep.next(), false);
    return;
  }
  const auto is_file = [](const std::string& value) { return value.starts_with('@'); };
  const std::vector<std::string> open =
      std::ranges::all_of(values, is_file) ? open_fields(type, bindings) : std::vector<std::string>();
  if (open.size() > 1) {
    for (const std::string& file : values) {
      Sweep sweep(type, {bindings, parts_from_file(open, file.substr(1), context_)}, next_context());
      add_positions(sweep, sweep.next(), !sweep.is_family());
    }
    return;
  }
  const std::string field = open.empty() ? heap_field(type, values) : open[0];
  const std::size_t before = terms_.size();
  for (auto first = values.begin(); first != values.end();) {
    const auto last = is_file(*first) ? first + 1 : std::find_if(first, values.end(), is_file);
    add_heaps(type, bindings, field, fmt::format("{}", fmt::join(first, last, ", ")));
    first = last;
  }
  if (terms_.size() == before) throw Error("the bindings give no position, since a range is empty");
}

Context Summands::next_context() const {
  Context context = context_;
  if (first_) context.checkpoint.clear();
  return context;
}

std::shared_ptr<Game> Summands::game_of(Sweep& sweep) {
  const auto is_same = [&](const std::shared_ptr<Game>& game) {
    const grundy_table& table = sweep.type().table;
    return game->type().name == sweep.type().name && game->table().context == table.context &&
           detail::same(game->parameters(), sweep.game()->parameters());
  };
  if (const auto known = std::ranges::find_if(earlier_, is_same); known != earlier_.end()) return *known;
  if (context_.checkpoint.empty()) return sweep.game();
  const std::tuple identity(sweep.type().table.context, sweep.type().table.create, sweep.parameters());
  if (!first_) first_ = identity;
  if (identity == first_) return terms_.empty() ? sweep.game() : terms_[0].game;
  context_.warn(fmt::format("a checkpoint holds one game, the first of the sum; the values of {} are not kept",
                            sweep.game_name()));
  return sweep.game();
}

/// From the sweep's present position on, if it `stands` at one.
void Summands::add_positions(Sweep& sweep, bool stands, bool many) {
  const std::size_t before = terms_.size();
  for (; stands; stands = sweep.next()) {
    if (terms_.size() > before && !many) {
      throw Error(
          "this command takes one position; use 'table' for a sweep, or list heaps without a name for their sum");
    }
    if (terms_.size() >= max_terms) {
      throw Error(fmt::format(
          "a sum has at most {} parts, unless they are heaps from one file or range, in normal play without cycles",
          max_terms));
    }
    terms_.push_back({game_of(sweep), sweep.state()});
  }
  if (sweep.left_out() != 0) refuse_left_out(sweep.type(), "that");
  if (terms_.size() == before && !many) throw Error("the bindings give no position, since a range is empty");
}

void Summands::add_heaps(const GameType& type, const std::vector<std::string>& bindings, const std::string& field,
                         const std::string& heaps) {
  std::vector<std::string> all = bindings;
  all.push_back(field + "=" + heaps);
  Sweep sweep(type, all, next_context());
  const Binding& binding = *std::ranges::find(sweep.bindings(), field, &Binding::name);
  const bool lone = std::ranges::none_of(sweep.bindings(), [&](const Binding& other) {
    return &other != &binding && (other.sweeps() || other.mentions(binding));
  });
  const bool adds_by_xor = !context_.misere() && (type.table.flags & GRUNDY_LOOPY) == 0;
  const bool stands = sweep.next();
  const bool may_be_compact = stands && lone && adds_by_xor && sweep.state_fields().size() == 1 && !sweep.is_family();
  const std::optional<lang::List> listed = may_be_compact ? listed_values(sweep, binding) : std::nullopt;
  if (listed && static_cast<std::size_t>(listed->size()) > max_terms - std::min(max_terms, terms_.size())) {
    add_compact(sweep, *listed);
  } else {
    add_positions(sweep, stands, !sweep.is_family());
  }
}

void Summands::add_compact(Sweep& sweep, const lang::List& heaps) {
  if (heaps.size() > lang::List::max_stored)
    throw Error(fmt::format("a sum has at most {} heaps from one file or range", lang::List::max_stored));
  const std::shared_ptr<Game> game = game_of(sweep);
  require_heaps(*game, sweep.state_fields()[0], heaps);
  terms_.push_back({game, {}, heaps});
}

}  // namespace grundy::sweep
