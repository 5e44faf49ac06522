// Runs the `move` lines of a rules file.
//
// Where positions are numbers, a line's last variable is taken a batch at a time. Over a range, interval bounds
// first discard the stretches where no move is legal and spare the test where all are, so `x in 1..1e18 -> n - x`
// costs n.
#pragma once

#include "lang/eval/batch.hpp"
#include "rules/interpret/positions.hpp"

namespace grundy::rules {

class MoveGenerator {
 public:
  static constexpr std::int64_t max_tried = std::int64_t{1} << 27;  // bindings of variables for one position

  MoveGenerator(const lang::RuleSet& rules, const std::int64_t* parameters, Budget& budget);

  /// Throws for a state outside the `state` bounds, and says whether `where` holds.
  bool admits(const std::int64_t* state);
  /// These write the replies of the plugin table.
  void write_options(const std::int64_t* state, detail::Writer& out) { generate(state, false, out); }
  void write_reduced(const std::int64_t* state, detail::Writer& out);
  /// Returns how many there are.
  std::size_t write_moves(const std::int64_t* state, detail::Writer& out) {
    generate(state, true, out);
    return emitted_;
  }
  /// At least so many of the moves, from the start of each range, or all if they are fewer.
  void write_first_moves(const std::int64_t* state, std::int64_t count, detail::Writer& out);

 private:
  /// A line's `legal` is `sifted and rest`. A batch computes the first.
  struct Line {
    std::vector<Expr> names;
    Expr sifted;
    Expr rest;
  };

  Line prepared(const lang::MoveLine& line) const;
  std::size_t line_number() const { return static_cast<std::size_t>(line_ - rules_->moves.data()); }
  void generate(const std::int64_t* state, bool named, detail::Writer& out, Int longest_range = INT64_MAX);
  void bind(std::size_t variable);
  void bind_numbers(std::size_t slot, const lang::View& values);
  void scan_range(std::size_t slot, Int first, Int last);
  void emit_batch(std::size_t slot, std::size_t size, bool all_legal);
  void write_columns(std::size_t size);
  void emit_if(const Node& legal);
  void write_record();
  void write_name();
  void count_tried(Int more);
  void count_emitted(std::size_t more);

  const lang::RuleSet* rules_;
  const Budget* budget_;
  Positions positions_;
  bool batches_;  // whether a position is numbers alone, which a batch can compute
  bool flat_;     // whether an option is the bare words of one position
  lang::Evaluator evaluator_;
  lang::Batch batch_;
  lang::Batch::Column values_{};
  lang::Batch::Column scratch_{};
  std::vector<lang::Batch::Column> results_;  // by part and field
  std::vector<Line> lines_;
  Buffer<lang::Item> parts_;  // the fields of the move in hand, part after part
  Position name_;

  // Of the call in progress.
  const lang::MoveLine* line_ = nullptr;
  detail::Writer* out_ = nullptr;
  bool named_ = false;
  std::size_t part_count_ = 0;
  Int longest_range_ = INT64_MAX;
  bool shortened_ = false;
  Int tried_ = 0;
  std::size_t emitted_ = 0;
};

}  // namespace grundy::rules
