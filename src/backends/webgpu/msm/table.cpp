// Pippenger's method, in pieces that all add to the same buckets.
//
// A table of bases holds each point's rows side by side, so that any piece of it fits a binding.
#include <lux/gpu/plugin/msm.h>

#include "backends/msm_combine.hpp"
#include "backends/msm_windows.hpp"
#include "backends/webgpu/curve/jobs.hpp"
#include "backends/webgpu/msm/steps.hpp"

namespace lux::webgpu::msm {
namespace {

CurveFacts facts_of(LuxGroup group) {
  return with_curve(group, []<class Curve>(Curve) { return CurveFacts::of<Curve>(sizeof(uint32_t)); });
}

// WebGPU does not tell how much memory is free, so a sum takes little: more would save a few percent. The
// heads share a binding with the buckets, and with these bounds fit its other half.
size_t bucket_memory(const Device& device) { return std::min(device.binding_bytes() / 2, size_t{256} << 20); }
size_t most_digits(const Device& device) { return std::min(device.binding_bytes() / 32, size_t{1} << 24); }

// Checks the points, and gives them as the table has them.
PointJob import_job(LuxGroup group, const LuxPoints& points, size_t count, const LuxPoints& out) {
  return {{LUX_STEP_KEEP, group, count, points, {}, {}, out, {}}};
}

struct Plan {
  Windows windows;
  uint32_t batch;  // the sums that run together; above 1 only if a piece holds all terms
  uint32_t terms;  // of a piece

  size_t digits() const { return size_t{batch} * terms * windows.rows * windows.count; }
  Buckets buckets() const { return {nullptr, windows, batch}; }
};

// A piece has at most `most` terms.
Plan make_plan(const Device& device, const LuxBaseTable& bases, size_t batch, bool uploads, size_t most) {
  const CurveFacts curve = facts_of(bases.group);
  const Windows windows =
      best_windows(curve, bases.count, bases.rows, bases.in_subgroup, bucket_memory(device));
  most = std::min({most, most_digits(device) / windows.rows / windows.count,
                   device.most_items(windows.rows * curve.point_bytes),
                   uploads ? kChunkBytes / LUX_SCALAR_BYTES : SIZE_MAX});
  batch = std::min({batch, most / bases.count, bucket_memory(device) / bucket_bytes(curve, windows)});
  return {windows, static_cast<uint32_t>(std::max<size_t>(batch, 1)),
          static_cast<uint32_t>(divide_up(bases.count, divide_up(bases.count, most)))};
}

// The sums over all of `bases`, whose memory it leaves to its caller.
class Summation {
 public:
  Summation(Device& device, const LuxBaseTable& bases, const LuxScalars& scalars, const Plan& plan)
      : device_(device),
        bases_(bases),
        scalars_(scalars),
        plan_(plan),
        curve_(facts_of(bases.group)),
        steps_(device, bases.group),
        sums_(device, (plan.buckets().size() + Spans::threads_for(plan.digits())) * 2 * curve_.point_bytes),
        sorter_(device, plan.digits(), plan.buckets().size()) {}

  // Fills the buckets of `batch` sums from `sum` on. points_of(first, terms, stage) gives a piece of the
  // table.
  template <class PointsOf>
  Buckets fill(size_t sum, size_t batch, const PointsOf& points_of) const {
    const Buckets buckets{sums_.data(), plan_.windows, static_cast<uint32_t>(batch)};
    zero(device_, buckets.sums, buckets.size() * 2 * curve_.point_bytes);
    run_chunks(device_, bases_.count, plan_.terms, [&](size_t first, size_t size, Stage& stage) {
      const auto terms = static_cast<uint32_t>(size);
      const void* points = points_of(first, size, stage);
      const uint8_t* scalars = stage.input(slice(
          scalars_.data, (sum * bases_.count + first) * LUX_SCALAR_BYTES, batch * size * LUX_SCALAR_BYTES));
      steps_.cut(points, {scalars, scalars_.form, terms, bases_.in_subgroup}, buckets, sorter_.digits());
      steps_.accumulate(points, sorter_.sort(buckets, terms), terms, buckets);
      device_.flush();
    });
    return buckets;
  }

  // Calls check() before it writes any result.
  template <class Check>
  void conclude(const Buckets& buckets, const LuxBuffer& results, const Check& check) const {
    // A busy host thread does about this many in the time that the device takes for any number.
    constexpr size_t kHostLead = 8;
    const Scratch<uint8_t> folded(device_, buckets.folded_size() * 2 * curve_.point_bytes);
    steps_.fold(buckets, folded.data());
    check();
    if (!on_device(results) && (device_.is_software() || buckets.batch <= kHostLead * thread_count())) {
      std::vector<uint8_t> parts(folded.buffer().size);
      copy(device_, describe(parts.data(), parts.size(), LUX_MEMORY_HOST), folded.buffer());
      return combine_on_host(bases_.group, buckets, parts.data(), bytes_of(results));
    }
    const Scratch<uint8_t> points(device_, size_t{buckets.batch} * 3 * coordinate_bytes(bases_.group));
    steps_.combine(buckets, folded.data(), points.data());
    run_chunks(device_, 1, 1, [&](size_t, size_t, Stage& stage) {
      const LuxBuffer out = describe(stage.output(results), results.size, LUX_MEMORY_DEVICE);
      const auto format = bases_.group == LUX_GROUP_ED25519 ? LUX_POINTS_AFFINE : LUX_POINTS_JACOBIAN;
      write_points(device_, bases_.group, points.data(), buckets.batch, {out, format, curve_.result_bytes});
    });
  }

