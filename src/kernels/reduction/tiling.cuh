// Two ways to share [outer, length, inner] among threads so that accesses coalesce. Both cut the axis into
// segments that fit the registers of a group of threads, and neither depends on an address.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::detail {

// The threads for `length` items at `each` a thread, as a power of two up to `most`.
inline unsigned power_of_two_threads(int64_t length, int each, int most) {
  return std::bit_ceil(static_cast<unsigned>(std::min<int64_t>(divide_up(length, each), most)));
}

// For inner == 1. A group is the threads of one threadIdx.y: part of a warp, or a whole block of up to
// Widest. Each thread holds Values elements. Rows that are longer than that are cut into segments of kBlock
// threads. Aligned promises what packs_align() checks, and only makes the accesses cheaper.
template <class T, int Values, int Widest, bool Aligned = false>
class RowTiling {
 public:
  static constexpr int N = kPack<T>, kPacks = Values / N;

  // One thread's elements. Value v is element v % N of pack v / N.
  struct Part {
    int64_t segment;         // counted through all rows
    int64_t row;             // valid even for a thread with nothing to do
    int64_t column, offset;  // of the first element, in its row and in the array
    int left;                // the segment's elements from there on

    __device__ static int start(int pack) { return pack * N * static_cast<int>(blockDim.x); }
    __device__ int count(int pack) const { return left - start(pack); }
    __device__ bool has(int value) const { return (Aligned ? 0 : value % N) < count(value / N); }

    // In both loads, what the thread does not have is 0.
    __device__ void load(const T* array, Pack<T> (&packs)[kPacks]) const {
      if constexpr (Aligned) {
#pragma unroll
        for (int p = 0; p < kPacks; ++p) {
          if (count(p) > 0) packs[p] = Pack<T>::load_aligned(array + offset + start(p));
        }
      } else {
        Pack<T>::load(
            packs, [&](int p) { return array + offset + start(p); }, [&](int p) { return count(p); });
      }
    }

    // The same columns of a vector that all rows share.
    __device__ Pack<T> load_shared(const T* vector, int pack) const {
      const T* data = vector + column + start(pack);
      if constexpr (Aligned) {
        return count(pack) > 0 ? Pack<T>::load_aligned(data) : Pack<T>();
      } else {
        return Pack<T>::load(data, count(pack));
      }
    }

    template <class To>
    __device__ void store(To* array, int pack, const Pack<To, N>& values) const {
      To* data = array + offset + start(pack);
      if constexpr (Aligned) {
        if (count(pack) > 0) values.store_aligned(data);
      } else {
        values.store(data, count(pack));
      }
    }
  };

  explicit RowTiling(Axis axis) : rows_(axis.outer), length_(axis.length) {
    if (length_ <= kWarp * Values) {
      const unsigned group = power_of_two_threads(length_, Values, kWarp);
      block_ = {group, 4 * kWarp / group};
    } else if (length_ <= Widest * Values) {
      block_ = static_cast<unsigned>(divide_up(length_, kWarp * Values) * kWarp);
    } else {
      cut(divide_up(length_, kBlock * Values), kBlock);
    }
  }

  int64_t segments() const { return segments_.value(); }
  unsigned grid() const { return grid_for(rows_ * segments(), block_.y); }
  dim3 block() const { return block_; }

  __device__ Part mine() const {
    const int span = Values * static_cast<int>(blockDim.x);
    const int64_t segment = int64_t{blockIdx.x} * blockDim.y + threadIdx.y;
    const auto [row, nth] = segments_.divide(segment);
    if (row >= rows_) return {};
    const int64_t column = nth * span + threadIdx.x * N;
    return {segment, row, column, row * length_ + column, at_most(length_ - column, span)};
  }

 protected:
  void cut(int64_t segments, int64_t threads) {
    segments_ = Divisor(segments);
    block_ = static_cast<unsigned>(threads);
  }

 private:
  int64_t rows_, length_;
  Divisor segments_;
  dim3 block_;
};

// For inner > 1. A group is the threads of one threadIdx.x, which share a pack of neighbouring columns. Each
// thread holds that pack of kPacks rows.
template <class T>
class ColumnTiling {
 public:
  static constexpr int N = kPack<T>, kPacks = 8, kDeepest = 16;

  struct Part {
    int64_t segment;         // counted through all of `outer`
    int64_t outer, column;   // valid even for a thread with nothing to do
    int64_t offset, stride;  // of the first pack, and to the next
    int width;               // the columns that exist
    int rows;                // the segment's rows from the first pack's on

    __device__ int64_t start(int pack) const { return pack * stride; }
    __device__ int count(int pack) const { return pack * static_cast<int>(blockDim.y) < rows ? width : 0; }

    __device__ void load(const T* array, Pack<T> (&packs)[kPacks]) const {
      Pack<T>::load(packs, [&](int p) { return array + offset + start(p); }, [&](int p) { return count(p); });
    }
  };

  explicit ColumnTiling(Axis axis)
      : axis_(axis),
        depth_(power_of_two_threads(axis.length, kPacks, kDeepest)),
        packs_across_(divide_up(axis.inner, N)),
        segments_(divide_up(axis.length, depth_ * kPacks)) {}

  int64_t segments() const { return segments_.value(); }
  unsigned grid() const { return grid_for(axis_.outer * segments() * packs_across_.value(), block().x); }
  dim3 block() const { return {kBlock / depth_, depth_}; }
  __device__ int64_t inner() const { return axis_.inner; }

  __device__ Part mine() const {
    const int span = kPacks * static_cast<int>(blockDim.y);
    const auto [segment, pack] = packs_across_.divide(thread_index());
    const auto [outer, nth] = segments_.divide(segment);
    if (outer >= axis_.outer) return {};
    const int64_t row = nth * span + threadIdx.y, column = pack * N;
    return {.segment = segment,
            .outer = outer,
            .column = column,
            .offset = (outer * axis_.length + row) * inner() + column,
            .stride = inner() * blockDim.y,
            .width = at_most(inner() - column, N),
            .rows = at_most(axis_.length - row, span)};
  }

 private:
  Axis axis_;
  unsigned depth_;
  Divisor packs_across_, segments_;
};

}  // namespace hpc::detail
