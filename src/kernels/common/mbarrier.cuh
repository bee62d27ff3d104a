// For sm_90 and later.
#pragma once

#include <cstdint>
#include <cuda/ptx>

namespace hpc::detail {

// A barrier in shared memory. A phase ends once all its arrivals and all its expected bytes have come.
class Mbarrier {
 public:
  // One thread calls it, before a barrier of the block or cluster.
  __device__ void init(uint32_t arrivals) {
    cuda::ptx::mbarrier_init(&state_, arrivals);
    cuda::ptx::fence_mbarrier_init(cuda::ptx::sem_release, cuda::ptx::scope_cluster);
  }

  __device__ void arrive() { cuda::ptx::mbarrier_arrive(&state_); }

  __device__ void arrive_expecting(uint32_t bytes) {
    using namespace cuda::ptx;
    mbarrier_arrive_expect_tx(sem_release, scope_cta, space_shared, &state_, bytes);
  }

  // Waits for the end of the latest phase with this parity. Phases count from 0, and 1 passes on a new
  // barrier.
  __device__ void wait(uint32_t parity) {
    while (!cuda::ptx::mbarrier_try_wait_parity(&state_, parity)) {
    }
  }

  __device__ uint64_t* address() { return &state_; }

 private:
  uint64_t state_;
};

}  // namespace hpc::detail
