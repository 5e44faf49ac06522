// Finds the least sum at which a candidate quotient contradicts the rules of play, or shows that there is none.
//
// A sum fails if it is called losing and has a move to a losing sum, or is called winning and has none. The first
// kind is one intersection of bit sets for each part. For the second, the *gaps* of a sum Y are the elements z such
// that Y + z is called winning and no move in Y wins it; Y fails if the identity is one. The search adds parts in
// descending order, so it keeps only the gaps that the lower parts generate. Whether a gap leads to a failure depends
// on Y only through its element, so each pair of an element and a gap is followed once for each part: the search
// takes polynomial time, although there are endlessly many sums.
#pragma once

#include <optional>

#include "misere/monoid.hpp"

namespace grundy::misere {

class Verifier {
 public:
  /// Products are kept in 16 bits.
  static constexpr std::size_t max_order = 65535;

  /// The monoid must outlive this and stay in place. It may gain parts.
  Verifier(const Monoid& monoid, const OptionSource& options, Budget& budget);

  /// The likeliest element for the part after the monoid's last. `least_failure` comes next.
  Element propose();
  /// The least sum that fails, given that none does up to `sound` and none without the last part.
  std::optional<PartSum> least_failure(const PartSum& sound);

 private:
  using Word = std::uint64_t;
  using Product = std::uint16_t;

  /// A part with gaps that no lower part of the same element has. The least failure needs no other.
  struct Mover {
    PartId part;
    Element element;
    std::size_t reach;
    std::vector<Word> gaps;
  };
  /// The elements z by their product with one element: those for w are `sources[first[w]]` up to `first[w + 1]`.
  struct Division {
    Buffer<Product> first;
    Buffer<Product> sources;
  };
  struct Gap {
    Product z;
    std::uint32_t tried;  // so many movers were added to this pair before
  };

  const Product* row(Element x) { return rows_[x].size() != 0 ? rows_[x].data() : new_row(x); }
  const Product* new_row(Element x);
  const Word* losing_with(Element x);
  const Division& division(Element x);
  void find_wins(PartId part);
  bool is_covered(Element x);
  void examine(PartId part);
  std::size_t keep_new(Element x, std::size_t mover, std::size_t from, std::size_t to);
  bool search(Element x, std::size_t mover, std::size_t from, std::size_t to, bool on_sound);

  const Monoid* monoid_;
  const OptionSource* options_;
  Budget* budget_;
  std::size_t order_;
  std::size_t words_;  // in a set of elements

  // By element, and made when first needed.
  std::vector<Buffer<Product>> rows_;
  std::vector<Buffer<Word>> losing_with_;
  std::vector<std::optional<Division>> divisions_;
  std::vector<Buffer<std::uint32_t>> tried_;  // by gap
  std::vector<std::vector<Word>> covered_;    // the gaps of the element's movers

  std::vector<Mover> movers_;
  PartId examined_ = 1;
  PartId wins_part_ = 0;
  std::vector<Word> wins_;  // the z such that a move in that part wins its sum with z
  bool has_moves_ = false;

  std::optional<PartSum> failure_;
  PartSum sound_;
  PartSum path_;
  Buffer<Gap> gaps_;  // of each sum on the path, one list after another
};

}  // namespace grundy::misere
