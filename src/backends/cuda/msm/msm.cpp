// Pippenger's method, in pieces that all add to the same buckets.
#include "backends/cuda/msm/msm.hpp"

#include <cmath>
#include <vector>

#include "backends/cuda/msm/workspace.hpp"
#include "backends/cuda/runtime/pipeline.hpp"
#include "backends/msm_combine.hpp"

namespace lux::cuda::msm {
namespace {

const CurveKernels& kernels(LuxGroup group) {
  return *with_curve(group, []<class Curve>(Curve) { return &kernels_of<Curve>(); });
}

// `count` points from `first`. The last point of all may lack the rest of its stride.
LuxBuffer bytes_of_points(const LuxPoints& points, size_t first, size_t count) {
  const size_t offset = first * points.stride;
  return slice(points.data, offset, std::min(count * points.stride, points.data.size - offset));
}

void fill(void* memory, int byte, size_t size, cudaStream_t stream) {
  check(cudaMemsetAsync(memory, byte, size, stream), "clear working memory");
}

// Waits for the queue.
void refuse_bad_point(LuxQueue& queue, const unsigned long long* first_bad) {
  unsigned long long index = 0;
  copy(queue, describe(&index, sizeof index, LUX_MEMORY_HOST),
       describe(first_bad, sizeof index, LUX_MEMORY_DEVICE));
  if (index != ULLONG_MAX) refuse_point("points", index);
}

// The bases are either `points`, or part of a table.
struct Bases {
  LuxPoints points;
  const uint8_t* table;
  uint32_t row_length;
};

class Summation {
 public:
  Summation(LuxQueue& queue, LuxGroup group, const Problem& problem, const LuxScalars& scalars,
            const Bases& bases)
      : queue_(queue),
        group_(group),
        problem_(problem),
        curve_(problem.curve),
        scalars_(scalars),
        bases_(bases),
        work_(queue, problem) {}

  void run(const LuxBuffer& results) {
    const Plan& plan = work_.plan;
    if (problem_.imports) fill(work_.first_bad, 0xFF, sizeof *work_.first_bad, queue_.stream);
    if (problem_.uploaded_bytes != 0) synchronize(queue_.stream);
    for (size_t sum = 0; sum < problem_.batch; sum += plan.batch) {
      const Buckets buckets{work_.buckets, plan.windows,
                            static_cast<uint32_t>(std::min<size_t>(plan.batch, problem_.batch - sum))};
      fill(buckets.sums, 0, buckets.size() * 2 * curve_.point_bytes, queue_.stream);
      double wanted = plan.first_terms;
      for (size_t first = 0; first < problem_.count;
           wanted = std::min<double>(wanted * plan.growth, plan.terms)) {
        const size_t count = std::min(static_cast<size_t>(std::ceil(wanted)), problem_.count - first);
        add_piece(buckets, sum, first, count);
        first += count;
      }
      conclude(buckets, slice(results, sum * curve_.result_bytes, buckets.batch * curve_.result_bytes));
    }
  }

 private:
  // Terms [first, first + count) of the sums from `sum` on.
  void add_piece(const Buckets& buckets, size_t sum, size_t first, size_t count) {
    const LuxBuffer scalars = slice(scalars_.data, (sum * problem_.count + first) * LUX_SCALAR_BYTES,
                                    buckets.batch * count * LUX_SCALAR_BYTES);
    const LuxBuffer points = problem_.imports ? bytes_of_points(bases_.points, first, count) : LuxBuffer{};
    const auto [scalar_bytes, point_bytes] = upload(scalars, points);

    const uint8_t* const table = problem_.imports ? work_.points : bases_.table + first * curve_.point_bytes;
    if (problem_.imports) {
      curve_.import({point_bytes, bases_.points.format, bases_.points.stride, first, count}, work_.points,
                    work_.first_bad, queue_.stream);
    }
    Entries entries = work_.entries;
    fill(entries.count, 0, sizeof(uint32_t), queue_.stream);
    curve_.cut(
        table,
        {scalar_bytes, scalars_.form, static_cast<uint32_t>(count), problem_.in_subgroup, bases_.row_length},
        buckets, entries, queue_.stream);
    check_launch();
    // The next piece's upload may start now, beside the rest of this one.
    if (problem_.uploaded_bytes != 0) synchronize(queue_.stream);

    const auto digits = static_cast<uint32_t>(count * buckets.sets() * buckets.windows.rows);
    Tasks tasks = work_.tasks_for(buckets, digits);
    sort(entries, digits, buckets.bits(), tasks, work_.sort_room, queue_.stream);
    curve_.accumulate(table, entries, digits, tasks, buckets, first == 0, queue_.stream);
    check_launch();
  }

