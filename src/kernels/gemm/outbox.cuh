// A warp's way out of the wgmma pipeline. Its results wait in shared memory, and TMA writes them while the
// warp starts on its next tile.
#pragma once

#include "kernels/common/mma.cuh"
#include "kernels/common/tma.cuh"
#include "kernels/gemm/fragments.cuh"

namespace hpc::detail {

template <class T, int Boxes>
class alignas(1024) Outbox {
 public:
  static constexpr int kBoxColumns = kLineBytes / sizeof(T), kColumns = Boxes * kBoxColumns;

  // It is used only if the rows are aligned.
  static CUtensorMap map_of(const Output<T>& c) {
    if (!rows_aligned(c.data, c.n)) return {};
    return tensor_map(c.data, {c.m, c.n}, c.n, {kFragmentRows, kBoxColumns}, CU_TENSOR_MAP_SWIZZLE_128B);
  }

  // Sends the results of 16 rows and kColumns columns.
  __device__ void send(const Output<T>& c, const CUtensorMap& map, Corner at, const DotSum<T>* sums) {
    wait();
    for_each_result_pair<kColumns>(c, at, sums, [&](int row, int column, Pack<T, 2> pair) {
      Bits<2 * sizeof(T)> bits;
      memcpy(&bits, &pair, sizeof(bits));
      *reinterpret_cast<decltype(bits)*>(place(row, column)) = bits;
    });
    cuda::ptx::fence_proxy_async(cuda::ptx::space_shared);
    __syncwarp();
    if (!rows_aligned(c.data, c.n)) {
      copy_rows(c, at);
    } else if (threadIdx.x % kWarp == 0) {
      for (int box = 0; box < Boxes; ++box) tma_store(map, at.top, at.left + box * kBoxColumns, boxes_[box]);
    }
  }

  // Until the boxes are free. A warp must call it before it exits.
  __device__ void wait() {
    tma_wait_for_stores<0>();
    __syncwarp();
  }

 private:
  __device__ T* place(int row, int column) {
    const int byte = column % kBoxColumns * sizeof(T);
    return reinterpret_cast<T*>(boxes_[column / kBoxColumns] + swizzled(row, byte / kChunkBytes) +
                                byte % kChunkBytes);
  }

  __device__ void copy_rows(const Output<T>& c, Corner at) {
    const int lane = threadIdx.x % kWarp;
#pragma unroll 1
    for (int row = 0; row < kFragmentRows; ++row) {
      const int available = c.available(at.top + row, at.left + lane, kColumns);
      T* first = c.address(at.top + row, at.left + lane);
      T values[kColumns / kWarp];
#pragma unroll
      for (int i = 0; i < kColumns / kWarp; ++i) values[i] = *place(row, i * kWarp + lane);
#pragma unroll
      for (int i = 0; i < kColumns / kWarp; ++i) {
        if (i * kWarp < available) first[i * kWarp] = values[i];
      }
    }
  }

  uint8_t boxes_[Boxes][kFragmentRows * kLineBytes];
};

}  // namespace hpc::detail
