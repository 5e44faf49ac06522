#include "misere/monoid.hpp"

namespace grundy::misere {
namespace {

constexpr Element no_element = UINT32_MAX;

/// A partition of the elements, with its classes numbered in order of appearance.
class Partition {
 public:
  Partition(const Buffer<std::uint8_t>& losing, std::size_t size)
      : size_(size), of_(losing.budget(), size), next_(losing.budget(), size), slots_(losing.budget()) {
    for (std::size_t x = 0; x < size; ++x) {
      of_[x] = losing[x];  // the identity is not losing
      classes_ = std::max<std::size_t>(classes_, of_[x] + 1);
    }
  }

  std::size_t classes() const { return classes_; }
  Element operator[](std::size_t x) const { return of_[x]; }

  /// Separates the elements that `map` sends to different classes. False if there are none.
  bool split(const Buffer<Element>& map) {
    // A class keeps its number for the target that it meets first, so only the others need the hash table.
    std::vector<Element> first_target(classes_, no_element);
    const std::size_t before = classes_;
    const int bits = static_cast<int>(std::bit_width(std::min(size_, before * before)) + 1);
    const std::size_t mask = (std::size_t{1} << bits) - 1;
    slots_.grow_to(mask + 1);
    std::fill_n(slots_.data(), mask + 1, 0);
    for (std::size_t x = 0; x < size_; ++x) {
      const Element own = of_[x];
      const Element target = of_[map[x]];
      if (first_target[own] == no_element) first_target[own] = target;
      next_[x] = own;
      if (first_target[own] == target) continue;
      constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
      std::size_t at = ((std::uint64_t{own} << 32 | target) * golden) >> (64 - bits);
      while (slots_[at] != 0 && (of_[slots_[at]] != own || of_[map[slots_[at]]] != target)) at = (at + 1) & mask;
      if (slots_[at] == 0) slots_[at] = static_cast<Element>(x);
      next_[x] = slots_[at] == x ? static_cast<Element>(classes_++) : next_[slots_[at]];
    }
    std::swap(of_, next_);
    return classes_ != before;
  }

