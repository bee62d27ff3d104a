// The group law for four neighbouring threads that hold the same points, and take one product each at a time.
// That is up to twice the work of GroupLaw, in a chain that is less than half as long.
#pragma once

#include "backends/cuda/cell/cell.hpp"
#include "math/curve/jacobian.hpp"

namespace lux::cuda::cell {

// All threads of a warp call each function together. The curve has no term a x.
template <class F>
class QuadLaw {
  using Point = math::Jacobian<F>;

 public:
  static __device__ Point doubled(const Point& p, uint32_t times) { return Calls::call<doublings>(p, times); }
  static __device__ Point sum_var(const Point& p, const Point& q) { return Calls::call<sum>(p, q); }
  static __device__ Point sum_var(const Point& p, const math::Affine<F>& q) {
    return sum_var(p, to_jacobian(q));
  }

 private:
  using Calls = math::Flow<uint32_t>;

  static __device__ __forceinline__ Point doublings(const Point& start, uint32_t times) {
    Point p = start;
    LUX_NO_UNROLL
    for (uint32_t i = 0; i < times; ++i) {
      const auto [xx, yy, z] = products<3>({p.x, p.y, p.y}, {p.x, p.y, p.z});
      const F slope = xx + half(xx);
      const auto [xyy, yyyy, slope2] = products<3>({p.x, yy, slope}, {yy, yy, slope});
      const F x = slope2 - xyy - xyy;
      p = {x, slope * (xyy - x) - yyyy, z};
    }
    return p;
  }

  static __device__ __forceinline__ Point sum(const Point& p, const Point& q) {
    const auto [p_zz, q_zz, p_yz, q_yz] = products<4>({p.z, q.z, p.y, q.y}, {p.z, q.z, q.z, p.z});
    const auto [p_x, q_x, p_y, q_y] = products<4>({p.x, q.x, p_yz, q_yz}, {q_zz, p_zz, q_zz, p_zz});
    const F run = q_x - p_x, rise = q_y - p_y;
    const auto [run2, rise2, zz] = products<3>({run, rise, p.z}, {run, rise, q.z});
    const auto [run3, v, z] = products<3>({run2, run2, zz}, {run, p_x, run});
    const F x = rise2 - run3 - v - v;
    const auto [upper, lower] = products<2>({rise, p_y}, {v - x, run3});
    Point total{x, upper - lower, z};

    // Opposite points give infinity by themselves.
    if (__any_sync(UINT32_MAX, is_zero(z))) {
      const uint32_t equal = is_zero(run) & is_zero(rise) & ~is_zero(zz);
      if (__any_sync(UINT32_MAX, equal)) total = select(equal, doublings(p, 1), total);
      total = select(is_zero(p.z), q, select(is_zero(q.z), p, total));
    }
    return total;
  }

  // Each a[i] b[i].
  template <size_t N>
  static __device__ __forceinline__ std::array<F, N> products(const std::array<F, N>& a,
                                                              const std::array<F, N>& b) {
    F left = a[0], right = b[0];
    math::unrolled<N - 1>([&](size_t i) LUX_INLINE_LAMBDA {
      const uint32_t own = math::is_zero(threadIdx.x % kQuad ^ static_cast<uint32_t>(i + 1));
      left = select(own, a[i + 1], left);
      right = select(own, b[i + 1], right);
    });
    const F own = left * right;
    return math::make_array<N>([&](size_t i) LUX_INLINE_LAMBDA {
      return F{math::make_array<F::kLimbs>(
          [&](size_t j) LUX_INLINE_LAMBDA { return __shfl_sync(UINT32_MAX, own.limbs[j], i, kQuad); })};
    });
  }
};

}  // namespace lux::cuda::cell
