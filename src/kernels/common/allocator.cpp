#include "common/allocator.cuh"

#include <cstdint>
#include <map>
#include <mutex>

namespace hpc {
namespace {

// CUDA's default pool gives all its memory back at each synchronisation, and mapping it again takes longer
// than most kernels.
cudaMemPool_t create_pool(int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  uint64_t kept = Allocator::kKeptBytes;
  cudaMemPool_t pool = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;  // The first call may come during a capture.
  CUDA_CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
  cudaError_t status = cudaMemPoolCreate(&pool, &properties);
  if (status == cudaSuccess) status = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept);
  CUDA_CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
  detail::cuda_check(status, "creating a memory pool");
  return pool;
}

cudaMemPool_t current_pool() {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  int device = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  const std::scoped_lock lock(mutex);
  cudaMemPool_t& pool = pools[device];
  if (pool == nullptr) pool = create_pool(device);
  return pool;
}

}  // namespace

void* Allocator::allocate(size_t bytes, cudaStream_t stream) const {
  void* data = nullptr;
  CUDA_CHECK(cudaMallocFromPoolAsync(&data, bytes, current_pool(), stream));
  return data;
}

}  // namespace hpc
