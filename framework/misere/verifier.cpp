#include "misere/verifier.hpp"

namespace grundy::misere {
namespace {

bool has_bit(const std::uint64_t* set, std::size_t bit) { return ((set[bit / 64] >> (bit % 64)) & 1) != 0; }

/// The least member of both sets.
std::optional<Element> first_common(const std::uint64_t* set, const std::vector<std::uint64_t>& other) {
  for (std::size_t word = 0; word < other.size(); ++word) {
    if (const std::uint64_t both = set[word] & other[word]; both != 0)
      return static_cast<Element>(64 * word) + static_cast<Element>(std::countr_zero(both));
  }
  return std::nullopt;
}

}  // namespace

Verifier::Verifier(const Monoid& monoid, const OptionSource& options, Budget& budget)
    : monoid_(&monoid),
      options_(&options),
      budget_(&budget),
      order_(monoid.order()),
      words_((order_ + 63) / 64),
      divisions_(order_),
      covered_(order_),
      gaps_(budget) {
  if (order_ > max_order)
    throw Error("a candidate for the quotient has more than 65535 elements; it may be infinite", Error::Kind::limit);
  for (std::size_t x = 0; x < order_; ++x) {
    rows_.emplace_back(budget);
    losing_with_.emplace_back(budget);
    tried_.emplace_back(budget);
  }
  rows_[0].grow_to(order_);
  for (std::size_t z = 0; z < order_; ++z) rows_[0][z] = static_cast<Product>(z);
}

const Verifier::Product* Verifier::new_row(Element x) {
  const Product* const rest = row(monoid_->rest(x));
  const Element* const times = monoid_->generators()[monoid_->top(x)].times.data();
  budget_->poll(static_cast<Steps>(order_));
  rows_[x].grow_to(order_);
  Product* const products = rows_[x].data();
  for (std::size_t z = 0; z < order_; ++z) products[z] = rest[times[z]];
  return products;
}

const Verifier::Word* Verifier::losing_with(Element x) {
  if (losing_with_[x].size() == 0) {
    const Product* const products = row(x);
    losing_with_[x].grow_to(words_);
    for (std::size_t word = 0; word < words_; ++word) {
      Word bits = 0;
      for (std::size_t z = std::min(order_, 64 * word + 64); z-- > 64 * word;)
        bits = 2 * bits + (monoid_->losing(products[z]) ? 1 : 0);
      losing_with_[x][word] = bits;
    }
  }
  return losing_with_[x].data();
}

const Verifier::Division& Verifier::division(Element x) {
  std::optional<Division>& known = divisions_[x];
  if (known) return *known;
  const Product* const products = row(x);
  Division made{Buffer<Product>(*budget_, order_ + 1), Buffer<Product>(*budget_, order_)};
  for (std::size_t z = 0; z < order_; ++z) ++made.first[products[z]];
  for (std::size_t w = 0; w < order_; ++w) made.first[w + 1] += made.first[w];
  for (std::size_t z = order_; z-- > 0;) made.sources[--made.first[products[z]]] = static_cast<Product>(z);
  return known.emplace(std::move(made));
}

void Verifier::find_wins(PartId part) {
  if (wins_part_ == part) return;
  const OptionList options = (*options_)(part);
  budget_->poll(static_cast<Steps>(options.parts.size() + order_));
  const Element* const phi = monoid_->phi().data();
  std::vector<std::uint8_t> reached(order_);
  if (options.width == 2) {  // nearly all the time of a long period goes here
    for (std::size_t at = 0; at < options.parts.size(); at += 2)
      reached[row(phi[options.parts[at]])[phi[options.parts[at + 1]]]] = 1;
  } else {
    options.each([&](std::span<const PartId> option) {
      Element x = 0;
      for (const PartId left : option) x = row(phi[left])[x];
      reached[x] = 1;
    });
  }
  wins_.assign(words_, 0);
  for (Element x = 0; x < order_; ++x) {
    if (reached[x] == 0) continue;
    const Word* const losing = losing_with(x);
    for (std::size_t word = 0; word < words_; ++word) wins_[word] |= losing[word];
  }
  wins_part_ = part;
  has_moves_ = !options.empty();
}

/// Whether the movers of x have every gap that the part of `wins_` would have as an x.
bool Verifier::is_covered(Element x) {
  if (covered_[x].empty()) return false;
  const Word* const losing = losing_with(x);
  for (std::size_t word = 0; word < words_; ++word) {
    if ((losing[word] | wins_[word] | covered_[x][word]) != ~Word{0}) return false;
  }
  return true;
}

Element Verifier::propose() {
  const auto part = static_cast<PartId>(monoid_->phi().size());
  while (examined_ < part) examine(examined_);
  find_wins(part);
  if (!has_moves_) return 0;
  for (Element x = 0; x < order_; ++x) {
    if (is_covered(x) && !first_common(losing_with(x), wins_)) return x;
  }
  Element best = 0;
  int most = -1;
  for (Element x = 0; x < order_; ++x) {
    budget_->poll();
    const Word* const losing = losing_with(x);
    if (first_common(losing, wins_)) continue;
    int count = 0;
    for (std::size_t word = 0; word < words_; ++word) count += std::popcount(losing[word]);
    if (count > most) std::tie(best, most) = std::pair(x, count);
  }
  return best;
}

/// Looks for a move in the part between losing sums, and makes it a mover if it is one.
void Verifier::examine(PartId part) {
  find_wins(part);
  examined_ = part + 1;
  if (!has_moves_) return;
  const Element x = monoid_->phi()[part];
  const Word* const losing = losing_with(x);
  if (const auto z = first_common(losing, wins_)) {
    PartSum sum = monoid_->least_sum(*z);
    sum.insert(std::ranges::lower_bound(sum, part, std::greater()), part);
    if (!failure_ || sum < *failure_) failure_ = std::move(sum);
  }
  if (is_covered(x)) return;
  covered_[x].resize(words_);
  Mover& mover = movers_.emplace_back(Mover{part, x, monoid_->reach(part), wins_});
  for (std::size_t word = 0; word < words_; ++word) {
    mover.gaps[word] = ~(losing[word] | wins_[word] | covered_[x][word]);
    covered_[x][word] |= mover.gaps[word];
  }
}

std::optional<PartSum> Verifier::least_failure(const PartSum& sound) {
  const auto last = static_cast<PartId>(monoid_->phi().size() - 1);
  while (examined_ <= last) examine(examined_);
  if (movers_.empty() || movers_.back().part != last) return failure_;
  const Mover& mover = movers_.back();
  gaps_.make_room(order_);
  std::size_t size = 0;
  for (std::size_t z = 0; z < order_; ++z) {
    if (has_bit(mover.gaps.data(), z)) gaps_[size++].z = static_cast<Product>(z);
  }
  sound_ = sound;
  path_ = {last};
  if (has_bit(mover.gaps.data(), 0)) return path_;
  search(mover.element, movers_.size() - 1, 0, size, !sound.empty());
  return failure_;
}

/// Drops the gaps that an earlier sum of the element x has followed with these movers. Returns their new end.
std::size_t Verifier::keep_new(Element x, std::size_t mover, std::size_t from, std::size_t to) {
  tried_[x].grow_to(order_);
  std::size_t end = from;
  for (std::size_t at = from; at < to; ++at) {
    const Product z = gaps_[at].z;
    if (tried_[x][z] <= mover) gaps_[end++] = {z, std::exchange(tried_[x][z], static_cast<std::uint32_t>(mover + 1))};
  }
  return end;
}

/// Tries `path_`, whose element is x, with every sum of the movers up to this one. Its gaps are `gaps_[from..to)`.
/// `on_sound` says that it begins `sound_`. True once it has reached a failure, which is then `failure_`.
bool Verifier::search(Element x, std::size_t mover, std::size_t from, std::size_t to, bool on_sound) {
  constexpr std::size_t max_parts = 10'000;  // which the stack has room for
  to = keep_new(x, mover, from, to);
  if (to == from) return false;
  budget_->poll(static_cast<Steps>(4 * order_));
  if (path_.size() == max_parts) throw Error("the quotient needs sums of too many parts", Error::Kind::limit);
  gaps_.make_room(to + order_ + 1);
  const Product* const products = row(x);
  const PartId lowest = on_sound && path_.size() < sound_.size() ? sound_[path_.size()] : 0;
  const std::size_t first = std::ranges::min(std::span(&gaps_[from], to - from), {}, &Gap::tried).tried;
  for (std::size_t next = first; next <= mover; ++next) {
    const Mover& added = movers_[next];
    if (added.part < lowest) continue;
    const Division& by = division(added.element);
    Gap* const gaps = gaps_.data();
    std::size_t end = to;
    bool fails = false;
    budget_->poll(static_cast<Steps>(4 * (to - from)));
    for (std::size_t gap = from; gap < to; ++gap) {
      const std::size_t w = gaps[gap].z;
      if (w >= added.reach || next < gaps[gap].tried) continue;
      for (std::size_t at = by.first[w]; at < by.first[w + 1] && by.sources[at] < added.reach; ++at) {
        const Product z = by.sources[at];
        const bool open = has_bit(added.gaps.data(), products[z]);
        gaps[end].z = z;
        end += open ? 1 : 0;
        fails = fails || (open && z == 0);
      }
    }
    if (end == to) continue;
    path_.push_back(added.part);
    if (failure_ && path_ >= *failure_) return true;
    if (fails) failure_ = path_;
    if (fails || search(products[added.element], next, to, end, added.part == lowest)) return true;
    path_.pop_back();
  }
  return false;
}

}  // namespace grundy::misere
