#include "backends/cpu/tensor/elements.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"
#include "math/tensor/scalar.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

// math::divide() for 32-bit integers, whose quotients a double gives exactly.
template <class V>
LUX_INLINE V divide_integers(V a, V b) {
  using T = hn::TFromV<V>;
  const Tag<T> tag;
  const hn::Half<Tag<T>> half;
  const hn::Repartition<double, Tag<T>> doubles;
  const auto lower = hn::PromoteLowerTo(doubles, a) / hn::PromoteLowerTo(doubles, b);
  const auto upper = hn::PromoteUpperTo(doubles, a) / hn::PromoteUpperTo(doubles, b);
  V quotient = hn::Combine(tag, hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
  if constexpr (std::is_signed_v<T>) quotient = hn::IfThenElse(b == splat(T{-1}), hn::Neg(a), quotient);
  return hn::IfThenZeroElse(b == splat(T{0}), quotient);
}

// The same for 64-bit integers, whose quotients a double gives exactly if they are small enough.
template <class V>
LUX_INLINE V divide_long_integers(V a, V b) {
  using T = hn::TFromV<V>;
  const Tag<T> tag;
  const V offset = splat(T{std::is_signed_v<T> ? 1LL << 51 : 0}), zero = splat(T{0});
  if (hn::AllTrue(tag, hn::ShiftRight<52>((a + offset) | (b + offset)) == zero)) {
    const auto quotient = hn::ConvertTo(Tag<double>{}, a) / hn::ConvertTo(Tag<double>{}, b);
    return hn::IfThenZeroElse(b == zero, hn::ConvertInRangeTo(tag, quotient));
  }
  T left[kLanes<T>], right[kLanes<T>];
  store(a, left);
  store(b, right);
  for (size_t i = 0; i < kLanes<T>; ++i) left[i] = math::divide(left[i], right[i]);
  return load(left);
}

template <LuxBinary Op, class V>
LUX_INLINE V apply(V a, V b) {
  if constexpr (Op == LUX_BINARY_ADD) {
    return a + b;
  } else if constexpr (Op == LUX_BINARY_SUB) {
    return a - b;
  } else if constexpr (Op == LUX_BINARY_MUL) {
    return hn::Mul(a, b);
  } else if constexpr (sizeof(hn::TFromV<V>) == 8) {
    return divide_long_integers(a, b);
  } else if constexpr (std::is_integral_v<hn::TFromV<V>>) {
    return divide_integers(a, b);
  } else {
    return a / b;
  }
}

// Adjacent rows of the result. An operand either runs along a row, or has one element for all of it.
struct Rows {
  size_t count, length, out;
  Offsets first, step;
};

template <LuxBinary Op, class T, bool ARuns, bool BRuns>
void binary_rows(const void* left, const void* right, void* output, Rows rows) {
  const T* a = static_cast<const T*>(left) + rows.first.a;
  const T* b = static_cast<const T*>(right) + rows.first.b;
  T* out = static_cast<T*>(output) + rows.out;
  for (size_t row = 0; row < rows.count; ++row, a += rows.step.a, b += rows.step.b, out += rows.length) {
    const Vector<T> fixed = splat(ARuns ? *b : *a);
    generate(out, rows.length, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
      return apply<Op>(ARuns ? load(a + i, used) : fixed, BRuns ? load(b + i, used) : fixed);
    });
  }
}

using Kernel = void (*)(const void*, const void*, void*, Rows);

template <LuxBinary Op>
Kernel kernel_for(LuxDtype dtype, bool a_runs, bool b_runs) {
  Kernel kernel = nullptr;
  Types::numbers(dtype, [&]<class Element>(std::type_identity<Element>) {
    using T = std::conditional_t<Op == LUX_BINARY_DIV, Element, Signless<Element>>;
    kernel = !a_runs   ? binary_rows<Op, T, false, true>
             : !b_runs ? binary_rows<Op, T, true, false>
                       : binary_rows<Op, T, true, true>;
  });
  return kernel;
}

// In the order of LuxBinary.
constexpr Kernel (*kKernels[])(LuxDtype, bool, bool) = {
    kernel_for<LUX_BINARY_ADD>, kernel_for<LUX_BINARY_SUB>, kernel_for<LUX_BINARY_MUL>,
    kernel_for<LUX_BINARY_DIV>};

// The most that one kernel call can do of the result's elements from `begin` to `end`.
Rows rows_at(const LuxBroadcast& layout, size_t begin, size_t end) {
  const Offsets first = offsets_of(layout, begin);
  const int last = layout.shape.ndim - 1;
  if (last == 0) return {1, end - begin, begin, first, {}};
  const size_t length = layout.shape.dims[last], column = begin % length;
  if (column != 0 || end - begin < length)
    return {1, std::min(length - column, end - begin), begin, first, {}};
  const size_t height = layout.shape.dims[last - 1];
  const Offsets step{static_cast<size_t>(layout.a_strides[last - 1]),
                     static_cast<size_t>(layout.b_strides[last - 1])};
  return {std::min(height - begin / length % height, (end - begin) / length), length, begin, first, step};
}

}  // namespace

void binary(LuxQueue*, LuxBinary op, LuxDtype dtype, const void* a, const void* b, void* out,
            const LuxBroadcast* layout) {
  const int last = layout->shape.ndim - 1;
  const Kernel kernel = kKernels[op](dtype, layout->a_strides[last] != 0, layout->b_strides[last] != 0);
  parallel_ranges(count_of(layout->shape), kGrain, [&](size_t begin, size_t end) {
    while (begin < end) {
      const Rows rows = rows_at(*layout, begin, end);
      kernel(a, b, out, rows);
      begin += rows.count * rows.length;
    }
  });
}

}  // namespace lux::cpu::LUX_LEVEL