 private:
  Device& device_;
  LuxBaseTable bases_;
  LuxScalars scalars_;
  Plan plan_;
  CurveFacts curve_;
  Steps steps_;
  Scratch<uint8_t> sums_;
  Sorter sorter_;
};

void msm_points(Device& device, LuxGroup group, LuxScalars scalars, LuxPoints points, size_t count,
                LuxBuffer result) {
  const LuxBaseTable bases{group, count, false, 1, {}};
  const PointJob job = import_job(group, points, count, {});
  const Plan plan = make_plan(device, bases, 1, !on_device(scalars.data), PointPieces::longest(device, job));
  const PointPieces imports(device, job, plan.terms);
  const size_t point_bytes = facts_of(group).point_bytes;
  const Scratch<uint8_t> table(device, plan.terms * point_bytes);
  const Summation summation(device, bases, scalars, plan);
  const Buckets buckets = summation.fill(0, 1, [&](size_t first, size_t terms, Stage& stage) {
    PointJob piece = staged_piece(job, first, terms, stage);
    piece.out = {table.buffer(), LUX_POINTS_XY, point_bytes};
    imports.launch(piece, first);
    return table.data();
  });
  summation.conclude(buckets, result, [&] { imports.report(); });
  if (on_device(result)) device.finish();
}

void msm_bases(Device& device, const LuxBaseTable* table, size_t first, size_t count, LuxScalars scalars,
               size_t batch, LuxBuffer results) {
  const CurveFacts curve = facts_of(table->group);
  const size_t term_bytes = table->rows * curve.point_bytes;
  const LuxBaseTable bases{table->group, count, table->in_subgroup, table->rows,
                           slice(table->data, first * term_bytes, count * term_bytes)};
  const Plan plan = make_plan(device, bases, batch, !on_device(scalars.data), SIZE_MAX);
  const Summation summation(device, bases, scalars, plan);
  for (size_t sum = 0; sum < batch; sum += plan.batch) {
    const size_t sums = std::min<size_t>(plan.batch, batch - sum);
    const Buckets buckets = summation.fill(sum, sums, [&](size_t term, size_t terms, Stage& stage) {
      return stage.input(slice(bases.data, term * term_bytes, terms * term_bytes));
    });
    summation.conclude(buckets, slice(results, sum * curve.result_bytes, sums * curve.result_bytes), [] {});
  }
}

double msm_seconds(LuxQueue* queue, LuxGroup group, size_t count) {
  constexpr double kLaunches = 25, kSerialAdditions = 40, kInstructionsToAMultiplyAdd = 4;
  const CurveFacts curve = facts_of(group);
  const double all = work(curve, best_windows(curve, count, 1, false, bucket_memory(queue->device)), count);
  const double each = kSerialAdditions * curve.addition_cost;
  return expected_seconds(*queue, static_cast<double>(count * (LUX_SCALAR_BYTES + curve.point_bytes)),
                          all / each, kInstructionsToAMultiplyAdd * each, kLaunches);
}

void plan_bases(Device& device, LuxBaseTable* table, uint64_t budget) {
  const CurveFacts curve = facts_of(table->group);
  const size_t row_bytes = table->count * curve.point_bytes;
  const size_t most = std::min<uint64_t>(budget, sure_bytes(device)) / row_bytes;
  table->rows = useful_rows(curve, table->count, table->in_subgroup, most, bucket_memory(device));
  table->data.size = table->rows * row_bytes;
}

void fill_bases(Device& device, const LuxBaseTable* table, LuxPoints points) {
  const CurveFacts curve = facts_of(table->group);
  const size_t term_bytes = table->rows * curve.point_bytes;
  const PointJob job =
      import_job(table->group, points, table->count, {table->data, LUX_POINTS_XY, term_bytes});
  const size_t length = PointPieces::longest(device, job);
  const PointPieces imports(device, job, length);
  run_chunks(device, table->count, length, [&](size_t first, size_t count, Stage& stage) {
    imports.launch(first, count, stage);
    const auto row_at = [&](uint32_t row) {
      const size_t size = (count - 1) * term_bytes + curve.point_bytes;
      uint8_t* start = bytes_of(table->data) + first * term_bytes + row * curve.point_bytes;
      return describe(window(device, start, size), size, LUX_MEMORY_DEVICE);
    };
    for (uint32_t row = 1; row < table->rows; ++row) {
      const Scratch<uint8_t> doubled(device, count * 3 * coordinate_bytes(table->group));
      Steps(device, table->group)
          .double_points(row_at(row - 1).data, count, table->rows,
                         curve.row_bits(table->in_subgroup, table->rows), doubled.data());
      write_points(device, table->group, doubled.data(), count, {row_at(row), LUX_POINTS_XY, term_bytes});
    }
  });
  imports.report();
}

}  // namespace
}  // namespace lux::webgpu::msm

namespace lux::webgpu {

extern const LuxMsmOps msm_ops{
    .size = sizeof(LuxMsmOps),
    .msm = queue_entry<msm::msm_points>,
    .msm_seconds = msm::msm_seconds,
    .plan_bases = queue_entry<msm::plan_bases>,
    .fill_bases = queue_entry<msm::fill_bases>,
    .msm_bases = queue_entry<msm::msm_bases>,
};

}  // namespace lux::webgpu
