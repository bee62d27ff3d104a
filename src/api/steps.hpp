// For a call that is composed of several steps on one backend, with its data staying in that backend's
// memory.
#pragma once

#include <memory>
#include <ranges>
#include <vector>

#include "common/point_sizes.hpp"
#include "core/allocation.hpp"
#include "core/route.hpp"

namespace lux::core {

// Device memory for what is queued during its lifetime. It is 16-byte aligned, and may be empty.
class Temporary {
 public:
  Temporary() = default;
  Temporary(const std::shared_ptr<Queue>& queue, size_t size)
      : memory_(size != 0 ? std::make_unique<LuxAllocation>(queue, LUX_MEMORY_DEVICE, size) : nullptr) {}

  LuxBuffer buffer() const { return memory_ ? memory_->buffer() : describe(nullptr, 0, LUX_MEMORY_DEVICE); }

 private:
  std::unique_ptr<LuxAllocation> memory_;
};

template <std::ranges::contiguous_range Items>
LuxBuffer host_array(const Items& items) {
  return describe(std::ranges::data(items), std::ranges::size(items) * sizeof *std::ranges::data(items),
                  LUX_MEMORY_HOST);
}

// `data` as points with no gaps.
inline LuxPoints dense_points(LuxGroup group, const LuxBuffer& data, LuxPointFormat format = LUX_POINTS_XY) {
  return {data, format, point_bytes(group, format)};
}

// `count` of the points, from `first`. They have their real stride.
inline LuxPoints some_points(LuxGroup group, LuxPoints points, size_t first, size_t count) {
  const size_t size = count == 0 ? 0 : (count - 1) * points.stride + point_bytes(group, points.format);
  points.data = slice(points.data, count == 0 ? 0 : first * points.stride, size);
  return points;
}

// Every step accepts an empty batch.
class Steps : public Route {
 public:
  // `operations` are those that the call will use.
  Steps(const Route& where, std::initializer_list<LuxOperation> operations) : Route(where) {
    for (const LuxOperation operation : operations) require_support(table, operation);
  }

  Temporary allocate(size_t size) const { return {queue, size}; }

  // Queued between device buffers, and otherwise done on return.
  void copy(const LuxBuffer& destination, const LuxBuffer& source) const {
    if (source.size != 0) check(table.runtime->copy(handle(), destination, source));
  }

  Temporary upload(const LuxBuffer& source) const {
    Temporary copied = allocate(source.size);
    copy(copied.buffer(), source);
    return copied;
  }

  template <class T = uint8_t>
  std::vector<T> download(const LuxBuffer& source) const {
    std::vector<T> items(source.size / sizeof(T));
    copy(host_array(items), source);
    return items;
  }

  // As lux_points_convert(). With `verdicts`, and all in device memory, it only queues.
  void convert(LuxPointStep step, LuxGroup group, const LuxPoints& points, size_t count, const LuxPoints& out,
               const LuxBuffer& verdicts) const {
    if (step == LUX_STEP_SUBGROUP && has_prime_order(group)) step = LUX_STEP_KEEP;
    const LuxPointTask task{step, group, count, points, {}, {}, out, verdicts};
    if (count != 0) check(table.curve->run(handle(), &task));
  }

  // What a point is that one of the checking steps found bad.
  const char* fault_of(LuxGroup group, const LuxPoints& points, size_t index) const {
    const auto passes = [&](LuxPointStep step) {
      uint8_t verdict = 0;
      convert(step, group, some_points(group, points, index, 1), 1, {},
              describe(&verdict, 1, LUX_MEMORY_HOST));
      return verdict != 0;
    };
    return !passes(LUX_STEP_KEEP)       ? "not a point of the curve"
           : !passes(LUX_STEP_SUBGROUP) ? "outside the subgroup"
                                        : "infinity";
  }

  // The expected time of convert() on host memory.
  static double convert_seconds(const Route& where, LuxPointStep step, LuxGroup group,
                                const LuxPoints& points, size_t count) {
    if (step == LUX_STEP_SUBGROUP && has_prime_order(group)) step = LUX_STEP_KEEP;
    const LuxPointTask task{step, group, count, points, {}, {}, {}, {}};
    return count != 0 ? where.table.curve->seconds(where.handle(), &task) : 0;
  }
};

}  // namespace lux::core
