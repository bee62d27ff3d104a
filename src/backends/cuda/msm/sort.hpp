// From digits in any order to tasks.
#pragma once

#include "backends/cuda/msm/kernels.hpp"

namespace lux::cuda::msm {

// Working memory for up to `entries` entries and `tasks` tasks.
struct SortRoom {
  uint32_t *keys, *points;        // as long as the entries
  uint32_t *shortfalls, *starts;  // as long as the tasks
  uint32_t* task_count;
  void* more;
  size_t more_bytes;

  static size_t more_bytes_for(uint32_t entries, uint32_t bucket_bits, uint32_t tasks);
};

// Sorts `count` entries, those of zero digits too, and lists their tasks. The arrays may change places with
// the room's.
void sort(Entries& entries, uint32_t count, uint32_t bucket_bits, Tasks& tasks, SortRoom room,
          cudaStream_t stream);

}  // namespace lux::cuda::msm
