// Which tiles each cluster of the wgmma pipeline makes.
#pragma once

#include <algorithm>
#include <limits>

#include "kernels/common/device.cuh"
#include "kernels/gemm/formats.cuh"
#include "kernels/gemm/slices.cuh"

namespace hpc::detail {

class WgmmaSchedule {
 public:
  static constexpr int kRows = 128, kBlocks = 2;  // of a block's tile; in a cluster

  struct Tile {
    int top, left, slice;
  };

  // The fastest one for `lines` of format T. It chooses the number of slices if that is 0. Wide tiles reuse A
  // more, and narrow ones and slices leave fewer SMs idle.
  template <class T>
  static WgmmaSchedule of(int64_t m, int64_t n, int64_t lines, int slices = 0) {
    const int clusters = std::max(device_attribute(cudaDevAttrMultiProcessorCount) / kBlocks, 1);
    WgmmaSchedule best;
    for (const int width : {256, 128}) {
      for (const bool stacked : {true, false}) {
        const int64_t down = divide_up(m, kRows * (stacked ? kBlocks : 1));
        const int64_t across = divide_up(n, width * (stacked ? 1 : kBlocks));
        const int64_t thinnest =
            std::max(kThinnestSlice, divide_up(lines, std::max<int64_t>(clusters / (down * across), 1)));
        for (const int64_t count :
             {int64_t{std::max(slices, 1)}, slices > 0 ? slices : divide_up(lines, thinnest)}) {
          const double cost = width == 128 ? kNarrowCost : stacked ? 1 : kSideBySideCost;
          const double tile =
              cost * (kTileUs + divide_up(lines, count) * (kSplit<T> ? kSplitLineUs : kLineUs));
          const double adding = count > 1 ? kAddingUs + count * m * n / kAddedSumsPerUs : 0;
          const double time = divide_up(down * across * count, clusters) * tile + adding;
          if (time >= best.microseconds_) continue;
          best.microseconds_ = time;
          best.width_ = width;
          best.stacked_ = stacked;
          best.down_ = static_cast<int>(down);
          best.across_ = static_cast<int>(across);
          best.slices_ = static_cast<int>(count);
        }
      }
    }
    best.clusters_ = std::min(clusters, best.down_ * best.across_ * best.slices_);
    return best;
  }

  int width() const { return width_; }
  int slices() const { return slices_; }
  unsigned grid() const { return clusters_ * kBlocks; }
  // An estimate for an H100.
  double microseconds() const { return microseconds_; }

  // Whether a cluster's blocks lie one above the other and share B, or side by side and share A.
  __device__ bool stacked() const { return stacked_; }
  __device__ static int rank() { return blockIdx.x % kBlocks; }

  // Calls make(tile) for this block's tiles. They are numbered column by column within bands of rows, so that
  // those in progress share their operands in L2.
  template <class Make>
  __device__ void for_each_tile(const Make& make) const {
    for (int index = blockIdx.x / kBlocks; index < slices_ * down_ * across_; index += clusters_) {
      const int slice = index / (down_ * across_), tile = index % (down_ * across_);
      const int first = tile / (kBand * across_) * kBand, place = tile % (kBand * across_);
      const int height = min(kBand, down_ - first), row = first + place % height, column = place / height;
      make(Tile{(stacked_ ? row * kBlocks + rank() : row) * kRows,
                (stacked_ ? column : column * kBlocks + rank()) * width_, slice});
    }
  }

 private:
  static constexpr int kBand = 8;               // in clusters
  static constexpr int64_t kThinnestSlice = 4;  // in lines
  // The times of a wide tile in a stacked cluster, and the others' as a multiple of them.
  static constexpr double kTileUs = 3, kLineUs = 0.66, kSplitLineUs = 0.9;
  static constexpr double kNarrowCost = 0.56, kSideBySideCost = 1.05;
  static constexpr double kAddingUs = 2, kAddedSumsPerUs = 4e5;

  int width_ = 0, down_ = 0, across_ = 0, slices_ = 0, clusters_ = 0;
  bool stacked_ = true;
  double microseconds_ = std::numeric_limits<double>::infinity();
};

}  // namespace hpc::detail
