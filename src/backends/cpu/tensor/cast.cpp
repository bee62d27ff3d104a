// fill and cast.
#include <algorithm>
#include <bit>
#include <limits>

#include "backends/cpu/tensor/elements.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "math/tensor/scalar.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

// A bool is read as a byte, since the caller's data may have other values than 0 and 1.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

// Most values need none of the rules of math::convert(), which are slow. So each chunk is first converted
// without them, by a function that tells whether that was right.
constexpr size_t kChunk = 256;

template <class T>
LUX_INLINE void prefetch_next_chunk(const T* chunk) {
  const Prefetcher<kChunk * sizeof(T)> prefetch;
  for (size_t i = 0; prefetch.helps && i < kChunk; i += kCacheLine / sizeof(T)) prefetch(chunk + i);
}

// Right for values in the range of an int32_t that To can hold.
template <class From, class To>
bool quickly_to_integers(const From* in, To* out) {
  const Tag<To> tag;
  Vector<uint32_t> largest = splat(0U);
  for (size_t i = 0; i < kChunk; i += kLanes<From>) {
    const Floats v = load(in + i);
    largest = hn::Max(largest, hn::BitCast(Tag<uint32_t>{}, std::is_signed_v<To> ? hn::Abs(v) : v));
    const auto integers = hn::ConvertInRangeTo(Tag<int32_t>{}, v);
    if constexpr (sizeof(To) == sizeof(int32_t)) {
      store(hn::BitCast(tag, integers), out + i);
    } else {
      store(hn::BitCast(tag, hn::PromoteLowerTo(Tag<int64_t>{}, integers)), out + i);
      store(hn::BitCast(tag, hn::PromoteUpperTo(Tag<int64_t>{}, integers)), out + i + kLanes<To>);
    }
  }
  return hn::AllTrue(Tag<uint32_t>{}, largest < splat(std::bit_cast<uint32_t>(0x1p31F)));
}

// Right for values that a float holds exactly.
template <class T>
bool quickly_to_floats(const T* in, float* out) {
  constexpr int kDigits = std::numeric_limits<float>::digits;
  constexpr Signless<T> kOffset = std::is_signed_v<T> ? 1 << (kDigits - 1) : 0;
  Signless<T> bits = 0;
  for (size_t i = 0; i < kChunk; ++i) {
    out[i] = static_cast<float>(static_cast<int32_t>(in[i]));
    bits |= static_cast<Signless<T>>(in[i]) + kOffset;
  }
  return bits >> kDigits == 0;
}

template <class From, class To>
void truncate_floats(const From* in, To* out, size_t count) {
  for (size_t i = 0; i < count; i += kChunk) {
    const size_t size = std::min(kChunk, count - i);
    prefetch_next_chunk(out + i);
    if (size == kChunk && quickly_to_integers(in + i, out + i)) continue;
    for (size_t j = i; j < i + size; ++j) out[j] = math::convert<To>(hwy::ConvertScalarTo<float>(in[j]));
  }
}

template <class From, class To>
void round_integers(const From* in, To* out, size_t count) {
  alignas(kCacheLine) float chunk[kChunk];
  for (size_t i = 0; i < count; i += kChunk) {
    const size_t size = std::min(kChunk, count - i);
    prefetch_next_chunk(in + i);  // The reads pause while a chunk is stored.
    if (size < kChunk || !quickly_to_floats(in + i, chunk)) {
      // For float16 the nearest float will do: integers that it rounds overflow anyway.
      for (size_t j = 0; j < size; ++j) {
        chunk[j] = std::is_same_v<To, hwy::bfloat16_t> ? math::round_to_odd(in[i + j])
                                                       : math::convert<float>(in[i + j]);
      }
    }
    copy_elements(chunk, out + i, size);
  }
}

template <class From, class To>
void convert(const Stored<From>* __restrict in, To* __restrict out, size_t count) {
  constexpr bool kFromFloat = !std::is_integral_v<From>, kToFloat = !std::is_integral_v<To>;
  if constexpr (std::is_same_v<From, bool> && kIsHalf<To>) {
    const auto one = hwy::BitCastScalar<uint16_t>(hwy::ConvertScalarTo<To>(1.0F));
    for (size_t i = 0; i < count; ++i) out[i] = To::FromBits(in[i] != 0 ? one : 0);
  } else if constexpr (kIsHalf<From> && std::is_same_v<To, bool>) {
    for (size_t i = 0; i < count; ++i) out[i] = (hwy::BitCastScalar<uint16_t>(in[i]) & 0x7fff) != 0;
  } else if constexpr (kFromFloat && std::is_same_v<To, hwy::bfloat16_t>) {
    generate(out, count,
             [&](size_t i, auto used) LUX_INLINE_LAMBDA { return storable<To>(load(in + i, used)); });
  } else if constexpr (kFromFloat && kToFloat) {
    copy_elements(in, out, count);
  } else if constexpr (kFromFloat && !std::is_same_v<To, bool>) {
    truncate_floats(in, out, count);
  } else if constexpr (kIsHalf<To>) {
    round_integers(in, out, count);
  } else {
    for (size_t first = 0; first < count; first += kChunk) {
      prefetch_next_chunk(out + first);
      const size_t end = std::min(count, first + kChunk);
      for (size_t i = first; i < end; ++i) out[i] = math::convert<To>(static_cast<From>(in[i]));
    }
  }
}

}  // namespace

void cast(LuxQueue*, LuxDtype from, LuxDtype to, const void* in, void* out, int64_t count) {
  parallel_ranges(count, kGrain, [&](size_t begin, size_t end) {
    Types::all(from, [&]<class From>(std::type_identity<From>) {
      Types::all(to, [&]<class To>(std::type_identity<To>) {
        if constexpr (!std::is_same_v<From, To>) {
          convert<From>(static_cast<const Stored<From>*>(in) + begin, static_cast<To*>(out) + begin,
                        end - begin);
        }
      });
    });
  });
}

void fill(LuxQueue*, size_t element_size, uint64_t bits, void* out, int64_t count) {
  parallel_ranges(count, 2 * kGrain, [&](size_t begin, size_t end) {
    with_word(element_size, [&]<class T>(std::type_identity<T>) {
      std::fill(static_cast<T*>(out) + begin, static_cast<T*>(out) + end, static_cast<T>(bits));
    });
  });
}

}  // namespace lux::cpu::LUX_LEVEL
