#include "engines/search/expansion.hpp"

namespace grundy::engines {

void Expansion::clear() {
  word_count_ = seen_ = 0;
  piece_count_ = option_count_ = probed_pieces_ = probed_options_ = 0;
}

// Whether a piece is solved cannot be predicted, so neither loop branches on it.
bool Expansion::refutes() {
  Option* const options = options_.data();
  for (std::uint32_t i = std::exchange(probed_pieces_, piece_count_), end = piece_count_; i < end; ++i) {
    Piece& piece = pieces_[i];
    Option& option = options[piece.option];
    const Knowledge facts = table_->find(key(piece));
    const std::uint32_t exact = -static_cast<std::uint32_t>(facts.is_exact());
    piece.facts = facts;
    piece.next = option.first;
    option.solved ^= static_cast<std::uint32_t>(facts.value()) & exact;
    option.first = (option.first & exact) | (i & ~exact);
  }
  std::uint64_t seen = seen_;
  for (std::uint32_t i = std::exchange(probed_options_, option_count_), end = option_count_; i < end; ++i)
    seen |= static_cast<std::uint64_t>(options[i].first == none) << std::min(options[i].solved, 63U);
  seen_ = seen;
  return facts().excludes(asked_);
}

void Expansion::cancel_pairs(Option& option) {
  constexpr int reach = 8;  // so that an option of very many parts does not take quadratic time
  for (std::uint32_t* link = &option.first; *link != none;) {
    Piece& piece = pieces_[*link];
    const auto is_twin = [&](const Piece& other) {
      return other.hash == piece.hash && detail::same(state(other), state(piece));
    };
    std::uint32_t* twin = &piece.next;
    for (int left = reach; left > 0 && *twin != none && !is_twin(pieces_[*twin]); --left) twin = &pieces_[*twin].next;
    if (*twin == none || !is_twin(pieces_[*twin])) {
      link = &piece.next;
      continue;
    }
    *twin = pieces_[*twin].next;
    *link = piece.next;
  }
}

}  // namespace grundy::engines
