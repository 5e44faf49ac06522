// The data files of one command. Each is read once, since a pipe cannot be read again.
#pragma once

#include <map>
#include <mutex>

#include "formats/graph_file.hpp"

namespace grundy::formats {

/// The path "-" is standard input. Any thread may call it.
class Inputs {
 public:
  /// Files get the budget, header and warnings of `model`. Ranks that share a command have no input in common.
  explicit Inputs(DataFile model, bool among_ranks = false) : model_(std::move(model)), among_ranks_(among_ranks) {}

  /// As `read_numbers`.
  lang::List numbers(const std::string& path, bool by_line = false);
  Terms terms(const std::string& path);
  std::shared_ptr<const GraphFile> graphs(const std::string& path);

 private:
  DataFile open(const std::string& path) const;

  DataFile model_;
  bool among_ranks_;
  std::mutex mutex_;
  std::map<std::pair<std::string, bool>, lang::List> numbers_;
  std::map<std::string, Terms> terms_;
  std::map<std::string, std::shared_ptr<const GraphFile>> graphs_;
  std::vector<Charge> charges_;
};

}  // namespace grundy::formats
