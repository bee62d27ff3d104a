// A warp's way out of the Hopper kernel. Its rows wait in shared memory, and TMA writes them while the warp
// goes on.
#pragma once

#include "kernels/attention/flash_softmax.cuh"
#include "kernels/common/mma.cuh"
#include "kernels/common/tma.cuh"

namespace hpc::detail {

// It holds `Lines` lines of each row. Longer rows leave in turns.
template <Float16 T, int Lines>
class alignas(1024) FlashOutbox {
  static constexpr int kLineValues = kLineBytes / sizeof(T);

 public:
  template <int Sums>
  __device__ void send(const CUtensorMap& map, int set, int top, const float (&sums)[Sums]) {
    const int lane = threadIdx.x % kWarp;
#pragma unroll
    for (int left = 0; left < 2 * Sums; left += Lines * kLineValues) {
      const int width = min(Lines * kLineValues, 2 * Sums - left);
      wait();
#pragma unroll
      for (int column = 0; column < width; column += 16) {
        const float* block = sums + (left + column) / 2;
        uint32_t words[4];
#pragma unroll
        for (int i = 0; i < 4; ++i) words[i] = rounded_pair<T>(block[2 * i], block[2 * i + 1]);
        store_matrices(
            boxes_[column / kLineValues] + swizzled(lane % 16, column % kLineValues / 8 ^ lane / 16), words);
      }
      cuda::ptx::fence_proxy_async(cuda::ptx::space_shared);
      __syncwarp();
      if (lane != 0) continue;
#pragma unroll
      for (int column = 0; column < width; column += kLineValues)
        tma_store(map, set, top, left + column, boxes_[column / kLineValues]);
    }
  }

  // Until the boxes are free. A warp must call it before it exits.
  __device__ void wait() {
    tma_wait_for_stores<0>();
    __syncwarp();
  }

 private:
  // The reverse of load_matrices().
  __device__ static void store_matrices(void* chunk, const uint32_t (&words)[4]) {
    asm volatile(
        "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(chunk)),
        "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
        : "memory");
  }

  uint8_t boxes_[Lines][kWarpQueries * kLineBytes];
};

}  // namespace hpc::detail
