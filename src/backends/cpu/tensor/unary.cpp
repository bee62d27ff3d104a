#include "backends/cpu/tensor/functions.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

template <LuxUnary Op, class V>
LUX_INLINE V apply(V x) {
  const V zero = hn::Zero(hn::DFromV<V>{});
  constexpr bool kUnsigned = std::is_unsigned_v<hn::TFromV<V>>;
  if constexpr (Op == LUX_UNARY_NEG && kUnsigned) {
    return zero - x;
  } else if constexpr (kUnsigned) {
    return x;
  } else if constexpr (Op == LUX_UNARY_NEG) {
    return hn::Neg(x);
  } else if constexpr (Op == LUX_UNARY_ABS) {
    return hn::Abs(x);
  } else if constexpr (Op == LUX_UNARY_RELU) {
    return at_least(x, zero);
  } else if constexpr (Op == LUX_UNARY_EXP) {
    return exp(x);
  } else if constexpr (Op == LUX_UNARY_LOG) {
    return log(x);
  } else if constexpr (Op == LUX_UNARY_SQRT) {
    return square_root(x);
  } else if constexpr (Op == LUX_UNARY_TANH) {
    return tanh(x);
  } else if constexpr (Op == LUX_UNARY_SIGMOID) {
    return sigmoid(x);
  } else {
    return gelu(x);
  }
}

template <LuxUnary Op, class T>
void unary_range(const void* input, void* output, size_t begin, size_t end) {
  // The sign of a 16-bit float is changed in place.
  constexpr bool kSignOnly = kIsHalf<T> && (Op == LUX_UNARY_NEG || Op == LUX_UNARY_ABS);
  using Stored = std::conditional_t<kSignOnly, uint16_t, T>;
  const Stored* in = static_cast<const Stored*>(input) + begin;
  generate(static_cast<Stored*>(output) + begin, end - begin, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
    const auto x = load(in + i, used);
    if constexpr (kSignOnly) {
      const auto sign = splat(uint16_t{0x8000});
      return Op == LUX_UNARY_NEG ? x ^ sign : hn::AndNot(sign, x);
    } else {
      return apply<Op>(x);
    }
  });
}

using Kernel = void (*)(const void*, void*, size_t, size_t);

template <LuxUnary Op>
Kernel kernel_for(LuxDtype dtype) {
  Kernel kernel = nullptr;
  const auto choose = [&]<class T>(std::type_identity<T>) { kernel = unary_range<Op, T>; };
  if constexpr (Op == LUX_UNARY_NEG || Op == LUX_UNARY_ABS || Op == LUX_UNARY_RELU) {
    Types::numbers(dtype, choose);
  } else {
    Types::floats(dtype, choose);
  }
  return kernel;
}

// In the order of LuxUnary.
constexpr Kernel (*kKernels[])(LuxDtype) = {
    kernel_for<LUX_UNARY_NEG>,  kernel_for<LUX_UNARY_ABS>,     kernel_for<LUX_UNARY_RELU>,
    kernel_for<LUX_UNARY_EXP>,  kernel_for<LUX_UNARY_LOG>,     kernel_for<LUX_UNARY_SQRT>,
    kernel_for<LUX_UNARY_TANH>, kernel_for<LUX_UNARY_SIGMOID>, kernel_for<LUX_UNARY_GELU>};

}  // namespace

void unary(LuxQueue*, LuxUnary op, LuxDtype dtype, const void* in, void* out, int64_t count) {
  const Kernel kernel = kKernels[op](dtype);
  parallel_ranges(count, kGrain, [&](size_t begin, size_t end) { kernel(in, out, begin, end); });
}

}  // namespace lux::cpu::LUX_LEVEL
