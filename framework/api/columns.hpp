// Turns what a sweep finds into the heading and the rows that users get.
#pragma once

#include <grundy/engine/loaded_game.hpp>
#include <grundy/engine/sweeps.hpp>

#include "sweep/totals/survey.hpp"

namespace grundy::api {

/// A heading of `before`, the sweep's bound names and `after`.
Heading heading_of(const sweep::Sweep& sweep, std::vector<std::string> before, const std::vector<std::string>& after);

/// Appends a cell for each bound name.
void add_bound_cells(const sweep::Sweep& sweep, const std::vector<lang::Value>& values, std::vector<Value>& cells);

/// The columns of a sweep over positions: the bound names, then g, any margin, the outcome, any exits and the formulas
/// to show.
class Columns {
 public:
  Columns(const sweep::Sweep& sweep, bool with_values, const std::vector<std::string>& show = {});

  const Heading& heading() const { return heading_; }
  /// Reuses the row's storage.
  void fill(const sweep::Row& found, Row& row) const;

 private:
  const sweep::Sweep* sweep_;
  Heading heading_;
  bool has_exits_;
};

/// Hands a row to the stream, or keeps it at the budget's cost, which is refunded when the call is over.
class RowOutlet {
 public:
  RowOutlet(const RowStream& stream, const Heading& heading, std::vector<Row>& kept, Budget& budget);

  void operator()(const Row& row);

 private:
  const RowStream* stream_;
  std::vector<Row>* kept_;
  Charge charge_;
};

Value to_value(const Heading& heading, const std::vector<Row>& rows);

/// Compares the request's b-file with the one that its table gives.
VerifyResult verify_table(const LoadedGame& game, const VerifyRequest& request);

}  // namespace grundy::api
