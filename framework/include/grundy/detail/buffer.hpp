// Arrays that are charged to a budget.
#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <grundy/detail/budget.hpp>
#include <span>

namespace grundy::detail {

/// An array of plain values that starts as zeros. It grows through realloc, which moves large blocks
/// without a copy, so growing never needs the old and the new size at once.
template <class T>
class Buffer {
 public:
  explicit Buffer(Budget& budget, std::size_t size = 0) : budget_(&budget) { grow_to(size); }
  Buffer(Buffer&& other) noexcept : budget_(other.budget_) { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(budget_, other.budget_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Buffer() {
    std::free(data_);
    budget_->refund(size_ * sizeof(T));
  }

  void grow_to(std::size_t size) {
    if (size <= size_) return;
    const std::size_t added = std::min(size - size_, SIZE_MAX / sizeof(T)) * sizeof(T);
    budget_->charge(added);
    void* const grown = data_ == nullptr ? std::calloc(size, sizeof(T)) : std::realloc(data_, size * sizeof(T));
    if (grown == nullptr) {
      budget_->refund(added);
      throw Error("the system refused more memory", Error::Kind::limit);
    }
    ask_for_huge_pages(grown, size * sizeof(T));
    if (size_ != 0) std::memset(static_cast<char*>(grown) + size_ * sizeof(T), 0, added);
    data_ = static_cast<T*>(grown);
    size_ = size;
  }

  /// Grows to at least `size`, with slack for amortised appending as far as the budget allows.
  void make_room(std::size_t size) {
    if (size > size_) grow_to(std::max(size, size_ + std::min(size_ / 2 + 16, budget_->room() / sizeof(T) / 2)));
  }

  std::size_t size() const { return size_; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  Budget& budget() const { return *budget_; }

 private:
  static void ask_for_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = 4096;
    constexpr std::size_t worthwhile = std::size_t{4} << 20;
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(block) % page;
    if (bytes >= worthwhile) madvise(static_cast<char*>(block) - lead, bytes + lead, MADV_HUGEPAGE);
#endif
  }

  Budget* budget_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// Unsigned numbers, each in the fewest bytes (1, 2, 4 or 8) that hold them all.
class NarrowArray {
 public:
  explicit NarrowArray(Budget& budget, std::size_t size = 0, std::size_t width = 1)
      : bytes_(budget, size * width), size_(size), width_(width) {}

  /// Calls `use` with a pointer to the numbers in their present type.
  template <class Use>
  [[gnu::always_inline]] decltype(auto) visit(Use use) const {
    const void* const data = bytes_.data();
    if (width_ == 1) return use(static_cast<const std::uint8_t*>(data));
    if (width_ == 2) return use(static_cast<const std::uint16_t*>(data));
    if (width_ == 4) return use(static_cast<const std::uint32_t*>(data));
    return use(static_cast<const std::uint64_t*>(data));
  }

  std::uint64_t operator[](std::size_t index) const {
    return visit([&](const auto* numbers) -> std::uint64_t { return numbers[index]; });
  }
  void set(std::size_t index, std::uint64_t number) {
    fit(number);
    visit([&]<class T>(const T* numbers) { const_cast<T*>(numbers)[index] = static_cast<T>(number); });
  }

  /// Widens until `number` would fit.
  void fit(std::uint64_t number) {
    while (width_ < sizeof(number) && number >> (8 * width_) != 0) widen();
  }
  void grow_to(std::size_t size) {
    bytes_.grow_to(std::min(size, SIZE_MAX / width_) * width_);
    size_ = std::max(size_, size);
  }

  std::size_t size() const { return size_; }
  std::size_t width() const { return width_; }
  void* data() { return bytes_.data(); }

 private:
  /// In place, from the back.
  [[gnu::noinline]] void widen() {
    bytes_.grow_to(size_ * width_ * 2);
    if (width_ == 1) spread<std::uint8_t, std::uint16_t>();
    if (width_ == 2) spread<std::uint16_t, std::uint32_t>();
    if (width_ == 4) spread<std::uint32_t, std::uint64_t>();
    width_ *= 2;
  }
  template <class Narrow, class Wide>
  void spread() {
    for (std::size_t i = size_; i-- > 0;) {
      Narrow narrow = 0;
      std::memcpy(&narrow, &bytes_[i * sizeof(Narrow)], sizeof(Narrow));
      const Wide wide = narrow;
      std::memcpy(&bytes_[i * sizeof(Wide)], &wide, sizeof(Wide));
    }
  }

  Buffer<unsigned char> bytes_;
  std::size_t size_;
  std::size_t width_;
};

}  // namespace grundy::detail
