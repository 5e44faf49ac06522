#include "engines/search/table_expander.hpp"

#include "lang/eval/packing.hpp"

namespace grundy::engines {
namespace {

/// A set counts its elements, and any other list adds them up too.
double size_of_list(const lang::View& list, std::span<const lang::Order> levels) {
  auto size = static_cast<double>(list.size());
  for (Int i = 0; i < list.size(); ++i) {
    if (list.is_nested()) {
      size += size_of_list(list.list_at(i), levels.subspan(1));
    } else if (levels[0] != lang::Order::set) {
      size += std::abs(static_cast<double>(list[i]));
    }
  }
  return size;
}

}  // namespace

void TableExpander::expand(Words part, Expansion& expansion) {
  const auto add = [&](Words state) { expansion.add_to_next(state); };
  const auto reduce_and_add = [&](Words state) {
    if (rules_.table().bare_options == nullptr) {
      add(state);
    } else {
      detail::Options{rules_.ask(rules_.table().reduce, state), 0}.each(add, [] { return false; });
    }
  };
  rules_.bare_options(part).each(reduce_and_add, [&] { return !expansion.end_option(); });
  finish(expansion);
}

void TableExpander::finish(Expansion& expansion) {
  if (!expansion.refutes()) expansion.weigh([&](Words state) { return weight(state); });
}

// Work grows steeply with size, so an option's hardest part all but decides its cost.
double TableExpander::weight(Words part) {
  const std::int64_t* next = part.data();
  const grundy_query offered = rules_.table().difficulty;
  const double difficulty = offered != nullptr
                                ? static_cast<double>(std::max<std::int64_t>(rules_.ask_number(offered, part), 0))
                                : [size = size_of(*rules_.table().state, next)] { return size * size; }();
  return difficulty * difficulty * difficulty;
}

double TableExpander::size_of(const grundy_type& type, const std::int64_t*& next) {
  if (type.kind == GRUNDY_INTEGER) return std::abs(static_cast<double>(*next++));
  if (type.kind == GRUNDY_SET || (type.kind == lang::packed_kind && *next >= 0))
    return std::popcount(static_cast<std::uint64_t>(*next++));
  if (type.kind == lang::packed_kind) {
    const lang::Arena::Frame frame(arena_);
    const lang::Type declared = lang::packed_type(type);
    return size_of_list(unpack(declared, next, arena_), declared.levels);
  }
  const std::size_t count = type.kind == GRUNDY_LIST ? static_cast<std::size_t>(*next++) : type.count;
  double size = type.kind == GRUNDY_LIST ? static_cast<double>(count) : 0;
  for (std::size_t i = 0; i < count; ++i) size += size_of(type.members[type.kind == GRUNDY_STRUCT ? i : 0], next);
  return size;
}

}  // namespace grundy::engines
