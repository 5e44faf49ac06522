#include "engines/search/transposition_table.hpp"

namespace grundy::engines {
namespace {

constexpr std::size_t line_words = 8;
constexpr std::size_t first_buckets = 512;
constexpr std::size_t cheap_words = std::size_t{1} << 22;  // a smaller table grows fourfold, and a larger one doubles

void publish(std::uint64_t& word, std::uint64_t value) {
  std::atomic_ref(word).store(value, std::memory_order_release);
}
std::uint64_t word_of(Words key, std::size_t index) {
  return index < key.size() ? static_cast<std::uint64_t>(key[index]) : 0;
}

}  // namespace

TranspositionTable::TranspositionTable(Budget& budget, std::size_t max_buckets)
    : max_buckets_(max_buckets), storage_(budget) {
  allocate(std::min(first_buckets, max_buckets), 1);
}

void TranspositionTable::allocate(std::size_t buckets, std::size_t key_words) {
  storage_.grow_to(buckets * stride_for(key_words) + line_words);
  first_ = storage_.data() +
           (line_words - reinterpret_cast<std::uintptr_t>(storage_.data()) / sizeof(std::uint64_t) % line_words);
  buckets_ = buckets;
  key_words_ = key_words;
}

bool TranspositionTable::holds(std::uint64_t* entry, Words key) const {
  for (std::size_t i = 0; i < key_words_; ++i) {
    if (load(entry[i]) != word_of(key, i)) return false;
  }
  return true;
}

Knowledge TranspositionTable::find_any(const Key& key) const {
  if (key.words.size() > key_words_) return {};
  std::uint64_t* const words = bucket(key.hash);
  while (true) {
    const std::uint64_t second = load(words[1]);
    const std::uint64_t first = load(words[0]);
    std::uint64_t found = 0;
    for (std::size_t way = 0; way < ways && found == 0 && note(first, second, way) != 0; ++way) {
      if (holds(words + head + way * key_words_, key.words)) found = note(first, second, way);
    }
    if ((second & writing) == 0 && load(words[1]) == second) return Knowledge(found);
    std::this_thread::yield();
  }
}

bool TranspositionTable::store(const Key& key, Knowledge facts, std::uint64_t nodes) {
  constexpr std::uint64_t most_effort = 0xffff >> Knowledge::width;
  const std::uint64_t effort = std::min<std::uint64_t>(std::bit_width(nodes) / 2 + 1, most_effort);
  if (key.words.size() <= key_words_) return facts.bits() != 0 && insert(key, facts, effort);
  if (key.words.size() > longest_key_) longest_key_ = key.words.size();
  return false;
}

bool TranspositionTable::insert(const Key& key, Knowledge facts, std::uint64_t effort) {
  std::uint64_t* const words = bucket(key.hash);
  std::uint64_t second = load(words[1]);
  while ((second & writing) != 0 || !std::atomic_ref(words[1]).compare_exchange_strong(second, second + writing)) {
    std::this_thread::yield();
    second = load(words[1]);
  }
  std::uint64_t first = load(words[0]);
  const auto entry = [&](std::size_t way) { return words + head + way * key_words_; };
  std::size_t chosen = 0;
  std::uint64_t old = UINT64_MAX;
  bool present = false;
  for (std::size_t way = 0; way < ways && !present && old != 0; ++way) {
    const std::uint64_t found = note(first, second, way);
    present = found != 0 && holds(entry(way), key.words);
    if (present || found < old) std::tie(chosen, old) = std::pair(way, found);
  }
  if (present) {
    facts.merge(Knowledge(old));
    effort = std::max(effort, old >> Knowledge::width);
  }
  (chosen < 4 ? first : second) ^= (old ^ (effort << Knowledge::width | facts.bits())) << (chosen % 4 * 16);
  for (std::size_t i = 0; i < key_words_; ++i) publish(entry(chosen)[i], word_of(key.words, i));
  publish(words[0], first);
  publish(words[1], second + 2 * writing);
  return !present;
}

/// A new table is filled while the old one stands, and the search needs a little too.
std::size_t TranspositionTable::affordable(std::size_t key_words) const {
  return std::min(max_buckets_, storage_.budget().room() / 16 * 15 / sizeof(std::uint64_t) / stride_for(key_words));
}

bool TranspositionTable::wants_to_grow(std::size_t entries) const {
  return longest_key_ > key_words_ || (is_crowded(entries) && affordable(key_words_) >= buckets_ + buckets_ / 2 + 1);
}

void TranspositionTable::grow(std::size_t entries) {
  const std::size_t old_words = key_words_;
  const std::size_t old_buckets = buckets_;
  const std::uint64_t* const old = first_;
  const std::size_t most = std::max<std::size_t>(affordable(longest_key_), 1);
  const std::size_t wanted = !is_crowded(entries) ? buckets_ : buckets_ * (storage_.size() < cheap_words ? 4 : 2);
  // The last step takes all that is left, which an in-between table would have made less.
  const std::size_t buckets = is_crowded(entries) && wanted > most / 4 ? most : std::min(wanted, most);
  Buffer<std::uint64_t> other(storage_.budget(), buckets * stride_for(longest_key_) + line_words);
  std::swap(storage_, other);
  allocate(buckets, longest_key_);
  for (std::size_t i = 0; i < old_buckets && storage_.budget().stopped() == Budget::Stop::none; ++i) {
    const std::uint64_t* const words = old + i * stride_for(old_words);
    for (std::size_t way = 0; way < ways && note(words[0], words[1], way) != 0; ++way) {
      const std::uint64_t found = note(words[0], words[1], way);
      const Key key({reinterpret_cast<const std::int64_t*>(words + head + way * old_words), old_words});
      insert(key, Knowledge(found), found >> Knowledge::width);
    }
  }
}

}  // namespace grundy::engines
