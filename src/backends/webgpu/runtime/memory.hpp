// Device memory for the families. Its addresses take byte offsets, and the host never follows them.
#pragma once

#include <functional>
#include <utility>

#include "backends/webgpu/runtime/device.hpp"
#include "common/buffer.hpp"

namespace lux::webgpu {

// The largest allocation that is sure to be allowed. Drivers refuse one past 2 or 4 GiB, though wgpu reports
// a far higher limit.
inline size_t sure_bytes(const Device& device) { return std::min(device.buffer_bytes(), size_t{2} << 30); }

// 256-byte aligned. Throws LUX_ERROR_OUT_OF_MEMORY.
void* allocate(Device& device, size_t size);
void release(Device& device, void* data) noexcept;

// A copy of host data, outside the pool's count, for the life of the process.
const void* upload_table(Device& device, const void* data, size_t size);

// A kernel cannot see past a binding, and WebGPU would give it zeros. So a launch refuses a pointer into an
// allocation that goes on for longer, unless it comes from here: the caller then promises to stay within
// `count` items, and this throws if they do not fit.
void* window_of_bytes(Device& device, const void* data, size_t size);
template <class T>
T* window(Device& device, T* data, size_t count) {
  return static_cast<T*>(window_of_bytes(device, data, count * sizeof(T)));
}

// Copies source.size bytes, at any alignment. On return a host's source has been read, or its destination
// written.
void copy(Device& device, LuxBuffer destination, LuxBuffer source);
void zero(Device& device, void* data, size_t size);

// Uninitialised working memory for what is recorded during its lifetime.
template <class T>
class Scratch {
 public:
  Scratch(Device& device, size_t count)
      : device_(&device), size_(count * sizeof(T)), data_(count != 0 ? allocate(device, size_) : nullptr) {}
  Scratch(Scratch&& other) noexcept
      : device_(other.device_),
        size_(other.size_),
        data_(std::exchange(other.data_, nullptr)),
        secret_(other.secret_) {}
  ~Scratch() {
    if (data_ == nullptr) return;
    if (secret_)
      error_of(
          [&] {
            zero(*device_, data_, size_);
            device_->flush();
          },
          [](const char*) {});
    release(*device_, data_);
  }

  T* data() const { return static_cast<T*>(data_); }
  LuxBuffer buffer() const { return describe(data_, size_, LUX_MEMORY_DEVICE); }
  // Has it zeroed before it is released.
  void hold_secrets() { secret_ = true; }

 private:
  Device* device_;
  size_t size_;
  void* data_;
  bool secret_ = false;
};

template <class T>
struct SecretScratch : Scratch<T> {
  SecretScratch(Device& device, size_t count) : Scratch<T>(device, count) { this->hold_secrets(); }
};

}  // namespace lux::webgpu
