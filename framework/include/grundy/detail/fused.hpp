// The `solve_run` query of a game class. The loop over its moves and the look-ups in the host's dense memo are
// compiled together, so no option is ever written out.
#pragma once

#include <array>
#include <bit>
#include <grundy/detail/reflect.hpp>
#include <grundy/detail/writer.hpp>

namespace grundy::detail {

/// For each cell, the set of its value among the first 128. A cell that has no value fills the set, so that the mex
/// reaches the ceiling.
alignas(16) inline constexpr auto vector_of_cell = [] {
  std::array<std::array<std::uint64_t, 2>, 131> sets{};
  sets[0] = sets[1] = {~std::uint64_t{0}, ~std::uint64_t{0}};
  for (std::size_t value = 0; value < 128; ++value) sets[value + 2][value / 64] = std::uint64_t{1} << value % 64;
  return sets;
}();

/// `EachOption(game, state, visit)` calls `visit` for each move: with the canonical state that it leads to, or in a
/// game that splits, with a function that passes each canonical part to its argument.
template <class G, class State, auto EachOption>
class FusedRun {
 public:
  static void answer(const G& game, const std::int64_t* input, Writer& out) {
    FusedRun run(input);
    const std::int64_t bytes = input[1];
    if (run.marks_ == nullptr) {
      run.template solve<std::uint8_t, Seen::in_word>(game);
    } else if (bytes == 2) {
      run.template solve<std::uint16_t, Seen::in_marks>(game);
    } else if (run.ceiling_ < vector_of_cell.size()) {
      run.template solve<std::uint8_t, Seen::in_vector>(game);
    } else {
      run.template solve<std::uint8_t, Seen::in_marks>(game);
    }
    out(run.done_);
    out(static_cast<std::int64_t>(run.largest_));
  }

 private:
  static constexpr std::size_t width = width_of<State>();
  static constexpr std::uint64_t first_nimber = 2;  // the cell of the value 0
  static constexpr std::uintptr_t lead = 128;       // bytes, which is two cache lines
  using Key = std::array<std::int64_t, width>;
  using Vector [[gnu::vector_size(16)]] = std::uint64_t;
  /// Where the options' cells are gathered. Marks come last, since a store whose address waits for a cache miss can
  /// hold up the look-ups after it.
  enum class Seen : std::uint8_t { in_word, in_vector, in_marks };

  explicit FusedRun(const std::int64_t* input)
      : cells_(std::bit_cast<void*>(input[0])),
        marks_(std::bit_cast<std::uint64_t*>(input[2])),
        ceiling_(static_cast<std::uint64_t>(input[3])),
        stamp_(static_cast<std::uint64_t>(input[4])),
        count_(input[5]) {
    std::copy_n(input + 6, width, extents_.begin());
    std::copy_n(input + 6 + width, width, key_.begin());
  }

  template <class Cell, Seen Where>
  void solve(const G& game) {
    auto* const cells = static_cast<Cell*>(cells_);
    std::int64_t place = 0;
    for (std::size_t d = 0; d < width; ++d) place = place * extents_[d] + key_[d];
    for (; done_ < count_; ++done_, ++place, ++key_.back()) {
      if (cells[place] != 0) return;
      const std::uint64_t cell = mex<Cell, Where>(game, decoded<State>(key_.data()), static_cast<std::uint64_t>(place));
      if (cell < first_nimber || cell >= ceiling_) return;
      cells[place] = static_cast<Cell>(cell);
      largest_ = std::max(largest_, cell);
    }
  }

  /// 0 if there is no move, or an option is not in the memo. The loop reads only local copies, since a store of a
  /// mark could alias a member.
  template <class Cell, Seen Where>
  [[gnu::flatten]] std::uint64_t mex(const G& game, const State& state, std::uint64_t own_place) {
    const auto* const cells = static_cast<const Cell*>(cells_);
    std::uint64_t* const marks = marks_;
    const Key extents = extents_;
    const std::uint64_t stamp = stamp_ + static_cast<std::uint64_t>(done_);
    std::uint64_t seen = 0;
    Vector values{};
    const auto cell_of = [&](const State& part) -> std::uint64_t {
      std::uint64_t place = 0;
      bool inside = true;
      encode(part, [&, d = std::size_t{0}](std::int64_t word) mutable {
        inside = inside && static_cast<std::uint64_t>(word) < static_cast<std::uint64_t>(extents[d]);
        place = place * static_cast<std::uint64_t>(extents[d++]) + static_cast<std::uint64_t>(word);
      });
      if (!inside) [[unlikely]] {
        asm volatile("");   // keeps this a branch, which is cheaper than a select on every option
        place = own_place;  // whose cell is still 0
      }
      // The next states' options mostly lie just past these. Where values are large, so are the lists of options, and
      // the processor overlaps their look-ups by itself.
      if constexpr (Where == Seen::in_word && width == 1)
        __builtin_prefetch(std::bit_cast<void*>(std::bit_cast<std::uintptr_t>(cells) + place + lead));
      return cells[place];
    };
    const auto note = [&](std::uint64_t cell) {
      if constexpr (Where == Seen::in_vector) values |= std::bit_cast<Vector>(vector_of_cell[cell]);
      if constexpr (Where == Seen::in_marks) marks[cell] = stamp;
      seen = Where == Seen::in_word ? seen | std::uint64_t{1} << cell : 4;
    };
    EachOption(game, state, [&](auto option) {
      if constexpr (std::same_as<decltype(option), State>) {
        note(cell_of(option));
      } else {
        std::uint64_t value = 0;
        bool known = true;
        option([&](const State& part) {
          const std::uint64_t cell = cell_of(part);
          known = known && cell >= first_nimber;
          value ^= cell - first_nimber;
        });
        note(known ? value + first_nimber : 0);
      }
    });
    if (seen == 0 || (seen & 3) != 0) return 0;
    if constexpr (Where == Seen::in_word) return static_cast<std::uint64_t>(std::countr_one(seen | 3));
    if constexpr (Where == Seen::in_vector) {
      const int low = std::countr_one(values[0]);
      return first_nimber + static_cast<std::uint64_t>(low < 64 ? low : low + std::countr_one(values[1]));
    }
    std::uint64_t cell = first_nimber;
    while (marks[cell] == stamp) ++cell;
    return marks[0] == stamp ? 0 : cell;
  }

  void* cells_;
  std::uint64_t* marks_;
  std::uint64_t ceiling_;
  std::uint64_t stamp_;
  std::int64_t count_;
  Key extents_{};
  Key key_{};
  std::int64_t done_ = 0;
  std::uint64_t largest_ = 0;
};

}  // namespace grundy::detail
