#include "backends/webgpu/ed25519/loops.hpp"

#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/memory.hpp"

namespace lux::webgpu::edwards {

struct RaiseRadicand {
  F* radicands;

  void operator()(uint32_t i) const {
    store_aligned(&radicands[i], power<kRootExponent>(load_aligned<F>(&radicands[i])));
  }
};

struct FindDifference {
  static constexpr uint32_t kThreads = 128;

  const GeneratorRow* generator;
  const Work* all;
  Completed<F>* differences;

  void operator()(uint32_t item) const {
    const Work& work = all[item];
    if (work.valid() != 0)
      store_aligned(&differences[item], difference(generator, work.multipliers.places, work));
  }
};

namespace {

struct DeviceTable {
  explicit DeviceTable(Device& device)
      : rows(static_cast<const GeneratorRow*>(
            upload_table(device, std::make_unique<HostTable>().get(), sizeof(HostTable)))) {}

  const GeneratorRow* rows;
};

}  // namespace

void raise_radicands(Device& device, F* radicands, size_t count) {
  for_each(device, count, RaiseRadicand{radicands}, kRaiseCost);
}

void find_differences(Device& device, const Work* work, Completed<F>* differences, size_t count) {
  for_each(device, count, FindDifference{device.shared<DeviceTable>().rows, work, differences},
           kDifferenceCost);
}

}  // namespace lux::webgpu::edwards
