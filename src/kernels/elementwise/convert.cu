// The operations that make elements of a type: fill and cast.
#include "elementwise/cast.cuh"
#include "elementwise/fill.cuh"
#include "kernels/elementwise/map.cuh"
#include "math/tensor/scalar.hpp"

namespace hpc::elementwise {
namespace {

using namespace detail;

template <class T>
__global__ __launch_bounds__(kBlock) void fill_kernel(T value, T* output, int64_t n) {
  const int64_t first = thread_index() * kPack<T>;
  Pack<T>::of([&](int) { return value; }).store(output + first, at_most(n - first, kPack<T>));
}

template <class To>
struct Convert {
  template <class From, int N>
  __device__ Pack<To, N> operator()(const Pack<From, N>& x) const {
    return Pack<To, N>::of([&](int i) {
      if constexpr (Float16<To> && std::integral<From>) {
        return lux::math::round_to_odd(x[i]);
      } else {
        return lux::math::convert<Wide<To>>(widen(x[i]));
      }
    });
  }
};

}  // namespace

template <Word T>
void fill(T value, T* output, int64_t n, cudaStream_t stream) {
  const Arguments check("fill");
  check.pointer("output", output);
  check.size("n", n);
  fill_kernel<<<grid_for(n, kBlock * kPack<T>), kBlock, 0, stream>>>(value, output, n);
  CUDA_CHECK_LAST();
}

template <Element From, Element To>
void cast(const From* input, To* output, int64_t n, cudaStream_t stream) {
  const Arguments check("cast");
  check.pointer("input", input);
  check.pointer("output", output);
  check.size("n", n);
  if constexpr (std::same_as<From, To>) {
    CUDA_CHECK(cudaMemcpyAsync(output, input, n * sizeof(To), cudaMemcpyDeviceToDevice, stream));
  } else {
    map(input, output, n, Convert<To>{}, stream);
  }
}

#define HPC_FILL(T) template void fill(T, T*, int64_t, cudaStream_t);
HPC_EACH_WORD(HPC_FILL)

#define HPC_CAST(From, To) template void cast(const From*, To*, int64_t, cudaStream_t);
#define HPC_CASTS_FROM(T)    \
  HPC_CAST(T, float)         \
  HPC_CAST(T, __half)        \
  HPC_CAST(T, __nv_bfloat16) \
  HPC_CAST(T, bool) HPC_CAST(T, int32_t) HPC_CAST(T, int64_t) HPC_CAST(T, uint32_t) HPC_CAST(T, uint64_t)
HPC_EACH_NUMBER(HPC_CASTS_FROM)
HPC_CASTS_FROM(bool)

}  // namespace hpc::elementwise
