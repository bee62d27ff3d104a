// One adapter's device, for the life of the process.
//
// WebGPU has one queue for a device. All LuxQueues share it, and work runs in the order in which it was
// recorded, from whichever thread.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <typeindex>

#include "backends/entry.hpp"

namespace lux::webgpu {

class Connection;
class Pool;
class Commands;
class Pipelines;
class Staging;

class Device {
 public:
  static Device& get(int index);

  // The most bytes that a kernel reaches through one pointer at a multiple of 256; at least 128 MiB.
  size_t binding_bytes() const;
  // How many items of `size` bytes it reaches from any address.
  size_t most_items(size_t size) const { return (binding_bytes() - 256) / size; }
  // The largest allocation; at least 256 MiB.
  size_t buffer_bytes() const;
  // Whether the adapter is a program on the host's processor.
  bool is_software() const;

  // Submits what was recorded.
  void flush();
  // The same, and waits for it.
  void finish();

  // A table or the like, made once from the device.
  template <class T>
  T& shared() {
    const std::scoped_lock lock(shared_mutex_);
    std::shared_ptr<void>& made = shared_[typeid(T)];
    if (!made) made = std::make_shared<T>(*this);
    return *static_cast<T*>(made.get());
  }

  // The runtime's own parts.
  Connection& connection;
  Commands& commands;
  Pool& pool;
  Pipelines& pipelines;
  Staging& staging;

 private:
  explicit Device(int index);

  std::recursive_mutex shared_mutex_;
  std::map<std::type_index, std::shared_ptr<void>> shared_;
};

}  // namespace lux::webgpu

// Each plugin has its own.
struct LuxQueue {
  int index;
  lux::webgpu::Device& device;
};

namespace lux::webgpu {

// As LuxRuntimeOps::gather left it.
inline thread_local bool is_gathering = false;

template <auto Function>
struct Flushed;

template <class... Args, void (*Function)(Device&, Args...)>
struct Flushed<Function> {
  static void call(LuxQueue* queue, Args... args) {
    Function(queue->device, args...);
    if (!is_gathering) queue->device.flush();
  }
};

// The table entry for a function whose first parameter is a Device&. What that records is submitted on
// return.
template <auto Function>
inline constexpr auto queue_entry = entry<&Flushed<Function>::call>;

// For AUTO: the expected time of a call on host memory that moves `bytes`, and runs `threads` threads of
// `cost` instructions each, in `launches` steps.
double expected_seconds(const LuxQueue& queue, double bytes, double threads, double cost,
                        double launches = 1);

}  // namespace lux::webgpu
