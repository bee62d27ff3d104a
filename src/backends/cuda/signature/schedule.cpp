#include "backends/cuda/signature/schedule.hpp"

#include "backends/secp256k1_thread.hpp"

namespace lux::cuda::secp256k1 {
namespace {

using HostTable = math::secp256k1::GeneratorTable<math::secp256k1::kGpuTableWidth>;

struct DeviceTable {
  explicit DeviceTable(Device&)
      : entries(upload_table(std::make_unique<HostTable>().get(), sizeof(HostTable))) {}

  const void* entries;
};

// The main loop is larger than the instruction cache, and the warps of one block stay close enough to share
// their misses. So a multiprocessor gets one block at a time, of a size that makes the waves even.
size_t even_block_size(const Device& device, size_t count) {
  constexpr size_t kWarpPerScheduler = 128;
  const size_t each = divide_up(count, device.properties().multiProcessorCount);
  return round_up(divide_up(each, divide_up(each, kMostThreads)), kWarpPerScheduler);
}

ItemPlan plan_for(size_t block_size, bool gathers) {
  constexpr size_t kHostChunk = 16384, kDeviceChunk = size_t{1} << 30;
  constexpr size_t kCopiers = 2, kGatherers = 8;  // One copier keeps up; the second shortens the start.
  return {kDeviceChunk / block_size * block_size, kHostChunk / block_size * block_size,
          gathers ? kGatherers : kCopiers};
}

}  // namespace

Schedule::Schedule(Device& device, size_t count, bool gathers)
    : generator_table(device.shared<DeviceTable>().entries),
      block_size(even_block_size(device, count)),
      plan(plan_for(block_size, gathers)) {}

// As measured on an H100, and scaled by the number of multiprocessors.
double step_seconds(const LuxQueue& queue, size_t count, double weight) {
  constexpr double kLatency = 600e-6, kItemOnOneSm = 3.2e-6;
  return weight * (kLatency +
                   kItemOnOneSm * static_cast<double>(count) / queue.device.properties().multiProcessorCount);
}

}  // namespace lux::cuda::secp256k1
