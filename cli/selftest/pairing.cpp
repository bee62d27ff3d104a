#include "bench/pairing.hpp"

#include "selftest/check.hpp"

namespace lux::cli {
namespace {

// With a stream, AUTO does not move so small a batch to the CPU.
bool is_bilinear(LuxGPU* gpu, LuxCurve curve) {
  const std::shared_ptr<LuxStream> stream(lux_stream_create(gpu), lux_stream_destroy);
  return std::ranges::all_of(std::array{PairingShape{9, 2, false}, PairingShape{1, 4, true}},
                             [&](PairingShape shape) {
                               PairingProducts batch(curve, shape);
                               check(gpu, batch.run(gpu, batch.g1.points(), batch.g2.points(), stream.get()));
                               return batch.is_right();
                             });
}

const Registered<Check> registered{[](std::vector<Check>& checks) {
  for (const LuxCurve curve : {LUX_CURVE_BLS12_381, LUX_CURVE_BN254})
    checks.push_back({"pairing, " + curve_name(curve), [=](LuxGPU* gpu) { return is_bilinear(gpu, curve); }});
}};

}  // namespace
}  // namespace lux::cli
