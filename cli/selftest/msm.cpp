#include "bench/msm.hpp"

#include "selftest/check.hpp"

namespace lux::cli {
namespace {

// Over the points themselves and over precomputed bases. With device memory, AUTO does not move so small a
// sum to the CPU.
bool sums_are_right(LuxGPU* gpu, LuxGroup group) {
  constexpr size_t kCount = 150;
  const MsmTerms terms(group, kCount, 1, Witness::kRandom);
  const Buffer resident = upload_scalars(gpu, terms);
  const LuxScalars scalars{*resident, LUX_SCALARS_PLAIN};
  std::vector<uint8_t> direct(terms.expected.size()), from_bases(direct.size());
  check(gpu, lux_msm_points(gpu, group, scalars, points_of(terms), kCount,
                            lux_host_buffer(direct.data(), direct.size()), nullptr));
  check(gpu, lux_msm_bases(gpu, make_bases(gpu, group, terms, kCount, UINT64_MAX).get(), 0, kCount, scalars,
                           1, lux_host_buffer(from_bases.data(), from_bases.size()), nullptr));
  return direct == terms.expected && from_bases == terms.expected;
}

const Registered<Check> registered{[](std::vector<Check>& checks) {
  for (const LuxGroup group : {LUX_GROUP_BN254_G1, LUX_GROUP_BN254_G2, LUX_GROUP_BLS12_381_G1,
                               LUX_GROUP_BLS12_381_G2, LUX_GROUP_SECP256K1, LUX_GROUP_ED25519}) {
    checks.push_back({"msm, " + group_name(group), [=](LuxGPU* gpu) { return sums_are_right(gpu, group); }});
  }
}};

}  // namespace
}  // namespace lux::cli
