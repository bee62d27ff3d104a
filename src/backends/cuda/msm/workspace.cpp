#include "backends/cuda/msm/workspace.hpp"

namespace lux::cuda::msm {
namespace {

uint32_t most_tasks(const Tasks& tasks, const Buckets& buckets, uint32_t entries) {
  return static_cast<uint32_t>(std::min<size_t>(entries, buckets.size() + tasks.most_heads(entries)));
}

bool gains_by_affine(const Tasks& tasks, const Buckets& buckets, uint32_t entries) {
  constexpr size_t kShortestTask = 6;
  return tasks.fewest_shared != 0 && buckets.size() >= size_t{2} * tasks.fewest_shared * tasks.threads &&
         entries >= kShortestTask * buckets.size();
}

}  // namespace

Workspace::Workspace(LuxQueue& queue, const Problem& problem) {
  tasks_.threads = problem.curve.threads_per_sm * queue.device.properties().multiProcessorCount;
  tasks_.fewest_shared = problem.curve.fewest_shared;
  constexpr size_t kMostMemory = size_t{8} << 30, kLeastMemory = size_t{16} << 20;
  // Within the pool's default cache limit, so that the next call finds it there.
  for (size_t memory = std::min(kMostMemory, queue.device.properties().totalGlobalMem / 10); !memory_;
       memory /= 4) {
    plan = make_plan(queue.device, problem, memory);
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
  const CurveKernels& curve = problem.curve;
  const Buckets shape{nullptr, plan.windows, plan.batch};
  const size_t sum_bytes = 2 * curve.point_bytes;
  place(buckets, shape.size() * sum_bytes);
  place(folded, shape.folded_size() * sum_bytes);
  place(results, plan.batch * curve.result_bytes);
  place(points, problem.imports ? plan.terms * curve.point_bytes : 0);
  place(uploads, size_t{plan.batch} * plan.terms * problem.uploaded_bytes);
  place(first_bad, sizeof *first_bad);

  const auto most_entries = static_cast<uint32_t>(plan.entries());
  const uint32_t tasks = most_tasks(tasks_, shape, most_entries), heads = tasks_.most_heads(most_entries);
  for (uint32_t** each : {&entries.keys, &entries.points, &sort_room.keys, &sort_room.points}) {
    place(*each, most_entries * sizeof(uint32_t));
  }
  for (uint32_t** each : {&tasks_.shortfalls, &tasks_.starts, &sort_room.shortfalls, &sort_room.starts}) {
    place(*each, tasks * sizeof(uint32_t));
  }
  sort_room.more_bytes = SortRoom::more_bytes_for(most_entries, shape.bits(), tasks);
  place(sort_room.more, sort_room.more_bytes);
  place(sort_room.task_count, sizeof(uint32_t));
  place(entries.count, sizeof(uint32_t));
  place(tasks_.heads, heads * sum_bytes);
  place(tasks_.arrivals, heads * sizeof(uint32_t));
  if (gains_by_affine(tasks_, shape, most_entries)) {
    place(tasks_.affine, round_up(tasks, 32) * sum_bytes);
    place(tasks_.lines, tasks);
  }
  return size;
}

Tasks Workspace::tasks_for(const Buckets& shape, uint32_t count) const {
  Tasks tasks = tasks_;
  tasks.capacity = most_tasks(tasks, shape, count);
  if (!gains_by_affine(tasks, shape, count)) tasks.affine = nullptr;
  return tasks;
}

}  // namespace lux::cuda::msm
