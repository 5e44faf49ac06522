// Serial numbers for Python objects, which are told apart as the keys of a dict are. A dict would cost a look-up four
// cache misses in a row. Here it is two, and the first can be started early.
#pragma once

#include <nanobind/nanobind.h>

#include <grundy/detail/buffer.hpp>

namespace grundy::python {

namespace nb = nanobind;

/// Its members need the GIL.
class Serials {
 public:
  explicit Serials(std::size_t memory) : budget_(memory), slots_(budget_, std::size_t{1} << first_bits) {}

  std::size_t size() const { return objects_.size(); }
  const nb::object& operator[](std::size_t serial) const { return objects_[serial]; }

  /// For a look-up that is soon to come.
  std::uint32_t hash_of(nb::handle object) const {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const auto hash = static_cast<std::uint32_t>(static_cast<std::uint64_t>(nb::hash(object)) * golden_ratio >> 32);
    __builtin_prefetch(&slots_[hash >> shift_]);
    return hash;
  }

  std::size_t of(nb::handle object, std::uint32_t hash) {
    std::size_t place = hash >> shift_;
    for (; slots_[place].object != nullptr; place = (place + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[place];
      const int equal = slot.hash == hash ? PyObject_RichCompareBool(slot.object, object.ptr(), Py_EQ) : 0;
      if (equal < 0) throw nb::python_error();
      if (equal != 0) return slot.serial;
    }
    if (size() == INT32_MAX) throw Error("a Python game may have at most 2^31 positions", Error::Kind::limit);
    if (2 * size() >= slots_.size()) {
      grow();
      return of(object, hash);
    }
    constexpr std::size_t bookkeeping = 48;  // its place in `objects_` and the slack there, and the collector's header
    budget_.charge(bookkeeping + nb::cast<std::size_t>(object.type().attr(size_of_)(object)));
    objects_.push_back(nb::borrow(object));
    slots_[place] = {object.ptr(), hash, static_cast<std::uint32_t>(size() - 1)};
    return size() - 1;
  }

 private:
  static constexpr int first_bits = 6;
  struct Slot {
    PyObject* object;
    std::uint32_t hash;
    std::uint32_t serial;
  };

  void grow() {
    detail::Buffer<Slot> grown(budget_, 2 * slots_.size());
    --shift_;
    for (const Slot& slot : std::span(slots_.data(), slots_.size())) {
      if (slot.object == nullptr) continue;
      std::size_t place = slot.hash >> shift_;
      while (grown[place].object != nullptr) place = (place + 1) & (grown.size() - 1);
      grown[place] = slot;
    }
    slots_ = std::move(grown);
  }

  detail::Budget budget_;
  std::vector<nb::object> objects_;
  detail::Buffer<Slot> slots_;  // at most half full
  int shift_ = 32 - first_bits;
  nb::object size_of_ = nb::steal(PyUnicode_InternFromString("__sizeof__"));
};

}  // namespace grundy::python
