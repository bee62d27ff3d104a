#include "backends/webgpu/runtime/device.hpp"

#include <cmath>

#include "backends/webgpu/runtime/pipelines.hpp"
#include "backends/webgpu/runtime/pool.hpp"
#include "backends/webgpu/runtime/staging.hpp"

namespace lux::webgpu {

// Nothing here is ever destroyed: a driver may be gone by the time that static objects are.
Device::Device(int index)
    : connection(*new Connection(adapters().at(index))),
      commands(*new Commands(connection)),
      pool(*new Pool(connection, commands)),
      pipelines(*new Pipelines(connection)),
      staging(*new Staging(connection, commands)) {}

Device& Device::get(int index) {
  static std::mutex& mutex = *new std::mutex;
  static auto& devices = *new std::map<int, Device*>;
  const std::scoped_lock lock(mutex);
  Device*& device = devices[index];
  if (device == nullptr) device = new Device(index);
  return *device;
}

size_t Device::binding_bytes() const { return connection.binding_bytes; }
size_t Device::buffer_bytes() const { return connection.buffer_bytes; }
bool Device::is_software() const { return connection.adapter.is_software(); }
void Device::flush() { commands.flush(); }
void Device::finish() { connection.wait(commands.flush()); }

// WebGPU tells no more about an adapter's speed than its kind.
double expected_seconds(const LuxQueue& queue, double bytes, double threads, double cost, double launches) {
  if (queue.device.connection.is_lost()) return INFINITY;
  constexpr double kCall = 200e-6, kLaunch = 15e-6, kBytesPerSecond = 10e9, kThreadRate = 0.4e9;
  const double rate = queue.device.connection.adapter.instructions_per_second();
  return kCall + kLaunch * launches + bytes / kBytesPerSecond +
         cost * std::max(threads / rate, 1 / kThreadRate);
}

}  // namespace lux::webgpu
