#include "kernels/simd.hpp"

#include <cstring>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace grundy::kernels::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

void or_words(std::uint64_t* into, const std::uint64_t* from, std::size_t words) {
  const hn::CappedTag<std::uint64_t, 8> d;
  for (std::size_t i = 0; i < words; i += hn::Lanes(d)) {
    hn::StoreU(hn::Or(hn::LoadU(d, into + i), hn::LoadU(d, from + i)), d, into + i);
  }
}

void pack_marks(std::uint8_t* marks, std::uint64_t* bits, std::size_t words) {
  const hn::CappedTag<std::uint8_t, 64> d;
  for (std::size_t word = 0; word < words; ++word, marks += 64) {
    bits[word] = 0;
    for (std::size_t i = 0; i < 64; i += hn::Lanes(d)) {
      std::uint64_t piece = 0;
      hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, marks + i), hn::Zero(d)), reinterpret_cast<std::uint8_t*>(&piece));
      hn::StoreU(hn::Zero(d), d, marks + i);
      bits[word] |= piece << i;
    }
  }
}

template <class D, class V>
HWY_INLINE V reversed([[maybe_unused]] D d, V lanes) {
#if HWY_TARGET == HWY_SCALAR
  return lanes;
#else
  if constexpr (sizeof(hn::TFromD<D>) == 1) {  // Highway 1.0 does not reverse bytes
    const hn::Repartition<std::uint16_t, D> pairs;
    const auto turned = hn::Reverse(pairs, hn::BitCast(pairs, lanes));
    return hn::BitCast(d, hn::Or(hn::ShiftLeft<8>(turned), hn::ShiftRight<8>(turned)));
  } else {
    return hn::Reverse(d, lanes);
  }
#endif
}

template <class T>
HWY_INLINE auto splits_match(const T* g, std::size_t total, std::size_t a, T value) {
  const hn::ScalableTag<T> d;
  const auto larger = reversed(d, hn::LoadU(d, g + (total - a + 1 - hn::Lanes(d))));
  return hn::Eq(hn::Xor(hn::LoadU(d, g + a), larger), hn::Set(d, value));
}

template <class T>
HWY_INLINE bool has_split(const T* g, std::size_t total, std::size_t last, T value) {
  const hn::ScalableTag<T> d;
  const std::size_t lanes = hn::Lanes(d);
  std::size_t a = 1;
  // One branch for four vectors: where it is taken cannot be predicted.
  for (; a + 4 * lanes <= last + 1; a += 4 * lanes) {
    const auto low = hn::Or(splits_match(g, total, a, value), splits_match(g, total, a + lanes, value));
    const auto high =
        hn::Or(splits_match(g, total, a + 2 * lanes, value), splits_match(g, total, a + 3 * lanes, value));
    if (!hn::AllFalse(d, hn::Or(low, high))) return true;
  }
  for (; a + lanes <= last + 1; a += lanes) {
    if (!hn::AllFalse(d, splits_match(g, total, a, value))) return true;
  }
  for (; a <= last; ++a) {
    if ((g[a] ^ g[total - a]) == value) return true;
  }
  return false;
}

bool has_split8(const std::uint8_t* g, std::size_t total, std::size_t last, std::uint8_t value) {
  return has_split(g, total, last, value);
}
bool has_split16(const std::uint16_t* g, std::size_t total, std::size_t last, std::uint16_t value) {
  return has_split(g, total, last, value);
}
bool has_split32(const std::uint32_t* g, std::size_t total, std::size_t last, std::uint32_t value) {
  return has_split(g, total, last, value);
}
bool has_split64(const std::uint64_t* g, std::size_t total, std::size_t last, std::uint64_t value) {
  return has_split(g, total, last, value);
}

}  // namespace
}  // namespace grundy::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy::kernels {

HWY_EXPORT(or_words);
HWY_EXPORT(pack_marks);
HWY_EXPORT(has_split8);
HWY_EXPORT(has_split16);
HWY_EXPORT(has_split32);
HWY_EXPORT(has_split64);

void or_words(std::uint64_t* into, const std::uint64_t* from, std::size_t words) {
  HWY_DYNAMIC_DISPATCH(or_words)(into, from, words);
}
void pack_marks(std::uint8_t* marks, std::uint64_t* bits, std::size_t words) {
  HWY_DYNAMIC_DISPATCH(pack_marks)(marks, bits, words);
}
bool has_split(const std::uint8_t* g, std::size_t total, std::size_t last, std::uint8_t value) {
  return HWY_DYNAMIC_DISPATCH(has_split8)(g, total, last, value);
}
bool has_split(const std::uint16_t* g, std::size_t total, std::size_t last, std::uint16_t value) {
  return HWY_DYNAMIC_DISPATCH(has_split16)(g, total, last, value);
}
bool has_split(const std::uint32_t* g, std::size_t total, std::size_t last, std::uint32_t value) {
  return HWY_DYNAMIC_DISPATCH(has_split32)(g, total, last, value);
}
bool has_split(const std::uint64_t* g, std::size_t total, std::size_t last, std::uint64_t value) {
  return HWY_DYNAMIC_DISPATCH(has_split64)(g, total, last, value);
}

}  // namespace grundy::kernels
#endif
