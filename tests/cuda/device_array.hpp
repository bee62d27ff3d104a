#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>

#include "common/cuda_check.cuh"
#include "support/bytes.hpp"

namespace lux::test {

// An array that starts `offset` elements past an aligned address, with `guard` marked bytes on each side.
// With no guard it ends where its allocation does, so compute-sanitizer sees a read past it.
template <class T>
class DeviceArray {
 public:
  DeviceArray(size_t count, size_t offset = 0, size_t guard = 0)
      : before_(guard + offset * sizeof(T)), size_(count * sizeof(T)), total_(before_ + size_ + guard) {
    uint8_t* memory = nullptr;
    CUDA_CHECK(cudaMalloc(&memory, total_));
    memory_.reset(memory);
    CUDA_CHECK(cudaMemset(memory, kMark, total_));
  }
  DeviceArray(const std::vector<T>& values, size_t offset = 0, size_t guard = 0)
      : DeviceArray(values.size(), offset, guard) {
    CUDA_CHECK(cudaMemcpy(data(), values.data(), size_, cudaMemcpyHostToDevice));
  }

  T* data() const { return reinterpret_cast<T*>(memory_.get() + before_); }

  T at(size_t index) const {
    T value;
    CUDA_CHECK(cudaMemcpy(&value, data() + index, sizeof(T), cudaMemcpyDeviceToHost));
    return value;
  }

  // It also checks the guards.
  Bytes bytes() const {
    Bytes all(total_);
    CUDA_CHECK(cudaMemcpy(all.data(), memory_.get(), total_, cudaMemcpyDeviceToHost));
    const auto first = all.begin() + before_, last = first + size_;
    EXPECT_EQ(std::count(all.begin(), first, kMark) + std::count(last, all.end(), kMark), total_ - size_);
    return {first, last};
  }

  std::vector<T> values() const {
    std::vector<T> result(size_ / sizeof(T));
    std::ranges::copy(bytes(), reinterpret_cast<uint8_t*>(result.data()));
    return result;
  }

 private:
  static constexpr uint8_t kMark = 0xa5;
  size_t before_, size_, total_;
  std::unique_ptr<uint8_t, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

}  // namespace lux::test
