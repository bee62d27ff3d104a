#include "bench/kzg.hpp"

namespace lux::cli {
namespace {

Workload committing(LuxGPU* gpu, LuxCurve curve, size_t degree, bool opens) {
  const auto terms = std::make_shared<MsmTerms>(g1_of(curve), degree - (opens ? 1 : 0), 1, Witness::kRandom);
  const auto coefficients = std::make_shared<std::vector<KzgScalar>>(
      opens ? polynomial_with_quotient(gpu, curve, *terms) : terms->scalars);
  const auto out = std::make_shared<std::vector<uint8_t>>(terms->expected.size());
  return {[=] {
            const void *p = coefficients->data(), *srs = terms->points.data();
            check(gpu, opens ? lux_kzg_open(gpu, p, srs, &kKzgPoint, out->data(), degree, curve)
                             : lux_kzg_commit(gpu, p, srs, out->data(), degree, curve));
          },
          [=] {
            if (*out != terms->expected) throw std::runtime_error("a commitment is wrong");
            std::ranges::fill(*out, 0);
          }};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  for (const LuxCurve curve : {LUX_CURVE_BLS12_381, LUX_CURVE_BN254}) {
    for (const bool opens : {false, true}) {
      for (const size_t degree : {4096, 65'536, 1 << 20}) {
        cases.push_back({(opens ? "kzg/open/" : "kzg/commit/") + curve_name(curve), degree, "c",
                         static_cast<double>(degree), "items",
                         degree > 65'536 ? Where::kGpu : Where::kAnywhere,
                         [=](LuxGPU* gpu) { return committing(gpu, curve, degree, opens); }});
      }
    }
    cases.push_back(
        {"kzg/verify/" + curve_name(curve), 1, "c", 1, "items", Where::kAnywhere, [=](LuxGPU* gpu) {
           return verifying([gpu, claim = KzgClaim(curve)] { return claim.holds(gpu); });
         }});
  }
}};

}  // namespace
}  // namespace lux::cli
