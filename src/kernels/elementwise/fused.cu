#include "elementwise/fused.cuh"

#include "kernels/elementwise/activation.cuh"
#include "kernels/elementwise/zip.cuh"
#include "kernels/reduction/tiling.cuh"

namespace hpc::elementwise {
namespace {

using namespace detail;

struct Swiglu {
  template <class T>
  __device__ Pack<T> operator()(const Pack<T>& gate, const Pack<T>& up) const {
    return Pack<T>::of([&](int i) { return times_sigmoid<T>(gate.wide(i), gate.wide(i)) * up.wide(i); });
  }
};

template <class T>
using BiasRows = RowTiling<T, 2 * kPack<T>, kBlock>;

template <class T>
__global__ __launch_bounds__(kBlock) void bias_gelu_kernel(const T* input, const T* bias, T* output,
                                                           BiasRows<T> tiling) {
  constexpr int kPacks = BiasRows<T>::kPacks;
  const auto part = tiling.mine();
  if (threadIdx.x == 0) prefetch_range(input + part.offset, part.left);
  await_stream();
  Pack<T> x[kPacks], b[kPacks];
  part.load(input, x);
  part.load_shared(bias, 0, b);
#pragma unroll
  for (int p = 0; p < kPacks; ++p)
    part.store(output, p, Pack<T>::of([&](int i) { return gelu<T>(x[p].wide(i) + b[p].wide(i)); }));
}

}  // namespace

template <Float T>
void swiglu(const T* gate, const T* up, T* output, size_t n, cudaStream_t stream) {
  const Arguments check("swiglu");
  check.pointer("gate", gate);
  check.pointer("up", up);
  check.pointer("output", output);
  zip(gate, up, output, {{1, {check.size("n", n)}}, {1}, {1}}, Swiglu{}, stream);
}

template <Float T>
void bias_gelu(const T* input, const T* bias, T* output, int64_t rows, int64_t cols, cudaStream_t stream) {
  const Arguments check("bias_gelu");
  check.pointer("input", input);
  check.pointer("bias", bias);
  check.pointer("output", output);
  check.sizes("rows by cols", Shape{2, {rows, cols}});
  const BiasRows<T> tiling({rows, cols, 1});
  enqueue(bias_gelu_kernel<T>, {tiling.grid(), tiling.block()}, stream, input, bias, output, tiling);
}

#define HPC_FUSED(T)                                                  \
  template void swiglu(const T*, const T*, T*, size_t, cudaStream_t); \
  template void bias_gelu(const T*, const T*, T*, int64_t, int64_t, cudaStream_t);
HPC_EACH_FLOAT(HPC_FUSED)

}  // namespace hpc::elementwise
