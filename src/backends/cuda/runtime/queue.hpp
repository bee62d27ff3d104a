#pragma once

#include "backends/cuda/runtime/check.hpp"
#include "backends/cuda/runtime/device.hpp"
#include "backends/entry.hpp"

struct LuxQueue {
  lux::cuda::Device& device;
  cudaStream_t stream;
  bool borrowed;
};

namespace lux::cuda {

template <auto Function>
struct OnDevice;

template <class... Args, void (*Function)(LuxQueue&, Args...)>
struct OnDevice<Function> {
  static void call(LuxQueue* queue, Args... args) {
    const DeviceScope scope(queue->device);
    Function(*queue, args...);
  }
};

// The table entry for a function whose first parameter is a LuxQueue&. It runs with that queue's device
// current.
template <auto Function>
inline constexpr auto queue_entry = entry<&OnDevice<Function>::call>;

inline bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &capture), "query the stream");
  return capture != cudaStreamCaptureStatusNone;
}

inline void synchronize(cudaStream_t stream) { check(cudaStreamSynchronize(stream), "finish queued work"); }

}  // namespace lux::cuda
