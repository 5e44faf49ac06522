#include "engines/heap_checkpoint.hpp"

#include <fmt/format.h>

namespace grundy::engines {
namespace {

constexpr std::size_t max_chunk_heaps = std::size_t{1} << 22;
constexpr std::size_t header_heaps = 1024;  // the header's fingerprint covers the takes up to here
constexpr std::chrono::seconds interval{2};

}  // namespace

HeapCheckpoint::HeapCheckpoint(const Context& context, const std::string& game, RulesUpTo rules,
                               kernels::HeapSequence& sequence)
    : rules_(std::move(rules)),
      sequence_(&sequence),
      file_(context.checkpoint, CheckpointFile::heaps, game, fingerprint(header_heaps)) {
  while (read_chunk()) context.budget->poll();
  if (file_.is_torn()) {
    context.warn(fmt::format("{} ends in an unfinished chunk, which is ignored; going on from heap {}",
                             context.checkpoint, saved_));
  }
}

/// Of the rules and not the name, so an alias shares a file and an edited plugin does not.
std::uint64_t HeapCheckpoint::fingerprint(std::size_t heaps) const {
  const kernels::HeapMoves moves(rules_(static_cast<std::int64_t>(heaps)));
  std::string bytes;
  put_number(bytes, (moves.any_other_take ? 1 : 0) + (moves.unequal ? 2 : 0));
  for (const auto* counts : {&moves.none, &moves.one, &moves.two, &moves.three, &moves.listed}) {
    if (counts == &moves.listed && !moves.any_other_take) break;
    for (const std::size_t count : *counts) {
      if (moves.finite || count <= heaps) put_number(bytes, count);
    }
    put_number(bytes, ~std::uint64_t{0});
  }
  return platform::checksum(bytes);
}

bool HeapCheckpoint::read_chunk() {
  const std::string kept = saved_ == 0 ? "" : fmt::format("its first {} heaps", saved_);
  const std::optional<CheckpointFile::Head> head = file_.read_head(kept);
  if (!head) return false;
  const auto [first, count, width, rules] = *head;
  if (first != saved_ || count > max_chunk_heaps || width == 0 || width > CheckpointFile::word) file_.damaged(kept);
  const std::optional<std::string> body = file_.read_body(count * width, kept);
  if (!body) return false;
  if (rules != fingerprint(saved_ + count)) file_.foreign();
  // A value is at most one bit longer than all before it.
  for (std::size_t i = 0; i < count; ++i) {
    const Nimber value = number_at(*body, i * width, width);
    if (value > sequence_->bound()) file_.damaged(kept);
    sequence_->append(value);
  }
  saved_ += count;
  file_.accept();
  return true;
}

void HeapCheckpoint::save() {
  const detail::NarrowArray& values = sequence_->values();
  while (saved_ < sequence_->size()) {
    const std::size_t count = std::min(sequence_->size() - saved_, max_chunk_heaps);
    std::string body;
    for (std::size_t heap = saved_; heap < saved_ + count; ++heap) put_number(body, values[heap], values.width());
    file_.append({saved_, count, values.width(), fingerprint(saved_ + count)}, std::move(body));
    saved_ += count;
  }
}

void HeapCheckpoint::save_when_due() {
  if (file_.age() >= interval) save();
}

}  // namespace grundy::engines
