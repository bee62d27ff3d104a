#include "elementwise/binary.cuh"
#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"
#include "math/tensor/scalar.hpp"

namespace hpc::elementwise {
namespace {

using namespace detail;
namespace math = lux::math;

template <class T>
__device__ Pack<T> apply(Binary op, const Pack<T>& a, const Pack<T>& b) {
  switch (op) {
    case Binary::Add: return Pack<T>::of([&](int i) { return math::add(widen(a[i]), widen(b[i])); });
    case Binary::Sub: return Pack<T>::of([&](int i) { return math::subtract(widen(a[i]), widen(b[i])); });
    case Binary::Mul: return Pack<T>::of([&](int i) { return math::multiply(widen(a[i]), widen(b[i])); });
    default: return Pack<T>::of([&](int i) { return math::divide(widen(a[i]), widen(b[i])); });
  }
}

template <class T>
__device__ Pack<T> load_or_repeat(const T* data, int64_t step) {
  if (step != 0) return Pack<T>::load(data, kPack<T>);
  return Pack<T>::of([value = *data](int) { return value; });
}

// A thread makes one pack of the output. Unless that crosses the end of a row, it is located once.
template <class T>
__global__ __launch_bounds__(kBlock) void binary_kernel(Binary op, const T* a, const T* b, T* output,
                                                        const __grid_constant__ Locator locate) {
  const int64_t first = thread_index() * kPack<T>;
  const int count = at_most(locate.count() - first, kPack<T>);
  if (count <= 0) return;
  Locator::Position at = locate(first);
  Pack<T> x, y;
  if (at.run >= kPack<T>) {
    x = load_or_repeat(a + at.a, locate.a_step());
    y = load_or_repeat(b + at.b, locate.b_step());
  } else {
#pragma unroll
    for (int i = 0; i < kPack<T>; ++i) {
      if (i == count) break;
      if (at.run == 0) at = locate(first + i);
      x.insert(i, a[at.a]);
      y.insert(i, b[at.b]);
      at = {at.a + locate.a_step(), at.b + locate.b_step(), at.run - 1};
    }
  }
  apply(op, x, y).store(output + first, count);
}

}  // namespace

template <Number T>
void binary(Binary op, const T* a, const T* b, T* output, const Broadcast& layout, cudaStream_t stream) {
  const Arguments check("binary");
  check.require(op >= Binary::Add && op <= Binary::Div, "op", "is unknown");
  check.pointer("a", a);
  check.pointer("b", b);
  check.pointer("output", output);
  const int64_t count = check.sizes("layout", layout.shape);
  for (const int64_t* strides : {layout.a_strides, layout.b_strides}) {
    const int64_t last = strides[layout.shape.ndim - 1];
    check.require(last == 0 || last == 1, "layout", "must end in strides of 0 or 1");
  }
  binary_kernel<<<grid_for(count, kBlock * kPack<T>), kBlock, 0, stream>>>(op, a, b, output, Locator(layout));
  CUDA_CHECK_LAST();
}

#define HPC_BINARY(T) template void binary(Binary, const T*, const T*, T*, const Broadcast&, cudaStream_t);
HPC_EACH_NUMBER(HPC_BINARY)

}  // namespace hpc::elementwise
