// Chooses the axes of a dense table, and their order, so that moves lead to earlier cells.
#pragma once

#include "rules/plan/lines.hpp"

namespace grundy::rules::plan {

struct Axis {
  /// How far along it the options of some positions can be.
  enum class Reach : std::uint8_t { no_further, fixed_end, first_axis, by_ranges };

  Expr variable;
  Linear value;  // in the fields
  Reach reach = Reach::no_further;
  Int end = 0;  // for `fixed_end`
};

class Orderer {
 public:
  struct Order {
    std::vector<Axis> axes;
    std::vector<bool> proved;  // by line
    bool hopeless = false;     // some move surely leads to a later cell
    bool is_proved() const { return std::ranges::count(proved, false) == 0; }
  };

  Orderer(const Shape& shape, const Expr& filled, bool turned);

  /// With `level` as the first axis, if there is one, in place of the field `replaced`.
  Order order(const std::optional<Linear>& level, std::size_t replaced) const;
  /// The weighted sums of the fields that no move raises, each with a field that has the weight 1.
  std::vector<std::pair<Linear, std::size_t>> levels() const;
  /// The same for the lengths of intervals, such as last - first + 1.
  std::vector<std::pair<Linear, std::size_t>> lengths() const;
  bool never_rises(const Linear& value) const;
  bool always_falls(const Linear& value) const;

 private:
  /// One part of one line's result.
  struct Transition {
    std::size_t line;
    Facts facts;
    std::vector<Expr> to;  // empty if the parts are generated
  };

  bool has_origin(std::size_t field) const;
  Linear upward(std::size_t field) const;
  Linear after(const Transition& move, const Linear& value) const;
  bool falls(const Transition& move, const Linear& value, Int by) const;
  std::optional<Int> end_of(const Linear& value) const;
  std::pair<std::size_t, Linear> next_axis(const std::vector<std::size_t>& left,
                                           const std::vector<Transition>& open) const;
  /// Leaves in `open` the moves that may keep to the same place on every axis so far.
  void add_axis(const Linear& value, std::vector<Transition>& open, Order& found) const;
  void set_reach(Axis& axis, const std::optional<Linear>& level, std::vector<bool>& proved) const;

  const Shape* shape_;
  bool turned_;
  std::vector<Expr> fields_;
  std::vector<Transition> transitions_;
};

}  // namespace grundy::rules::plan
