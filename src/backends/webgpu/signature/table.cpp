#define LUX_SMALL_CODE

#include <lux/gpu/plugin/signature.h>

#include "backends/ecdsa_steps.hpp"
#include "backends/webgpu/signature/step.hpp"

namespace lux::webgpu {
namespace secp256k1 {
namespace {

struct DeviceTable {
  using Table = GeneratorTable<kGpuTableWidth>;

  explicit DeviceTable(Device& device)
      : entries(upload_table(device, std::make_unique<Table>().get(), sizeof(Table))) {}

  const void* entries;
};

void verify(Device& device, const LuxClaims* claims) {
  run_claims(device, *claims, kPlan, [&](const DeviceClaims& chunk, Stage&) {
    launch_step(device, EcdsaStep(chunk, claims->variant), chunk.count);
  });
}

double ecrecover_seconds(LuxQueue* queue, size_t count) {
  const auto items = static_cast<double>(count);
  return expected_seconds(*queue, items * (sizeof(LuxEcrecoverInput) + sizeof(LuxEcrecoverOutput)), items,
                          kStepCost);
}

double verify_seconds(LuxQueue* queue, const LuxClaims* claims) {
  return ecrecover_seconds(queue, claims->count);
}

}  // namespace

ThreadPoints points_on(Device& device) {
  return {static_cast<const ThreadPoints::Entry*>(device.shared<DeviceTable>().entries)};
}

}  // namespace secp256k1

extern const LuxSignatureOps signature_ops{
    .size = sizeof(LuxSignatureOps),
    .ecrecover = queue_entry<secp256k1::ecrecover>,
    .ecrecover_seconds = secp256k1::ecrecover_seconds,
    .ecdsa = {queue_entry<secp256k1::verify>, secp256k1::verify_seconds},
};

}  // namespace lux::webgpu
