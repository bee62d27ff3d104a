// The tensor memory accelerator of sm_90 and later, which copies boxes of a matrix between global and shared
// memory. Device code for older GPUs must not call any of it.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <cuda/ptx>

#include "common/cuda_check.cuh"
#include "common/types.cuh"
#include "kernels/common/mbarrier.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::detail {

template <class Function>
Function driver_function(const char* name) {
  void* function = nullptr;
  CUDA_CHECK(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault));
  return reinterpret_cast<Function>(function);
}

inline void check_encoding(CUresult status) {
  if (status != CUDA_SUCCESS)
    throw std::runtime_error("encoding a tensor map failed with error " + std::to_string(status));
}

struct Extent {
  int64_t rows, columns;
};

// Matrices of one extent, `stride` elements apart. A box lies in one of them.
struct Stack {
  int64_t count = 0, stride = 0;
};

// Describes a matrix whose rows are `pitch` elements apart; a kernel takes the result as a __grid_constant__.
// A box has at most 256 rows and columns. Outside the matrix, loads give zeros and stores do nothing.
template <class T>
CUtensorMap tensor_map(const T* data, Extent matrix, int64_t pitch, Extent box,
                       CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE, Stack stack = {}) {
  static_assert(sizeof(T) <= 4);
  static const auto encode = driver_function<PFN_cuTensorMapEncodeTiled_v12000>("cuTensorMapEncodeTiled");
  const auto type = sizeof(T) == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                    : sizeof(T) == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                     : CU_TENSOR_MAP_DATA_TYPE_UINT32;
  const cuuint64_t sizes[] = {cuuint64_t(matrix.columns), cuuint64_t(matrix.rows), cuuint64_t(stack.count)};
  const cuuint64_t bytes[] = {pitch * sizeof(T), stack.stride * sizeof(T)};
  const cuuint32_t box_sizes[] = {cuuint32_t(box.columns), cuuint32_t(box.rows), 1}, steps[] = {1, 1, 1};
  CUtensorMap map;
  check_encoding(encode(&map, type, stack.count > 0 ? 3 : 2, const_cast<T*>(data), sizes, bytes, box_sizes,
                        steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
  return map;
}

// One thread starts the copy of the box whose corner is at (row, column). `box` is 128-byte aligned, or 1024
// if swizzled. The barrier counts the whole box's bytes, also those outside the matrix.
__device__ inline void tma_load(void* box, const CUtensorMap& map, int row, int column, Mbarrier& barrier) {
  using namespace cuda::ptx;
  cp_async_bulk_tensor(space_cluster, space_global, box, &map, {column, row}, barrier.address());
}

// The same from one matrix of a stack.
__device__ inline void tma_load(void* box, const CUtensorMap& map, int matrix, int row, int column,
                                Mbarrier& barrier) {
  using namespace cuda::ptx;
  cp_async_bulk_tensor(space_cluster, space_global, box, &map, {column, row, matrix}, barrier.address());
}

// Threads that wrote `box` call cuda::ptx::fence_proxy_async() and synchronise first.
__device__ inline void tma_store(const CUtensorMap& map, int row, int column, const void* box) {
  using namespace cuda::ptx;
  cp_async_bulk_tensor(space_global, space_shared, &map, {column, row}, box);
  cp_async_bulk_commit_group();
}

__device__ inline void tma_store(const CUtensorMap& map, int matrix, int row, int column, const void* box) {
  using namespace cuda::ptx;
  cp_async_bulk_tensor(space_global, space_shared, &map, {column, row, matrix}, box);
  cp_async_bulk_commit_group();
}

// Waits until all but the calling thread's latest `Pending` stores have read their boxes.
template <int Pending>
__device__ void tma_wait_for_stores() {
  cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<Pending>{});
}

}  // namespace hpc::detail
