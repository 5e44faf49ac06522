#include "formats/inputs.hpp"

#include "lang/syntax/source.hpp"
#include "platform/file.hpp"

namespace grundy::formats {
namespace {

std::size_t bytes_in(const lang::View& list) {
  constexpr std::size_t per_list = 128;  // its views and its blocks
  if (!list.is_nested()) return per_list + static_cast<std::size_t>(list.size()) * sizeof(Int);
  std::size_t bytes = 0;
  for (Int i = 0; i < list.size(); ++i) bytes += bytes_in(list.list_at(i));
  return bytes;
}

/// They would pass for comments, and their cells would be lost without a word.
void refuse_error_cells(const DataFile& file) {
  const std::string_view text = *file.text;
  for (std::size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', text.find('\n', at))) {
    for (const char* const error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
      if (text.substr(at).starts_with(error)) file.fail(text.substr(at), "this cell holds a spreadsheet's error");
    }
  }
}

}  // namespace

DataFile Inputs::open(const std::string& path) const {
  if (path.empty()) throw Error("a file's name is missing; write it after the @, or @- for standard input");
  if (path == "-" && among_ranks_) throw Error("several ranks cannot share standard input; save it in a file");
  DataFile file = model_;
  file.name = path == "-" ? "standard input" : path;
  file.text = std::make_shared<const std::string>(lang::decode_text(platform::read_input(path, *file.budget)));
  refuse_error_cells(file);
  return file;
}

lang::List Inputs::numbers(const std::string& path, bool by_line) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = numbers_.find({path, by_line}); found != numbers_.end()) return found->second;
  const lang::List numbers = read_numbers(open(path), by_line);
  charges_.emplace_back(*model_.budget, bytes_in(numbers));
  return numbers_[{path, by_line}] = numbers;
}

Terms Inputs::terms(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = terms_.find(path); found != terms_.end()) return found->second;
  const Terms terms = read_bfile(open(path));
  charges_.emplace_back(*model_.budget, 2 * bytes_in(terms.terms));
  return terms_[path] = terms;
}

std::shared_ptr<const GraphFile> Inputs::graphs(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const GraphFile>& graphs = graphs_[path];
  if (!graphs) graphs = std::make_shared<const GraphFile>(open(path));
  return graphs;
}

}  // namespace grundy::formats
