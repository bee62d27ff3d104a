// Openings to time and check the KZG calls on.
#pragma once

#include <lux/gpu/zk/polynomial.h>

#include <utility>

#include "bench/case.hpp"
#include "bench/msm_terms.hpp"
#include "bench/pairing.hpp"

namespace lux::cli {

using KzgScalar = std::array<uint64_t, 4>;

// Below the order of both curves.
inline constexpr KzgScalar kKzgPoint{0x243F6A8885A308D3, 0x13198A2E03707344, 0xA4093822299F31D0,
                                     0x282EFA98EC4E6C89};

// The coefficients of (X - kKzgPoint) q(X), for the scalars q of `terms`. So the sum of those is its proof.
inline std::vector<KzgScalar> polynomial_with_quotient(LuxGPU* gpu, LuxCurve curve, const MsmTerms& terms) {
  const size_t count = terms.scalars.size(), size = count * sizeof(KzgScalar);
  std::vector<KzgScalar> coefficients(1), scaled(count);
  coefficients.insert(coefficients.end(), terms.scalars.begin(), terms.scalars.end());
  const LuxBuffer low = lux_host_buffer(coefficients.data(), size), zq = lux_host_buffer(scaled.data(), size);
  const auto field = static_cast<LuxField>(curve);
  check(gpu, lux_field_scale(gpu, field, lux_host_buffer(terms.scalars.data(), size),
                             {lux_host_buffer(&kKzgPoint, sizeof kKzgPoint), LUX_SCALARS_PLAIN}, count, zq,
                             nullptr));
  check(gpu, lux_field_sub(gpu, field, low, zq, count, low, nullptr));
  return coefficients;
}

// A true claim: the polynomial y + 3 (X - z) has the value y at z, in a setup with tau = z + 5.
struct KzgClaim {
  explicit KzgClaim(LuxCurve on)
      : curve(on),
        commitment(
            multiple(g1_of(on), LUX_POINTS_JACOBIAN, {value[0] + 3 * 5, value[1], value[2], value[3]})),
        proof(multiple(g1_of(on), LUX_POINTS_JACOBIAN, {3})),
        srs_g2(multiple(g2_of(on), LUX_POINTS_AFFINE,
                        {kKzgPoint[0] + 5, kKzgPoint[1], kKzgPoint[2], kKzgPoint[3]})) {}

  bool holds(LuxGPU* gpu) const {
    bool verdict = false;
    check(gpu, lux_kzg_verify(gpu, commitment.data(), proof.data(), &kKzgPoint, &value, srs_g2.data(),
                              &verdict, curve));
    return verdict;
  }

  static std::vector<uint8_t> multiple(LuxGroup group, LuxPointFormat format, const KzgScalar& k) {
    const std::shared_ptr<LuxGPU> cpu(lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy);
    const PointArray out(group, format, 1);
    check(cpu.get(),
          lux_points_mul(cpu.get(), group, generator(group).points(),
                         {lux_host_buffer(&k, sizeof k), LUX_SCALARS_PLAIN}, 1, out.points(), nullptr));
    return out.bytes;
  }

  LuxCurve curve;
  KzgScalar value{0x452821E638D01377, 0xBE5466CF34E90C6C, 0xC0AC29B7C97C50DD, 0x2F84D5B5B5470917};
  std::vector<uint8_t> commitment, proof, srs_g2;
};

// `verify` gives the verdict.
template <class Verify>
Workload verifying(const Verify& verify) {
  const auto verdict = std::make_shared<bool>();
  return {[=] { *verdict = verify(); },
          [=] {
            if (!std::exchange(*verdict, false)) throw std::runtime_error("a true opening is refused");
          }};
}

}  // namespace lux::cli
