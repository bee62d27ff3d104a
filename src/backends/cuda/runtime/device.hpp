// The process's state for one GPU, which all contexts share. It is never destroyed.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>
#include <lux/gpu/backend_plugin.h>

#include <memory>
#include <mutex>
#include <typeindex>
#include <unordered_map>

namespace lux::cuda {

class Device {
 public:
  // Counts the GPUs of compute capability 8.0 and up, in CUDA's order. Throws if there is none.
  static int count();
  static Device& get(int index);

  int ordinal() const { return ordinal_; }
  CUcontext context() const { return context_; }
  const cudaDeviceProp& properties() const { return properties_; }
  cudaMemPool_t pool() const { return pool_; }

  // The device's one T, such as a table or a library handle, made as T(*this) on first use.
  template <class T>
  T& shared() {
    const std::scoped_lock lock(shared_mutex_);
    void*& instance = shared_[typeid(T)];
    if (instance == nullptr) instance = new T(*this);
    return *static_cast<T*>(instance);
  }

 private:
  explicit Device(int ordinal);

  int ordinal_;
  CUcontext context_ = nullptr;
  cudaDeviceProp properties_{};
  cudaMemPool_t pool_ = nullptr;
  std::recursive_mutex shared_mutex_;
  std::unordered_map<std::type_index, void*> shared_;
};

// Makes a device current, and then restores exactly what the caller had. Meanwhile allocation is allowed even
// though this or another thread is capturing a graph.
class DeviceScope {
 public:
  explicit DeviceScope(const Device& device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  cudaStreamCaptureMode capture_mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace lux::cuda
