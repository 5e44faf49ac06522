// The host's side of a query: the buffer that a game writes into, and views of what it wrote.
#pragma once

#include <grundy/table.h>

#include <grundy/detail/buffer.hpp>

namespace grundy::detail {

/// A state or a move as its words: borrowed, and owned.
using Words = std::span<const std::int64_t>;
using Position = std::vector<std::int64_t>;

inline Position owned(Words words) { return {words.begin(), words.end()}; }
inline bool same(Words a, Words b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {  // states are short, so memcmp costs more
    if (a[i] != b[i]) return false;
  }
  return true;
}

inline std::uint64_t hash(Words words) {
  std::uint64_t mixed = 0x243f6a8885a308d3;  // far from any likely word, which would otherwise cancel it
  for (const std::int64_t word : words) {
    mixed = (mixed + static_cast<std::uint64_t>(word)) * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93;
    mixed ^= mixed >> 32;
  }
  return mixed;
}

class Reply : grundy_reply {
 public:
  explicit Reply(Budget& budget) : grundy_reply{nullptr, 0, 0, on_reserve, on_fail}, storage_(budget) {}

  /// Runs `call(reply)` on an emptied reply, and throws if the status that it returns is a failure.
  template <class Call>
  Words fill(Call call) {
    size = 0;
    if (const int status = call(static_cast<grundy_reply*>(this)); status != GRUNDY_OK) [[unlikely]] {
      raise(status);
    }
    step_count.spent += 20 + 2 * static_cast<Steps>(size);  // for the game to write them, and the host to read
    return {words, size};
  }

 private:
  [[noreturn, gnu::noinline]] void raise(int status) {
    const bool known = status == GRUNDY_LIMIT || status == GRUNDY_INTERRUPTED;
    throw Error(message_.empty() ? "the game failed without a message" : std::exchange(message_, {}),
                known ? static_cast<Error::Kind>(status) : Error::Kind::bad_input);
  }

  static int on_reserve(grundy_reply* base, std::size_t wanted) noexcept {
    auto& reply = static_cast<Reply&>(*base);
    try {
      reply.storage_.budget().poll();
      reply.storage_.make_room(wanted);
    } catch (const Error& error) {
      reply.message_ = error.what();
      return static_cast<int>(error.kind());
    }
    reply.words = reply.storage_.data();
    reply.capacity = reply.storage_.size();
    return GRUNDY_OK;
  }
  static void on_fail(grundy_reply* base, const char* message) noexcept {
    static_cast<Reply&>(*base).message_ = message;
  }

  Buffer<std::int64_t> storage_;
  std::string message_;
};

/// Reads words that follow their length, and advances past them.
inline Words take_words(const std::int64_t*& next) {
  const Words words(next + 1, static_cast<std::size_t>(*next));
  next += words.size() + 1;
  return words;
}

/// Reads a count and so many parts.
inline std::vector<Position> take_parts(const std::int64_t*& next) {
  std::vector<Position> parts(static_cast<std::size_t>(*next++));
  for (Position& part : parts) part = owned(take_words(next));
  return parts;
}

/// A move with the parts that it leaves, as the game's `play` gave them.
struct MoveView {
  Words move;
  std::int64_t score;
  const std::int64_t* result;
  const std::int64_t* end;

  std::vector<Position> parts() const {
    const std::int64_t* next = result;
    return take_parts(next);
  }
};

/// Calls `visit` for each record in the reply to a `moves` query.
template <class Visit>
void each_move(Words reply, Visit visit) {
  for (const std::int64_t* next = reply.data(); next != reply.data() + reply.size();) {
    const Words move = take_words(next);
    const std::int64_t score = *next++;
    const std::int64_t* const result = next;
    for (std::int64_t left = *next++; left > 0; --left) take_words(next);
    visit(MoveView{move, score, result, next});
  }
}

/// The reply to an `options` query.
struct Options {
  Words words;
  std::size_t flat_width;  // not 0 if every option is one bare state of this width

  /// Calls `part(words)` for each part of an option and then `done()`, until `done` returns false.
  template <class Part, class Done>
  void each(Part part, Done done) const {
    const std::int64_t* const end = words.data() + words.size();
    for (const std::int64_t* next = words.data(); next != end;) {
      if (flat_width != 0) {
        part(Words(next, flat_width));
        next += flat_width;
      } else {
        for (std::int64_t left = *next++; left > 0; --left) part(take_words(next));
      }
      if (!done()) return;
    }
  }
};

}  // namespace grundy::detail
