#include "elementwise/binary.cuh"
#include "kernels/elementwise/zip.cuh"
#include "math/tensor/scalar.hpp"

namespace hpc::elementwise {
namespace {

using namespace detail;
namespace math = lux::math;

struct Apply {
  Binary op;

  template <class T>
  __device__ Pack<T> operator()(const Pack<T>& a, const Pack<T>& b) const {
    switch (op) {
      case Binary::Add: return Pack<T>::of([&](int i) { return math::add(widen(a[i]), widen(b[i])); });
      case Binary::Sub: return Pack<T>::of([&](int i) { return math::subtract(widen(a[i]), widen(b[i])); });
      case Binary::Mul: return Pack<T>::of([&](int i) { return math::multiply(widen(a[i]), widen(b[i])); });
      default: return Pack<T>::of([&](int i) { return math::divide(widen(a[i]), widen(b[i])); });
    }
  }
};

}  // namespace

template <Number T>
void binary(Binary op, const T* a, const T* b, T* output, const Broadcast& layout, cudaStream_t stream) {
  const Arguments check("binary");
  check.require(op >= Binary::Add && op <= Binary::Div, "op", "is unknown");
  check.pointer("a", a);
  check.pointer("b", b);
  check.pointer("output", output);
  check.sizes("layout", layout.shape);
  for (const int64_t* strides : {layout.a_strides, layout.b_strides}) {
    const int64_t last = strides[layout.shape.ndim - 1];
    check.require(last == 0 || last == 1, "layout", "must end in strides of 0 or 1");
  }
  zip(a, b, output, layout, Apply{op}, stream);
}

#define HPC_BINARY(T) template void binary(Binary, const T*, const T*, T*, const Broadcast&, cudaStream_t);
HPC_EACH_NUMBER(HPC_BINARY)

}  // namespace hpc::elementwise
