#include "kernels/heap/simd.hpp"

#include <algorithm>
#include <array>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/heap/simd.cpp"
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

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
/// A lane is a heap, and each of the sums holds 32 of its values. On these targets a shift by 32 or more gives 0, so
/// every option can be offered to every sum.
template <std::size_t Words, class T>
HWY_INLINE void mark_words(const T* here, const Marking& job, std::uint64_t* seen) {
  const hn::ScalableTag<std::uint32_t> d;
  using Vector = hn::Vec<decltype(d)>;
  const auto options = [&](const Term& term) HWY_ATTR {
    return hn::Xor(hn::PromoteTo(d, hn::LoadU(hn::Rebind<T, decltype(d)>(), here - term.offset)),
                   hn::Set(d, static_cast<std::uint32_t>(term.value)));
  };
  std::array<Vector, 2 * Words> sums;
  sums.fill(hn::Zero(d));
  const std::span<const Term> terms = job.terms;
  for (std::size_t i = 0; i < terms.size(); i += 2) {
    const Vector one = options(terms[i]);
    const Vector other = options(terms[std::min(i + 1, terms.size() - 1)]);
#pragma GCC unroll 16
    for (std::uint32_t k = 0; k < sums.size(); ++k) {
      const auto bit = [&](Vector values) HWY_ATTR { return hn::Set(d, 1) << hn::Xor(values, hn::Set(d, 32 * k)); };
      sums[k] = hn::Or3(sums[k], bit(one), bit(other));
    }
  }
  std::array<std::array<std::uint32_t, HWY_LANES(std::uint32_t)>, 2 * Words> halves;
#pragma GCC unroll 16
  for (std::size_t k = 0; k < sums.size(); ++k) hn::StoreU(sums[k], d, halves[k].data());
  for (std::size_t lane = 0, stride = job.stride; lane < hn::Lanes(d); ++lane) {
    for (std::size_t word = 0; word < Words; ++word)
      seen[lane * stride + word] |= halves[2 * word][lane] | std::uint64_t{halves[2 * word + 1][lane]} << 32;
  }
}

/// With more sums than lanes, a store for each option is quicker.
std::size_t most_vector_words() { return HWY_LANES(std::uint32_t) / 2; }

template <std::size_t Words = 1>
HWY_INLINE void mark_all(const Marking& job) {
  if constexpr (Words < HWY_LANES(std::uint32_t) / 2) {
    if (job.words > Words) return mark_all<Words + 1>(job);
  }
  for (std::size_t n = 0; n < job.heaps; n += HWY_LANES(std::uint32_t)) {
    std::uint64_t* const seen = job.seen + n * job.stride;
    job.width == 1 ? mark_words<Words>(static_cast<const std::uint8_t*>(job.here) + n, job, seen)
                   : mark_words<Words>(static_cast<const std::uint16_t*>(job.here) + n, job, seen);
  }
}

void mark_in_vectors(const Marking& job) { mark_all(job); }
#else
std::size_t most_vector_words() { return 0; }
void mark_in_vectors(const Marking& /*job*/) {}
#endif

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
HWY_INLINE auto split_values(const T* g, std::size_t total, std::size_t a) {
  const hn::ScalableTag<T> d;
  return hn::Xor(hn::LoadU(d, g + a), reversed(d, hn::LoadU(d, g + (total - a + 1 - hn::Lanes(d)))));
}

/// Without a branch on whether a value is found, which could not be predicted.
template <class T, class... Vectors>
HWY_INLINE std::size_t drop_among(T* values, std::size_t count, Vectors... found) {
  const hn::ScalableTag<T> d;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto wanted = hn::Set(d, values[i]);
    auto misses = hn::Eq(wanted, wanted);
    ((misses = hn::And(misses, hn::Ne(found, wanted))), ...);
    values[kept] = values[i];
    kept += hn::AllTrue(d, misses) ? 1 : 0;
  }
  return kept;
}

/// Forming the splits costs more than comparing, so each group of them is compared with all the values.
template <class T>
HWY_INLINE std::size_t drop_all(const T* g, Splits splits, T* values, std::size_t count) {
  const std::size_t lanes = hn::Lanes(hn::ScalableTag<T>());
  const std::size_t total = splits.total;
  const std::size_t end = splits.last + 1;
  std::size_t a = splits.first;
  if (sizeof(T) == 1 && a + lanes <= end) {  // where values are few, they are mostly found at once
    count = drop_among(values, count, split_values(g, total, a));
    a += lanes;
  }
  for (; count != 0 && a + 8 * lanes <= end; a += 8 * lanes) {
    count = drop_among(values, count, split_values(g, total, a), split_values(g, total, a + lanes),
                       split_values(g, total, a + 2 * lanes), split_values(g, total, a + 3 * lanes),
                       split_values(g, total, a + 4 * lanes), split_values(g, total, a + 5 * lanes),
                       split_values(g, total, a + 6 * lanes), split_values(g, total, a + 7 * lanes));
  }
  if (splits.first + lanes <= end) {  // the last vector overlaps the one before
    for (; count != 0 && a < end; a += lanes)
      count = drop_among(values, count, split_values(g, total, std::min(a, end - lanes)));
  }
  for (; count != 0 && a < end; ++a)
    count = static_cast<std::size_t>(std::remove(values, values + count, static_cast<T>(g[a] ^ g[total - a])) - values);
  return count;
}

std::size_t drop_by_width(std::size_t width, const void* g, Splits splits, void* values, std::size_t count) {
  if (width == 1)
    return drop_all(static_cast<const std::uint8_t*>(g), splits, static_cast<std::uint8_t*>(values), count);
  if (width == 2)
    return drop_all(static_cast<const std::uint16_t*>(g), splits, static_cast<std::uint16_t*>(values), count);
  if (width == 4)
    return drop_all(static_cast<const std::uint32_t*>(g), splits, static_cast<std::uint32_t*>(values), count);
  return drop_all(static_cast<const std::uint64_t*>(g), splits, static_cast<std::uint64_t*>(values), count);
}

}  // namespace
}  // namespace grundy::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy::kernels {

HWY_EXPORT(or_words);
HWY_EXPORT(pack_marks);
HWY_EXPORT(most_vector_words);
HWY_EXPORT(mark_in_vectors);
HWY_EXPORT(drop_by_width);

void or_words(std::uint64_t* into, const std::uint64_t* from, std::size_t words) {
  HWY_DYNAMIC_DISPATCH(or_words)(into, from, words);
}
void pack_marks(std::uint8_t* marks, std::uint64_t* bits, std::size_t words) {
  HWY_DYNAMIC_DISPATCH(pack_marks)(marks, bits, words);
}

std::size_t most_vector_words() { return HWY_DYNAMIC_DISPATCH(most_vector_words)(); }
void mark_in_vectors(const Marking& job) { HWY_DYNAMIC_DISPATCH(mark_in_vectors)(job); }

template <class T>
std::size_t drop_split_values(const T* g, Splits splits, T* values, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(drop_by_width)(sizeof(T), g, splits, values, count);
}

template std::size_t drop_split_values(const std::uint8_t*, Splits, std::uint8_t*, std::size_t);
template std::size_t drop_split_values(const std::uint16_t*, Splits, std::uint16_t*, std::size_t);
template std::size_t drop_split_values(const std::uint32_t*, Splits, std::uint32_t*, std::size_t);
template std::size_t drop_split_values(const std::uint64_t*, Splits, std::uint64_t*, std::size_t);

}  // namespace grundy::kernels
#endif
