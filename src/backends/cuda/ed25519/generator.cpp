#include <memory>

#include "backends/cuda/ed25519/work.hpp"

namespace lux::cuda::edwards {
namespace {

struct DeviceTable {
  explicit DeviceTable(Device&)
      : rows(upload_table(std::make_unique<HostTable>().get(), sizeof(HostTable))) {}

  const void* rows;
};

}  // namespace

const GeneratorRow* generator_rows(Device& device) {
  return static_cast<const GeneratorRow*>(device.shared<DeviceTable>().rows);
}

}  // namespace lux::cuda::edwards
