// A LuxBlsTask with one result to a thread.
#define LUX_SMALL_CODE

#include "backends/bls_task.hpp"
#include "backends/cuda/runtime/queue.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "math/curve/fixed_base.hpp"
#include "math/curve/halves.hpp"

namespace lux::cuda {
namespace {

using namespace math;

constexpr unsigned kThreads = 128;

template <class Curve>
using Field = StoredField<Curve, uint32_t>;

// Infinity stands in for a bad term.
template <class Curve>
__device__ Affine<Field<Curve>> read_term(const LuxBlsTask& task, size_t term, bool& bad) {
  const uint8_t* bytes = good_term<Curve>(task, term);
  bad |= bytes == nullptr;
  return bytes != nullptr ? load_aligned<Affine<Field<Curve>>>(bytes) : Affine<Field<Curve>>{};
}

template <class Point>
__device__ void write_result(const LuxBlsTask& task, size_t i, Point point, bool bad) {
  if (bad) memset(&point, 0xFF, sizeof point);
  store_aligned(static_cast<Point*>(task.out) + i, point);
}

template <class Curve>
__global__ void __launch_bounds__(kThreads) gather_kernel(const LuxBlsTask task) {
  const size_t i = thread_index();
  if (i >= task.count) return;
  bool bad = false;
  const auto point = read_term<Curve>(task, i, bad);
  write_result(task, i, point, bad);
}

template <class Curve>
__global__ void __launch_bounds__(kThreads) weigh_kernel(const LuxBlsTask task) {
  const size_t i = thread_index();
  if (i >= task.count) return;
  bool bad = false;
  const auto point = read_term<Curve>(task, i, bad);
  const uint64_t bits = task.weights[i];
  const Limbs<uint32_t, 2> halves{static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
  write_result(task, i, weighted_var<Curve>(point, halves), bad);
}

template <class Curve>
__global__ void __launch_bounds__(kThreads) sum_kernel(const LuxBlsTask task) {
  const size_t i = thread_index();
  if (i >= task.count) return;
  const uint32_t first = task.offsets[i], length = task.offsets[i + 1] - first;
  bool bad = length == 0;
  const auto sum = sum_of_entries_var<Curve, Field<Curve>>(
      length, [&](uint32_t row) { return read_term<Curve>(task, first + row, bad); });
  write_result(task, i, sum, bad);
}

void run(LuxQueue& queue, const LuxBlsTask* task) {
  with_bls_curve(task->group, [&]<class Curve>(Curve) {
    const auto kernel = task->step == LUX_BLS_STEP_WEIGH ? weigh_kernel<Curve>
                        : task->step == LUX_BLS_STEP_SUM ? sum_kernel<Curve>
                                                         : gather_kernel<Curve>;
    kernel<<<divide_up(task->count, kThreads), kThreads, 0, queue.stream>>>(*task);
  });
  check_launch();
}

// Two warps to a scheduler keep its multiplier busy.
size_t width(LuxQueue* queue) {
  return size_t{2} * kThreads * queue->device.properties().multiProcessorCount;
}

// As measured on an H100.
double seconds(LuxQueue* queue, const LuxBlsTask* task) {
  constexpr double kLatency = 100e-6, kProductOnOneThread = 1e-6, kProductOnAllThreads = 1.6e-6;
  const double waves = static_cast<double>(task->count) / static_cast<double>(width(queue));
  return kLatency + products_each(*task) * std::max(kProductOnOneThread, kProductOnAllThreads * waves);
}

}  // namespace

extern constinit const LuxBlsOps bls_ops{
    .size = sizeof(LuxBlsOps),
    .run = queue_entry<run>,
    .seconds = seconds,
    .width = width,
};

}  // namespace lux::cuda
