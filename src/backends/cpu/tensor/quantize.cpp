#include <algorithm>
#include <bit>
#include <cmath>

#include "backends/cpu/tensor/elements.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "math/tensor/int8.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr Tag<int32_t> kInts;
constexpr hn::Rebind<int8_t, Tag<int32_t>> kBytes;  // one for each lane of Floats

// Magnitudes are ordered as their bits are, with NaN on top.
template <class T>
float largest_magnitude(const T* row, size_t length) {
  auto largest = hn::Zero(kInts);
  for_vectors<T>(length, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
    largest = hn::Max(largest, hn::BitCast(kInts, hn::Abs(load(row + i, used))));
  });
  return std::bit_cast<float>(hn::ReduceMax(kInts, largest));
}

template <class T>
float quantize_row(const T* row, int8_t* out, size_t length) {
  const float scale = math::int8_scale(largest_magnitude(row, length));
  if (!std::isfinite(scale)) {
    std::fill_n(out, length, 0);
    return scale;
  }
  for_vectors<T>(length, [&]<class Used>(size_t i, Used used) LUX_INLINE_LAMBDA {
    __builtin_prefetch(row + length + i);
    const Floats quotient = load(row + i, used) / splat(scale);
    const auto rounded =
        hn::ConvertInRangeTo(kInts, quotient + hn::CopySignToAbs(splat(math::kBelowHalf), quotient));
    const auto bytes = hn::DemoteTo(kBytes, hn::Max(rounded, splat(-math::kInt8Limit)));  // It saturates.
    if constexpr (std::is_same_v<Used, Whole>) {
      hn::StoreU(bytes, kBytes, out + i);
    } else {
      hn::StoreN(bytes, kBytes, out + i, used.count);
    }
  });
  return scale;
}

template <class T>
void dequantize_row(const int8_t* row, float scale, T* out, size_t length) {
  const Floats factor = storable<T>(splat(scale));
  const Prefetcher prefetch_ahead;
  for_vectors<T>(length, [&]<class Used>(size_t i, Used used) LUX_INLINE_LAMBDA {
    prefetch_ahead(out + i);
    hn::Vec<decltype(kBytes)> bytes;
    if constexpr (std::is_same_v<Used, Whole>) {
      bytes = hn::LoadU(kBytes, row + i);
    } else {
      bytes = hn::LoadN(kBytes, row + i, used.count);
    }
    store(hn::ConvertTo(Tag<float>{}, hn::PromoteTo(kInts, bytes)) * factor, out + i, used);
  });
}

}  // namespace

void quantize_int8(LuxQueue*, LuxDtype dtype, const void* in, int8_t* out, float* scale, int64_t rows,
                   int64_t length) {
  Types::floats(dtype, [&]<class T>(std::type_identity<T>) {
    parallel_rows(rows, length, [&](size_t row) {
      scale[row] = quantize_row(static_cast<const T*>(in) + row * length, out + row * length, length);
    });
  });
}

void dequantize_int8(LuxQueue*, LuxDtype dtype, const int8_t* in, const float* scale, void* out, int64_t rows,
                     int64_t length) {
  Types::floats(dtype, [&]<class T>(std::type_identity<T>) {
    parallel_rows(rows, length, [&](size_t row) {
      dequantize_row(in + row * length, scale[row], static_cast<T*>(out) + row * length, length);
    });
  });
}

}  // namespace lux::cpu::LUX_LEVEL
