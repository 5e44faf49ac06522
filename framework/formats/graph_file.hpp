// A file of graphs, in whichever format it has.
#pragma once

#include "formats/graph.hpp"

namespace grundy::formats {

/// Throws unless it is empty, or the name of a format.
void require_graph_format(const std::string& name);

struct Reading {
  std::string format;
  std::vector<Drawing> drawings;
};
/// Of rows that no mark gives a format: edges, matrix, adjacency, neighbours or metis. They are `pasted` if they
/// were lists in brackets.
Reading choose_layout(const DataFile& file, std::vector<Cells> rows, bool directed, bool pasted);

class GraphFile {
 public:
  /// Codes may fill the memory instead, since each is decoded only when it is asked for.
  static constexpr std::size_t max_listed_bytes = std::size_t{4} << 20;

  explicit GraphFile(DataFile file, bool directed = false);

  /// At least 1.
  Int size() const { return listed_.empty() ? std::ssize(starts_) : std::ssize(listed_); }
  Graph at(Int index) const;
  /// Its code, or else the file's name with its number.
  std::string label(Int index) const;
  /// A sentence on how the file was read.
  std::string description() const;

 private:
  bool read_codes();
  void read_listed();
  std::string_view code(Int index) const;

  DataFile file_;
  bool directed_;
  std::string format_;
  std::vector<Graph> listed_;
  std::vector<std::size_t> starts_;  // of the lines with a code
  Charge charge_;
};

}  // namespace grundy::formats
