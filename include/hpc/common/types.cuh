// The element types and layouts of the kernels.
//
// Pointers are device pointers to dense, row-major data, and need only their element's alignment. Functions
// queue their work on the given stream, never wait, and may be captured in a graph. 16-bit floats are
// computed with in float, and rounded once.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace hpc {

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

template <class T>
concept Float16 = OneOf<T, __half, __nv_bfloat16>;
template <class T>
concept Float = std::same_as<T, float> || Float16<T>;
template <class T>
concept CudaNumeric = std::is_arithmetic_v<T> || Float16<T>;
template <class T>
concept Number = Float<T> || OneOf<T, int32_t, int64_t, uint32_t, uint64_t>;
template <class T>
concept Element = Number<T> || std::same_as<T, bool>;
// Stands for any element of its size, where elements are only moved.
template <class T>
concept Word = OneOf<T, uint8_t, uint16_t, uint32_t, uint64_t>;

inline constexpr int kMaxDims = 8;

struct Shape {
  int ndim;
  int64_t dims[kMaxDims];
};

// How two operands cover a result of `shape`. A stride is 0 where its operand repeats.
struct Broadcast {
  Shape shape;
  int64_t a_strides[kMaxDims];
  int64_t b_strides[kMaxDims];
};

// An array seen as [outer, length, inner], around the axis that an operation runs along.
struct Axis {
  int64_t outer, length, inner;
};

}  // namespace hpc
