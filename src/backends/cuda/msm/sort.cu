#include "backends/cuda/msm/sort.hpp"

#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include "backends/cuda/msm/grid.cuh"
#include "backends/cuda/runtime/check.hpp"

namespace lux::cuda::msm {
namespace {

using Arrays = cub::DoubleBuffer<uint32_t>;

constexpr int kShortfallBits = std::bit_width(Tasks::kLongest);

struct StartsTask {
  Entries entries;
  Tasks tasks;

  __device__ bool operator()(uint32_t i) const {
    const uint32_t total = __ldg(entries.count), span = tasks.span(total), key = __ldg(entries.keys + i);
    if (i == 0 || i >= total) return i < total;
    const bool is_cut = (i & (span - 1)) == 0 && __ldg(entries.keys + i - span) == key;
    return __ldg(entries.keys + i - 1) != key || is_cut;
  }
};

__global__ void measure_kernel(Entries entries, Tasks tasks, const uint32_t* task_count) {
  const size_t task = thread_index();
  if (task >= tasks.capacity) return;
  const auto start = [&](size_t i) { return i < *task_count ? tasks.starts[i] : *entries.count; };
  tasks.shortfalls[task] = Tasks::kLongest - (start(task + 1) - start(task));
}

// With NULL for `memory`, these two only set `bytes`.
void sort_pairs(void* memory, size_t& bytes, Arrays& keys, Arrays& values, uint32_t count, uint32_t bits,
                cudaStream_t stream) {
  check(
      cub::DeviceRadixSort::SortPairs(memory, bytes, keys, values, count, 0, static_cast<int>(bits), stream),
      "sort");
}

void select_starts(void* memory, size_t& bytes, const StartsTask& test, uint32_t count, uint32_t* found,
                   cudaStream_t stream) {
  check(cub::DeviceSelect::If(memory, bytes, thrust::counting_iterator<uint32_t>(0), test.tasks.starts, found,
                              count, test, stream),
        "list tasks");
}

}  // namespace

size_t SortRoom::more_bytes_for(uint32_t entries, uint32_t bucket_bits, uint32_t tasks) {
  size_t sizes[3]{};
  Arrays none;
  sort_pairs(nullptr, sizes[0], none, none, entries, bucket_bits + 1, nullptr);
  select_starts(nullptr, sizes[1], {}, entries, nullptr, nullptr);
  sort_pairs(nullptr, sizes[2], none, none, tasks, kShortfallBits, nullptr);
  return std::ranges::max(sizes);
}

void sort(Entries& entries, uint32_t count, uint32_t bucket_bits, Tasks& tasks, SortRoom room,
          cudaStream_t stream) {
  Arrays keys(entries.keys, room.keys), points(entries.points, room.points);
  sort_pairs(room.more, room.more_bytes, keys, points, count, bucket_bits + 1, stream);
  entries.keys = keys.Current();
  entries.points = points.Current();

  select_starts(room.more, room.more_bytes, {entries, tasks}, count, room.task_count, stream);
  measure_kernel<<<blocks_for(tasks.capacity), kBlock, 0, stream>>>(entries, tasks, room.task_count);
  Arrays shortfalls(tasks.shortfalls, room.shortfalls), starts(tasks.starts, room.starts);
  sort_pairs(room.more, room.more_bytes, shortfalls, starts, tasks.capacity, kShortfallBits, stream);
  tasks.shortfalls = shortfalls.Current();
  tasks.starts = starts.Current();
}

}  // namespace lux::cuda::msm
