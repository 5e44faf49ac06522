#include "misere/forms.hpp"

namespace grundy::misere {
namespace {

/// Term 0 is the normal value.
std::int64_t genus_term(Words genus, std::size_t index) {
  return genus[index < genus.size() ? index : genus.size() - 2 + (index - genus.size()) % 2];
}

}  // namespace

Genus genus_of(Tame tame) {
  if (tame.firm) return {tame.value, tame.value, tame.value ^ 2};
  return {tame.value, tame.value ^ 1, tame.value ^ 2, tame.value};
}

Forms::Forms(Budget& budget) : by_options_(budget), genera_(budget), sums_(budget), entries_(budget) {
  with_options({});
}

std::optional<Nimber> Forms::heap(Form form) const {
  return at(form).is_heap ? std::optional<Nimber>(birthday(form)) : std::nullopt;
}

Genus Forms::genus(Form form) const {
  const Words words = genus_words(form);
  return {words.begin(), words.end()};
}

bool Forms::reverses_to(const std::vector<Form>& options, Form simpler) const {
  const auto later = std::ranges::lower_bound(options, simpler);
  const auto moves_there = [&](Form option) { return std::ranges::binary_search(this->options(option), simpler); };
  const auto loses = [&](Form option) { return genus_words(option)[1] == 0; };
  return std::ranges::equal(std::span(options.begin(), later), this->options(simpler)) &&
         std::all_of(later, options.end(), moves_there) && (simpler != endgame || std::ranges::any_of(options, loses));
}

// A move in a heap of two leaves nothing or a heap of one, and a heap of one changes a value's last bit.
Position Forms::genus_by(const std::vector<Form>& options) const {
  std::size_t settled = 3;  // from here on, the options' terms repeat those two before
  for (const Form option : options) settled = std::max(settled, genus_words(option).size());
  Position genus;
  std::vector<std::uint8_t> seen(options.size() + 3);
  const auto see = [&](std::int64_t value) {
    if (value < std::ssize(seen)) seen[static_cast<std::size_t>(value)] = 1;
  };
  const auto repeats = [&] { return genus.back() == genus[genus.size() - 3]; };
  while (genus.size() <= settled || !repeats()) {
    std::ranges::fill(seen, 0);
    for (const Form option : options) see(genus_term(genus_words(option), genus.size()));
    if (genus.size() == 1 && options.empty()) see(0);
    if (genus.size() > 1) {
      see(genus.back());
      see(genus.back() ^ 1);
    }
    genus.push_back(std::ranges::find(seen, 0) - seen.begin());
  }
  while (genus.size() > 3 && repeats()) genus.pop_back();
  return genus;
}

bool Forms::tame_by(const std::vector<Form>& options, Words genus) const {
  const auto tame_of = [](Words of) {
    return Tame::with_values(static_cast<Nimber>(of[0]), static_cast<Nimber>(of[1]));
  };
  const std::optional<Tame> own = tame_of(genus);
  if (!own) return false;
  const auto reverts = [&](Form option, std::size_t term) {
    return std::ranges::any_of(this->options(option),
                               [&](Form next) { return is_tame(next) && genus_words(next)[term] == genus[term]; });
  };
  TameMex mex(options.size());
  for (const Form option : options) {
    if (is_tame(option)) {
      mex.add(tame_of(genus_words(option)).value_or(Tame{}));
    } else if (!reverts(option, 0) || !reverts(option, 1)) {
      return false;
    }
  }
  return mex.result() == own;
}

Forms::Form Forms::with_options(std::vector<Form> options) {
  entries_.budget().poll();
  std::ranges::sort(options);
  options.erase(std::unique(options.begin(), options.end()), options.end());
  if (const auto known = by_options_.find(options); known != detail::WordMap::absent) return by_options_.value(known);
  for (const Form simpler : options.empty() ? Words() : this->options(options.back())) {
    if (reverses_to(options, simpler)) return simpler;
  }
  const Position genus = genus_by(options);
  Entry entry{0, genera_.insert(genus), 0, true, tame_by(options, genus)};
  for (const Form option : options) {
    entry.birthday = std::max(entry.birthday, at(option).birthday + 1);
    entry.is_heap = entry.is_heap && at(option).is_heap;
  }
  entry.is_heap = entry.is_heap && entry.birthday == options.size();
  entries_.make_room(size_ + 1);
  entry.options = by_options_.insert(options);
  entries_[size_] = entry;
  return by_options_.value(entry.options) = static_cast<Form>(size_++);
}

std::optional<Forms::Form> Forms::known_sum(Form a, Form b) {
  if (a == endgame || b == endgame) return a + b;
  const auto known = sums_.find(std::array{std::min(a, b), std::max(a, b)});
  return known == detail::WordMap::absent ? std::nullopt : std::optional(sums_.value(known));
}

Forms::Form Forms::sum(Form a, Form b) {
  std::vector<std::pair<Form, Form>> pending{{a, b}};
  std::vector<Form> found;
  for (;;) {
    const auto [left, right] = pending.back();
    if (const auto known = known_sum(left, right)) {
      pending.pop_back();
      if (pending.empty()) return *known;
      continue;
    }
    const std::size_t waiting = pending.size();
    found.clear();
    const auto need = [&](Form x, Form y) {
      const auto known = known_sum(x, y);
      known ? found.push_back(*known) : pending.push_back({x, y});
    };
    for (const Form option : options(left)) need(option, right);
    for (const Form option : options(right)) need(left, option);
    if (pending.size() != waiting) continue;
    const Form form = with_options(found);
    sums_.value(sums_.insert(std::array{std::min(left, right), std::max(left, right)})) = form;
  }
}

}  // namespace grundy::misere
