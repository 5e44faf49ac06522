// The game's side of a query: writing the reply, and turning exceptions into a status.
#pragma once

#include <grundy/table.h>

#include <boost/core/noncopyable.hpp>
#include <grundy/detail/vocabulary.hpp>
#include <new>

namespace grundy::detail {

/// A position may have this many moves, which turns a runaway range into an error.
inline constexpr std::size_t max_moves = std::size_t{1} << 24;

[[noreturn]] inline void too_many_moves() {
  throw Error("a position has more than " + std::to_string(max_moves) + " moves, which is the limit",
              Error::Kind::limit);
}

/// Appends words to a reply, which gets its size when the writer goes.
class Writer : boost::noncopyable {
 public:
  explicit Writer(grundy_reply* reply)
      : reply_(reply), next_(reply->words + reply->size), end_(reply->words + reply->capacity) {}
  ~Writer() { reply_->size = size(); }

  /// The host refused more room, and has recorded why.
  struct Refused {
    int status;
  };

  void operator()(std::int64_t word) { *claim(1) = word; }

  /// Appends `count` words for the caller to fill.
  std::int64_t* claim(std::size_t count) {
    if (static_cast<std::size_t>(end_ - next_) < count) [[unlikely]] {
      next_ = grow(reply_, size(), count);
      end_ = reply_->words + reply_->capacity;
    }
    return std::exchange(next_, next_ + count);
  }

  std::size_t size() const { return static_cast<std::size_t>(next_ - reply_->words); }
  void clear() { next_ = reply_->words; }
  std::int64_t& at(std::size_t index) { return reply_->words[index]; }

 private:
  [[gnu::noinline]] static std::int64_t* grow(grundy_reply* reply, std::size_t size, std::size_t more) {
    reply->size = size;
    if (const int status = reply->reserve(reply, size + more); status != GRUNDY_OK) throw Refused{status};
    return reply->words + size;
  }

  grundy_reply* reply_;
  std::int64_t* next_;
  std::int64_t* end_;
};

/// The status for the exception in flight, whose message goes into the reply.
inline int report_exception(grundy_reply* reply) noexcept {
  try {
    throw;
  } catch (const Writer::Refused& refused) {
    return refused.status;
  } catch (const Error& error) {
    reply->fail(reply, error.what());
    return static_cast<int>(error.kind());
  } catch (const std::bad_alloc&) {
    reply->fail(reply, "the game ran out of memory");
    return GRUNDY_LIMIT;
  } catch (const std::exception& error) {
    reply->fail(reply, (std::string("the game threw an exception: ") + error.what()).c_str());
  } catch (...) {
    reply->fail(reply, "the game threw an exception that is no std::exception");
  }
  return GRUNDY_BAD_INPUT;
}

/// Makes a `grundy_query` of `Answer(game, input, writer)`.
template <class G, auto Answer>
int query(const void* game, const std::int64_t* input, std::size_t /*size*/, grundy_reply* reply) noexcept {
  try {
    Writer out(reply);
    Answer(*static_cast<const G*>(game), input, out);
    return GRUNDY_OK;
  } catch (...) {
    return report_exception(reply);
  }
}

inline void write_heap_rules(const HeapRules& rules, Writer& out) {
  for (const bool flag : {rules.any_other_take, rules.unequal, rules.finite}) out(flag ? 1 : 0);
  for (const HeapRules::Take& take : rules.takes) {
    out(take.count);
    out(take.digit);
  }
}

}  // namespace grundy::detail
