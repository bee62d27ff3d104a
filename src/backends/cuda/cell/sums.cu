// Sums of rows, with a thread for each element, and sums of points, with a thread or a quad for each.
#define LUX_SMALL_CODE

#include "backends/cell_threads.hpp"
#include "backends/cuda/cell/quad.cuh"
#include "backends/cuda/runtime/thread_index.cuh"

namespace lux::cuda::cell {
namespace {

using namespace lux::cell;

__global__ void __launch_bounds__(kThreads) rows_kernel(const LuxRowSums task) {
  sum_row_element(task, thread_index());
}

// Spare threads repeat the last sum, and a warp's sums are filled up with infinity, so it stays together.
template <class Law, unsigned Sharing>
__global__ void __launch_bounds__(kThreads) points_kernel(const LuxPointSums task) {
  const size_t count = task.count * task.batch, index = thread_index() / Sharing;
  const PointSum sum = PointSum::at(task, std::min(index, count - 1));
  const uint32_t terms = __reduce_max_sync(UINT32_MAX, sum.terms);
  const Point total = point_total<Law>(task, sum, terms);
  if (index < count && threadIdx.x % Sharing == 0)
    store_aligned(static_cast<Point*>(task.out) + sum.target(task), total);
}

template <class Law, unsigned Sharing>
void launch_points(LuxQueue& queue, const LuxPointSums& task) {
  points_kernel<Law, Sharing>
      <<<divide_up(task.count * task.batch * Sharing, kThreads), kThreads, 0, queue.stream>>>(task);
  check_launch();
}

}  // namespace

void sum_rows(LuxQueue& queue, const LuxRowSums* task) {
  rows_kernel<<<divide_up(task->count * LUX_ETH_CELL_ELEMENTS, kThreads), kThreads, 0, queue.stream>>>(*task);
  check_launch();
}

void sum_points(LuxQueue& queue, const LuxPointSums* task) {
  if (uses_quads(queue, task->count * task->batch)) {
    launch_points<QuadLaw<Fp>, kQuad>(queue, *task);
  } else {
    launch_points<math::GroupLaw<Curve, Fp>, 1>(queue, *task);
  }
}

}  // namespace lux::cuda::cell
