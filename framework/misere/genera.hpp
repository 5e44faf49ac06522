// The genus and the simplest form of positions and of their sums.
#pragma once

#include <grundy/engine/value.hpp>

#include "misere/forms.hpp"
#include "misere/part_graph.hpp"
#include "sums/match.hpp"

namespace grundy::misere {

using sums::Term;

/// Keeps what it has found, and the games that it was asked about.
class Genera : boost::noncopyable {
 public:
  explicit Genera(Budget& budget);

  bool knows(const std::shared_ptr<Game>& game) const { return std::ranges::count(games_, game) != 0; }
  Genus genus(std::span<const Term> sum);
  bool is_tame(std::span<const Term> sum);
  /// A Nim heap is its number, and any other game the list of its options: the numbers, then the lists by the length
  /// of their longest play. Null if that would be too long to write.
  Value form(std::span<const Term> sum);

 private:
  using Form = Forms::Form;

  bool is_nim_heap(const Term& term);
  std::vector<PartId> parts_of(const Term& term);
  std::optional<Tame> tame_throughout(std::span<const Term> sum);
  Form form_of(std::span<const PartId> parts);
  Form form_of(std::span<const Term> sum);
  bool precedes(Form a, Form b) const;
  std::vector<Form> ordered_options(Form form) const;
  bool fits(Form form, std::size_t& room) const;
  Value written(Form form) const;

  std::vector<std::shared_ptr<Game>> games_;
  PartGraph graph_;
  TameParts tame_;
  Forms forms_;
  std::vector<Form> part_forms_{Forms::endgame};
};

}  // namespace grundy::misere
