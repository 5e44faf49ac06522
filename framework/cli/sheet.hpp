// Rows of cells, streamed as aligned text, CSV or JSON.
#pragma once

#include <chrono>

#include "cli/commands.hpp"

namespace grundy::cli {

using Cells = std::vector<Value>;

/// Prints nothing before its first row, so that bad input leaves the output empty.
class Sheet : boost::noncopyable {
 public:
  /// In JSON the rows are the member `list` of an object. Text and CSV leave out a column g without values.
  Sheet(std::string format, const Heading& heading, std::string list = "rows");
  /// If the work failed, the rows so far still come out, and JSON stays well formed, with "complete": false.
  ~Sheet();

  void add(const Cells& cells);
  /// In JSON the other members of `reply` follow the rows.
  void finish(const Value& reply = Value::Record());

 private:
  struct Column {
    std::size_t place;  // among a row's cells
    std::string name;
    std::string key;  // in JSON, what comes before the cell
    std::size_t width;
    bool is_text = false;  // and so aligned to the left
  };

  void start();
  void write(const Cells& cells);
  void add_aligned(Column& column, std::string_view text);

  std::string format_;
  std::string list_;
  std::vector<Column> columns_;
  std::vector<Cells> held_;  // the first rows of text wait, so that their columns can be aligned
  std::chrono::steady_clock::time_point made_ = std::chrono::steady_clock::now();
  std::string line_;
  std::uint64_t written_ = 0;
  bool started_ = false;
  bool finished_ = false;
};

// Prints a family's rows as they come, and then its totals.
class FamilyPrinter {
 public:
  explicit FamilyPrinter(const Request& request) : request_(&request) {}

  /// Whether the flags ask for rows or totals even of one game.
  bool wants_family() const { return request_->has("count") || request_->format() == "csv"; }
  RowStream stream();
  Exit finish(const Family& family);

 private:
  const Request* request_;
  std::optional<Sheet> sheet_;
};

}  // namespace grundy::cli