  // The device addresses of both. It does not wait for the queue.
  std::array<const uint8_t*, 2> upload(const LuxBuffer& scalars, const LuxBuffer& points) {
    uint8_t* const scalar_room = work_.uploads;
    uint8_t* const point_room = scalar_room + (on_device(scalars) ? 0 : scalars.size);
    upload_now(queue_.device, {{scalar_room, scalars}, {point_room, points}});
    return {on_device(scalars) ? bytes_of(scalars) : scalar_room,
            on_device(points) ? bytes_of(points) : point_room};
  }

  void conclude(const Buckets& buckets, const LuxBuffer& results) {
    curve_.fold(buckets, work_.folded, queue_.stream);
    // A busy host thread does about this many in the time that the device takes for any number.
    constexpr size_t kHostLead = 3;
    const bool on_host = !on_device(results) && buckets.batch <= kHostLead * thread_count();
    uint8_t* const combined = on_device(results) ? bytes_of(results) : work_.results;
    if (!on_host) curve_.combine_on_device(buckets, work_.folded, combined, queue_.stream);
    check_launch();
    if (problem_.imports) refuse_bad_point(queue_, work_.first_bad);
    if (on_device(results)) return;
    if (!on_host) return copy(queue_, results, describe(combined, results.size, LUX_MEMORY_DEVICE));

    const size_t size = buckets.folded_size() * 2 * curve_.point_bytes;
    std::vector<uint8_t> folded(size);
    copy(queue_, describe(folded.data(), size, LUX_MEMORY_HOST),
         describe(work_.folded, size, LUX_MEMORY_DEVICE));
    combine_on_host(group_, buckets, folded.data(), bytes_of(results));
  }

  LuxQueue& queue_;
  LuxGroup group_;
  const Problem& problem_;
  const CurveKernels& curve_;
  LuxScalars scalars_;
  Bases bases_;
  Workspace work_;
};

size_t if_on_host(const LuxBuffer& buffer, size_t bytes) { return on_device(buffer) ? 0 : bytes; }

}  // namespace

void msm(LuxQueue& queue, LuxGroup group, LuxScalars scalars, LuxPoints points, size_t count,
         LuxBuffer result) {
  points.stride = std::min(points.stride, points.data.size);  // A single point may have any stride.
  const size_t uploaded = if_on_host(scalars.data, LUX_SCALAR_BYTES) + if_on_host(points.data, points.stride);
  const Problem problem{kernels(group), count, 1, 1, false, uploaded, true};
  Summation(queue, group, problem, scalars, {points, nullptr, 0}).run(result);
  finish(queue);
}

void msm_bases(LuxQueue& queue, const LuxBaseTable* table, size_t first, size_t count, LuxScalars scalars,
               size_t batch, LuxBuffer results) {
  const CurveKernels& curve = kernels(table->group);
  const Problem problem{
      curve, count, batch, table->rows, table->in_subgroup, if_on_host(scalars.data, LUX_SCALAR_BYTES),
      false};
  const Bases bases{
      {}, bytes_of(table->data) + first * curve.point_bytes, static_cast<uint32_t>(table->count)};
  Summation(queue, table->group, problem, scalars, bases).run(results);
  if (!all_on_device({scalars.data, results})) finish(queue);
}

double msm_seconds(LuxQueue* queue, LuxGroup group, size_t count) {
  return seconds_of(queue->device, kernels(group), count);
}

void plan_bases(LuxQueue&, LuxBaseTable* table, uint64_t budget) {
  const CurveKernels& curve = kernels(table->group);
  const size_t row_bytes = table->count * curve.point_bytes;
  const size_t most = std::min<size_t>(budget / row_bytes, Entries::kNegative / table->count);
  table->rows = useful_rows(curve, table->count, table->in_subgroup, most, SIZE_MAX);
  table->data.size = table->rows * row_bytes;
}

void fill_bases(LuxQueue& queue, const LuxBaseTable* table, LuxPoints points) {
  const CurveKernels& curve = kernels(table->group);
  const Scratch<unsigned long long> first_bad(queue.device, queue.stream, 1);
  fill(first_bad.data(), 0xFF, sizeof(unsigned long long), queue.stream);
  const bool resident = on_device(points.data);
  const size_t step = resident ? table->count : divide_up(kChunkBytes, points.stride);
  run_chunks(queue, resident, divide_up(table->count, step), [&](size_t chunk, Stage& stage) {
    const size_t first = chunk * step, count = std::min(step, table->count - first);
    curve.import(
        {stage.input(bytes_of_points(points, first, count)), points.format, points.stride, first, count},
        bytes_of(table->data) + first * curve.point_bytes, first_bad.data(), stage.stream());
  });
  refuse_bad_point(queue, first_bad.data());
  if (table->rows == 1) return;
  const uint32_t row_bits = curve.row_bits(table->in_subgroup, table->rows);
  curve.precompute(table->data.data, table->count, table->rows, row_bits, queue.stream);
  check_launch();
  synchronize(queue.stream);
}

}  // namespace lux::cuda::msm
