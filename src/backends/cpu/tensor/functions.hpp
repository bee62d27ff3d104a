// Elementary functions of float vectors. Highway's own give wrong results for NaN, zero and large arguments.
#pragma once

#include <limits>
#include <numbers>

#include "backends/cpu/tensor/elements.hpp"
#include "math/tensor/scalar.hpp"
#include "math/tensor/series.hpp"

namespace lux::cpu::LUX_LEVEL {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

namespace detail {

inline constexpr int kFractionBits = 23, kBias = 127;
using math::kExpm1, math::kLn2High, math::kLn2Low, math::kLog1p;

// 1 + x p(x)
template <size_t Count>
LUX_INLINE Floats series(Floats x, const float (&p)[Count]) {
  Floats sum = splat(p[0]);
  LUX_UNROLL
  for (size_t i = 1; i < Count; ++i) sum = hn::MulAdd(sum, x, splat(p[i]));
  return hn::MulAdd(sum, x, splat(1.0F));
}

// Adding this rounds a small float to an integer, whose biased exponent is then in the sum's low bits.
inline constexpr float kRounder = 0x1.8p23F + kBias;

// 2^n from n + kRounder. It is 0 for n = -127, and infinite for n = 128.
LUX_INLINE Floats power_of_two(Floats shifted) {
  return hn::BitCast(Tag<float>{}, hn::ShiftLeft<kFractionBits>(hn::BitCast(Tag<int32_t>{}, shifted)));
}

// e^x = 2^n (1 + r q)
struct Exponential {
  LUX_INLINE explicit Exponential(Floats x)
      : shifted(hn::MulAdd(x, splat(std::numbers::log2e_v<float>), splat(kRounder))),
        n(shifted - splat(kRounder)),
        r(hn::NegMulAdd(n, splat(kLn2Low), hn::NegMulAdd(n, splat(kLn2High), x))),
        q(series(r, kExpm1)) {}

  LUX_INLINE Floats significand() const { return hn::MulAdd(r, q, splat(1.0F)); }

  Floats shifted, n, r, q;
};

// ln(x / 2^scale) for a positive, normal x.
LUX_INLINE Floats log_of_normal(Floats x, Floats scale) {
  const auto bits = hn::BitCast(Tag<int32_t>{}, x);
  const auto lowest = hn::BitCast(Tag<int32_t>{}, splat(std::numbers::sqrt2_v<float> / 2));
  const auto exponent = hn::ShiftRight<kFractionBits>(bits - lowest);
  const Floats f = hn::BitCast(Tag<float>{}, bits - hn::ShiftLeft<kFractionBits>(exponent)) - splat(1.0F);
  const Floats n = hn::ConvertTo(Tag<float>{}, exponent) - scale;
  return hn::MulAdd(n, splat(std::numbers::ln2_v<float>), f * series(f, kLog1p));
}

}  // namespace detail

LUX_INLINE Floats exp(Floats x) {
  if (!kAvx512 && HWY_LIKELY(hn::AllTrue(Tag<float>{}, hn::Abs(x) < splat(87.0F)))) {
    const detail::Exponential usual(x);
    return usual.significand() * detail::power_of_two(usual.shifted);
  }
  const detail::Exponential e(at_most(at_least(x, splat(-104.0F)), splat(89.0F)));
  if constexpr (kAvx512) {
    return hn::MulByFloorPow2(e.significand(), e.n);  // one instruction here, and many elsewhere
  } else {
    // A float may not hold 2^n, but it holds both halves.
    const Floats half = hn::MulAdd(e.n, splat(0.5F), splat(detail::kRounder));
    return e.significand() * detail::power_of_two(half) *
           detail::power_of_two(e.n - half + splat(2 * detail::kRounder));
  }
}

// e^x for x <= 89, but 0 below 2^-126.5 and infinite above 2^127.5. It is cheaper than exp(), and -infinity
// causes no underflow, which is slow on Intel processors.
LUX_INLINE Floats normal_exp(Floats x) {
  const detail::Exponential e(at_least(x, splat(-88.0F)));
  return e.significand() * detail::power_of_two(e.shifted);
}

// Correctly rounded. With AVX-512, refining the 14-bit estimate is faster than Intel's divider; a test checks
// every significand.
LUX_INLINE Floats square_root(Floats x) {
  if (!kAvx512 || !on_intel()) return hn::Sqrt(x);
  if (!hn::AllTrue(Tag<float>{}, hn::And(x >= splat(0x1p-100F), x < splat(kInfinity)))) return hn::Sqrt(x);
  const Floats estimate = hn::ApproximateReciprocalSqrt(x), half = splat(0.5F);
  const Floats rough = x * estimate, rough_slope = estimate * half,
               error = hn::NegMulAdd(rough, rough_slope, half);
  const Floats root = hn::MulAdd(rough, error, rough), slope = hn::MulAdd(rough_slope, error, rough_slope);
  return hn::MulAdd(hn::NegMulAdd(root, root, x), slope, root);
}

LUX_INLINE Floats log(Floats x) {
  constexpr float kSmallestNormal = std::numeric_limits<float>::min();
  const Floats zero = splat(0.0F);
  const auto finite = x < splat(kInfinity);
  if (hn::AllTrue(Tag<float>{}, hn::And(x >= splat(kSmallestNormal), finite)))
    return detail::log_of_normal(x, zero);
  const auto tiny = x < splat(kSmallestNormal);
  const Floats y = detail::log_of_normal(x * hn::IfThenElse(tiny, splat(0x1p24F), splat(1.0F)),
                                         hn::IfThenElseZero(tiny, splat(24.0F)));
  const Floats undefined =
      hn::IfThenElse(x == zero, splat(-kInfinity), splat(std::numeric_limits<float>::quiet_NaN()));
  return hn::IfThenElse(x > zero, hn::IfThenElse(finite, y, x), undefined);
}

// m / (m + 2) with m = e^(2 |x|) - 1, which has no cancellation near 0.
LUX_INLINE Floats tanh(Floats x) {
  const Floats magnitude = at_most(hn::Abs(x), splat(10.0F));
  const detail::Exponential e(magnitude + magnitude);
  const Floats scale = detail::power_of_two(e.shifted);
  const Floats m = hn::MulAdd(scale * e.r, e.q, scale - splat(1.0F));
  return hn::CopySignToAbs(m / (m + splat(2.0F)), x);
}

// numerator / (1 + e^x)
LUX_INLINE Floats over_one_plus_exp(Floats numerator, Floats x) {
  return numerator / (normal_exp(at_most(x, splat(89.0F))) + splat(1.0F));
}

LUX_INLINE Floats sigmoid(Floats x) { return over_one_plus_exp(splat(1.0F), hn::Neg(x)); }

LUX_INLINE Floats gelu(Floats x) {
  constexpr float kLinear = -2 * math::kGeluScale;
  return over_one_plus_exp(x, x * hn::MulAdd(x * x, splat(kLinear * math::kGeluCubic), splat(kLinear)));
}

}  // namespace lux::cpu::LUX_LEVEL
