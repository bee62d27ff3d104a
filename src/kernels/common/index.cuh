// From flat indices to positions, without the GPU's slow integer division.
#pragma once

#include <bit>

#include "common/types.cuh"

namespace hpc::detail {

__device__ inline int64_t thread_index() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

// How many of `wanted` elements exist when `left` remain. It may be negative.
__device__ inline int at_most(int64_t left, int wanted) {
  return static_cast<int>(left < wanted ? left : wanted);
}

// Divides by multiplying (Granlund and Montgomery, 1994), for any dividend in [0, 2^63).
class Divisor {
 public:
  struct Result {
    int64_t quotient, remainder;
  };

  Divisor() = default;
  explicit Divisor(int64_t value) : value_(value), shift_(std::bit_width(static_cast<uint64_t>(value - 1))) {
    const __uint128_t excess = (uint64_t{1} << shift_) - value;
    magic_ = static_cast<uint64_t>((excess << 64) / value) + 1;
  }

  __host__ __device__ int64_t value() const { return value_; }

  __device__ Result divide(int64_t dividend) const {
    const auto quotient = static_cast<int64_t>((__umul64hi(dividend, magic_) + dividend) >> shift_);
    return {quotient, dividend - quotient * value_};
  }

 private:
  int64_t value_ = 1;
  uint64_t magic_ = 1;
  int shift_ = 0;
};

// Where an index of a shape lies in two strided arrays. Pass it to a kernel as a __grid_constant__, or its
// axes are copied to local memory.
class Locator {
 public:
  struct Position {
    int64_t a, b;
    int64_t run;  // the indices from this one to the end of the innermost axis
  };

  Locator() = default;
  explicit Locator(const Broadcast& layout) {
    for (int d = layout.shape.ndim - 1; d >= 0; --d) {
      add_outer_axis(layout.shape.dims[d], layout.a_strides[d], layout.b_strides[d]);
    }
  }

  void add_outer_axis(int64_t length, int64_t a_stride, int64_t b_stride) {
    axes_[ndim_++] = {Divisor(length), a_stride, b_stride};
    count_ *= length;
  }

  __host__ __device__ int64_t count() const { return count_; }
  __device__ int64_t a_step() const { return axes_[0].a_stride; }
  __device__ int64_t b_step() const { return axes_[0].b_stride; }

  __device__ Position operator()(int64_t index) const {
    Divisor::Result split = axes_[0].length.divide(index);
    Position at{split.remainder * a_step(), split.remainder * b_step(),
                axes_[0].length.value() - split.remainder};
#pragma unroll 1
    for (int d = 1; d < ndim_; ++d) {
      split = axes_[d].length.divide(split.quotient);
      at.a += split.remainder * axes_[d].a_stride;
      at.b += split.remainder * axes_[d].b_stride;
    }
    return at;
  }

 private:
  struct {
    Divisor length;
    int64_t a_stride, b_stride;
  } axes_[kMaxDims]{};  // innermost first
  int64_t count_ = 1;
  int ndim_ = 0;
};

}  // namespace hpc::detail
