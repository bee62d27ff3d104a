// fill and cast.
#include <algorithm>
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

// math::convert() from float to an integer, which the compiler does not vectorise.
template <class To>
void truncate(const float* in, To* out, size_t count) {
  const Tag<To> integers;
  const hn::Rebind<float, Tag<To>> floats;
  size_t i = 0;
  for (; i + kLanes<To> <= count; i += kLanes<To>) {
    const auto v = hn::LoadU(floats, in + i), number = hn::IfThenZeroElse(hn::IsNaN(v), v);
    if constexpr (sizeof(To) == sizeof(float)) {
      store(hn::ConvertTo(integers, number), out + i);
    } else {
      store(hn::PromoteTo(integers, number), out + i);
    }
  }
  for (; i < count; ++i) out[i] = math::convert<To>(in[i]);
}

// Whether a float holds each of the integers exactly.
template <class T>
bool fit_floats(const T* in, size_t count) {
  constexpr int kDigits = std::numeric_limits<float>::digits;
  constexpr Signless<T> kOffset = std::is_signed_v<T> ? 1 << (kDigits - 1) : 0;
  Signless<T> bits = 0;
  for (size_t i = 0; i < count; ++i) bits |= static_cast<Signless<T>>(in[i]) + kOffset;
  return bits >> kDigits == 0;
}

template <class From, class To>
[[gnu::noinline]] void convert(const Stored<From>* __restrict in, To* __restrict out, size_t count) {
  if constexpr (std::is_same_v<From, float> && std::is_same_v<To, hwy::bfloat16_t>) {
    for_vectors<To>(count, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
      const Floats v = load(in + i, used);
      store(hn::IfThenElse(hn::IsNaN(v), splat(std::numeric_limits<float>::quiet_NaN()), v), out + i, used);
    });
  } else if constexpr ((kIsHalf<From> || kIsHalf<To>) && std::is_same_v<Wide<From>, Wide<To>>) {
    copy_elements(in, out, count);
  } else if constexpr (kIsHalf<From> || kIsHalf<To>) {
    constexpr size_t kChunk = 1024;
    alignas(kCacheLine) float chunk[kChunk];
    for (size_t i = 0; i < count; i += kChunk) {
      const size_t size = std::min(kChunk, count - i);
      convert<From, float>(in + i, chunk, size);
      // Integers that a float must round are past float16's range anyway.
      if constexpr (std::is_same_v<To, hwy::bfloat16_t> && sizeof(From) >= sizeof(float)) {
        if (!fit_floats(in + i, size)) std::transform(in + i, in + i + size, chunk, math::round_to_odd<From>);
      }
      convert<float, To>(chunk, out + i, size);
    }
  } else if constexpr (std::is_same_v<From, float> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    truncate(in, out, count);
  } else {
    for (size_t i = 0; i < count; ++i) out[i] = math::convert<To>(static_cast<From>(in[i]));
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
