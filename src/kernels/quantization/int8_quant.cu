#include "quantization/int8_quant.cuh"

#include "kernels/reduction/resident.cuh"
#include "math/tensor/int8.hpp"

namespace hpc::quantization {
namespace {

using namespace detail;
using lux::math::kInt8Limit;

// Magnitudes are ordered as their bits are, with NaN on top.
struct LargestBits {
  using Value = uint32_t;
  __device__ static Value identity() { return 0; }
  __device__ static Value merge(Value a, Value b) { return max(a, b); }
};

template <class T, int Packs>
__device__ uint32_t largest_magnitude(const Pack<T> (&packs)[Packs]) {
  constexpr int N = kPack<T>;
  const auto bits = [](float value) { return __float_as_uint(value) & INT32_MAX; };
  if constexpr (Float16<T>) {
    using Pair = std::conditional_t<std::same_as<T, __half>, __half2, __nv_bfloat162>;
    Pair largest{};
#pragma unroll
    for (const Pack<T>& pack : packs) {
      Pair pairs[N / 2];
      memcpy(pairs, &pack, sizeof(pack));
#pragma unroll
      for (const Pair pair : pairs) largest = __hmax2_nan(largest, __habs2(pair));
    }
    return max(bits(widen(largest.x)), bits(widen(largest.y)));
  } else {
    return merge_pairwise<LargestBits, Packs * N>([&](int v) { return bits(packs[v / N][v % N]); });
  }
}

// Divides as `/` does, in a few instructions: one reciprocal serves the row, and the remainder corrects each
// product (Markstein, 1990). A tiny scale is lifted, with its dividends, so that no remainder underflows.
// Only such a scale can be so coarse that a quotient passes the limit.
class Quantizer {
 public:
  __device__ explicit Quantizer(float scale)
      : tiny_(scale < 1 / kLift), divisor_(tiny_ ? scale * kLift : scale), reciprocal_(1 / divisor_) {}

  template <class T>
  __device__ Pack<int8_t, kPack<T>> operator()(const Pack<T>& values) const {
    using Levels = Pack<int8_t, kPack<T>>;
    if (!tiny_) return Levels::of([&](int i) { return static_cast<int8_t>(level(values.wide(i))); });
    return Levels::of([&](int i) {
      return static_cast<int8_t>(min(max(level(values.wide(i) * kLift), -kInt8Limit), kInt8Limit));
    });
  }

 private:
  static constexpr float kLift = 0x1p64F;

  // The quotient is NaN if the scale is not finite, and that converts to 0.
  __device__ int level(float dividend) const {
    const float estimate = dividend * reciprocal_;
    const float quotient = fmaf(fmaf(-estimate, divisor_, dividend), reciprocal_, estimate);
    return __float2int_rz(quotient + copysignf(lux::math::kBelowHalf, dividend));
  }

  bool tiny_;
  float divisor_, reciprocal_;
};

template <class T, class Rows>
constexpr int kRegisters = !Float16<T>      ? kRowRegisters
                           : Rows::kAligned ? 40
                                            : 48;

template <class T, class Rows>
__global__ __maxnreg__((kRegisters<T, Rows>)) void quantize_kernel(Rows tiling, RowMerge<LargestBits> merge,
                                                                   const T* input, int8_t* output,
                                                                   float* scales) {
  const auto part = tiling.begin(merge, input);
  Pack<T> packs[Rows::kPacks];
  part.load(input, packs);
  const auto bits = merge([&] {
    const uint32_t of_group = merge_group<LargestBits>(largest_magnitude(packs));
    tiling.look_ahead(part, merge, input);
    return of_group;
  });
  if (!bits) return;
  const float scale = lux::math::int8_scale(__uint_as_float(*bits));
  if (part.column == 0 && part.has(0)) scales[part.row] = scale;
  const Quantizer quantize(scale);
#pragma unroll
  for (int p = 0; p < Rows::kPacks; ++p) {
    packs[p].keep_packed();
    part.store(output, p, quantize(packs[p]));
  }
}

template <class T>
using DequantizedRows = RowTiling<T, 4 * kPack<T>, kBlock>;

template <class T>
__global__ __launch_bounds__(kBlock) void dequantize_kernel(const int8_t* input, const float* scales,
                                                            T* output, DequantizedRows<T> tiling) {
  const auto part = tiling.mine();
  if (threadIdx.x == 0) prefetch_range(input + part.offset, part.left);
  await_stream();
  Pack<int8_t, kPack<T>> packs[DequantizedRows<T>::kPacks];
  part.load(input, packs);
  const float scale = scales[part.row];
#pragma unroll
  for (int p = 0; p < DequantizedRows<T>::kPacks; ++p) {
    part.store(output, p, Pack<T>::of([&](int i) { return packs[p][i] * scale; }));
  }
}

Axis checked_rows(const char* function, const void* input, const void* output, const float* scale,
                  int64_t rows, int64_t cols) {
  const Arguments check(function);
  check.pointer("input", input);
  check.pointer("output", output);
  check.pointer("scale", scale);
  const Axis axis{rows, cols, 1};
  check.sizes("rows by cols", axis);
  return axis;
}

}  // namespace

template <Float T>
void quantize_int8(const T* input, int8_t* output, float* scale, int64_t rows, int64_t cols,
                   cudaStream_t stream, const Allocator& allocator) {
  const Axis axis = checked_rows("quantize_int8", input, output, scale, rows, cols);
  with_resident_rows<T>(axis, {input, output}, [&]<class Rows>(Rows tiling) {
    tiling.launch(quantize_kernel<T, Rows>, stream, allocator, input, output, scale);
  });
}

template <Float T>
void dequantize_int8(const int8_t* input, const float* scale, T* output, int64_t rows, int64_t cols,
                     cudaStream_t stream) {
  const DequantizedRows<T> tiling(checked_rows("dequantize_int8", input, output, scale, rows, cols));
  enqueue(dequantize_kernel<T>, {tiling.grid(), tiling.block()}, stream, input, scale, output, tiling);
}

#define HPC_INT8(T)                                                                                         \
  template void quantize_int8(const T*, int8_t*, float*, int64_t, int64_t, cudaStream_t, const Allocator&); \
  template void dequantize_int8<T>(const int8_t*, const float*, T*, int64_t, int64_t, cudaStream_t);
HPC_EACH_FLOAT(HPC_INT8)

}  // namespace hpc::quantization
