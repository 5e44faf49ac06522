// On a board of one word, eight options at a time go through each step of `CramRegions`. A step ends by appending to
// the queue of the next, so that nothing branches on a region's shape.
//
// The order of the options decides the size of the search. Its weights are in 64ths of a doubling of the work, and
// were fitted to the node counts of boards from 4 by 9 to 5 by 8.
#include "games/boards/cram_expander.hpp"

#include "games/boards/lanes.hpp"

namespace grundy::games {
namespace {

using engines::Expansion;
int P(int i, int d) { const char* e = getenv(("P" + std::to_string(i)).c_str()); return e ? atoi(e) : d; }

// Of a region.
const int per_cell = P(0, 32);
const int per_leaf = P(1, -25);
const int per_edge = P(2, 0);
const int per_passage = P(3, 0);  // a cell with two neighbours
// Of a domino, by its distance from the middle of the region in half cells.
const int per_row_away = P(4, 14);
const int per_col_away = P(5, 20);
const int if_upright = P(6, 3);
const int per_neighbour = P(7, 0);
const int per_square = P(8, 0);
const int per_row2 = P(9, 0);

/// About 2^(sixty_fourths / 64), and the same on every machine.
double power_of_two(int sixty_fourths) {
  constexpr int bias = 1023 * 64;
  return std::bit_cast<double>(static_cast<std::uint64_t>(bias + std::min(sixty_fourths, bias / 4)) << 46);
}

template <std::size_t Words>
class CramExpander : public engines::Expander {
 public:
  using Cells = Bits<Words>;

  explicit CramExpander(const CramRegions<Words>& regions) : regions_(regions) {}

  engines::Facts settle(detail::Words part, Nimber /*asked*/) override {
    return regions_.is_mirrored(Cells::from(part)) ? engines::Facts::exactly(0) : engines::Facts();
  }

  void expand(detail::Words part, Expansion& expansion) override {
    each_option(Cells::from(part), expansion, [&](std::uint32_t option, Cells free) {
      regions_.split(free, [&](Cells region) {
        if (!regions_.is_mirrored(region)) expansion.add_part(option, region.as_state());
      });
    });
    finish(expansion);
  }

 protected:
  const CramRegions<Words>& regions() const { return regions_; }

  template <class Use>
  void each_option(Cells free, Expansion& expansion, Use use) const {
    const auto frame = regions_.frame_of(free, regions_.columns_of(free));
    regions_.each_domino(free, [&](int first, int second) {
      const Cells domino = Cells::only(first) | Cells::only(second);
      const int rows = regions_.row_of(first) + regions_.row_of(second);
      const int cols = first + second - rows * regions_.width();
      const int away = std::abs(rows - (2 * frame.top + frame.rows - 1));
      const int score = per_row_away * away + per_row2 * away * away / 8 +
                        per_col_away * std::abs(cols - (2 * frame.left + frame.cols - 1)) + if_upright * (rows & 1) +
                        per_neighbour * (regions_.around(domino) & free).count();
      use(expansion.add_option(power_of_two(score)), free - domino);
    });
  }

  void finish(Expansion& expansion) const {
    if (!expansion.refutes()) expansion.weigh([&](detail::Words part) { return weight(Cells::from(part)); });
  }

 private:
  double weight(Cells cells) const {
    const Cells right = regions_.across(cells);
    const Cells below = regions_.down(cells);
    const Cells left = right << 1;
    const Cells above = below << regions_.width();
    const Cells level = right | left;
    const Cells upright = above | below;
    const Cells two = (right & left) | (above & below) | (level & upright);
    const Cells three = (right & left & upright) | (above & below & level);
    return power_of_two(per_cell * cells.count() + per_leaf * (cells - two).count() +
                        per_edge * (right.count() + below.count()) + per_passage * (two - three).count() + per_square * regions_.down(right).count());
  }

  CramRegions<Words> regions_;
};

class WordCramExpander : public CramExpander<1> {
 public:
  using CramExpander::CramExpander;

  void expand(detail::Words part, Expansion& expansion) override {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl")) {
      with_avx512(part, expansion);
      return;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
      with_avx2(part, expansion);
      return;
    }
#endif
    CramExpander::expand(part, expansion);
  }

 private:
  /// Sets of cells, each from an option. It is written one place past its end, and read a whole `Lanes` past it.
  struct Queue {
    // A board has fewer than 128 dominoes, and parting an option's 62 cells makes fewer than 126 sets.
    static constexpr std::size_t capacity = std::size_t{128} * 128;

    void add_if(bool wanted, std::uint64_t set, std::uint32_t from) {
      cells[size] = set;
      option[size] = from;
      size += wanted ? 1 : 0;
    }

