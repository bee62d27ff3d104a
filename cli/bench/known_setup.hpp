// A setup whose tau is known, so that the right commitments and proofs follow from the calls of lux/gpu/zk.h.
#pragma once

#include <lux/gpu/eth/setup.h>
#include <lux/gpu/zk/polynomial.h>

#include <array>
#include <map>
#include <span>

#include "bench/curve.hpp"

namespace lux::cli::eth {

using Bytes = std::vector<uint8_t>;
using Scalar = std::array<uint64_t, 4>;
using Scalars = std::vector<Scalar>;

inline constexpr LuxField kField = LUX_FIELD_BLS12_381_FR;
inline constexpr Scalar kTau{0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0x254FF53A5F1D36F1};

template <class Items>
LuxBuffer view(const Items& items) {
  return lux_host_buffer(std::data(items), std::size(items) * sizeof *std::data(items));
}

template <class Items>
LuxScalars plain(const Items& items) {
  return {view(items), LUX_SCALARS_PLAIN};
}

// call(cpu, arguments..., the default stream).
template <class Call, class... Arguments>
void on_cpu(Call call, const Arguments&... arguments) {
  const std::shared_ptr<LuxGPU> cpu(lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy);
  check(cpu.get(), call(cpu.get(), arguments..., nullptr));
}

// Compressed.
inline Bytes generator_multiples(LuxGroup group, std::span<const Scalar> scalars) {
  PointArray out(group, LUX_POINTS_ZCASH_COMPRESSED, scalars.size());
  on_cpu(lux_points_mul_fixed, group, generator(group).points(), plain(scalars), scalars.size(),
         out.points());
  return out.bytes;
}

inline Scalars transformed(Scalars values, const LuxNttOptions& options) {
  const auto transform = [&](LuxGPU* cpu, LuxStream* stream) {
    LuxNttPlan* plan = nullptr;
    check(cpu, lux_ntt_plan_create(cpu, &options, &plan));
    const std::shared_ptr<LuxNttPlan> owned(plan, lux_ntt_plan_destroy);
    return lux_ntt(cpu, plan, view(values), values.size() / options.size, view(values), stream);
  };
  on_cpu(transform);
  return values;
}

// Of polynomials of a blob's size, from their values in that order.
inline Scalars coefficients_of(const Scalars& values, LuxNttOrder order) {
  LuxNttOptions options{};
  options.size = LUX_ETH_BLOB_ELEMENTS;
  options.inverse = true;
  options.input_order = order;
  return transformed(values, options);
}

struct KnownSetup {
  Bytes g1_monomial, g1_lagrange, g2_monomial;

  KnownSetup() {
    Scalars powers(LUX_ETH_BLOB_ELEMENTS + 1);
    powers[0] = {1};
    powers[1] = kTau;
    for (size_t known = 1; known < LUX_ETH_BLOB_ELEMENTS; known *= 2) {
      on_cpu(lux_field_scale, kField, view(std::span(powers).subspan(1)), plain(powers[known]), known,
             view(std::span(powers).subspan(known + 1)));
    }
    powers.pop_back();
    g1_monomial = generator_multiples(LUX_GROUP_BLS12_381_G1, powers);
    g1_lagrange = generator_multiples(LUX_GROUP_BLS12_381_G1, coefficients_of(powers, LUX_NTT_NATURAL));
    g2_monomial =
        generator_multiples(LUX_GROUP_BLS12_381_G2, std::span(powers).first(LUX_ETH_SETUP_G2_POINTS));
  }

  LuxEthSetup* create(LuxGPU* gpu) const {
    LuxEthSetup* setup = nullptr;
    check(gpu, lux_eth_setup_create(gpu, view(g1_monomial), view(g1_lagrange), view(g2_monomial), &setup));
    return setup;
  }
};

inline const KnownSetup& known_setup() {
  static const KnownSetup setup;
  return setup;
}

// One for each backend, with its tables, for the life of the process.
inline const LuxEthSetup* setup_on(LuxGPU* gpu) {
  static auto& setups = *new std::map<LuxBackend, const LuxEthSetup*>;
  const LuxEthSetup*& setup = setups[lux_gpu_backend(gpu)];
  if (setup == nullptr) setup = known_setup().create(gpu);
  return setup;
}

}  // namespace lux::cli::eth
