#include "engines/checkpoint_file.hpp"

#include <fmt/format.h>

namespace grundy::engines {
namespace {

constexpr std::uint64_t checkpoint_version = 1;  // of both kinds
constexpr std::size_t seal_bytes = CheckpointFile::word;
constexpr std::size_t name_offset = 3 * CheckpointFile::word;
constexpr std::size_t name_bytes = 64;
constexpr std::size_t header_bytes = name_offset + name_bytes + seal_bytes;
constexpr std::size_t chunk_head_bytes = sizeof(CheckpointFile::Head) + seal_bytes;

std::string sealed(std::string bytes) {
  put_number(bytes, platform::checksum(bytes));
  return bytes;
}

bool is_sealed(std::string_view bytes) {
  return platform::checksum(bytes.substr(0, bytes.size() - seal_bytes)) == number_at(bytes, bytes.size() - seal_bytes);
}

}  // namespace

CheckpointFile::CheckpointFile(std::string path, std::string_view kind, const std::string& game,
                               std::uint64_t fingerprint)
    : path_(std::move(path)), file_(platform::File::open_log(path_)), stored_game_(game) {
  std::string own(kind);
  put_number(own, checkpoint_version);
  put_number(own, fingerprint);
  own += game.substr(0, name_bytes - 1);
  own.resize(header_bytes - seal_bytes);
  own = sealed(own);
  const std::string found = file_.read(0, header_bytes);
  if (found.size() < header_bytes && own.starts_with(found)) {  // new, or cut off as it was being made
    file_.write_from(0, own);
    end_ = header_bytes;
    return;
  }
  if (!found.starts_with(heaps) && !found.starts_with(search))
    throw Error(fmt::format("{} is not a checkpoint, or is damaged; it was left untouched", path_));
  if (found.size() < header_bytes || !is_sealed(found)) damaged("");
  if (const std::uint64_t stored = number_at(found, word); stored != checkpoint_version) {
    throw Error(fmt::format("{} is a checkpoint of version {}, but this grundy reads version {}; upgrade grundy", path_,
                            stored, checkpoint_version));
  }
  const std::string name = found.substr(name_offset, name_bytes);
  stored_game_ = name.substr(0, name.find('\0'));
  if (!found.starts_with(kind) || number_at(found, 2 * word) != fingerprint) foreign();
  end_ = header_bytes;
}

std::optional<CheckpointFile::Head> CheckpointFile::read_head(const std::string& kept) const {
  const std::string bytes = file_.read(end_, chunk_head_bytes);
  if (bytes.size() < chunk_head_bytes) return std::nullopt;
  if (!is_sealed(bytes)) damaged(kept);
  Head head{};
  for (std::size_t i = 0; i < head.size(); ++i) head.at(i) = number_at(bytes, i * word);
  return head;
}

std::optional<std::string> CheckpointFile::read_body(std::size_t size, const std::string& kept) {
  const std::size_t start = end_ + chunk_head_bytes;
  if (size > file_.size() || start + size + seal_bytes > file_.size()) return std::nullopt;
  std::string body = file_.read(start, size + seal_bytes);
  if (body.size() < size + seal_bytes || !is_sealed(body)) damaged(kept);
  read_to_ = start + body.size();
  body.resize(size);
  return body;
}

void CheckpointFile::append(const Head& head, std::string body) {
  std::string numbers;
  for (const std::uint64_t number : head) put_number(numbers, number);
  const std::string chunk = sealed(numbers) + sealed(std::move(body));
  file_.write_from(end_, chunk);
  file_.sync();
  end_ += chunk.size();
  touched_ = std::chrono::steady_clock::now();
}

void CheckpointFile::damaged(const std::string& kept) const {
  throw Error(fmt::format("the checkpoint {} is damaged after byte {} and was left untouched; delete it{}", path_, end_,
                          kept.empty() ? "" : fmt::format(", or cut it to {} bytes to keep {}", end_, kept)));
}

void CheckpointFile::foreign() const {
  throw Error(
      fmt::format("the checkpoint {} holds another game ({}, with other rules or parameters) and was left untouched; "
                  "name another file",
                  path_, stored_game_));
}

}  // namespace grundy::engines
