// Sums of rows and of points, with a thread for each, and sums from a table, whose windows several threads
// share.
#define LUX_SMALL_CODE

#include "backends/cell_threads.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/memory.hpp"

namespace lux::webgpu {
namespace cell {

using namespace lux::cell;
using Law = math::GroupLaw<Curve, Fp>;

struct SumRows {
  LuxRowSums task;

  void operator()(uint32_t index) const { sum_row_element(task, index); }
};

struct SumPoints {
  LuxPointSums task;

  void operator()(uint32_t index) const {
    const PointSum sum = PointSum::at(task, index);
    store_aligned(static_cast<Point*>(task.out) + sum.target(task), point_total<Law>(task, sum, sum.terms));
  }
};

// An array of math/flow.hpp in a buffer.
template <class T>
struct Stored {
  T* items;

  friend void put(Stored& array, uint32_t i, const T& item) { store_aligned(array.items + i, item); }
  friend T look_up(const Stored& array, uint32_t i) { return load_aligned<T>(array.items + i); }
};

// A point's multiples share one inversion. For infinity that gives 0, and so infinity again.
struct FillTable {
  const Multiple* points;
  Multiple* table;
  Fp* growths;

  void operator()(uint32_t index) const {
    Stored<Multiple> multiples{table + size_t{index} * kMultiples};
    Stored<Fp> growth{growths + size_t{index} * kMultiples};
    const Fp inverse = inverse_var(
        math::odd_multiples<kMultiples>(load_aligned<Multiple>(points + index), multiples, growth));
    LUX_NO_UNROLL
    for (uint32_t i = 0; i < kMultiples; ++i) {
      const Multiple multiple = look_up(multiples, i);
      put(multiples, i, rescaled(multiple.x, multiple.y, inverse));
    }
  }
};

struct FindDigits {
  const ScalarLimbs<uint32_t>* scalars;
  WindowDigits* digits;

  void operator()(uint32_t i) const {
    digits[i / kBases].set(i % kBases, load_aligned<ScalarLimbs<uint32_t>>(scalars + i));
  }
};

struct SumShares {
  static constexpr uint32_t kThreads = 128;

  LuxTableSums task;
  const WindowDigits* digits;  // from sum `first` on
  Point* shares;
  uint32_t first, ways;

  void operator()(uint32_t i) const {
    const uint32_t window = i / ways, sum = window / kWindows;
    store_aligned(shares + i,
                  point_of(window_share(task, first + sum, digits[sum], window % kWindows, i % ways, ways)));
  }
};

// Joins neighbouring points: `ways` shares of a window, or for 0 the windows of a sum.
struct Join {
  const Point* parts;
  Point* wholes;
  uint32_t ways;

  void operator()(uint32_t index) const {
    const auto part = [&](uint32_t i) {
      return load_aligned<Point>(parts + (index * (ways != 0 ? ways : kWindows) + i));
    };
    Point whole = ways != 0 ? part(0) : weighed_windows<Law, Fp>(part);
    LUX_NO_UNROLL
    for (uint32_t way = 1; way < ways; ++way) whole = Law::sum_var(whole, part(way));
    store_aligned(wholes + index, whole);
  }
};

namespace {

// The instructions of a product of coordinates, and the products of other things.
constexpr double kProductCost = 1100;
constexpr double kAdding = 16, kMultiplying = 1700, kWeighing = 1100, kWindowSum = 10.0 * kWindowTerms;

// The API's pieces keep each array of these two within the smallest binding.
void sum_rows(Device& device, const LuxRowSums* task) {
  for_each(device, task->count * LUX_ETH_CELL_ELEMENTS, SumRows{*task}, 8 * kProductCost);
}

void sum_points(Device& device, const LuxPointSums* task) {
  const double products = task->factors != nullptr ? kMultiplying : 4 * kAdding;
  for_each(device, task->count * task->batch, SumPoints{*task}, products * kProductCost);
}

void fill_table(Device& device, const void* points, size_t count, void* table) {
  const Scratch<Fp> growths(device, count * kMultiples);
  const FillTable task{static_cast<const Multiple*>(points), static_cast<Multiple*>(table), growths.data()};
  for_each(device, count, task, kAdding * kMultiples * kProductCost);
}

// Few sums reach all of a GPU only if more threads share a window.
uint32_t ways_for(const Device& device, size_t sums) {
  constexpr size_t kBusyThreads = size_t{1} << 15, kMostWays = 8;
  return device.is_software()
             ? 1
             : std::clamp<size_t>(std::bit_floor(kBusyThreads / kWindows / sums), 1, kMostWays);
}

void sum_table(Device& device, const LuxTableSums* task) {
  constexpr size_t kMostSums = size_t{1} << 15;
  for (size_t first = 0; first < task->count; first += kMostSums) {
    const size_t sums = std::min(kMostSums, task->count - first), count = sums * kWindows;
    const uint32_t ways = ways_for(device, sums);
    const Scratch<WindowDigits> digits(device, sums);
    const Scratch<Point> shares(device, count * ways), joined(device, ways > 1 ? count : 0);
    const auto* scalars = static_cast<const ScalarLimbs<uint32_t>*>(task->scalars) + first * kBases;
    for_each(device, sums * kBases, FindDigits{window(device, scalars, sums * kBases), digits.data()},
             kProductCost);
    for_each(device, count * ways,
             SumShares{*task, digits.data(), shares.data(), static_cast<uint32_t>(first), ways},
             kWindowSum / ways * kProductCost);
    if (ways > 1)
      for_each(device, count, Join{shares.data(), joined.data(), ways}, ways * kAdding * kProductCost);
    for_each(device, sums,
             Join{ways > 1 ? joined.data() : shares.data(), static_cast<Point*>(task->out) + first, 0},
             kWeighing * kProductCost);
  }
}

// A step among others has no call and no transfer of its own.
double step_seconds(const LuxQueue* queue, size_t threads, double products) {
  if (threads == 0) return 0;
  return expected_seconds(*queue, 0, static_cast<double>(threads), products * kProductCost) -
         expected_seconds(*queue, 0, 0, 0, 0);
}

double table_seconds(LuxQueue* queue, size_t count) {
  const uint32_t ways = ways_for(queue->device, std::max<size_t>(count, 1));
  return step_seconds(queue, count * kWindows * ways, kWindowSum / ways) +
         step_seconds(queue, count, kWeighing);
}

double point_seconds(LuxQueue* queue, size_t count, uint32_t products) {
  return step_seconds(queue, count, products);
}

}  // namespace
}  // namespace cell

extern const LuxCellOps cell_ops{
    .size = sizeof(LuxCellOps),
    .sum_rows = queue_entry<cell::sum_rows>,
    .sum_points = queue_entry<cell::sum_points>,
    .fill_table = queue_entry<cell::fill_table>,
    .sum_table = queue_entry<cell::sum_table>,
    .table_seconds = cell::table_seconds,
    .point_seconds = cell::point_seconds,
};

}  // namespace lux::webgpu
