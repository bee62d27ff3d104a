#include "api/bls/points.hpp"

#include "common/run_parts.hpp"

namespace lux::core::bls {
namespace {

template <class T>
const T* address_of(const Temporary& array) {
  return static_cast<const T*>(array.buffer().data);
}

// Runs a task that gives Jacobian points, and normalises them.
void write_results(const Steps& steps, LuxBlsTask task, const LuxPoints& out, const LuxBuffer& verdicts) {
  if (task.count == 0) return;
  const Temporary results = steps.allocate(task.count * point_bytes(task.group, LUX_POINTS_JACOBIAN));
  task.out = results.buffer().data;
  check(steps.table.bls->run(steps.handle(), &task));
  // With verdicts, a bad point fails no call.
  const Temporary unread = steps.allocate(verdicts.size == 0 ? task.count : 0);
  steps.convert(LUX_STEP_KEEP, task.group, dense_points(task.group, results.buffer(), LUX_POINTS_JACOBIAN),
                task.count, out, verdicts.size == 0 ? unread.buffer() : verdicts);
}

// The most terms that one lane sums: few if that occupies more lanes, since each further round has its price.
uint32_t longest_part(const Route& where, size_t terms) {
  constexpr size_t kShortest = 8, kLongest = 64;
  return std::clamp(divide_up(terms, where.table.bls->width(where.handle())), kShortest, kLongest);
}

double task_seconds(const Route& where, LuxBlsStep step, LuxGroup group, size_t count, size_t terms) {
  const LuxBlsTask task{step, group, count, terms, {}, nullptr, nullptr, nullptr, nullptr};
  return count != 0 ? where.table.bls->seconds(where.handle(), &task) : 0;
}

}  // namespace

Runs checked_short_runs(const Queue& queue, const LuxRuns& runs, size_t count, const char* name) {
  constexpr size_t kLongest = INT32_MAX / 2;
  Runs checked = checked_runs(queue, runs, count, name);
  for (size_t i = 0; i < (checked.offsets.empty() ? std::min<size_t>(count, 1) : count); ++i) {
    require(checked.length(i) <= kLongest, name, " has a run of ", checked.length(i), ", and the most is ",
            kLongest);
  }
  return checked;
}

std::vector<uint32_t> offsets_of(const Runs& runs, size_t first, size_t count) {
  std::vector<uint32_t> offsets(count + 1);
  for (size_t i = 0; i <= count; ++i) offsets[i] = runs.start(first + i) - runs.start(first);
  return offsets;
}

Temporary gather(const Steps& steps, LuxGroup group, const LuxBuffer& points,
                 std::span<const uint32_t> indices) {
  const Temporary resident = steps.upload(host_array(indices));
  Temporary out = steps.allocate(xy_bytes(group, indices.size()));
  const LuxBlsTask task{LUX_BLS_STEP_GATHER,
                        group,
                        indices.size(),
                        indices.size(),
                        points,
                        address_of<uint32_t>(resident),
                        nullptr,
                        nullptr,
                        out.buffer().data};
  if (task.count != 0) check(steps.table.bls->run(steps.handle(), &task));
  return out;
}

void weigh(const Steps& steps, LuxGroup group, const LuxBuffer& points, std::span<const uint64_t> weights,
           const LuxPoints& out) {
  const Temporary resident = steps.upload(host_array(weights));
  write_results(steps,
                {LUX_BLS_STEP_WEIGH, group, weights.size(), weights.size(), points, nullptr, nullptr,
                 address_of<uint64_t>(resident), nullptr},
                out, {});
}

void sum_runs(const Steps& steps, LuxGroup group, const LuxBuffer& points, const LuxBuffer& indices,
              std::vector<uint32_t> offsets, const LuxPoints& out, const LuxBuffer& verdicts) {
  const uint32_t longest = longest_part(steps, offsets.back());
  const auto too_far = [&](uint32_t start, uint32_t end) { return end - start > longest; };
  if (std::ranges::adjacent_find(offsets, too_far) != offsets.end()) {
    std::vector<uint32_t> parts = cut_into_parts(offsets, longest);
    const Temporary sums = steps.allocate(xy_bytes(group, offsets.back()));
    sum_runs(steps, group, points, indices, std::move(parts), dense_points(group, sums.buffer()));
    return sum_runs(steps, group, sums.buffer(), {}, std::move(offsets), out, verdicts);
  }
  const Temporary aligned_indices = steps.upload(indices), resident = steps.upload(host_array(offsets));
  write_results(steps,
                {LUX_BLS_STEP_SUM, group, offsets.size() - 1, offsets.back(), points,
                 address_of<uint32_t>(aligned_indices), address_of<uint32_t>(resident), nullptr, nullptr},
                out, verdicts);
}

double weigh_seconds(const Route& where, LuxGroup group, size_t count) {
  return task_seconds(where, LUX_BLS_STEP_WEIGH, group, count, count);
}

double sum_seconds(const Route& where, LuxGroup group, size_t runs, size_t terms) {
  const size_t parts = divide_up(terms, longest_part(where, terms));
  if (parts <= runs) return task_seconds(where, LUX_BLS_STEP_SUM, group, runs, terms);
  return task_seconds(where, LUX_BLS_STEP_SUM, group, parts, terms) + sum_seconds(where, group, runs, parts);
}

void refuse_bad_point(const Steps& steps, LuxGroup group, const LuxPoints& points, size_t index,
                      const char* name) {
  fail(LUX_ERROR_INVALID_ARGUMENT, name, "[", index, "] is ", steps.fault_of(group, points, index));
}

}  // namespace lux::core::bls
