#pragma once

#include <memory>

#include "common/cuda_check.cuh"

namespace hpc {

// Measures, on the device, the time between two places in a stream. It can be moved, but not copied.
class CudaTimer {
 public:
  CudaTimer() : start_(make_event()), stop_(make_event()) {}

  void start(cudaStream_t stream = nullptr) { CUDA_CHECK(cudaEventRecord(start_.get(), stream)); }
  void stop(cudaStream_t stream = nullptr) { CUDA_CHECK(cudaEventRecord(stop_.get(), stream)); }

  // Waits until the stream reaches the stop. Throws std::runtime_error unless both places were marked.
  float elapsed_ms() const {
    float milliseconds = 0;
    CUDA_CHECK(cudaEventSynchronize(stop_.get()));
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return milliseconds;
  }

 private:
  using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

  static Event make_event() {
    cudaEvent_t event = nullptr;
    CUDA_CHECK(cudaEventCreate(&event));
    return {event, cudaEventDestroy};
  }

  Event start_, stop_;
};

}  // namespace hpc
