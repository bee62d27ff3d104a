// One row of bench_kernels. Each module offers its rows as Registered<Case>, in the file of its name.
#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/tensor.cuh"
#include "registry.hpp"

namespace lux::bench {

using cli::Registered;

// One call, on buffers of its own.
struct Trial {
  std::function<void(cudaStream_t)> queue;
  std::function<void()> check;  // throws unless the outputs are right
};

struct Case {
  std::string op;  // such as "softmax/bf16/16384x4096/Best"
  double bytes;    // that a call reads and writes. The trials that take turns are enough to overflow L2.
  double flops;    // if not 0, the rate counts these, and not the bytes
  std::function<Trial()> prepare;
};

template <class T>
inline constexpr const char* kTypeName = std::same_as<T, float>           ? "f32"
                                         : std::same_as<T, __half>        ? "f16"
                                         : std::same_as<T, __nv_bfloat16> ? "bf16"
                                                                          : "i8";

// Device memory that a Trial's two functions share. Its bits start as ones, so an unwritten float is NaN.
template <class T>
class Buffer {
 public:
  explicit Buffer(size_t count) : tensor_(std::make_shared<hpc::Tensor<T>>(count)) {
    CUDA_CHECK(cudaMemset(data(), 0xff, tensor_->bytes()));
  }

  T* data() const { return tensor_->data(); }

  std::vector<double> read(size_t first, size_t count) const {
    std::vector<T> values(count);
    CUDA_CHECK(cudaMemcpy(values.data(), data() + first, count * sizeof(T), cudaMemcpyDeviceToHost));
    return {values.begin(), values.end()};
  }
  double at(size_t index) const { return read(index, 1)[0]; }

 private:
  std::shared_ptr<hpc::Tensor<T>> tensor_;
};

// Uniform in [low, high], and other values at each call. T is a Float or int8_t.
template <class T>
Buffer<T> uniform(size_t count, float low = -1, float high = 1);

inline void require_near(double actual, double expected, double bound) {
  if (std::abs(actual - expected) <= bound) return;
  throw std::runtime_error("an output is " + std::to_string(actual) + ", not " + std::to_string(expected));
}

}  // namespace lux::bench
