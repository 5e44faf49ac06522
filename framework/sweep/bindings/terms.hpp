// Reads the parts of a sum from bindings.
#pragma once

#include "sums/match.hpp"
#include "sweep/bindings/sweep.hpp"

namespace grundy::sweep {

class Summands {
 public:
  /// Only heaps from a file or a range, in normal play, may be more.
  static constexpr std::size_t max_terms = 10'000;

  /// A part in one of the `earlier` games is given that game, with all that it has solved.
  explicit Summands(Context context, std::vector<std::shared_ptr<Game>> earlier = {})
      : context_(std::move(context)), earlier_(std::move(earlier)) {}

  /// Adds the one position that the bindings give or, where values have no name, a heap for each. In a game of
  /// several numbers, each line of a file is a part.
  void add(const GameType& type, std::vector<std::string> bindings);
  std::vector<sums::Term> take() { return std::move(terms_); }

 private:
  Context next_context() const;
  std::shared_ptr<Game> game_of(Sweep& sweep);
  void add_positions(Sweep& sweep, bool stands, bool many);
  void add_heaps(const GameType& type, const std::vector<std::string>& bindings, const std::string& field,
                 const std::string& heaps);
  void add_compact(Sweep& sweep, const lang::List& heaps);

  Context context_;
  std::vector<std::shared_ptr<Game>> earlier_;
  std::vector<sums::Term> terms_;
  /// Tells the game that has the checkpoint, which is the first, from others.
  std::optional<std::tuple<const void*, decltype(grundy_table::create), Position>> first_;
};

}  // namespace grundy::sweep
