#include "bench/kzg.hpp"

#include "selftest/check.hpp"

namespace lux::cli {
namespace {

bool commits_opens_and_verifies(LuxGPU* gpu, LuxCurve curve) {
  constexpr size_t kTerms = 20;
  const MsmTerms terms(g1_of(curve), kTerms, 1, Witness::kRandom);
  std::vector<uint8_t> commitment(terms.expected.size()), proof(commitment);
  check(gpu,
        lux_kzg_commit(gpu, terms.scalars.data(), terms.points.data(), commitment.data(), kTerms, curve));
  check(gpu, lux_kzg_open(gpu, polynomial_with_quotient(gpu, curve, terms).data(), terms.points.data(),
                          &kKzgPoint, proof.data(), kTerms + 1, curve));
  const KzgClaim right(curve);
  KzgClaim wrong = right;
  ++wrong.value[0];
  return commitment == terms.expected && proof == terms.expected && right.holds(gpu) && !wrong.holds(gpu);
}

const Registered<Check> registered{[](std::vector<Check>& checks) {
  for (const LuxCurve curve : {LUX_CURVE_BLS12_381, LUX_CURVE_BN254})
    checks.push_back(
        {"kzg, " + curve_name(curve), [=](LuxGPU* gpu) { return commits_opens_and_verifies(gpu, curve); }});
}};

}  // namespace
}  // namespace lux::cli
