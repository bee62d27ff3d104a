// Launches the kernels of point_threads.hpp.
#pragma once

#define LUX_SMALL_CODE

#include "backends/cuda/curve/piece.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "backends/point_threads.hpp"

namespace lux::cuda {
namespace points {

constexpr unsigned kThreads = 128;

struct LowestFault {
  unsigned long long* key;
  size_t first;

  LUX_INLINE void record([[maybe_unused]] uint32_t item, [[maybe_unused]] Fault fault) const {
#ifdef __CUDA_ARCH__
    if (key != nullptr) atomicMin(key, fault_key(first + item, fault));
#endif
  }
};

struct InPlace {
  template <class Fill>
  static LUX_INLINE void put(uint8_t* address, uint32_t /*size*/, const Fill& fill) {
    fill(address);
  }
};

template <class Kernel>
__global__ void __launch_bounds__(kThreads) point_kernel(size_t threads, const Kernel kernel) {
  const size_t i = thread_index();
  if (i < threads) kernel(static_cast<uint32_t>(i));
}

}  // namespace points

template <class Curve>
void launch_points(const PointPiece& piece, const Stage& stage) {
  using namespace points;
  const Scratch<point_threads::Item<Curve>> items(stage.device(), stage.stream(),
                                                  point_threads::items_for(piece.job));
  const auto launch = [&](size_t threads, const auto& kernel) {
    point_kernel<<<divide_up(threads, kThreads), kThreads, 0, stage.stream()>>>(threads, kernel);
  };
  point_threads::launch_steps(piece.job, LowestFault{piece.fault, piece.first}, items.data(), launch);
  if (piece.job.out.data.size == 0) return;
  const size_t two_blocks_each = size_t{2} * kThreads * stage.device().properties().multiProcessorCount;
  const auto write = point_threads::Write<Curve, InPlace>::of(piece.job, items.data(), two_blocks_each);
  launch(write.threads, write);
}

}  // namespace lux::cuda
