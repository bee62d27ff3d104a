// Cuts a task into pieces, and moves them to and from the device.
#include <optional>

#include "backends/cuda/curve/piece.hpp"
#include "backends/groups.hpp"
#include "backends/point_pieces.hpp"

namespace lux::cuda {
namespace {

void run_dense(LuxQueue& queue, const PointJob& job) {
  const Scratch<unsigned long long> fault(queue.device, queue.stream, job.can_fail() ? 1 : 0);
  if (job.can_fail()) check(cudaMemsetAsync(fault.data(), 0xFF, sizeof kNoFault, queue.stream), "fill");

  const bool resident =
      all_on_device({job.points.data, job.addends.data, job.scalars.data, job.out.data, job.verdicts});
  const size_t step = piece_length(job, kChunkBytes);
  run_chunks(queue, resident, divide_up(job.count, step), [&](size_t chunk, Stage& stage) {
    const size_t first = chunk * step;
    const PointPiece piece{staged_piece(job, first, std::min(step, job.count - first), stage), first,
                           fault.data()};
    with_curve(job.group, [&]<class Curve>(Curve) { launch_points<Curve>(piece, stage); });
  });
  if (!job.can_fail()) return;
  uint64_t key = 0;
  copy(queue, describe(&key, sizeof key, LUX_MEMORY_HOST),
       describe(fault.data(), sizeof key, LUX_MEMORY_DEVICE));
  report_fault(job, key);
}

void run(LuxQueue& queue, const LuxPointTask* task) {
  std::optional<Scratch<uint8_t>> room;
  const auto allocate = [&](size_t size) {
    return describe(room.emplace(queue.device, queue.stream, size).data(), size, LUX_MEMORY_DEVICE);
  };
  constexpr size_t kWarpPerScheduler = 128;
  run_jobs(*task, kWarpPerScheduler * queue.device.properties().multiProcessorCount, allocate,
           [&](const PointJob& job) {
             run_with_dense_results(job, [&](const PointJob& dense) { run_dense(queue, dense); });
           });
}

// As measured on an H100, and scaled by the number of multiprocessors.
double seconds(LuxQueue* queue, const LuxPointTask* task) {
  constexpr double kLatency = 80e-6, kProductOnOneThread = 0.5e-6, kProductOnOneSm = 2.7e-9, kByte = 0.025e-9;
  LuxPointTask one = *task;
  one.count = 1;
  return kLatency + kProductOnOneThread * expected_products(one) +
         kProductOnOneSm * expected_products(*task) / queue->device.properties().multiProcessorCount +
         kByte * static_cast<double>(staged_bytes({*task}, kChunkBytes) * task->count);
}

}  // namespace

extern constinit const LuxCurveOps curve_ops{
    .size = sizeof(LuxCurveOps),
    .run = queue_entry<run>,
    .seconds = seconds,
};

}  // namespace lux::cuda
