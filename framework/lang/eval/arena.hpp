// Where the lists of a formula in progress are kept. Space is handed out and taken back like a stack, and is
// charged to the budget, so once a game has warmed up no move allocates.
#pragma once

#include "lang/eval/list.hpp"

namespace grundy::lang {

/// An error of a function on lists, which the evaluator will locate in the formula.
class Unplaced : public Error {
 public:
  using Error::Error;
};

[[noreturn]] void too_many_elements();

/// How many elements are stored, at all levels. It throws past the limit.
Int stored_size(const View& list);

class Arena {
 public:
  struct Mark {
    std::size_t block = 0;
    std::size_t used = 0;
  };

  /// Takes back, at its end, all that was handed out during its life.
  class Frame : boost::noncopyable {
   public:
    explicit Frame(Arena& arena) : arena_(&arena), mark_(arena.mark()) {}
    ~Frame() { arena_->release(mark_); }

   private:
    Arena* arena_;
    Mark mark_;
  };

  /// Collects a list whose length is not known in advance. Only the newest builder may grow.
  template <class Element>
  class Builder : boost::noncopyable {
   public:
    explicit Builder(Arena& arena) : arena_(&arena), start_(arena.pending_size_) {}
    ~Builder() { arena_->pending_size_ = start_; }

    void push(const Element& element) {
      if constexpr (std::is_same_v<Element, View>) stored_ += stored_size(element);
      if (++stored_ > View::max_stored) too_many_elements();
      const std::size_t at = start_ + static_cast<std::size_t>(size_++) * sizeof(Element);
      arena_->pending_size_ = at + sizeof(Element);
      arena_->pending_.make_room(arena_->pending_size_);
      std::memcpy(&arena_->pending_[at], &element, sizeof(Element));
    }
    View finish() {
      if (size_ == 0) return {};
      auto* const elements = arena_->allocate<Element>(size_);
      std::memcpy(static_cast<void*>(elements), &arena_->pending_[start_],
                  static_cast<std::size_t>(size_) * sizeof(Element));
      return {elements, size_};
    }

   private:
    Arena* arena_;
    std::size_t start_;
    Int size_ = 0;
    Int stored_ = 0;
  };

  explicit Arena(Budget& budget) : pending_(budget) {}

  Budget& budget() const { return pending_.budget(); }
  Mark mark() const { return top_; }
  void release(Mark mark) { top_ = mark; }

  /// Room for `count` numbers or views.
  template <class Element>
  Element* allocate(Int count) {
    if (count > View::max_stored) too_many_elements();
    const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(Element);
    if (top_.block >= blocks_.size() || top_.used + bytes > blocks_[top_.block].size()) next_block(bytes);
    void* const room = blocks_[top_.block].data() + std::exchange(top_.used, top_.used + bytes);
    return static_cast<Element*>(room);
  }
  /// With all its levels.
  View copy(const View& list);

 private:
  void next_block(std::size_t bytes);

  std::vector<Buffer<std::byte>> blocks_;
  Mark top_;
  Buffer<std::byte> pending_;  // the elements of the builders
  std::size_t pending_size_ = 0;
};

}  // namespace grundy::lang
