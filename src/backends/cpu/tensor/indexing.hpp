// How tensor work is split, and where its operands are.
#pragma once

#include <lux/gpu/plugin/tensor.h>

#include "common/host.hpp"

namespace lux::cpu::LUX_LEVEL {

// The elements of cheap work that are worth a thread.
inline constexpr size_t kGrain = size_t{1} << 16;

// The grain of a loop over items of so many elements each.
constexpr size_t grain_of(size_t elements) { return divide_up(kGrain, elements); }

// Runs body(row) for each of `rows` rows of `length` elements.
template <class Body>
void parallel_rows(size_t rows, size_t length, const Body& body) {
  parallel_ranges(rows, grain_of(length), [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) body(row);
  });
}

// A LuxAxis for index arithmetic.
struct Axis {
  explicit Axis(LuxAxis axis) : outer(axis.outer), length(axis.length), inner(axis.inner) {}
  size_t outer, length, inner;
};

inline size_t count_of(const LuxShape& shape) {
  size_t count = 1;
  for (int i = 0; i < shape.ndim; ++i) count *= shape.dims[i];
  return count;
}

struct Offsets {
  size_t a, b;
};

// Where the operands of the result's element `index` are.
inline Offsets offsets_of(const LuxBroadcast& layout, size_t index) {
  Offsets offsets{};
  for (int i = layout.shape.ndim - 1; i > 0; --i) {
    const size_t length = layout.shape.dims[i], position = index % length;
    offsets.a += position * layout.a_strides[i];
    offsets.b += position * layout.b_strides[i];
    index /= length;
  }
  return {offsets.a + index * layout.a_strides[0], offsets.b + index * layout.b_strides[0]};
}

}  // namespace lux::cpu::LUX_LEVEL
