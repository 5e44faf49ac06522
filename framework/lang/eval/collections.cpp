#include "lang/eval/collections.hpp"

#include <fmt/format.h>

#include <functional>

namespace grundy::lang {
namespace {

constexpr Int short_list = 16;  // up to here, quadratic methods are the quicker

template <class Element>
Element element_at(const View& list, Int index) {
  if constexpr (std::is_same_v<Element, View>) {
    return list.list_at(index);
  } else {
    return list[index];
  }
}

/// Equality for a loop that may compare one long list with many ranges.
auto polled_equality(const Arena& arena) {
  return [&budget = arena.budget()]<class Element>(const Element& a, const Element& b) {
    if constexpr (std::is_same_v<Element, View>) budget.poll();
    return a == b;
  };
}

/// Calls `use` with a value of the type of the elements.
template <class Use>
View by_element(bool nested, Use use) {
  return nested ? use(View{}) : use(Int{});
}

/// A copy with room for `more`.
template <class Element>
Element* elements_of(const View& list, Arena& arena, Int more = 0) {
  if (list.size() > View::max_stored || more > View::max_stored) too_many_elements();
  auto* const copy = arena.allocate<Element>(list.size() + more);
  for (Int i = 0; i < list.size(); ++i) copy[i] = element_at<Element>(list, i);
  return copy;
}

template <class Element>
View without_few(const View& a, const View& b, Arena& arena) {
  auto* const kept = elements_of<Element>(a, arena);
  Element* end = kept + a.size();
  for (Int i = 0; i < b.size(); ++i) {
    Element* at = std::find_if(kept, end, std::bind_front(polled_equality(arena), element_at<Element>(b, i)));
    if (at == end) continue;
    for (--end; at != end; ++at) at[0] = at[1];
  }
  return {kept, end - kept};
}

template <class Element>
View without_many(const View& a, const View& b, Arena& arena) {
  auto* const kept = elements_of<Element>(a, arena);
  const Arena::Frame frame(arena);
  const View ordered = sorted(b, arena);
  const auto* const drops = ordered.data<Element>();
  Int* const used = arena.allocate<Int>(b.size());  // how many of each run of equal drops, at the run's start
  std::fill_n(used, b.size(), 0);
  const Element* const end = std::remove_if(kept, kept + a.size(), [&](const Element& element) {
    arena.budget().poll();
    const Int run = std::lower_bound(drops, drops + b.size(), element) - drops;
    const bool dropped = run < b.size() && run + used[run] < b.size() && drops[run + used[run]] == element;
    if (dropped) ++used[run];
    return dropped;
  });
  return {kept, end - kept};
}

}  // namespace

Int checked_index(const View& list, Int index) {
  if (index < 0 || index >= list.size()) {
    throw Unplaced(fmt::format("index {} is outside a list of {}; the first index is 0{}", index, list.size(),
                               index < 0 ? ", and the last is len(...) - 1" : ""));
  }
  return index;
}

bool is_member(const Item& wanted, const View& list) {
  if (list.is_range()) return wanted.number >= list[0] && Int128{wanted.number} - list[0] < list.size();
  if (list.size() > short_list && list.is_known_to_ascend())
    return std::binary_search(list.data<Int>(), list.data<Int>() + list.size(), wanted.number);
  const auto has = [&]<class Element>(const Element& element) {
    const Element* const end = list.data<Element>() + list.size();
    return std::find(list.data<Element>(), end, element) != end;
  };
  return list.is_nested() ? has(wanted.list) : has(wanted.number);
}

Int count_of(const View& list, const Item& wanted) {
  if (list.is_range()) return is_member(wanted, list) ? 1 : 0;
  return list.is_nested() ? std::count(list.data<View>(), list.data<View>() + list.size(), wanted.list)
                          : std::count(list.data<Int>(), list.data<Int>() + list.size(), wanted.number);
}

Int mex_of(const View& numbers, Arena& arena) {
  if (numbers.is_range()) return is_member({0}, numbers) ? numbers[0] + numbers.size() : 0;
  Int* const seen = arena.allocate<Int>(numbers.size());
  std::fill_n(seen, numbers.size(), 0);
  for (Int i = 0; i < numbers.size(); ++i) {
    if (numbers[i] >= 0 && numbers[i] < numbers.size()) seen[numbers[i]] = 1;
  }
  return std::find(seen, seen + numbers.size(), 0) - seen;
}

View joined(const View& a, const View& b, Arena& arena) {
  if (a.size() == 0 || b.size() == 0) return a.size() == 0 ? b : a;
  if (stored_size(a) + stored_size(b) > View::max_stored) too_many_elements();
  return by_element(a.is_nested(), [&]<class Element>(Element /*type*/) -> View {
    auto* const both = elements_of<Element>(a, arena, b.size());
    for (Int i = 0; i < b.size(); ++i) both[a.size() + i] = element_at<Element>(b, i);
    return {both, a.size() + b.size()};
  });
}

View without(const View& a, const View& b, Arena& arena) {
  if (a.size() == 0 || b.size() == 0) return a;
  if (b.is_range() && b.size() > short_list) {
    Int* const common = elements_of<Int>(a, arena);
    const Int* const end = std::remove_if(common, common + a.size(), [&](Int x) { return !is_member({x}, b); });
    return without(a, distinct({common, end - common}, arena), arena);
  }
  return by_element(a.is_nested(), [&]<class Element>(Element /*type*/) {
    return b.size() <= short_list ? without_few<Element>(a, b, arena) : without_many<Element>(a, b, arena);
  });
}

View sliced(const View& list, Int start, Int end, Int step, Arena& arena) {
  if (step == 0) throw Unplaced("the step of a slice cannot be 0");
  const Int before = step < 0 ? -1 : 0;
  const auto placed = [&](Int at) { return std::clamp(at < 0 ? at + list.size() : at, before, list.size() + before); };
  start = placed(start);
  const Int span = placed(end) - start;
  if (step < 0 ? span >= 0 : span <= 0) return {};
  const Int size = (span + (step < 0 ? 1 : -1)) / step + 1;
  if (step == 1 && list.is_range()) return View::range(list[start], size);
  return by_element(list.is_nested(), [&]<class Element>(Element /*type*/) -> View {
    if (step == 1) return {list.data<Element>() + start, size};
    auto* const taken = arena.allocate<Element>(size);
    for (Int i = 0; i < size; ++i) taken[i] = element_at<Element>(list, start + i * step);
    return {taken, size};
  });
}

View sorted(const View& list, Arena& arena) {
  if (list.is_range() || list.is_known_to_ascend()) return list;
  return by_element(list.is_nested(), [&]<class Element>(Element /*type*/) -> View {
    if (std::is_sorted(list.data<Element>(), list.data<Element>() + list.size())) return list;
    auto* const copy = elements_of<Element>(list, arena);
    if (list.size() <= short_list) {
      for (Int i = 1; i < list.size(); ++i) {  // after a move, most elements are still in order
        for (Int j = i; j > 0 && copy[j] < copy[j - 1]; --j) std::swap(copy[j], copy[j - 1]);
      }
      return {copy, list.size()};
    }
    std::sort(copy, copy + list.size(), [&budget = arena.budget()](const Element& a, const Element& b) {
      budget.poll();
      return a < b;
    });
    return {copy, list.size()};
  });
}

View distinct(const View& list, Arena& arena) {
  if (list.is_range()) return list;
  const View ordered = sorted(list, arena);
  return by_element(list.is_nested(), [&]<class Element>(Element /*type*/) -> View {
    const auto* const first = ordered.data<Element>();
    if (std::adjacent_find(first, first + list.size()) == first + list.size()) return ordered;
    auto* const copy = arena.allocate<Element>(list.size());
    return {copy, std::unique_copy(first, first + list.size(), copy, polled_equality(arena)) - copy};
  });
}

View replaced(const View& list, Int index, const Item& element, Arena& arena) {
  checked_index(list, index);
  const auto with = [&]<class Element>(const Element& other) -> View {
    auto* const copy = elements_of<Element>(list, arena);
    copy[index] = other;
    return {copy, list.size()};
  };
  if (!list.is_nested()) return with(element.number);
  const View result = with(element.list);
  stored_size(result);
  return result;
}

}  // namespace grundy::lang
