// A finite commutative monoid with a P-portion, and a map onto it from the sums of some parts.
//
// Sums are ordered by their highest part first, so that every move leads to a lesser sum. Elements are numbered in
// the order of their least sums. A least sum without one of its parts is least too, so an element is stored as a
// lesser element times a generator, and the elements that the parts up to any one generate come first.
#pragma once

#include <functional>

#include "misere/option_list.hpp"

namespace grundy::misere {

using Element = std::uint32_t;  // 0 is the identity
/// Parts in descending order, so that < on vectors is the order of sums.
using PartSum = std::vector<PartId>;
/// What it returns lasts until the next call.
using OptionSource = std::function<OptionList(PartId)>;

class Monoid {
 public:
  /// A part whose element the lower parts do not generate.
  struct Generator {
    PartId part;
    std::size_t reach;      // how many elements the parts up to this one generate
    Buffer<Element> times;  // by element
  };

  /// The quotient of the empty sum.
  explicit Monoid(Budget& budget);

  std::size_t order() const { return order_; }
  bool losing(Element x) const { return losing_[x] != 0; }
  std::size_t losing_count() const;
  const std::vector<Generator>& generators() const { return generators_; }
  /// x is `rest(x)` times the generator `top(x)`, unless it is the identity.
  Element rest(Element x) const { return steps_[x].rest; }
  std::size_t top(Element x) const { return steps_[x].top; }
  /// How many elements the parts up to this one generate.
  std::size_t reach(PartId part) const;

  /// The pretending function, by part.
  const std::vector<Element>& phi() const { return phi_; }
  void add_part(Element image) { phi_.push_back(image); }
  void drop_part() { phi_.pop_back(); }

  /// O(parts in the least sum of y).
  Element times(Element x, Element y) const {
    for (; y != 0; y = rest(y)) x = generators_[top(y)].times[x];
    return x;
  }
  Element image(std::span<const PartId> sum) const;
  PartSum least_sum(Element x) const;

  /// The monoid that also adds up the parts' weights: exactly below `index`, and from there modulo `period`.
  /// Its P-portion is empty.
  Monoid counting(const std::vector<std::size_t>& weights, std::size_t index, std::size_t period) const;
  /// Makes the P-portion what play gives if every sum is taken for the least one of its element.
  void play_least_sums(const OptionSource& options);
  /// With indistinguishable elements merged. O(order * generators), times the logarithm of the longest cycle.
  Monoid reduced() const;

 private:
  struct Step {
    Element rest;
    std::uint32_t top;
  };
  /// Fills in what a part makes of each key.
  using Action = std::function<void(PartId, Buffer<Element>&)>;

  /// The monoid that the parts generate among `keys` things, of which 0 is the identity. `key_of` gets each
  /// element's key.
  Monoid(std::size_t keys, const std::vector<Element>& part_keys, const Action& action, Buffer<Element>& key_of);

  std::size_t order_ = 1;
  std::vector<Generator> generators_;
  Buffer<Step> steps_;
  Buffer<std::uint8_t> losing_;
  std::vector<Element> phi_{0};
};

/// a to z, then a1 to z1, and so on.
std::string generator_name(std::size_t index);
/// Such as "ab^2", or "1".
std::string word_of(const Monoid& monoid, Element x);
/// Such as "b^3=b". Replacing left sides by right sides, in any order, takes every word to that of its element, and
/// no left side divides another.
std::vector<std::string> relations_of(const Monoid& monoid);

}  // namespace grundy::misere
