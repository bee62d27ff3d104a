// Launches the kernels of point_threads.hpp.
#define LUX_SMALL_CODE

#include <optional>

#include "backends/groups.hpp"
#include "backends/point_threads.hpp"
#include "backends/webgpu/curve/jobs.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu {

// Atomics have 32 bits, so a key counts from the start of its piece.
struct LowestFault {
  uint32_t* complement;  // NULL if the job cannot fail

  void record(uint32_t item, Fault fault) const {
    if (complement != nullptr) atomic_max(complement, ~static_cast<uint32_t>(fault_key(item, fault)));
  }
};

// Stores of single bytes are atomic, and hundreds of those take a driver long to compile. So a point is put
// together in the thread's own memory, and leaves as whole words.
template <class Curve>
struct ByWords {
  template <class Fill>
  static void put(uint8_t* address, uint32_t size, const Fill& fill) {
    alignas(16) uint32_t words[sizeof(point_threads::Item<Curve>) / sizeof(uint32_t)];
    fill(reinterpret_cast<uint8_t*>(words));
    LUX_NO_UNROLL
    for (uint32_t i = 0; 4 * i < size; ++i) reinterpret_cast<uint32_t*>(address)[i] = words[i];
  }
};

// Moves items of `size` bytes to other strides, a byte to a thread.
struct SpreadBytes {
  static constexpr uint32_t kThreads = 256;

  uint8_t* to;
  const uint8_t* from;
  uint32_t size, to_stride, from_stride;

  void operator()(uint32_t at) const {
    to[at / size * to_stride + at % size] = from[at / size * from_stride + at % size];
  }
};

namespace {

using point_threads::Item;

// The threads that fill a device.
size_t busy_threads(const Device& device) { return device.is_software() ? 64 : size_t{1} << 15; }

// The instructions for one item. With a table it is a bound.
double item_cost(LuxPointTask task) {
  task.count = 1;
  return kProductCost * expected_products(task);
}

// Results that are not whole, aligned words pass through scratch memory, where they are.
void write_results(Device& device, PointJob job, const void* points) {
  constexpr double kProducts = 200;
  const LuxPoints out = job.out;
  const auto size = static_cast<uint32_t>(job.size_of(out)),
             padded = static_cast<uint32_t>(round_up(size, 4));
  const bool is_direct = (reinterpret_cast<uintptr_t>(out.data.data) | out.stride | size) % 4 == 0;
  const Scratch<uint8_t> room(device, is_direct ? 0 : job.count * padded);
  if (!is_direct) job.out = {room.buffer(), out.format, padded};
  with_curve(job.group, [&]<class Curve>(Curve) {
    const auto write = point_threads::Write<Curve, ByWords<Curve>>::of(
        job, static_cast<const Item<Curve>*>(points), busy_threads(device));
    for_each(device, write.threads, write, kProducts * coordinate_product_cost(job.group));
  });
  if (is_direct) return;
  const SpreadBytes spread{bytes_of(out.data), room.data(), size, static_cast<uint32_t>(out.stride), padded};
  for_each(device, job.count * size, spread, 100);
}

void run_dense(Device& device, const PointJob& job) {
  const size_t length = PointPieces::longest(device, job);
  const PointPieces pieces(device, job, length);
  run_chunks(device, job.count, length,
             [&](size_t first, size_t count, Stage& stage) { pieces.launch(first, count, stage); });
  pieces.report();
}

void run(Device& device, const LuxPointTask* task) {
  std::optional<Scratch<uint8_t>> room;
  run_jobs(
      *task, busy_threads(device) / 2, [&](size_t size) { return room.emplace(device, size).buffer(); },
      [&](const PointJob& job) {
        run_with_dense_results(job, [&](const PointJob& dense) { run_dense(device, dense); });
      });
}

double seconds(LuxQueue* queue, const LuxPointTask* task) {
  const double each = item_cost(*task);
  const auto bytes = static_cast<double>(staged_bytes({*task}, kChunkBytes) * task->count);
  return expected_seconds(*queue, bytes, kProductCost * expected_products(*task) / each, each, 4);
}

}  // namespace

PointPieces::PointPieces(Device& device, const PointJob& job, size_t length)
    : device_(device),
      job_(job),
      length_(length),
      faults_(device, job.can_fail() ? divide_up(job.count, length) : 0) {
  zero(device, faults_.data(), faults_.buffer().size);
}

size_t PointPieces::longest(const Device& device, const PointJob& job) {
  const size_t scratch = 3 * coordinate_bytes(job.group) * point_threads::items_for(job) / job.count;
  const size_t widest = std::max({scratch, job.points.stride, job.addends.stride, job.out.stride});
  return std::clamp<size_t>(device.most_items(widest), 1, piece_length(job, kChunkBytes));
}

void PointPieces::launch(const PointJob& piece, size_t first) const {
  const LowestFault faults{job_.can_fail() ? window(device_, faults_.data() + first / length_, 1) : nullptr};
  const double cost = item_cost(piece);
  with_curve(piece.group, [&]<class Curve>(Curve) {
    const Scratch<Item<Curve>> items(device_, point_threads::items_for(piece));
    point_threads::launch_steps(piece, faults, items.data(), [&](size_t threads, const auto& kernel) {
      for_each(device_, threads, kernel, cost);
    });
    if (piece.out.data.size != 0) write_results(device_, piece, items.data());
  });
}

void PointPieces::report() const {
  std::vector<uint32_t> found(faults_.buffer().size / sizeof(uint32_t));
  copy(device_, describe(found.data(), faults_.buffer().size, LUX_MEMORY_HOST), faults_.buffer());
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i] != 0) report_fault(job_, fault_key(i * length_, Fault{}) + ~found[i]);
  }
}

void write_points(Device& device, LuxGroup group, const void* points, size_t count, const LuxPoints& out) {
  write_results(device, {{LUX_STEP_KEEP, group, count, {{}, LUX_POINTS_JACOBIAN, 0}, {}, {}, out, {}}},
                points);
}

extern const LuxCurveOps curve_ops{
    .size = sizeof(LuxCurveOps),
    .run = queue_entry<run>,
    .seconds = seconds,
};

}  // namespace lux::webgpu
