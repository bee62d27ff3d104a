// The device memory of one MSM call, as a single allocation.
#pragma once

#include <optional>

#include "backends/cuda/msm/plan.hpp"
#include "backends/cuda/msm/sort.hpp"
#include "backends/cuda/runtime/memory.hpp"
#include "backends/cuda/runtime/queue.hpp"

namespace lux::cuda::msm {

class Workspace {
 public:
  // Takes the fastest plan that the free memory allows.
  Workspace(LuxQueue& queue, const Problem& problem);

  // For a piece with `count` entries, which may be smaller than the largest.
  Tasks tasks_for(const Buckets& shape, uint32_t count) const;

  Plan plan{};
  uint8_t *buckets = nullptr, *folded = nullptr, *results = nullptr, *points = nullptr, *uploads = nullptr;
  Entries entries{};
  SortRoom sort_room{};
  unsigned long long* first_bad = nullptr;

 private:
  // Points the members into `memory`, and gives the size that they need.
  size_t lay_out(const Problem& problem, uint8_t* memory);

  Tasks tasks_{};
  std::optional<Scratch<uint8_t>> memory_;
};

}  // namespace lux::cuda::msm
