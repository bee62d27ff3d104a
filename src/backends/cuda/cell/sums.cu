// Sums of rows, with a thread for each element, and sums of points, with a thread for each.
#define LUX_SMALL_CODE

#include "backends/cell_sums.hpp"
#include "backends/cuda/cell/cell.hpp"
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

__global__ void __launch_bounds__(kThreads) points_kernel(const LuxPointSums task) {
  using Law = math::GroupLaw<Curve, Fp>;
  if (thread_index() >= task.count * task.batch) return;
  const PointSum sum = PointSum::at(task, thread_index());
  Point total = Law::infinity();
  LUX_NO_UNROLL
  for (uint32_t i = 0; i < sum.terms; ++i) {
    const uint32_t term = task.terms[sum.first_term + i];
    const Point point = times_unit(
        load_aligned<Point>(static_cast<const Point*>(task.points) + sum.source(task, term)), term);
    total = i == 0 ? point : Law::sum_var(total, point);
  }
  if (task.factors != nullptr && is_zero(total.z) == 0) {
    total = math::times_halves_var<Curve>(total, sum.factor<uint32_t>(task), factor_bits(task));
  }
  store_aligned(static_cast<Point*>(task.out) + sum.target(task), total);
}

}  // namespace

void sum_rows(LuxQueue& queue, const LuxRowSums* task) {
  rows_kernel<<<divide_up(task->count * LUX_ETH_CELL_ELEMENTS, kThreads), kThreads, 0, queue.stream>>>(*task);
  check_launch();
}

void sum_points(LuxQueue& queue, const LuxPointSums* task) {
  points_kernel<<<divide_up(task->count * task->batch, kThreads), kThreads, 0, queue.stream>>>(*task);
  check_launch();
}

}  // namespace lux::cuda::cell
