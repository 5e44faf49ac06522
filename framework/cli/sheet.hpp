// Rows of cells, streamed as aligned text, CSV or JSON.
#pragma once

#include <chrono>

#include "cli/json.hpp"

namespace grundy::cli {

struct Cell {
  enum class Kind : std::uint8_t { none, number, list, word, text };  // a word needs no escapes

  std::string text{};
  Kind kind = Kind::none;

  static Cell of(std::integral auto number) { return {std::to_string(number), Kind::number}; }
  template <class T>
  static Cell of(const std::optional<T>& number) {
    return number ? of(*number) : Cell{};
  }
  Json json() const;
};
using Cells = std::vector<Cell>;

Json json_row(const std::vector<std::string>& names, const Cells& cells);

/// Prints nothing before its first row, so that bad input leaves the output empty.
class Sheet {
 public:
  /// In JSON the rows are the member `list` of an object.
  Sheet(std::string format, std::vector<std::string> names, std::string list = "rows");
  Sheet(const Sheet&) = delete;
  Sheet& operator=(const Sheet&) = delete;
  /// If the work failed, the rows so far still come out, and JSON stays well formed, with "complete": false.
  ~Sheet();

  void add(Cells cells);
  /// `more` are further members of the JSON object.
  void finish(const Json::Members& more = {});

 private:
  void start();
  void write(const Cells& cells);

  std::string format_;
  std::vector<std::string> names_;
  std::string list_;
  std::vector<std::string> keys_;  // in JSON, what comes before each cell
  std::vector<std::size_t> widths_;
  std::vector<Cells> held_;  // the first rows of text wait, so that their columns can be aligned
  std::chrono::steady_clock::time_point made_ = std::chrono::steady_clock::now();
  std::string line_;
  std::uint64_t written_ = 0;
  bool started_ = false;
  bool finished_ = false;
};

}  // namespace grundy::cli
