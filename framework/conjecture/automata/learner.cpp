// Trakhtenbrot and Barzdin's method, for a sample that has every word up to some length. Prefixes are taken breadth
// first, and one becomes a new state unless some state has the same endings, as far as the sample shows them.
//
// A word is packed into 64 bits with its first letter lowest. So leading zeros make no difference, a sorted set stays
// sorted when a letter is shifted off, and its words up to a given length are an initial part of it.
#include "conjecture/automata/learner.hpp"

namespace grundy::conjecture::automata {
namespace {

using Word = std::uint64_t;

constexpr std::size_t max_states = 600;
constexpr Int first_side = 16;
constexpr Steps quick_round = 300 * engines::million;
constexpr std::size_t word_bits = 63;

struct Endings {
  std::span<const Word> words;  // sorted
  std::size_t digits;           // up to which they are all known
};

/// Whether the sample cannot tell them apart. `state` is known at least as far as `prefix`.
bool agree(const Endings& state, const Endings& prefix, std::size_t tracks) {
  const std::size_t count = prefix.words.size();
  return state.words.size() >= count &&
         (state.words.size() == count || state.words[count] >> (prefix.digits * tracks) != 0) &&
         std::equal(prefix.words.begin(), prefix.words.end(), state.words.begin());
}

bool merge_prefixes(Dfa& dfa, const Endings& sample, Budget& budget) {
  std::vector<Endings> states{sample, {{}, word_bits}};  // no endings suggest the dead state before any other
  std::vector<Buffer<Word>> storage;
  for (std::size_t state = 0; state < states.size(); ++state) {
    const Endings from = states[state];
    if (from.digits < 2 || state > max_states) return false;  // with no ending to compare, any merge would do
    dfa.accepting.push_back(!from.words.empty() && from.words[0] == 0);
    std::vector<std::size_t> starts(dfa.letters() + 1);
    for (const Word word : from.words) ++starts[word % dfa.letters() + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    Word* const sorted = storage.emplace_back(budget, from.words.size()).data();
    std::vector<std::size_t> ends = starts;
    for (const Word word : from.words) sorted[ends[word % dfa.letters()]++] = word >> dfa.tracks();
    for (std::size_t letter = 0; letter < dfa.letters(); ++letter) {
      budget.poll(1000 + 20 * std::ssize(states));
      const Endings prefix{{sorted + starts[letter], sorted + ends[letter]}, from.digits - 1};
      const auto same =
          prefix.words.empty()
              ? states.begin() + 1
              : std::ranges::find_if(states, [&](const Endings& known) { return agree(known, prefix, dfa.tracks()); });
      dfa.transitions.push_back(static_cast<std::size_t>(same - states.begin()));
      if (same == states.end()) states.push_back(prefix);
    }
  }
  return true;
}

bool accepts(const Dfa& dfa, Word word) {
  std::size_t state = 0;
  for (; word != 0; word >>= dfa.tracks()) state = dfa.next(state, word % dfa.letters());
  return dfa.accepting[state];
}

/// Of words with so many letters.
std::size_t count_accepted(const Dfa& dfa, std::size_t digits) {
  std::vector<std::size_t> ways(dfa.accepting.begin(), dfa.accepting.end());
  for (; digits > 0; --digits) {
    std::vector<std::size_t> longer(dfa.states());
    for (std::size_t i = 0; i < dfa.transitions.size(); ++i) longer[i / dfa.letters()] += ways[dfa.transitions[i]];
    ways = std::move(longer);
  }
  return ways[0];
}

/// Empty if a number has more digits than a word has room for.
std::optional<Word> word_of(std::span<const Int> row, const Dfa& dfa, std::span<const Int> weights) {
  const std::size_t room = std::min(word_bits / dfa.tracks(), weights.size() - 1);
  Word word = 0;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (row[column] >= weights[room]) return std::nullopt;
    Int rest = row[column];
    for (auto place = static_cast<std::size_t>(std::ranges::upper_bound(weights, rest) - weights.begin());
         place-- > 0;) {
      Word digit = 0;
      for (; rest >= weights[place]; rest -= weights[place]) ++digit;
      word |= digit << (place * dfa.tracks() + column * dfa.width);
    }
  }
  return word;
}

bool fits(const Dfa& dfa, const Table& table, const Numeration& numeration) {
  const std::vector<Int> weights = numeration.weights();
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const std::optional<Word> word = word_of(table.row(i), dfa, weights);
    if (word && !accepts(dfa, *word)) return false;
  }
  return true;
}

/// An automaton that, of the words of so many digits, accepts exactly the table's rows, and accepts its longer rows
/// too. Empty if the table is too small to suggest one. The table's side is at least the weight of that many digits.
std::optional<Dfa> learn(const Table& table, const Numeration& numeration, std::size_t digits, Budget& budget) {
  Dfa dfa{.numbers = table.columns(), .width = numeration.width()};
  if (dfa.tracks() > Learner::max_tracks) return std::nullopt;
  const std::vector<Int> weights = numeration.weights();
  const std::size_t room = std::min(word_bits / dfa.tracks(), weights.size() - 1);
  digits = std::min(digits, room);
  Buffer<Word> words(budget, table.rows());
  std::size_t count = 0;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    budget.poll(50);
    if (std::ranges::max(table.row(i)) < weights[digits])
      words[count++] = word_of(table.row(i), dfa, weights).value_or(0);
  }
  if (count == 0) return std::nullopt;  // the domain starts further out
  const std::span all(words.data(), count);
  std::ranges::sort(all);
  if (!merge_prefixes(dfa, {all, digits}, budget) || count_accepted(dfa, digits) != all.size() ||
      !fits(dfa, table, numeration))
    return std::nullopt;
  for (std::size_t state = 0; state < dfa.states(); ++state) {
    if (dfa.accepting[state] != dfa.accepting[dfa.next(state, 0)]) return std::nullopt;
  }
  return dfa;
}

