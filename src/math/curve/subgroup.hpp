// Whether a point of the curve lies in the subgroup of prime order.
//
// On a pairing's curves an endomorphism acts on the subgroup, and on no other point, as a short multiplier.
// The tests are Scott's for BLS12 (ePrint 2021/1130), and Dai, Lin, Zhao and Zhou's for BN (ePrint 2022/348).
#pragma once

#include "math/curve/jacobian.hpp"

namespace lux::math {

// A constant's non-adjacent form, below its leading digit. Step i doubles doublings[i] times, and then adds,
// or subtracts if negative[i] is 1.
struct MultiplePlan {
  static constexpr size_t kMostSteps = 128;

  std::array<uint32_t, kMostSteps> doublings{}, negative{};
  uint32_t steps = 0, last_doublings = 0;

  // Digit i is bit i + 1 of 3 k, less that of k.
  explicit constexpr MultiplePlan(const Constant& k) {
    const Constant triple = k + k + k;
    for (size_t bit = triple.bit_length() - 2; bit > 0; --bit) {
      ++last_doublings;
      if (triple.bit(bit) == k.bit(bit)) continue;
      doublings[steps] = std::exchange(last_doublings, 0);
      negative[steps++] = k.bit(bit) ? 1 : 0;
    }
  }
};

template <const Constant& K>
struct MultipleTables {
  static constexpr MultiplePlan kPlan{K};
  static constexpr auto kDoublings = kPlan.doublings, kNegative = kPlan.negative;
};

template <class Curve, const Constant& K, class F>
LUX_FORMULA Jacobian<F> times_constant_var(const Jacobian<F>& p) {
  using Law = GroupLaw<Curve, F>;
  using Loop = Flow<typename F::Limb>;
  using Tables = MultipleTables<K>;
  constexpr uint32_t kSteps = Tables::kPlan.steps, kLastDoublings = Tables::kPlan.last_doublings;

  const Affine<F> base{p.x, p.y};
  Jacobian<F> sum = to_jacobian(base);
  Loop::repeat(kSteps, [&](const auto& i) LUX_INLINE_LAMBDA {
    sum = Law::doubled(sum, Loop::template index<Tables::kDoublings>(i));
    sum = Law::sum_var(sum, negated_if(low_bit_mask(Loop::template constant<Tables::kNegative>(i)), base));
  });
  sum = Law::doubled(sum, kLastDoublings);
  sum.z = sum.z * p.z;
  return sum;
}

// The Frobenius map, carried to the twist. It multiplies the subgroup's points by the prime.
template <class Curve, class F>
LUX_FORMULA Affine<F> psi(const Affine<F>& p) {
  return {conjugate(p.x) * F::template constant<Curve::kPsiX>(),
          conjugate(p.y) * F::template constant<Curve::kPsiY>()};
}

template <class Curve, class F>
LUX_FORMULA Jacobian<F> psi(const Jacobian<F>& p) {
  const Affine<F> image = psi<Curve>(Affine<F>{p.x, p.y});
  return {image.x, image.y, conjugate(p.z)};
}

// A point that is infinity just if `p` lies in the subgroup.
template <class Curve, class F>
LUX_INLINE Jacobian<F> subgroup_residue_var(const Jacobian<F>& p) {
  using Law = GroupLaw<Curve, F>;
  if constexpr (Curve::kPrimeOrder) {
    return Law::infinity();
  } else if constexpr (kIsBls12<Curve> && Curve::kDegree == 1) {
    const Jacobian<F> turned{p.x * F::template constant<Curve::kBeta>(), p.y, p.z};
    const Jacobian<F> once = times_constant_var<Curve, Curve::kMinusSeed>(p);
    return Law::sum_var(times_constant_var<Curve, Curve::kMinusSeed>(once), turned);
  } else if constexpr (kIsBls12<Curve>) {
    return Law::sum_var(times_constant_var<Curve, Curve::kMinusSeed>(p), psi<Curve>(p));
  } else if constexpr (kIsBn<Curve>) {
    // p + q + psi(q) + psi^2(q) - psi^3(2 q), for q = z p.
    const Jacobian<F> q = times_constant_var<Curve, Curve::kSeed>(p);
    Jacobian<F> sum = Law::negated(Law::doubled(q));
    Flow<typename F::Limb>::repeat(
        3, [&](const auto&) LUX_INLINE_LAMBDA { sum = Law::sum_var(psi<Curve>(sum), q); });
    return Law::sum_var(sum, p);
  } else {
    return times_constant_var<Curve, Curve::Scalar::kModulus>(p);
  }
}

template <class Curve, class F>
LUX_FORMULA typename F::Limb in_subgroup_var(const Jacobian<F>& p) {
  return is_zero(Flow<typename F::Limb>::template call<subgroup_residue_var<Curve, F>>(p).z);
}

}  // namespace lux::math
