#include "games/catalogue.hpp"

#include <grundy/plugin.hpp>

#include "games/boards/chomp.hpp"
#include "games/boards/cram_expander.hpp"
#include "games/can_i_win.hpp"
#include "games/divisor.hpp"
#include "games/graphs/kayles_expander.hpp"
#include "games/heaps/all_but.hpp"
#include "games/heaps/grundys_game.hpp"
#include "games/heaps/lasker.hpp"
#include "games/heaps/nim.hpp"
#include "games/heaps/octal.hpp"
#include "games/heaps/subtract.hpp"
#include "games/stone_game.hpp"

namespace grundy::games {
namespace {

template <class G>
struct Listing {
  const char* name;
  const char* summary;
  const char* limits = "";
  const char* graph_file = "";

  loading::Catalogue::Class erased() const {
    loading::Catalogue::Class listed{entry<G>(name, summary), limits, graph_file};
    if constexpr (requires(const G& game) { expander_for(game); })
      listed.expander = [](const detail::Rules& rules) { return expander_for(*static_cast<const G*>(rules.game())); };
    return listed;
  }
};

constexpr auto listings = boost::hana::make_tuple(
    Listing<CanIWin>{"can-i-win", "Pick an unused number up to max; reaching the target wins", "max up to 64"},
    Listing<Divisor>{"divisor", "Subtract a divisor of n smaller than n", "n from 1"},
    Listing<StoneGame>{"stone-game", "Take a pile from either end; the larger total wins"},
    Listing<Nim>{"nim", "Take any number of counters"},
    Listing<Subtract>{"subtract", "Take a number in a list, or squares, primes, fibonacci or factorials"},
    Listing<AllBut>{"allbut", "Take a number that is not in a list"},
    Listing<Octal>{"octal", "Take and break by an octal or hexadecimal code"},
    Listing<GrundysGame>{"grundys-game", "Split a heap into two unequal heaps"},
    Listing<Lasker>{"lasker", "Take any number of counters, or split the heap"},
    Listing<Cram<1>>{"cram", "Place a domino", "512 cells"}, Listing<Cram<2>>{"cram", ""}, Listing<Cram<8>>{"cram", ""},
    Listing<Chomp>{"chomp", "Bite off a corner, but not the poison at row 1, col 1", "2^38 positions"},
    Listing<FileKayles>{"node-kayles", "Delete a vertex and its neighbours, in the graph of a file", "320 vertices",
                        "graph"},
    Listing<GridKayles>{"node-kayles:grid", "Node Kayles on a grid", "320 vertices"},
    Listing<QueensKayles>{"node-kayles:queens", "Place a queen that no other attacks", "n up to 17"},
    Listing<PetersenKayles>{"node-kayles:petersen", "Node Kayles on a generalised Petersen graph", "n up to 160"});

}  // namespace

const loading::Catalogue& catalogue() {
  static const loading::Catalogue games{
      .classes = boost::hana::unpack(listings, [](auto... listing) { return std::vector{listing.erased()...}; }),
      .scripts =
          {
#include "embedded_rules.inc"
          },
      .aliases = {{"kayles", "octal:0.77"}, {"dawsons-chess", "octal:0.137"}, {"officers", "octal:0.6"}}};
  return games;
}

}  // namespace grundy::games
