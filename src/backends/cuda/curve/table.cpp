// Cuts a task into pieces, and moves them to and from the device.
#include <cstring>
#include <optional>

#include "backends/cuda/curve/piece.hpp"
#include "backends/groups.hpp"

namespace lux::cuda {
namespace {

constexpr size_t kResidentPiece = size_t{1} << 19;  // It bounds the scratch memory, and exceeds any table.

// The bytes that each item moves between the host and the device.
size_t staged_bytes(const PointJob& job) {
  const auto of = [](const LuxBuffer& buffer, size_t each) {
    return buffer.size == 0 || on_device(buffer) ? 0 : std::min(each, kChunkBytes);
  };
  return of(job.points.data, job.points.stride) + of(job.addends.data, job.addends.stride) +
         of(job.scalars.data, LUX_SCALAR_BYTES) + of(job.out.data, job.out.stride) + of(job.verdicts, 1);
}

PointPiece staged_piece(PointJob job, size_t first, size_t count, Stage& stage) {
  const auto items = [&](const LuxBuffer& all, size_t stride, size_t size) {
    return all.size == 0 ? all : slice(all, first * stride, (count - 1) * stride + size);
  };
  const auto input = [&](LuxBuffer& all, size_t stride, size_t size) {
    all.data = const_cast<uint8_t*>(stage.input(items(all, stride, size)));
  };
  const auto size_of = [&](const LuxPoints& points) { return point_bytes(job.group, points.format); };
  if (job.role == TableRole::kNone) input(job.points.data, job.points.stride, size_of(job.points));
  input(job.addends.data, job.addends.stride, size_of(job.addends));
  input(job.scalars.data, LUX_SCALAR_BYTES, LUX_SCALAR_BYTES);
  // A result in host memory is dense, and one in device memory needs only its start.
  job.out.data.data = stage.output(items(job.out.data, job.out.stride, job.out.stride));
  job.verdicts.data = stage.output(items(job.verdicts, 1, 1));
  job.count = count;
  return {job, first, nullptr};
}

void run_dense(LuxQueue& queue, const PointJob& job) {
  const Scratch<unsigned long long> fault(queue.device, queue.stream, job.can_fail() ? 1 : 0);
  if (job.can_fail()) check(cudaMemsetAsync(fault.data(), 0xFF, sizeof kNoFault, queue.stream), "fill");

  const bool resident =
      all_on_device({job.points.data, job.addends.data, job.scalars.data, job.out.data, job.verdicts});
  const size_t step =
      std::clamp<size_t>(kChunkBytes / std::max<size_t>(staged_bytes(job), 1), 1, kResidentPiece);
  run_chunks(queue, resident, divide_up(job.count, step), [&](size_t chunk, Stage& stage) {
    PointPiece piece = staged_piece(job, chunk * step, std::min(step, job.count - chunk * step), stage);
    piece.fault = fault.data();
    with_curve(job.group, [&]<class Curve>(Curve) { launch_points<Curve>(piece, stage); });
  });
  if (!job.can_fail()) return;
  uint64_t key = 0;
  copy(queue, describe(&key, sizeof key, LUX_MEMORY_HOST),
       describe(fault.data(), sizeof key, LUX_MEMORY_DEVICE));
  report_fault(job, key);
}

// A transfer writes a whole range, so strided results reach host memory through a dense array.
void run_job(LuxQueue& queue, PointJob job) {
  const LuxPoints out = job.out;
  const size_t size = point_bytes(job.group, out.format);
  if (out.data.size == 0 || on_device(out.data) || out.stride == size) return run_dense(queue, job);
  std::vector<uint8_t> dense(job.count * size);
  job.out = {describe(dense.data(), dense.size(), LUX_MEMORY_HOST), out.format, size};
  run_dense(queue, job);
  for (size_t i = 0; i < job.count; ++i)
    std::memcpy(bytes_of(out.data) + i * out.stride, &dense[i * size], size);
}

void run(LuxQueue& queue, const LuxPointTask* task) {
  std::optional<Scratch<uint8_t>> room;
  const auto allocate = [&](size_t size) {
    return describe(room.emplace(queue.device, queue.stream, size).data(), size, LUX_MEMORY_DEVICE);
  };
  constexpr size_t kWarpPerScheduler = 128;
  run_jobs(*task, kWarpPerScheduler * queue.device.properties().multiProcessorCount, allocate,
           [&](const PointJob& job) { run_job(queue, job); });
}

// As measured on an H100, and scaled by the number of multiprocessors.
double seconds(LuxQueue* queue, const LuxPointTask* task) {
  constexpr double kLatency = 80e-6, kProductOnOneThread = 0.5e-6, kProductOnOneSm = 2.7e-9, kByte = 0.025e-9;
  LuxPointTask one = *task;
  one.count = 1;
  return kLatency + kProductOnOneThread * expected_products(one) +
         kProductOnOneSm * expected_products(*task) / queue->device.properties().multiProcessorCount +
         kByte * static_cast<double>(staged_bytes({*task}) * task->count);
}

}  // namespace

extern constinit const LuxCurveOps curve_ops{
    .size = sizeof(LuxCurveOps),
    .run = queue_entry<run>,
    .seconds = seconds,
};

}  // namespace lux::cuda