/// Counts the tuples that an automaton accepts whose first `bounded` numbers are below a side, up to some limit.
class BoxCount {
 public:
  BoxCount(const Dfa& dfa, const Numeration& numeration, std::size_t bounded, Int side, const Budget& budget)
      : dfa_(&dfa),
        weights_(numeration.weights()),
        bounded_(bounded),
        side_(side),
        budget_(&budget),
        numbers_(dfa.numbers) {
    length_ = std::min(word_bits / dfa.tracks(), weights_.size() - 1);
    for (std::size_t state = 0; state < dfa.states(); ++state) is_dead_.push_back(dfa.is_dead(state));
  }

  std::size_t up_to(std::size_t most) {
    most_ = most;
    extend(0, 0, 0);
    return count_;
  }

 private:
  void extend(std::size_t place, std::size_t state, Word word) {
    budget_->poll();
    if (place == length_) {
      count_ += dfa_->accepting[state] && word_of(numbers_, *dfa_, weights_) == word ? 1 : 0;  // if it is greedy
      return;
    }
    const Point before = numbers_;
    const std::size_t letters = weights_[place] < side_ || bounded_ < before.size() ? dfa_->letters() : 1;
    for (std::size_t letter = 0; letter < letters && count_ < most_; ++letter) {
      bool is_inside = !is_dead_[dfa_->next(state, letter)];
      for (std::size_t i = 0; is_inside && i < before.size(); ++i) {
        const Int128 number = before[i] + Int128{weights_[place]} * dfa_->digit(letter, i);
        is_inside = number < (i < bounded_ ? side_ : INT64_MAX);
        numbers_[i] = static_cast<Int>(number);
      }
      if (is_inside) extend(place + 1, dfa_->next(state, letter), word | Word{letter} << (place * dfa_->tracks()));
    }
  }

  const Dfa* dfa_;
  std::vector<Int> weights_;
  std::size_t bounded_;
  Int side_;
  const Budget* budget_;
  Point numbers_;
  std::vector<bool> is_dead_;
  std::size_t length_ = 0;
  std::size_t most_ = 0;
  std::size_t count_ = 0;
};

}  // namespace

bool Learner::is_exact(const Candidate& candidate) const {
  BoxCount accepted(candidate.dfa, candidate.numeration, table_.unknowns(), table_.side(), *budget_);
  return fits(candidate.dfa, table_, candidate.numeration) && accepted.up_to(table_.rows() + 1) == table_.rows();
}

Learner::Learner(const Statement& statement, bool of_values, const std::vector<Numeration>& numerations,
                 const Context& context)
    : table_(statement, of_values, context), budget_(context.budget) {
  for (const Numeration& numeration : numerations) progress_.push_back({numeration});
}

std::optional<Learner::Candidate> Learner::next() {
  while (true) {
    const Share round(engines::all_steps);
    for (auto& [numeration, digits, last, withheld] : progress_) {
      const std::vector<Int> weights = numeration.weights();
      const auto below = static_cast<std::size_t>(std::ranges::upper_bound(weights, table_.side()) - weights.begin());
      if (below <= digits + 1) continue;
      digits = below - 1;
      const std::optional<Dfa> before = std::exchange(last, learn(table_, numeration, digits, *budget_));
      withheld = last && last != before;
      if (last && !withheld) return Candidate{*last, numeration, true};
    }
    for (auto& [numeration, digits, last, withheld] : progress_) {
      if (!grows_quickly_ && std::exchange(withheld, false) && last && fits(*last, table_, numeration))
        return Candidate{*last, numeration, false};
    }
    if (!grows_) return std::nullopt;
    grows_ = table_.grow(first_side);
    grows_quickly_ = grows_ && round.used() < quick_round;
  }
}

}  // namespace grundy::conjecture::automata
