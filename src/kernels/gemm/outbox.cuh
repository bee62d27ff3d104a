// A warp's way out of the wgmma pipeline. Its results wait in shared memory, and TMA writes them while the
// warp starts on its next tile.
#pragma once

#include "kernels/common/mma.cuh"
#include "kernels/common/tma.cuh"
#include "kernels/gemm/fragments.cuh"

namespace hpc::detail {

// It is used only if the rows are aligned.
template <class Results>
CUtensorMap outbox_map(const Results& c) {
  if (!rows_aligned(c.data, c.pitch())) return {};
  return tensor_map(c.data, {c.stored_rows(), c.pitch()}, c.pitch(),
                    {kFragmentRows, kLineBytes / sizeof(*c.data)}, CU_TENSOR_MAP_SWIZZLE_128B);
}

template <class T, int Boxes>
class alignas(1024) Outbox {
 public:
  static constexpr int kBoxColumns = kLineBytes / sizeof(T), kColumns = Boxes * kBoxColumns;

  // Sends the results of 16 rows and kColumns columns.
  template <class Results>
  __device__ void send(const Results& c, const CUtensorMap& map, Corner at, const DotSum<T>* sums) {
    if (at.top >= c.m || at.left >= c.n) return;
    wait();
    for_each_result_pair<kColumns>(c, at, sums, [&](int row, int column, Pack<T, 2> pair) {
      pair.store_aligned(place(column / kBoxColumns, row, column % kBoxColumns));
    });
    cuda::ptx::fence_proxy_async(cuda::ptx::space_shared);
    __syncwarp();
#pragma unroll 1
    for (int box = 0; box < Boxes; ++box, at.left += kBoxColumns) {
      Corner stored;
      if (!rows_aligned(c.data, c.pitch()) || !c.stores_as_box(at, kFragmentRows, kBoxColumns, stored)) {
        copy_rows(c, at, box);
      } else if (threadIdx.x % kWarp == 0) {
        tma_store(map, stored.top, stored.left, boxes_[box]);
      }
    }
  }

  // Until the boxes are free. A warp must call it before it exits.
  __device__ void wait() {
    tma_wait_for_stores<0>();
    __syncwarp();
  }

 private:
  __device__ T* place(int box, int row, int column) {
    const int byte = column * sizeof(T);
    return reinterpret_cast<T*>(boxes_[box] + swizzled(row, byte / kChunkBytes) + byte % kChunkBytes);
  }

  template <class Results>
  __device__ void copy_rows(const Results& c, Corner at, int box) {
    const int rows = at_most(c.m - at.top, kFragmentRows),
              columns = c.available(at.top, at.left, kBoxColumns);
#pragma unroll 1
    for (int column = threadIdx.x % kWarp; column < columns; column += kWarp) {
      T* target = c.address(at.top, at.left + column);
      T values[kFragmentRows];
#pragma unroll
      for (int row = 0; row < kFragmentRows; ++row) values[row] = *place(box, row, column);
#pragma unroll
      for (int row = 0; row < kFragmentRows; ++row, target += c.pitch()) {
        if (row < rows) *target = values[row];
      }
    }
  }

  uint8_t boxes_[Boxes][kFragmentRows * kLineBytes];
};

}  // namespace hpc::detail
