// The options of one position of the pruned search, and what the table knows of their parts.
#pragma once

#include <grundy/detail/rules.hpp>

#include "engines/search/transposition_table.hpp"

namespace grundy::engines {

/// Stands for "what is the value?" as a question. Any other number asks whether the value is that.
inline constexpr Nimber any_value = ~Nimber{0};

inline bool answers(Knowledge facts, Nimber asked) {
  return asked == any_value ? facts.is_exact() : facts.decides(asked);
}

class Expansion {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Piece {
    std::uint64_t hash;
    std::size_t first_word;
    std::uint32_t size;
    std::uint32_t key_size;
    std::uint32_t option;
    std::uint32_t next;  // of the option's unsolved pieces
    Knowledge facts;
  };
  struct Option {
    double cost;           // an estimate of the work to solve it, in any unit
    std::uint32_t first;   // of its unsolved pieces, which is the hardest once they are weighed
    std::uint32_t solved;  // the xor of the others
  };

  Expansion(const TranspositionTable& table, Budget& budget)
      : table_(&table), words_(budget), pieces_(budget), options_(budget) {}

  // For the expander, in this order. Most positions are refuted by an option that the table has, so it may pay to
  // list a few options at a time.

  /// Returns its number. The cost of its parts is multiplied by `factor`.
  std::uint32_t add_option(double factor = 1) {
    options_.make_room(option_count_ + 1);
    options_[option_count_] = {factor, none, 0};
    return option_count_++;
  }
  /// One of a known value needs no look-up.
  void add_value(std::uint32_t option, std::uint32_t value) { options_[option].solved ^= value; }
  void add_part(std::uint32_t option, Words state) {
    const TranspositionTable::Key key(state);
    table_->prefetch(key.hash);
    words_.make_room(word_count_ + state.size());
    pieces_.make_room(piece_count_ + 1);
    pieces_[piece_count_++] = {key.hash,
                               word_count_,
                               static_cast<std::uint32_t>(state.size()),
                               static_cast<std::uint32_t>(key.words.size()),
                               option,
                               none,
                               {}};
    for (const std::int64_t word : state) words_[word_count_++] = word;
  }
  /// For options that are listed one by one: a part of the next, and then its end. That looks up a few at a time.
  void add_to_next(Words state) { add_part(option_count_, state); }
  bool end_option(std::uint32_t known_value = 0) {
    constexpr std::uint32_t per_look_up = 4;
    add_value(add_option(), known_value);
    return option_count_ % per_look_up == 0 && refutes();
  }
  /// Looks up the options so far, which must have all their parts. True if one has the value that is asked, and then
  /// the rest need not be listed or weighed.
  bool refutes();
  /// `weight(state)` estimates the work to solve a part.
  template <class Weight>
  void weigh(Weight weight) {
    for (Option& option : options()) {
      if (option.first != none && pieces_[option.first].next != none) cancel_pairs(option);
      if (option.first == none) continue;
      double hardest = weight(state(pieces_[option.first]));
      double total = hardest;
      for (std::uint32_t i = pieces_[option.first].next; i != none; i = pieces_[i].next) {
        const double other = weight(state(pieces_[i]));
        total += other;
        if (other <= hardest) continue;
        hardest = other;
        std::swap(pieces_[i], pieces_[option.first]);
        std::swap(pieces_[i].next, pieces_[option.first].next);
      }
      option.cost *= total;
    }
  }

  void clear();

  // For the search.

  void start(Nimber asked) {
    clear();
    asked_ = asked;
  }
  /// The values of the solved options, which the position therefore has not.
  Knowledge facts() const { return Knowledge(seen_ % (1 << Knowledge::excludable)); }
  std::span<Option> options() { return {options_.data(), option_count_}; }
  Piece& piece(std::uint32_t index) { return pieces_[index]; }
  Words state(const Piece& piece) const { return {&words_[piece.first_word], piece.size}; }
  TranspositionTable::Key key(const Piece& piece) const { return {state(piece).first(piece.key_size), piece.hash}; }

 private:
  void cancel_pairs(Option& option);

  const TranspositionTable* table_;
  Buffer<std::int64_t> words_;
  Buffer<Piece> pieces_;
  Buffer<Option> options_;
  std::size_t word_count_ = 0;
  std::uint32_t piece_count_ = 0;
  std::uint32_t option_count_ = 0;
  std::uint32_t probed_pieces_ = 0;
  std::uint32_t probed_options_ = 0;
  std::uint64_t seen_ = 0;  // a set of values
  Nimber asked_ = any_value;
};

/// A game's way to list options for one thread of the search. It may put any parts of the same total value in normal
/// play in an option's place, as long as each is a state of the game.
class Expander : boost::noncopyable {
 public:
  virtual ~Expander() = default;

  virtual void expand(Words part, Expansion& expansion) = 0;
  /// Knowledge that answer the question, where the game has a quicker way to them than the search. Otherwise none.
  virtual Knowledge settle(Words /*part*/, Nimber /*asked*/) { return {}; }
};

using MakeExpander = std::function<std::unique_ptr<Expander>(const detail::Rules&)>;

}  // namespace grundy::engines