 private:
  std::size_t size_;
  std::size_t classes_ = 1;
  Buffer<Element> of_;
  Buffer<Element> next_;
  Buffer<Element> slots_;  // the first element of each new class, which is never the identity
};

}  // namespace

Monoid::Monoid(Budget& budget) : steps_(budget), losing_(budget) {
  steps_.make_room(1);
  losing_.make_room(1);
}

Monoid::Monoid(std::size_t keys, const std::vector<Element>& part_keys, const Action& action, Buffer<Element>& key_of)
    : steps_(key_of.budget(), keys), losing_(key_of.budget()), phi_(part_keys.size()) {
  Budget& budget = key_of.budget();
  key_of.grow_to(keys);
  Buffer<Element> element_of(budget, keys);
  std::fill_n(element_of.data() + 1, keys - 1, no_element);
  for (PartId part = 0; part < part_keys.size(); ++part) {
    if (element_of[part_keys[part]] == no_element) {
      budget.poll(static_cast<Steps>(30 * keys));
      Buffer<Element> map(budget, keys);
      action(part, map);
      for (Element x = 0; x < order_; ++x) {
        const Element key = map[key_of[x]];
        if (element_of[key] != no_element) continue;
        element_of[key] = static_cast<Element>(order_);
        key_of[order_] = key;
        steps_[order_++] = {x, static_cast<std::uint32_t>(generators_.size())};
      }
      generators_.push_back({part, order_, std::move(map)});
    }
    phi_[part] = element_of[part_keys[part]];
  }
  for (Generator& generator : generators_) {
    Buffer<Element> times(budget, order_);
    for (std::size_t x = 0; x < order_; ++x) times[x] = element_of[generator.times[key_of[x]]];
    generator.times = std::move(times);
  }
  losing_.grow_to(order_);
}

std::size_t Monoid::losing_count() const {
  return static_cast<std::size_t>(std::count(losing_.data(), losing_.data() + order_, 1));
}

std::size_t Monoid::reach(PartId part) const {
  const auto above = std::ranges::upper_bound(generators_, part, {}, &Generator::part);
  return above == generators_.begin() ? 1 : std::prev(above)->reach;
}

Element Monoid::image(std::span<const PartId> sum) const {
  Element x = 0;
  for (const PartId part : sum) x = times(x, phi_[part]);
  return x;
}

PartSum Monoid::least_sum(Element x) const {
  PartSum sum;
  for (; x != 0; x = rest(x)) sum.push_back(generators_[top(x)].part);
  return sum;
}

Monoid Monoid::counting(const std::vector<std::size_t>& weights, std::size_t index, std::size_t period) const {
  const std::size_t counts = index + period;
  if (order_ * counts >= no_element) throw Error("a candidate for the quotient is too large", Error::Kind::limit);
  std::vector<Element> part_keys = phi_;  // a key is count * order + element
  const auto start_of = [&](std::size_t count) {
    return static_cast<Element>(order_ * (count < counts ? count : index + (count - index) % period));
  };
  for (std::size_t part = 0; part < phi_.size(); ++part) part_keys[part] += start_of(weights[part]);
  const auto action = [&](PartId by, Buffer<Element>& map) {
    for (Element x = 0; x < order_; ++x) map[x] = times(x, phi_[by]);
    for (std::size_t count = counts; count-- > 0;) {
      const Element start = start_of(count + weights[by]);
      for (std::size_t x = 0; x < order_; ++x) map[count * order_ + x] = map[x] + start;
    }
  };
  Buffer<Element> key_of(steps_.budget());
  return {order_ * counts, part_keys, action, key_of};
}

void Monoid::play_least_sums(const OptionSource& options) {
  std::vector<std::vector<Element>> moves;  // by generator
  for (const Generator& generator : generators_) {
    std::vector<Element>& images = moves.emplace_back();
    options(generator.part).each([&](std::span<const PartId> option) { images.push_back(image(option)); });
    std::ranges::sort(images);
    images.erase(std::unique(images.begin(), images.end()), images.end());
  }
  const auto wins = [&](Element x) {
    Element above = 0;
    for (std::size_t tried = SIZE_MAX; x != 0; x = rest(x)) {
      if (top(x) != tried) {
        tried = top(x);
        const Element others = times(rest(x), above);
        for (const Element option : moves[tried]) {
          if (losing(times(others, option))) return true;
        }
      }
      above = generators_[tried].times[above];
    }
    return false;
  };
  for (Element x = 1; x < order_; ++x) {
    steps_.budget().poll(100);
    losing_[x] = wins(x) ? 0 : 1;
  }
}

// Since the generators commute, a partition that one of them respects stays so while the next refines it.
Monoid Monoid::reduced() const {
  Budget& budget = steps_.budget();
  Partition partition(losing_, order_);
  Buffer<Element> power(budget, order_);
  Buffer<Element> square(budget, order_);
  for (const Generator& generator : generators_) {
    std::copy_n(generator.times.data(), order_, power.data());
    for (; partition.split(power); std::swap(power, square)) {
      budget.poll(static_cast<Steps>(30 * order_));
      for (std::size_t x = 0; x < order_; ++x) square[x] = power[power[x]];
    }
  }
  std::vector<Element> member(partition.classes());
  for (Element x = 0; x < order_; ++x) member[partition[x]] = x;
  std::vector<Element> part_keys = phi_;
  for (Element& key : part_keys) key = partition[key];
  const auto action = [&](PartId by, Buffer<Element>& map) {
    for (std::size_t key = 0; key < member.size(); ++key) map[key] = partition[times(member[key], phi_[by])];
  };
  Buffer<Element> key_of(budget);
  Monoid merged(member.size(), part_keys, action, key_of);
  for (std::size_t x = 0; x < merged.order_; ++x) merged.losing_[x] = losing_[member[key_of[x]]];
  return merged;
}

}  // namespace grundy::misere
