// Gathers a table's rows into arrays that NumPy takes over without a copy.
#pragma once

#include <grundy/detail/buffer.hpp>
#include <grundy/engine/sweeps.hpp>

namespace grundy::python {

class Columns : boost::noncopyable {
 public:
  enum Mark : std::uint8_t { number, null, label };

  struct Column {
    detail::Buffer<std::int64_t> numbers;  // or places among the labels
    detail::Buffer<std::uint8_t> marks;    // empty while every cell is a number
    std::vector<std::string> labels{};     // the JSON of lists and texts
  };

  explicit Columns(std::size_t memory) : budget_(memory), outcomes_(budget_) {}

  RowStream stream();

  std::size_t size() const { return size_; }
  Column& column(std::size_t place) { return columns_.at(place); }
  /// That column has only these: for each row an `Outcome`, or 3 if it is unknown.
  std::uint8_t* outcomes() { return outcomes_.data(); }
  std::optional<std::size_t> outcome_column() const { return outcome_column_; }

 private:
  void open(const Heading& heading);
  void make_room(std::size_t rows);
  void fill(Column& column, const Value& cell, std::size_t rows);
  void add(const Row& row);
  void add(const RowBatch& batch);

  detail::Budget budget_;  // first, since the buffers point to it
  std::vector<Column> columns_;
  detail::Buffer<std::uint8_t> outcomes_;
  std::optional<std::size_t> outcome_column_;
  std::size_t value_column_ = 0;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace grundy::python
