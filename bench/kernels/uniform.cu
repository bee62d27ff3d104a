#include "case.hpp"

namespace lux::bench {
namespace {

// Element i is output `first + i` of SplitMix64.
template <class T>
__global__ void uniform_kernel(T* values, size_t count, uint64_t first, float low, float high) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    uint64_t bits = (first + i + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    values[i] = static_cast<T>(low + (high - low) * static_cast<float>(bits >> 40) * 0x1p-24F);
  }
}

uint64_t drawn = 0;

}  // namespace

template <class T>
Buffer<T> uniform(size_t count, float low, float high) {
  const Buffer<T> buffer(count);
  uniform_kernel<<<2048, 256>>>(buffer.data(), count, drawn, low, high);
  CUDA_CHECK_LAST();
  drawn += count;
  return buffer;
}

template Buffer<float> uniform(size_t, float, float);
template Buffer<__half> uniform(size_t, float, float);
template Buffer<__nv_bfloat16> uniform(size_t, float, float);
template Buffer<int8_t> uniform(size_t, float, float);

}  // namespace lux::bench
