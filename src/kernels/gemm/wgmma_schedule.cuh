// Which tiles each cluster of the wgmma pipeline makes.
#pragma once

#include <algorithm>

#include "kernels/common/device.cuh"
#include "kernels/common/launch.cuh"

namespace hpc::detail {

class WgmmaSchedule {
 public:
  static constexpr int kRows = 128, kBlocks = 2;  // of a block's tile; in a cluster

  // Wide tiles reuse A more, and narrow ones leave fewer SMs idle.
  WgmmaSchedule(int64_t m, int64_t n, int64_t lines)
      : lines_(static_cast<int>(lines)),
        down_(static_cast<int>(divide_up(m, kRows * kBlocks))),
        clusters_(device_attribute(cudaDevAttrMultiProcessorCount) / kBlocks) {
    const auto rounds = [&](int width) {
      return static_cast<double>(divide_up(down_ * divide_up(n, width), clusters_));
    };
    const double wide = rounds(256), narrow = rounds(128) * kNarrowCost;
    width_ = narrow < wide ? 128 : 256;
    rounds_ = std::min(narrow, wide);
    across_ = static_cast<int>(divide_up(n, width_));
    clusters_ = std::min(clusters_, down_ * across_);
  }

  int width() const { return width_; }
  int grid() const { return clusters_ * kBlocks; }
  // The kernel's time, in that of one wide tile.
  double rounds() const { return rounds_; }

  __device__ int lines() const { return lines_; }
  __device__ static int rank() { return blockIdx.x % kBlocks; }

  // Calls make(top, left) for this block's tiles. They are numbered column by column within bands of rows, so
  // that those in progress share their operands in L2.
  template <class Make>
  __device__ void for_each_tile(const Make& make) const {
    for (int tile = blockIdx.x / kBlocks; tile < down_ * across_; tile += clusters_) {
      const int first = tile / (kBand * across_) * kBand, place = tile % (kBand * across_);
      const int height = min(kBand, down_ - first);
      make(((first + place % height) * kBlocks + rank()) * kRows, place / height * width_);
    }
  }

 private:
  static constexpr int kBand = 8;              // in clusters
  static constexpr double kNarrowCost = 0.56;  // of a wide tile's time

  int lines_, down_, clusters_, across_, width_;
  double rounds_;
};

}  // namespace hpc::detail
