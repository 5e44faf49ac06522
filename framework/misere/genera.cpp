#include "misere/genera.hpp"

namespace grundy::misere {

Genera::Genera(Budget& budget)
    : graph_(budget, [this](PartId part) { tame_.add(part, graph_.options(part)); }), tame_(budget), forms_(budget) {}

bool Genera::is_nim_heap(const Term& term) {
  if (!knows(term.game)) games_.push_back(term.game);
  return is_heap(*term.game, term.state) && is_nim(*term.game);
}

std::vector<PartId> Genera::parts_of(const Term& term) {
  if (is_heap(*term.game, term.state)) return {graph_.heap(*term.game, static_cast<std::size_t>(term.state[0]))};
  return graph_.parts_of(*term.game, term.state);
}

std::optional<Tame> Genera::tame_throughout(std::span<const Term> sum) {
  std::optional<Tame> total = Tame{};
  for (const Term& term : sum) {
    const std::optional<Tame> tame =
        is_nim_heap(term) ? Tame::heap(static_cast<Nimber>(term.state[0])) : tame_.of_sum(parts_of(term));
    total = total && tame ? std::optional(*total + *tame) : std::nullopt;
  }
  return total;
}

Forms::Form Genera::form_of(std::span<const PartId> parts) {
  Form total = Forms::endgame;
  for (const PartId part : parts) total = forms_.sum(total, part_forms_[part]);
  return total;
}

Forms::Form Genera::form_of(std::span<const Term> sum) {
  std::vector<PartId> parts{0};
  for (const Term& term : sum) std::ranges::copy(parts_of(term), std::back_inserter(parts));
  for (const PartId last = std::ranges::max(parts); part_forms_.size() <= last;) {
    std::vector<Form> options;
    graph_.options(static_cast<PartId>(part_forms_.size())).each([&](std::span<const PartId> option) {
      options.push_back(form_of(option));
    });
    part_forms_.push_back(forms_.with_options(std::move(options)));
  }
  return form_of(parts);
}

Genus Genera::genus(std::span<const Term> sum) {
  const std::optional<Tame> tame = tame_throughout(sum);
  return tame ? genus_of(*tame) : forms_.genus(form_of(sum));
}

bool Genera::is_tame(std::span<const Term> sum) { return tame_throughout(sum) || forms_.is_tame(form_of(sum)); }

/// An order that does not depend on which form was met first.
bool Genera::precedes(Form a, Form b) const {
  const auto rank = [&](Form form) { return std::pair(!forms_.heap(form), forms_.birthday(form)); };
  if (a == b || rank(a) != rank(b)) return rank(a) < rank(b);
  return std::ranges::lexicographical_compare(ordered_options(a), ordered_options(b),
                                              [&](Form x, Form y) { return precedes(x, y); });
}

std::vector<Forms::Form> Genera::ordered_options(Form form) const {
  std::vector<Form> options = detail::owned(forms_.options(form));
  std::ranges::sort(options, [&](Form a, Form b) { return precedes(a, b); });
  return options;
}

bool Genera::fits(Form form, std::size_t& room) const {
  if (room == 0) return false;
  --room;
  return forms_.heap(form) ||
         std::ranges::all_of(forms_.options(form), [&](Form option) { return fits(option, room); });
}

Value Genera::written(Form form) const {
  if (const auto heap = forms_.heap(form)) return *heap;
  Value::List options;
  for (const Form option : ordered_options(form)) options.push_back(written(option));
  return options;
}

Value Genera::form(std::span<const Term> sum) {
  constexpr std::size_t max_depth = 200;
  std::size_t room = 100'000;  // numbers and lists
  // Two Nim heaps of two or more never make a Nim heap, and the form of their sum grows exponentially.
  Nimber single = 0;
  std::size_t large = 0;
  const bool only_nim = std::ranges::all_of(sum, [&](const Term& term) {
    if (!is_nim_heap(term)) return false;
    single ^= static_cast<Nimber>(term.state[0]);
    large += term.state[0] > 1 ? 1 : 0;
    return true;
  });
  if (only_nim && large <= 1) return single;
  if (only_nim && std::ranges::any_of(sum, [](const Term& term) { return term.state[0] > std::int64_t{max_depth}; }))
    return {};
  const Form form = form_of(sum);
  return (forms_.heap(form) || forms_.birthday(form) <= max_depth) && fits(form, room) ? written(form) : Value();
}

}  // namespace grundy::misere
