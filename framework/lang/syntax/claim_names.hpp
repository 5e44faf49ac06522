// The names that have a meaning of their own in claims and tables.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace grundy::lang {

struct ClaimName {
  /// What may not take the name. Whatever else takes it hides the claim's meaning; a `def` never does.
  enum class Reserved : std::uint8_t { not_at_all, in_rules, everywhere };

  std::string_view text;
  Reserved reserved;
};

/// The questions come first, in the order of `sweep::Question`.
inline constexpr auto claim_names = std::to_array<ClaimName>({{"g", ClaimName::Reserved::everywhere},
                                                              {"win", ClaimName::Reserved::everywhere},
                                                              {"lose", ClaimName::Reserved::everywhere},
                                                              {"draw", ClaimName::Reserved::in_rules},
                                                              {"margin", ClaimName::Reserved::in_rules},
                                                              {"winning", ClaimName::Reserved::in_rules},
                                                              {"remoteness", ClaimName::Reserved::not_at_all},
                                                              {"genus", ClaimName::Reserved::not_at_all},
                                                              {"finite", ClaimName::Reserved::not_at_all},
                                                              {"exits", ClaimName::Reserved::not_at_all},
                                                              {"outcome", ClaimName::Reserved::everywhere}});

inline ClaimName::Reserved reservation_of(std::string_view name) {
  const auto found = std::ranges::find(claim_names, name, &ClaimName::text);
  return found == claim_names.end() ? ClaimName::Reserved::not_at_all : found->reserved;
}

}  // namespace grundy::lang
