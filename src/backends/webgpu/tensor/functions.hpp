// Elementary functions of a float. WGSL's own are too loose for the accuracy that docs/tensors.md gives.
#pragma once

#include "math/tensor/exact.hpp"
#include "math/tensor/scalar.hpp"
#include "math/tensor/series.hpp"

// These may drop a NaN, and flush a denormal.
extern "C" {
[[gnu::const]] float wgsl_min(float a, float b) noexcept;
[[gnu::const]] float wgsl_max(float a, float b) noexcept;
}

namespace lux::webgpu::tensor {

namespace exact = math::exact;
using exact::bits_of, exact::float_of;

// Whether its inverse, and its products with int8 values, are far from overflow and from the denormals.
LUX_INLINE bool is_usual_scale(float scale) {
  return bits_of(scale) - 8 * exact::kNormal < 236 * exact::kNormal;
}

// 1 + x p(x)
template <size_t Count>
LUX_INLINE float series(float x, const float (&p)[Count]) {
  float sum = p[0];
  LUX_UNROLL
  for (size_t i = 1; i < Count; ++i) sum = sum * x + p[i];
  return sum * x + 1;
}

// e^x = 2^n (1 + rest)
struct Exponential {
  LUX_INLINE explicit Exponential(float x) {
    const float whole = __builtin_rintf(x * std::numbers::log2e_v<float>);
    const float r = x - whole * math::kLn2High - whole * math::kLn2Low;
    n = static_cast<int>(whole);
    rest = r * series(r, math::kExpm1);
  }

  int n;
  float rest;
};

LUX_INLINE float exponential(float x) {
  const Exponential e(wgsl_min(wgsl_max(x, -105), 89));
  const uint32_t significand = bits_of(1 + e.rest);
  if (exact::magnitude(x) < std::bit_cast<uint32_t>(86.0F))
    return float_of(significand + e.n * exact::kNormal);
  const exact::Parts parts(significand);
  return exact::is_nan(x) ? x : exact::nearest(0, parts.significand, parts.exponent + e.n);
}

// The device's: its error grows with |x|, and it gives no denormals.
LUX_INLINE float rough_exponential(float x) { return __builtin_exp2f(x * std::numbers::log2e_v<float>); }

LUX_INLINE float logarithm(float x) {
  if (exact::magnitude(x) == 0) return float_of(exact::kSign | exact::kInfinity);
  if (!exact::is_positive(bits_of(x))) return exact::sign_of(x) != 0 ? float_of(exact::kNan) : x;
  const exact::Parts parts(bits_of(x));
  const bool halved =
      parts.significand > static_cast<uint32_t>(std::numbers::sqrt2_v<float> * exact::kNormal);
  const float f = static_cast<float>(parts.significand) * (halved ? 0x1p-24F : 0x1p-23F) - 1;
  const auto n = static_cast<float>(parts.exponent + (halved ? 24 : 23));
  return n * std::numbers::ln2_v<float> + f * series(f, math::kLog1p);
}

// m / (m + 2) with m = e^(2 |x|) - 1, which has no cancellation near 0.
LUX_INLINE float hyperbolic_tangent(float x) {
  const uint32_t size = exact::magnitude(x);
  const Exponential e(2 * float_of(std::min(size, std::bit_cast<uint32_t>(10.0F))));
  const float scale = float_of((e.n + 127) * exact::kNormal), m = scale * e.rest + (scale - 1);
  const float y = size > std::bit_cast<uint32_t>(9.1F) ? 1 : wgsl_min(m / (m + 2), 1);
  const bool is_itself = size < std::bit_cast<uint32_t>(0x1p-13F) || exact::is_nan(x);
  return float_of(is_itself ? bits_of(x) : exact::sign_of(x) | bits_of(y));
}

LUX_INLINE float sigmoid(float x) { return 1 / (1 + exponential(-x)); }

LUX_INLINE float gelu(float x) {
  constexpr float kLinear = -2 * math::kGeluScale;
  return x / (1 + rough_exponential(x * (x * x * (kLinear * math::kGeluCubic) + kLinear)));
}

}  // namespace lux::webgpu::tensor
