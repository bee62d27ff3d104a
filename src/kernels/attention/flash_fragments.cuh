// A warp's two products for attention, with mma.sync on swizzled tiles.
#pragma once

#include "kernels/attention/flash_softmax.cuh"
#include "kernels/common/mma.cuh"

namespace hpc::detail {

// Rows of several lines in shared memory. The first lines of all rows come first, and so on.
struct TileView {
  uint8_t* data;
  int rows;

  // The chunk at (row + lane_row, first + lane_chunk), where `row` is a multiple of 8 and the two chunk
  // numbers have no bit in common. With constants for `row` and `first`, few addresses need registers.
  __device__ uint8_t* chunk(unsigned row, unsigned first, unsigned lane_row, unsigned lane_chunk) const {
    return data + (first / kLineChunks * rows + row) * kLineBytes +
           (swizzled(lane_row, lane_chunk) ^ first % kLineChunks * kChunkBytes);
  }
};

// A fragment of floats as the sum of two TF32 ones, or of 16-bit floats as it is. Tensor cores ignore the
// bits that TF32 lacks. The high part of B is left to that, which is quicker, and that of A is rounded, so
// that the missing product of the low parts has no bias.
template <class T, int Words>
struct Fragment {
  uint32_t high[Words], low[Words];

  Fragment() = default;
  __device__ explicit Fragment(const uint32_t* words) {
#pragma unroll
    for (int i = 0; i < Words; ++i) {
      const float value = __uint_as_float(words[i]);
      high[i] = Float16<T> || Words == 2 ? words[i] : __float_as_uint(nearest_tf32(value));
      low[i] = __float_as_uint(value - __uint_as_float(high[i] & ~0x1fffU));
    }
  }
};

template <class T>
__device__ void multiply_add(float* sums, const Fragment<T, 4>& a, const uint32_t* b_words) {
  const Fragment<T, 2> b(b_words);
  if constexpr (!Float16<T>) {
    mma<T>(sums, a.low, b.high);
    mma<T>(sums, a.high, b.low);
  }
  mma<T>(sums, a.high, b.high);
}

// Tensor cores truncate their sums. So the products of floats are summed from zero for each half line, and
// those of any type for each tile of values.
template <class T, int Dim, int Keys>
class WarpProducts {
  static constexpr int kSliceValues = kSliceBytes / sizeof(T);

 public:
  // The warp's queries are the rows from `top` on.
  __device__ static void score(float (&scores)[Keys / 2], TileView queries, int top, TileView keys, int dim) {
    const int lane = threadIdx.x % kWarp;
#pragma unroll
    for (int slice = 0; slice < Dim / kSliceValues; slice += 2) {
      if (slice > 0 && slice * kSliceValues % 32 == 0 && slice * kSliceValues >= dim) break;
      uint32_t a[2][4], b[4];
      load_matrices(a[0], queries.chunk(top, 2 * slice, lane % 16, lane / 16));
      load_matrices(a[1], queries.chunk(top, 2 * slice + 2, lane % 16, lane / 16));
      const Fragment<T, 4> first(a[0]), second(a[1]);
#pragma unroll
      for (int key = 0; key < Keys; key += 8) {
        load_matrices(b, keys.chunk(key, 2 * slice, lane % 8, lane / 8));
        float part[4] = {};
        float* const sums = Float16<T> ? scores + key / 2 : part;
        multiply_add(sums, first, b);
        multiply_add(sums, second, b + 2);
#pragma unroll
        for (int i = 0; i < 4 * !Float16<T>; ++i) scores[key / 2 + i] += part[i];
      }
    }
  }

  // Rescales the sums, and adds the weighted values.
  __device__ static void weigh(float (&sums)[Dim / 2], Rows<float> factors, const float (&weights)[Keys / 2],
                               TileView values, int dim) {
    Fragment<T, 4> a[Keys / kSliceValues];
#pragma unroll
    for (int slice = 0; slice < Keys / kSliceValues; ++slice)
      a[slice] = fragment_of(weights + slice * kSliceValues / 2);
#pragma unroll
    for (int left = 0; left < Dim; left += 32) {
      if (left > 0 && left >= dim) break;
      float part[16] = {};
#pragma unroll
      for (int i = 0; i < 2 * Keys / kSliceValues; ++i) {
        uint32_t b[4];
        load_values(b, values, i / 2 * kSliceValues, left + i % 2 * 16);
        multiply_add(part + i % 2 * 8, a[i / 2], b);
        multiply_add(part + i % 2 * 8 + 4, a[i / 2], b + 2);
      }
#pragma unroll
      for (int i = 0; i < 16; ++i) sums[left / 2 + i] = fmaf(sums[left / 2 + i], factors[i / 2 % 2], part[i]);
    }
  }

 private:
  // A lane has the weights of keys 2 q and 2 q + 1, where TF32 wants q and q + 4. The values are loaded in
  // that same order.
  __device__ static Fragment<T, 4> fragment_of(const float* weights) {
    uint32_t words[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if constexpr (Float16<T>) {
        words[i] = rounded_pair<T>(weights[2 * i], weights[2 * i + 1]);
      } else {
        words[i] = __float_as_uint(weights[i % 2 * 2 + i / 2]);
      }
    }
    return Fragment<T, 4>(words);
  }

  // Two fragments: a slice of keys, and 16 columns.
  __device__ static void load_values(uint32_t (&words)[4], TileView values, int key, int column) {
    const int lane = threadIdx.x % kWarp;
    if constexpr (Float16<T>) {
      load_matrices_transposed(words, values.chunk(key, column / 8, lane % 16, lane / 16));
    } else {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const uint8_t* chunk = values.chunk(key, column / 4 + i / 2 * 2, lane % 4 * 2 + i % 2, lane / 16);
        words[i] = reinterpret_cast<const uint32_t*>(chunk)[lane / 4 % 4];
      }
    }
  }
};

}  // namespace hpc::detail
