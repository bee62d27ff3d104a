// A row that fits in registers is read once.
#include "quantization/int8_quant.cuh"

#include "kernels/reduction/fold.cuh"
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

struct MagnitudeBits {
  template <class T>
  __device__ uint32_t operator()(T element, int64_t = 0) const {
    return __float_as_uint(widen(element)) & INT32_MAX;
  }
};

// Divides as `/` does, in a few instructions: one reciprocal serves the row, and the remainder corrects each
// product (Markstein, 1990). A tiny scale is lifted, with its dividends, so that no remainder underflows.
class Quantizer {
 public:
  __device__ explicit Quantizer(float scale)
      : lift_(scale < 0x1p-64F ? 0x1p64F : 1), divisor_(scale * lift_), reciprocal_(1 / divisor_) {}

  // The quotient is NaN if the scale is not finite, and that converts to 0.
  __device__ int8_t operator()(float value) const {
    const float dividend = value * lift_, estimate = dividend * reciprocal_;
    const float quotient = fmaf(fmaf(-estimate, divisor_, dividend), reciprocal_, estimate);
    const int rounded = __float2int_rz(quotient + copysignf(lux::math::kBelowHalf, value));
    return static_cast<int8_t>(min(max(rounded, -kInt8Limit), kInt8Limit));
  }

 private:
  float lift_, divisor_, reciprocal_;
};

// `largest` is null if the rows are whole.
template <class T, class Rows>
__global__ __maxnreg__(Float16<T>&& Rows::kAligned ? 40 : kRowRegisters) void quantize_kernel(
    const T* input, int8_t* output, float* scales, Rows tiling, const uint32_t* largest) {
  constexpr int N = Rows::N;
  const auto part = tiling.begin(input);
  Pack<T> packs[Rows::kPacks];
  part.load(input, packs);
  const auto magnitude = [&](int v) { return MagnitudeBits{}(packs[v / N][v % N]); };
  const uint32_t bits = largest != nullptr
                            ? largest[part.row]
                            : merge_row<LargestBits>(merge_pairwise<LargestBits, Rows::kValues>(magnitude));
  const float scale = lux::math::int8_scale(__uint_as_float(bits));
  if (part.column == 0 && part.has(0)) scales[part.row] = scale;
  const Quantizer quantize(scale);
#pragma unroll
  for (int p = 0; p < Rows::kPacks; ++p) {
    packs[p].keep_packed();
    part.store(output, p, Pack<int8_t, N>::of([&](int i) { return quantize(widen(packs[p][i])); }));
  }
}

template <class T>
using DequantizedRows = RowTiling<T, 4 * kPack<T>, kBlock>;

template <class T>
__global__ __launch_bounds__(kBlock) void dequantize_kernel(const int8_t* input, const float* scales,
                                                            T* output, DequantizedRows<T> tiling) {
  using Bytes = Pack<int8_t, kPack<T>>;
  const auto part = tiling.mine();
  await_stream();
  Bytes packs[DequantizedRows<T>::kPacks];
  Bytes::load(
      packs, [&](int p) { return input + part.offset + part.start(p); },
      [&](int p) { return part.count(p); });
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
    const Workspace<uint32_t> largest(tiling.whole() ? 0 : rows, stream, allocator);
    if (largest.data() != nullptr)
      fold<LargestBits, true>(input, axis, MagnitudeBits{}, StoreAt<uint32_t>{largest.data()}, stream,
                              allocator);
    enqueue(quantize_kernel<T, Rows>, tiling.shape(), stream, input, output, scale, tiling, largest.data());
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
