// Two ways to share [outer, length, inner] among threads so that accesses coalesce. Both cut the axis into
// segments that fit the registers of a group of threads, and neither depends on an address.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"
#include "kernels/reduction/skewed.cuh"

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
    static constexpr bool kAligned = Aligned;

    int64_t segment;         // counted through all rows
    int64_t row;             // valid even for a thread with nothing to do
    int64_t column, offset;  // of the first element, in its row and in the array
    int left;                // the segment's elements from there on
    bool has_margins;        // whether the array goes on far enough at both ends for load_skewed()

    __device__ static int start(int pack) { return pack * N * static_cast<int>(blockDim.x); }
    __device__ int count(int pack) const { return left - start(pack); }
    __device__ bool has(int value) const { return (Aligned ? 0 : value % N) < count(value / N); }

    // In both loads, what the thread does not have stays 0.
    template <class From>
    __device__ void load(const From* array, Pack<From, N> (&packs)[kPacks]) const {
      load_from(array + offset, 0, packs, sizeof(From) < 4 && has_margins);
    }

    // The same columns of a vector that all rows share, from pack `first` on.
    template <int Packs>
    __device__ void load_shared(const T* vector, int first, Pack<T> (&packs)[Packs]) const {
      load_from(vector + column, first, packs, false);
    }

    // The whole warp must call it.
    template <class To>
    __device__ void store(To* array, int pack, const Pack<To, N>& values) const {
      To* data = array + offset + start(pack);
      if constexpr (Aligned) {
        if (count(pack) > 0) values.store_aligned(data);
      } else {
        store_skewed(values, data, count(pack), min(blockDim.x, kWarp));
      }
    }

    // Whether each pack is full or empty.
    __device__ bool whole() const {
      bool partial = false;
#pragma unroll
      for (int p = 0; p < kPacks; ++p) partial |= (count(p) > 0) & (count(p) < N);
      return Aligned || !partial;
    }

    // One branch serves all packs, so that their loads are in flight together.
    template <class From, int Packs>
    __device__ void load_from(const From* data, int first, Pack<From, N> (&packs)[Packs],
                              bool may_skew) const {
      const auto address = [&](int p) { return data + start(first + p); };
      const auto counts = [&](int p) { return count(first + p); };
      if (Aligned || (whole() && reinterpret_cast<uintptr_t>(data) % sizeof(packs[0]) == 0)) {
#pragma unroll
        for (int p = 0; p < Packs; ++p) {
          if (counts(p) > 0) packs[p] = Pack<From, N>::load_aligned(address(p));
        }
      } else if (may_skew) {
        load_skewed(packs, address, counts);
      } else {
#pragma unroll
        for (int v = 0; v < Packs * N; ++v)
          packs[v / N].insert(v % N, v % N < counts(v / N) ? address(v / N)[v % N] : From{});
      }
    }
  };

  explicit RowTiling(Axis axis) : rows_(axis.outer), length_(axis.length), elements_(rows_ * length_) {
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

  __device__ Part mine() const { return of_block(blockIdx.x); }

  // The elements that the part's group holds.
  __device__ int held(const Part& part) const {
    return at_most(length_ - (part.column - threadIdx.x * N), span());
  }

 protected:
  int64_t rows() const { return rows_; }
  __device__ int64_t elements() const { return elements_; }

  __device__ Part of_block(unsigned block) const {
    const int64_t segment = int64_t{block} * blockDim.y + threadIdx.y;
    const auto [row, nth] = segments_.divide(segment);
    if (row >= rows_) return {};
    const int64_t column = nth * span() + threadIdx.x * N, offset = row * length_ + column;
    const int left = at_most(length_ - column, span());
    return {segment, row,  column,
            offset,  left, offset >= kSkewMargin && offset + left + N + kSkewMargin <= elements_};
  }

  void cut(int64_t segments, int64_t threads) {
    segments_ = Divisor(segments);
    block_ = static_cast<unsigned>(threads);
  }

 private:
  __device__ static int span() { return Values * static_cast<int>(blockDim.x); }

  int64_t rows_, length_, elements_;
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
