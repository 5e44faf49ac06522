#include "engines/search/search_checkpoint.hpp"

#include <fmt/format.h>

namespace grundy::engines {
namespace {

constexpr std::size_t word_bytes = CheckpointFile::word;
constexpr std::size_t size_bytes = 4;
constexpr std::size_t facts_bytes = 2;
constexpr std::size_t fact_head_bytes = size_bytes + facts_bytes + 1;
constexpr std::uint64_t cheapest = 4;            // nodes; a cheaper fact is as soon found again as read
constexpr std::size_t bytes_per_node = 1 << 22;  // the bar rises by a node for so many bytes of the file
constexpr std::chrono::milliseconds between_saves{500};

std::string bytes_of(Words words) {
  std::string bytes;
  for (const std::int64_t word : words) put_number(bytes, static_cast<std::uint64_t>(word));
  return bytes;
}

Position words_of(std::string_view bytes) {
  Position words;
  for (std::size_t at = 0; at + word_bytes <= bytes.size(); at += word_bytes)
    words.push_back(static_cast<std::int64_t>(number_at(bytes, at)));
  return words;
}

/// A checksum of the moves along some lines of play. It shows a change of rules that the game's own file does not,
/// such as one in a header.
std::uint64_t sample_of_play(detail::Rules& rules, Words start) {
  constexpr int positions = 100;
  constexpr std::size_t most_words = 1 << 18;
  std::uint64_t sum = 0;
  Position state = detail::owned(start);
  for (std::size_t seen = 0, words = 0; seen < positions && words < most_words; ++seen) {
    const Words moves = rules.moves(state);
    words += moves.size();
    std::string bytes = bytes_of(moves);
    put_number(bytes, sum);
    sum = platform::checksum(bytes);
    std::vector<Words> parts;
    detail::each_move(moves, [&](const detail::MoveView& move) {
      for (const std::int64_t* next = move.result + 1; next != move.end;) parts.push_back(detail::take_words(next));
    });
    state = detail::owned(parts.empty() ? start : parts[sum % parts.size()]);
  }
  return sum;
}

}  // namespace

SearchCheckpoint::SearchCheckpoint(const Context& context, const GameName& game, detail::Rules& rules, Words start,
                                   const Use& use)
    : file_(context.checkpoint, CheckpointFile::search, game.shown, platform::checksum(game.identity())) {
  while (read_chunk(rules, use)) context.budget->poll();
  if (file_.is_torn())
    context.warn(fmt::format("{} ends in an unfinished chunk, which is ignored", context.checkpoint));
  if (chunks_ == 0) file_.append({chunks_++, start.size_bytes(), 0, sample_of_play(rules, start)}, bytes_of(start));
  least_nodes_ = cheapest + file_.size() / bytes_per_node;
}

bool SearchCheckpoint::read_chunk(detail::Rules& rules, const Use& use) {
  const std::string kept = chunks_ == 0 ? "" : "the part before it";
  const std::optional<CheckpointFile::Head> head = file_.read_head(kept);
  if (!head) return false;
  const auto [number, size, unused, sample] = *head;
  if (number != chunks_) file_.damaged(kept);
  const std::optional<std::string> body = file_.read_body(size, kept);
  if (!body) return false;
  const auto is_state = [&](std::size_t words) { return rules.width() == 0 ? words != 0 : words == rules.width(); };
  if (chunks_ == 0 && !is_state(size / word_bytes)) file_.damaged(kept);
  if (chunks_ == 0 && sample != sample_of_play(rules, words_of(*body))) file_.foreign();
  for (std::string_view rest = *body; chunks_ != 0 && !rest.empty();) {
    const std::size_t words = rest.size() < fact_head_bytes ? 0 : number_at(rest, 0, size_bytes);
    if (!is_state(words) || rest.size() < fact_head_bytes + words * word_bytes) file_.damaged(kept);
    use(words_of(rest.substr(fact_head_bytes, words * word_bytes)), Knowledge(number_at(rest, size_bytes, facts_bytes)),
        std::uint64_t{1} << (number_at(rest, size_bytes + facts_bytes, 1) % 64));
    rest.remove_prefix(fact_head_bytes + words * word_bytes);
  }
  file_.accept();
  ++chunks_;
  return true;
}

void SearchCheckpoint::add(Words part, Knowledge facts, std::uint64_t nodes) {
  const std::scoped_lock lock(mutex_);
  put_number(unsaved_, part.size(), size_bytes);
  put_number(unsaved_, facts.bits(), facts_bytes);
  put_number(unsaved_, std::bit_width(nodes / 2), 1);
  for (const std::int64_t word : part) put_number(unsaved_, static_cast<std::uint64_t>(word));
}

void SearchCheckpoint::save() {
  std::string body;
  {
    const std::scoped_lock lock(mutex_);
    body.swap(unsaved_);
  }
  if (body.empty()) return;
  file_.append({chunks_, body.size(), 0, 0}, body);
  ++chunks_;
  least_nodes_ = cheapest + file_.size() / bytes_per_node;
}

void SearchCheckpoint::save_when_due() {
  if (file_.age() >= between_saves) save();
}

}  // namespace grundy::engines
