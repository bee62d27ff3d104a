// Sums of rows, with a thread for each element, and sums of points, with a thread or a quad for each.
#define LUX_SMALL_CODE

#include "backends/cell_sums.hpp"
#include "backends/cuda/cell/quad.cuh"
#include "backends/cuda/runtime/thread_index.cuh"

namespace lux::cuda::cell {
namespace {

using namespace lux::cell;
using Fr = math::MontgomeryField<Curve::Scalar, uint32_t>;
using Fp = math::StoredField<Curve, uint32_t>;
using Point = math::Jacobian<Fp>;

__global__ void __launch_bounds__(kThreads) rows_kernel(const LuxRowSums task) {
  constexpr size_t kRow = LUX_ETH_CELL_ELEMENTS;
  const size_t row = thread_index() / kRow, element = thread_index() % kRow;
  if (row >= task.count) return;
  Fr sum{};
  for (uint32_t i = task.offsets[row]; i < task.offsets[row + 1]; ++i) {
    const LuxRowTerm term = task.terms[i];
    Fr value = load_aligned<Fr>(static_cast<const Fr*>(task.rows) + term.row * kRow + element);
    if (term.factor != LUX_NO_FACTOR) {
      const size_t factor = task.by_element ? term.factor * kRow + element : term.factor;
      value = value * load_aligned<Fr>(static_cast<const Fr*>(task.factors) + factor);
    }
    sum = sum + value;
  }
  store_aligned(static_cast<Fr*>(task.out) + thread_index(), sum);
}

// Spare threads repeat the last sum, and a warp's sums are filled up with infinity, so it stays together.
template <class Law, unsigned Sharing>
__global__ void __launch_bounds__(kThreads) points_kernel(const LuxPointSums task) {
  const size_t count = task.count * task.batch, index = thread_index() / Sharing;
  const PointSum sum = PointSum::at(task, std::min(index, count - 1));
  const uint32_t terms = __reduce_max_sync(UINT32_MAX, sum.terms);
  Point total{};
  LUX_NO_UNROLL
  for (uint32_t i = 0; i < terms; ++i) {
    Point point{};
    if (i < sum.terms) {
      const uint32_t term = task.terms[sum.first_term + i];
      point = times_unit(load_aligned<Point>(static_cast<const Point*>(task.points) + sum.source(task, term)),
                         term);
    }
    total = i == 0 ? point : Law::sum_var(total, point);
  }
  if (task.factors != nullptr) {
    total = math::times_halves_var<Law>(total, sum.factor<uint32_t>(task), factor_bits(task));
  }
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
