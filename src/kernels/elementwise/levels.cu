// The levels of relu, sigmoid and vector_add. Each kernel applies a function to any number of inputs.
#include <algorithm>
#include <functional>

#include "elementwise/binary.cuh"
#include "elementwise/relu.cuh"
#include "elementwise/sigmoid.cuh"
#include "elementwise/unary.cuh"
#include "elementwise/vector_add.cuh"
#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"
#include "kernels/elementwise/activation.cuh"

namespace hpc::elementwise {
namespace {

using namespace detail;

// The accesses coalesce, but a thread has too few bytes in flight to keep the memory busy.
template <class Function, class T, class... In>
__global__ void naive_kernel(Function function, T* output, int64_t n, const In*... inputs) {
  const int64_t i = thread_index();
  if (i < n) output[i] = static_cast<T>(function(widen(inputs[i])...));
}

template <class Function, class T, class... In>
__device__ void apply_to_pack(Function function, T* output, int64_t left, const In*... inputs) {
  const int count = at_most(left, kPack<T>);
  const auto apply = [&](const auto&... packs) {
    return Pack<T>::of([&](int i) { return function(widen(packs[i])...); });
  };
  apply(Pack<T>::load(inputs, count)...).store(output, count);
}

template <class Function, class T, class... In>
__global__ void vectorized_kernel(Function function, T* output, int64_t n, const In*... inputs) {
  const int64_t i = thread_index() * kPack<T>;
  if (i < n) apply_to_pack(function, output + i, n - i, inputs + i...);
}

// The grid no longer depends on n, and a block's start is paid for once.
template <class Function, class T, class... In>
__global__ void grid_stride_kernel(Function function, T* output, int64_t n, const In*... inputs) {
  const int64_t stride = int64_t{gridDim.x} * blockDim.x * kPack<T>;
  for (int64_t i = thread_index() * kPack<T>; i < n; i += stride) {
    apply_to_pack(function, output + i, n - i, inputs + i...);
  }
}

template <OptLevel Level, class Function, class T, class... In>
void run(Function function, T* output, int64_t n, cudaStream_t stream, const In*... inputs) {
  if constexpr (Level == OptLevel::Naive) {
    naive_kernel<<<grid_for(n, kBlock), kBlock, 0, stream>>>(function, output, n, inputs...);
  } else if constexpr (Level == OptLevel::Vectorized) {
    vectorized_kernel<<<grid_for(n, kBlock * kPack<T>), kBlock, 0, stream>>>(function, output, n, inputs...);
  } else {
    const auto kernel = grid_stride_kernel<Function, T, In...>;
    int resident = 0, threads = 0;
    CUDA_CHECK(cudaOccupancyMaxPotentialBlockSize(&resident, &threads, kernel, 0, kBlock));
    const unsigned blocks = std::min<int64_t>(resident, divide_up(n, threads * kPack<T>));
    kernel<<<blocks, threads, 0, stream>>>(function, output, n, inputs...);
  }
  CUDA_CHECK_LAST();
}

struct Relu {
  __device__ float operator()(float x) const { return lux::math::relu(x); }
};

template <class T>
struct Sigmoid {
  __device__ float operator()(float x) const { return times_sigmoid<T>(1, x); }
};

template <OptLevel Level, class Function, class T>
void run_unary(const char* name, Unary op, const T* input, T* output, size_t n, cudaStream_t stream) {
  const Arguments check(name);
  check.pointer("input", input);
  check.pointer("output", output);
  const int64_t count = check.size("n", n);
  if constexpr (Level == OptLevel::Best) {
    unary(op, input, output, count, stream);
  } else {
    run<Level>(Function{}, output, count, stream, input);
  }
}

}  // namespace

template <Float T, OptLevel Level>
void relu(const T* input, T* output, size_t n, cudaStream_t stream) {
  run_unary<Level, Relu>("relu", Unary::Relu, input, output, n, stream);
}

template <Float T, OptLevel Level>
void sigmoid(const T* input, T* output, size_t n, cudaStream_t stream) {
  run_unary<Level, Sigmoid<T>>("sigmoid", Unary::Sigmoid, input, output, n, stream);
}

template <Float T, OptLevel Level>
void vector_add(const T* a, const T* b, T* c, size_t n, cudaStream_t stream) {
  const Arguments check("vector_add");
  check.pointer("a", a);
  check.pointer("b", b);
  check.pointer("c", c);
  const int64_t count = check.size("n", n);
  if constexpr (Level == OptLevel::Best) {
    binary(Binary::Add, a, b, c, {{1, {count}}, {1}, {1}}, stream);
  } else {
    run<Level>(std::plus<float>{}, c, count, stream, a, b);
  }
}

#define HPC_LEVEL(T, Level)                                                      \
  template void relu<T, OptLevel::Level>(const T*, T*, size_t, cudaStream_t);    \
  template void sigmoid<T, OptLevel::Level>(const T*, T*, size_t, cudaStream_t); \
  template void vector_add<T, OptLevel::Level>(const T*, const T*, T*, size_t, cudaStream_t);
#define HPC_LEVELS(T) HPC_LEVEL(T, Naive) HPC_LEVEL(T, Vectorized) HPC_LEVEL(T, GridStride) HPC_LEVEL(T, Best)
HPC_EACH_FLOAT(HPC_LEVELS)

}  // namespace hpc::elementwise
