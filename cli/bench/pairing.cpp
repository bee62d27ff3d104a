#include "bench/pairing.hpp"

#include "bench/case.hpp"

namespace lux::cli {
namespace {

Workload prepare(LuxGPU* gpu, LuxCurve curve, PairingShape shape, bool resident) {
  const auto batch = std::make_shared<PairingProducts>(curve, shape);
  LuxPoints g1 = batch->g1.points(), g2 = batch->g2.points();
  std::vector<Buffer> owners;
  if (resident) {
    for (LuxBuffer* buffer : {&g1.data, &g2.data})
      *buffer = *owners.emplace_back(upload(gpu, buffer->data, buffer->size));
  }
  return {[gpu, batch, g1, g2, owners] { check(gpu, batch->run(gpu, g1, g2)); }, [=] { batch->check(); }};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  for (const LuxCurve curve : {LUX_CURVE_BLS12_381, LUX_CURVE_BN254}) {
    const auto row = [&](PairingShape shape, Where where, bool resident) {
      cases.push_back({shape.op(curve), shape.size(), resident ? "general" : "c",
                       static_cast<double>(shape.size()), "items", where,
                       [=](LuxGPU* gpu) { return prepare(gpu, curve, shape, resident); }});
    };
    for (const PairingShape shape : kPeerPairingShapes) row(shape, Where::kAnywhere, false);
    for (const PairingShape shape : {PairingShape{65'536, 2, false}, {1, 131'072, true}}) {
      for (const bool resident : {false, true}) row(shape, Where::kGpu, resident);
    }
  }
}};

}  // namespace
}  // namespace lux::cli
