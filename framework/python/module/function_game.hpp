// A Python function from a position to its options, as a plugin table.
//
// A state has a word for each field. A position that is an int, or with several fields a tuple of so many ints, is
// its own words, so formulas can speak of it and the dense tables hold it. Any other position gets a serial number,
// which is kept in the first word, among the most negative integers.
#pragma once

#include <grundy/table.h>

#include <optional>
#include <span>

#include "serials.hpp"

namespace grundy::python {

/// Its members need the GIL, except that the table's queries take it themselves.
class FunctionGame : boost::noncopyable {
 public:
  using Words = std::vector<std::int64_t>;

  /// An option of the class `parts` is a sum, whose parts it gives when iterated.
  FunctionGame(nb::object options, nb::object parts, std::string name, std::vector<std::string> fields, bool loopy,
               std::size_t memory);

  /// Points to this game.
  grundy_table table();
  Words encode(nb::handle position);
  nb::object decode(std::span<const std::int64_t> words) const;
  /// What the function raised, or None. It is then forgotten.
  nb::object take_failure() { return std::exchange(failure_, nb::none()); }

  /// A game without sums has faster solvers, so that is assumed at first. The first sum sets this and fails its
  /// query, and the caller must start again with a new table.
  bool splits = false;
  /// If not empty, the least value of each field that a sweep or a search for counterexamples may start from.
  Words least;

 private:
  /// A position whose serial number is still to be put in its place among the words.
  struct Pending {
    nb::object position;
    std::uint32_t hash;
    std::size_t place;
  };

  template <bool Moves>
  static int query(const void* game, const std::int64_t* state, std::size_t size, grundy_reply* reply) noexcept;
  int answer(std::span<const std::int64_t> state, bool moves, grundy_reply& reply);
  int write(std::span<const std::int64_t> options, bool moves, grundy_reply& reply);
  bool call(std::span<const std::int64_t> state, Words& words);
  void append_options(nb::handle position, Words& words);
  void append(nb::handle position, Words& words, std::vector<Pending>& pending);
  void number(Words& words, std::vector<Pending>& pending);

  nb::object options_;
  nb::object parts_;
  nb::object failure_ = nb::none();
  Serials serials_;
  std::string name_;
  std::vector<std::string> names_;
  std::vector<grundy_type> fields_;
  grundy_type state_{};
  bool loopy_;
  bool table_splits_ = false;

  // The solver asks about a position again after solving its options, so recent answers are kept: the state, the length
  // of the rest, and then for each option a count and so many states. Each state has a slot for where its answer
  // starts.
  static constexpr std::size_t slots = 1 << 17;
  std::mutex remembering_;
  Words recent_;
  std::vector<std::uint32_t> starts_;  // each plus one
};

}  // namespace grundy::python
