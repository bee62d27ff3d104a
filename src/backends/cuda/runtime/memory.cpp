#include "backends/cuda/runtime/memory.hpp"

#include <algorithm>
#include <atomic>
#include <memory>

#include "backends/cuda/runtime/check.hpp"

namespace lux::cuda {
namespace {

uint64_t attribute(const Device& device, cudaMemPoolAttr which) {
  uint64_t value = 0;
  check(cudaMemPoolGetAttribute(device.pool(), which, &value), "query the memory pool");
  return value;
}

// CUDA's release threshold counts live memory too, so with large live tensors it would cache nothing. The
// pool keeps everything instead, and is trimmed here.
struct CacheLimit {
  explicit CacheLimit(Device& device) : bytes(device.properties().totalGlobalMem / 8) {
    uint64_t keep_all = UINT64_MAX;
    check(cudaMemPoolSetAttribute(device.pool(), cudaMemPoolAttrReleaseThreshold, &keep_all),
          "configure the memory pool");
  }
  std::atomic<uint64_t> bytes;
};

}  // namespace

void* allocate(Device& device, cudaStream_t stream, size_t size) {
  device.shared<CacheLimit>();
  void* data = nullptr;
  const cudaError_t status = size > device.properties().totalGlobalMem
                                 ? cudaErrorMemoryAllocation
                                 : cudaMallocFromPoolAsync(&data, size, device.pool(), stream);
  if (status != cudaSuccess) check(status, concat("allocate ", size, " bytes").c_str());
  return data;
}

void release(Device&, cudaStream_t stream, void* data) noexcept {
  if (cudaFreeAsync(data, stream) != cudaSuccess) cudaGetLastError();
}

const void* upload_table(const void* data, size_t size) {
  void* room = nullptr;
  check(cudaMalloc(&room, size), "allocate a table");
  std::unique_ptr<void, decltype(&cudaFree)> table(room, cudaFree);
  // A stream of its own, since the caller's may be recording a graph.
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  const std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> owned(stream, cudaStreamDestroy);
  check(cudaMemcpyAsync(room, data, size, cudaMemcpyHostToDevice, stream), "upload a table");
  check(cudaStreamSynchronize(stream), "upload a table");
  return table.release();
}

LuxMemoryUsage memory_usage(Device& device) {
  const uint64_t used = attribute(device, cudaMemPoolAttrUsedMemCurrent);
  const uint64_t reserved = attribute(device, cudaMemPoolAttrReservedMemCurrent);
  return {used, reserved - std::min(reserved, used), device.shared<CacheLimit>().bytes};
}

void set_cache_limit(Device& device, uint64_t bytes) {
  device.shared<CacheLimit>().bytes = bytes;
  trim_cache(device);
}

void trim_cache(Device& device) {
  const LuxMemoryUsage usage = memory_usage(device);
  if (usage.cached <= usage.cache_limit) return;
  // The pool keeps at least what it is asked to, in blocks of this size.
  constexpr uint64_t kPoolBlock = uint64_t{32} << 20;
  const uint64_t keep = (usage.in_use + usage.cache_limit) / kPoolBlock * kPoolBlock;
  check(cudaMemPoolTrimTo(device.pool(), keep), "trim the memory pool");
}

}  // namespace lux::cuda
