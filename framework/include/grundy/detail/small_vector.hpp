#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <utility>
#include <vector>

namespace grundy::detail {

/// A vector that allocates only past `InPlace` elements, for results that are built once per move.
template <class T, std::size_t InPlace>
class SmallVector {
 public:
  using value_type = T;

  // User-provided, so that `return {};` does not zero the unused elements.
  SmallVector() {}  // NOLINT(modernize-use-equals-default)
  SmallVector(std::initializer_list<T> values) {
    for (const T& value : values) push_back(value);
  }
  template <class U>
  SmallVector(const U* first, const U* last) : size_(static_cast<std::size_t>(last - first)) {
    if (size_ <= InPlace) {
      std::copy(first, last, near_.data());
    } else {
      far_.assign(first, last);
    }
  }
  SmallVector(const SmallVector& other) : SmallVector(other.begin(), other.end()) {}
  SmallVector(SmallVector&& other) noexcept { *this = std::move(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) *this = SmallVector(other);
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    size_ = std::exchange(other.size_, 0);
    far_ = std::exchange(other.far_, {});
    if (far_.empty()) std::move(other.near_.data(), other.near_.data() + size_, near_.data());
    return *this;
  }
  ~SmallVector() = default;

  static SmallVector unfilled(std::size_t size) {
    SmallVector vector;
    if (size > InPlace) vector.far_.resize(size);
    vector.size_ = size;
    return vector;
  }

  void push_back(T value) {
    if (far_.empty() && size_ < InPlace) {
      near_[size_] = std::move(value);
    } else {
      if (far_.empty()) far_.assign(near_.begin(), near_.end());
      far_.push_back(std::move(value));
    }
    ++size_;
  }
  void pop_back() {
    if (!far_.empty()) far_.pop_back();
    --size_;
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T* begin() const { return far_.empty() ? near_.data() : far_.data(); }
  const T* end() const { return begin() + size_; }
  T* begin() { return far_.empty() ? near_.data() : far_.data(); }
  T* end() { return begin() + size_; }
  const T& operator[](std::size_t index) const { return begin()[index]; }

 private:
  std::size_t size_ = 0;
  std::array<T, InPlace> near_;
  std::vector<T> far_;  // holds every element once it holds any
};

}  // namespace grundy::detail
