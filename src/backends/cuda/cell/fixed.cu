// Sums from a table of multiples. A few neighbouring threads share the terms of a window.
#define LUX_SMALL_CODE

#include "backends/cell_threads.hpp"
#include "backends/cuda/cell/quad.cuh"
#include "backends/cuda/runtime/memory.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "math/curve/fixed_base.hpp"

namespace lux::cuda::cell {
namespace {

using namespace lux::cell;

constexpr unsigned kBlocksPerSm = 3;  // as many as have registers for an addition

__global__ void __launch_bounds__(kThreads) fill_kernel(const Multiple* points, Multiple* table) {
  const Multiple point = load_aligned<Multiple>(points + thread_index() / kMultiples);
  Point multiple{};
  if (is_infinity(point) == 0) {
    multiple = math::GroupLaw<Curve, Fp>::times_bits_var(
        to_jacobian(point), math::entry_multiplier<uint32_t>(2 * thread_index() + 1, kWindowBits),
        kWindowBits);
  }
  store_aligned(table + thread_index(), rescaled(multiple.x, multiple.y, inverse_var(multiple.z)));
}

__global__ void __launch_bounds__(kThreads) digits_kernel(const LuxTableSums task, WindowDigits* digits) {
  using Scalar = ScalarLimbs<uint32_t>;
  if (thread_index() >= task.count * kBases) return;
  digits[thread_index() / kBases].set(
      thread_index() % kBases,
      load_aligned<Scalar>(static_cast<const Scalar*>(task.scalars) + thread_index()));
}

__device__ Sum from_neighbour(const Sum& own, uint32_t distance) {
  auto words = std::bit_cast<std::array<uint32_t, sizeof(Sum) / 4>>(own);
  LUX_UNROLL
  for (uint32_t& word : words) word = __shfl_xor_sync(UINT32_MAX, word, distance);
  return std::bit_cast<Sum>(words);
}

// `ways` is a power of two from 2 to 32, so a warp has terms of only one sum.
__global__ void __launch_bounds__(kThreads, kBlocksPerSm)
    windows_kernel(const LuxTableSums task, const WindowDigits* digits, uint32_t ways, Point* windows) {
  const size_t window = thread_index() / ways, sum = window / kWindows;
  if (sum >= task.count) return;
  const uint32_t way = threadIdx.x % ways;
  Sum total = window_share(task, sum, digits[sum], window % kWindows, way, ways);
  LUX_NO_UNROLL
  for (uint32_t distance = 1; distance < ways; distance *= 2) {
    math::add_var<Curve>(total, from_neighbour(total, distance));
  }
  if (way == 0) store_aligned(windows + window, point_of(total));
}

// A quad for each sum. Spare ones repeat the last.
__global__ void __launch_bounds__(kThreads) weigh_kernel(const LuxTableSums task, const Point* windows) {
  const size_t index = thread_index() / kQuad;
  const Point* const own = windows + std::min(index, task.count - 1) * kWindows;
  const Point sum =
      weighed_windows<QuadLaw<Fp>, Fp>([&](uint32_t i) { return load_aligned<Point>(own + i); });
  if (index < task.count && threadIdx.x % kQuad == 0)
    store_aligned(static_cast<Point*>(task.out) + index, sum);
}

// More ways even out the multiprocessors' work, and each doubling of them costs an addition.
uint32_t best_ways(size_t sums, size_t multiprocessors) {
  const auto cost = [&](uint32_t ways) {
    const size_t blocks = divide_up(divide_up(sums * kWindows * ways, kThreads), multiprocessors);
    return (blocks + 0.4) * (10 * kWindowTerms / ways + 14 * std::countr_zero(ways));
  };
  return std::ranges::min({2U, 4U, 8U, 16U, 32U}, {}, cost);
}

}  // namespace

void fill_table(LuxQueue& queue, const void* points, size_t count, void* table) {
  fill_kernel<<<count * kMultiples / kThreads, kThreads, 0, queue.stream>>>(
      static_cast<const Multiple*>(points), static_cast<Multiple*>(table));
  check_launch();
}

void sum_table(LuxQueue& queue, const LuxTableSums* task) {
  const Scratch<WindowDigits> digits(queue.device, queue.stream, task->count);
  const Scratch<Point> windows(queue.device, queue.stream, task->count * kWindows);
  const uint32_t ways = best_ways(task->count, queue.device.properties().multiProcessorCount);
  const auto blocks = [&](size_t threads_each) { return divide_up(task->count * threads_each, kThreads); };
  digits_kernel<<<blocks(kBases), kThreads, 0, queue.stream>>>(*task, digits.data());
  windows_kernel<<<blocks(kWindows * ways), kThreads, 0, queue.stream>>>(*task, digits.data(), ways,
                                                                         windows.data());
  weigh_kernel<<<blocks(kQuad), kThreads, 0, queue.stream>>>(*task, windows.data());
  check_launch();
}

}  // namespace lux::cuda::cell
