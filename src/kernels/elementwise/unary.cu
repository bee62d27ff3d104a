#include "elementwise/unary.cuh"
#include "kernels/elementwise/activation.cuh"
#include "kernels/elementwise/map.cuh"
#include "math/tensor/scalar.hpp"

namespace hpc::elementwise {
namespace {

using namespace detail;
namespace math = lux::math;

// The operation is chosen once a pack, so one kernel serves a type.
struct Apply {
  Unary op;

  template <class T>
  __device__ Pack<T> operator()(const Pack<T>& pack) const {
    const auto each = [&](auto function) {
      return Pack<T>::of([&](int i) { return function(widen(pack[i])); });
    };
    if constexpr (Float<T>) {
      switch (op) {
        case Unary::Exp: return each([](float x) { return expf(x); });
        case Unary::Log: return each([](float x) { return logf(x); });
        case Unary::Sqrt: return each([](float x) { return sqrtf(x); });
        case Unary::Tanh: return each([](float x) { return tanhf(x); });
        case Unary::Sigmoid: return each([](float x) { return times_sigmoid<T>(1, x); });
        case Unary::Gelu: return each([](float x) { return gelu<T>(x); });
        default: break;
      }
    }
    switch (op) {
      case Unary::Neg: return each([](auto x) { return math::negate(x); });
      case Unary::Abs: return each([](auto x) { return math::absolute(x); });
      default: return each([](auto x) { return math::relu(x); });
    }
  }
};

}  // namespace

template <Number T>
void unary(Unary op, const T* input, T* output, int64_t n, cudaStream_t stream) {
  const Arguments check("unary");
  check.require(op >= Unary::Neg && op <= (Float<T> ? Unary::Gelu : Unary::Relu), "op",
                "is not one of this type's");
  check.pointer("input", input);
  check.pointer("output", output);
  check.size("n", n);
  map(input, output, n, Apply{op}, stream);
}

#define HPC_UNARY(T) template void unary(Unary, const T*, T*, int64_t, cudaStream_t);
HPC_EACH_NUMBER(HPC_UNARY)

}  // namespace hpc::elementwise
