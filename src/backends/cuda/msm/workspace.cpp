#include "backends/cuda/msm/workspace.hpp"

namespace lux::cuda::msm {

Workspace::Workspace(LuxQueue& queue, const Problem& problem) {
  tasks.threads = problem.curve.threads_per_sm * queue.device.properties().multiProcessorCount;
  constexpr size_t kMostMemory = size_t{8} << 30, kLeastMemory = size_t{16} << 20;
  // Within the pool's default cache limit, so that the next call finds it there.
  for (size_t memory = std::min(kMostMemory, queue.device.properties().totalGlobalMem / 10); !memory_;
       memory /= 4) {
    plan = make_plan(problem, memory);
    try {
      memory_.emplace(queue.device, queue.stream, lay_out(problem, nullptr));
    } catch (const Error& error) {
      if (error.code() != LUX_ERROR_OUT_OF_MEMORY || memory < kLeastMemory) throw;
    }
  }
  lay_out(problem, memory_->data());
}

size_t Workspace::lay_out(const Problem& problem, uint8_t* memory) {
  size_t size = 0;
  const auto place = [&]<class T>(T*& member, size_t bytes) {
    if (memory != nullptr) member = reinterpret_cast<T*>(memory + size);
    size += round_up(bytes, 256);
  };
  const Buckets shape{nullptr, plan.windows, plan.batch};
  const auto most_entries = static_cast<uint32_t>(plan.entries());
  const size_t sum_bytes = 2 * problem.curve.point_bytes, heads = tasks.most_heads(most_entries);
  tasks.capacity = static_cast<uint32_t>(std::min<size_t>(most_entries, shape.size() + heads));
  sort_room.more_bytes = SortRoom::more_bytes_for(most_entries, shape.bits(), tasks.capacity);

  place(buckets, shape.size() * sum_bytes);
  place(folded, shape.folded_size() * sum_bytes);
  place(results, plan.batch * problem.curve.result_bytes);
  place(points, problem.imports ? plan.terms * problem.curve.point_bytes : 0);
  place(uploads, size_t{plan.batch} * plan.terms * problem.uploaded_bytes);
  for (uint32_t** each : {&entries.keys, &entries.points, &sort_room.keys, &sort_room.points}) {
    place(*each, most_entries * sizeof(uint32_t));
  }
  for (uint32_t** each : {&tasks.shortfalls, &tasks.starts, &sort_room.shortfalls, &sort_room.starts}) {
    place(*each, tasks.capacity * sizeof(uint32_t));
  }
  constexpr size_t kShortestAffine = 6;
  tasks.fewest_shared = problem.curve.fewest_shared;
  if (tasks.fewest_shared != 0 && shape.size() >= size_t{2} * tasks.fewest_shared * tasks.threads &&
      most_entries >= kShortestAffine * shape.size()) {
    place(tasks.affine, round_up(tasks.capacity, 32) * sum_bytes);
    place(tasks.spoiled, tasks.capacity);
  }
  place(tasks.heads, heads * sum_bytes);
  place(tasks.arrivals, heads * sizeof(uint32_t));
  place(sort_room.more, sort_room.more_bytes);
  place(sort_room.task_count, sizeof(uint32_t));
  place(entries.count, sizeof(uint32_t));
  place(first_bad, sizeof *first_bad);
  return size;
}

}  // namespace lux::cuda::msm
