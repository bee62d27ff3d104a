// Without LUX_SMALL_CODE: the inlined products take a third less time.
#include "backends/ecdsa_steps.hpp"
#include "backends/webgpu/signature/step.hpp"

namespace lux::webgpu::secp256k1 {

void ecrecover(Device& device, LuxBuffer signatures, size_t count, uint32_t flags, LuxBuffer addresses,
               LuxBuffer public_keys) {
  run_items(device, count, {dense_items(signatures, count)},
            {dense_items(addresses, count), dense_items(public_keys, count)}, kPlan,
            [&](const ItemChunk& chunk, Stage&) {
              const auto* inputs = reinterpret_cast<const LuxEcrecoverInput*>(chunk.inputs[0].data);
              launch_step(device, EcrecoverStep{{}, inputs, flags, chunk.outputs[0], chunk.outputs[1]},
                          chunk.count);
            });
}

}  // namespace lux::webgpu::secp256k1