    std::array<std::uint64_t, capacity> cells{};
    std::array<std::uint32_t, capacity> option{};
    std::uint16_t size = 0;  // of a type that the stores above cannot alias
  };
  using Row = std::array<std::uint64_t, Lanes::size>;

#ifdef __x86_64__
  [[gnu::target("avx512f,avx512vl,bmi,bmi2,lzcnt"), gnu::flatten]] void with_avx512(detail::Words part, Expansion& expansion) {
    in_lanes(part, expansion);
  }
  [[gnu::target("avx2,bmi,bmi2,lzcnt"), gnu::flatten]] void with_avx2(detail::Words part, Expansion& expansion) {
    in_lanes(part, expansion);
  }
#endif

  void in_lanes(detail::Words part, Expansion& expansion) {
    unparted_.size = whole_.size = 0;
    each_option(Cells::from(part), expansion,
                [&](std::uint32_t option, Cells free) { unparted_.add_if(true, free.words[0], option); });
    for (std::size_t next = 0; next < unparted_.size;) next += take_first_regions(next);
    for (std::size_t next = 0; next < whole_.size; next += Lanes::size) add_least_images(next, expansion);
    finish(expansion);
  }

  /// What is left beside a region goes back in the queue. So does a region that a cut has given new leaves.
  std::size_t take_first_regions(std::size_t start) {
    constexpr int steps_per_test = 4;
    const std::size_t count = std::min(Lanes::size, unparted_.size - start);
    const Lanes free = regions().trimmed(Lanes(&unparted_.cells[start]));
    const Lanes cut = regions().twin_edges(free);
    const Lanes links = regions().across(free) - cut;
    Lanes region = free.first_only();
    for (Lanes before; (region - before).any();) {
      for (int step = 0; step < steps_per_test; ++step) {
        before = region;
        region = regions().spread(region, links, free).run_along(links);
      }
    }
    Row found;
    Row rests;
    Row cuts;
    region.store(found.data());
    (free - region).store(rests.data());
    cut.store(cuts.data());
    for (std::size_t lane = 0; lane < count; ++lane) {
      const std::uint32_t option = unparted_.option[start + lane];
      const bool again = std::min(cuts[lane], rests[lane]) != 0;
      unparted_.add_if(rests[lane] != 0, rests[lane], option);
      unparted_.add_if(again, found[lane], option);
      whole_.add_if((again ? 0 : found[lane] & (found[lane] - 1)) != 0, found[lane], option);
    }
    return count;
  }

  void add_least_images(std::size_t start, Expansion& expansion) {
    const CramRegions<1>& board = regions();
    const std::size_t count = std::min(Lanes::size, whole_.size - start);
    Row columns;
    board.columns_of(Lanes(&whole_.cells[start])).store(columns.data());
    std::array<CramRegions<1>::Frame, Lanes::size> frames;
    Row cornered{};
    Row too_high{};  // all ones if the region cannot be transposed
    CramRegions<1>::Margins<Row> upright{};
    CramRegions<1>::Margins<Row> transposed{};
    for (std::size_t lane = 0; lane < count; ++lane) {
      const Cells cells{{whole_.cells[start + lane]}};
      const auto [top, left, rows, cols] = frames[lane] = board.frame_of(cells, Cells{{columns[lane]}});
      const auto keep = [&](CramRegions<1>::Margins<Row>& all, CramRegions<1>::Margins<int> own) {
        all.below[lane] = static_cast<std::uint64_t>(own.below);
        all.after[lane] = static_cast<std::uint64_t>(own.after);
      };
      cornered[lane] = cells.words[0] >> (top * board.width() + left);
      too_high[lane] = -static_cast<std::uint64_t>(rows > board.width());
      keep(upright, board.margins_of(rows, cols, board.height()));
      keep(transposed, board.margins_of(cols, std::min(rows, board.width()), board.width()));
    }
    const auto shifts = [](const CramRegions<1>::Margins<Row>& rows) {
      return CramRegions<1>::Margins<Lanes>{Lanes(rows.below.data()), Lanes(rows.after.data())};
    };
    const Lanes cells(cornered.data());
    const Lanes turned = reversed(cells) >> shifts(upright).after;
    Row least;
    Row turns;
    lesser(board.least_mirror(cells, turned, shifts(upright), board.height()),
           board.least_transposed(cells, shifts(transposed)) | Lanes(too_high.data()))
        .store(least.data());
    turned.store(turns.data());
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (!board.is_mirrored(Cells{{cornered[lane]}}, Cells{{turns[lane]}}, frames[lane].rows, frames[lane].cols))
        expansion.add_part(whole_.option[start + lane], Cells{{least[lane]}}.as_state());
    }
  }

  Queue unparted_;
  Queue whole_;
};

}  // namespace

template <std::size_t Words>
std::unique_ptr<engines::Expander> expander_for(const Cram<Words>& game) {
  return std::make_unique<std::conditional_t<Words == 1, WordCramExpander, CramExpander<Words>>>(game.regions);
}

template std::unique_ptr<engines::Expander> expander_for(const Cram<1>& game);
template std::unique_ptr<engines::Expander> expander_for(const Cram<2>& game);
template std::unique_ptr<engines::Expander> expander_for(const Cram<8>& game);

}  // namespace grundy::games
