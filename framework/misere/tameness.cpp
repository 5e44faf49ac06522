#include "misere/tameness.hpp"

namespace grundy::misere {

std::optional<Tame> Tame::with_values(Nimber normal, Nimber misere) {
  if (normal != misere && normal + misere != 1) return std::nullopt;
  return Tame{normal, normal == misere};
}

void TameMex::add(Tame option) {
  any_ = true;
  if (option.value < seen_.size()) seen_[option.value] |= 1;
  if (option.misere_value() < seen_.size()) seen_[option.misere_value()] |= 2;
}

std::optional<Tame> TameMex::result() const {
  if (!any_) return Tame{};
  const auto mex = [&](int bit) {
    return static_cast<Nimber>(std::ranges::find_if(seen_, [&](int seen) { return (seen & bit) == 0; }) -
                               seen_.begin());
  };
  return Tame::with_values(mex(1), mex(2));
}

std::optional<Tame> TameParts::of_sum(std::span<const PartId> parts) const {
  Tame total;
  for (const PartId part : parts) {
    const std::optional<Tame>& tame = parts_[part];
    if (!tame) return std::nullopt;
    total = total + *tame;
  }
  return total;
}

void TameParts::add(PartId part, const OptionList& options) {
  TameMex mex(options.parts.size() / options.width);
  bool wild = false;
  options.each([&](std::span<const PartId> option) {
    const std::optional<Tame> tame = of_sum(option);
    if (tame) mex.add(*tame);
    wild = wild || !tame;
  });
  parts_.make_room(part + std::size_t{1});
  parts_[part] = wild ? std::nullopt : mex.result();
}

}  // namespace grundy::misere
