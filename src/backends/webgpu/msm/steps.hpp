// The steps of an MSM that depend on the curve. Each queues kernels. All operands lie within a binding.
#pragma once

#include "backends/webgpu/msm/sort.hpp"

namespace lux::webgpu::msm {

// Every thread adds an equal *span* of the entries, so that no choice of scalars leaves one with more to do.
// Where a span starts within a bucket, that part goes to the thread's *head*, and is merged afterwards. The
// heads follow the buckets in memory.
struct Spans {
  static constexpr uint32_t kShortest = 8, kLongest = 64, kBusyThreads = 1 << 16;

  Entries entries;
  uint32_t buckets, threads;

  // For up to this many entries.
  static constexpr size_t threads_for(size_t entries) {
    return std::min(divide_up(entries, kShortest),
                    std::max<size_t>(kBusyThreads, divide_up(entries, kLongest)));
  }

  LUX_INLINE uint32_t total() const { return entries.starts[buckets]; }
  LUX_INLINE uint32_t length() const { return std::max((total() + threads - 1) / threads, +kShortest); }
};

// `terms` scalars for each sum, end to end.
struct ScalarRows {
  const uint8_t* bytes;
  LuxScalarForm form;
  uint32_t terms;
  bool in_subgroup;
};

class Steps {
 public:
  Steps(Device& device, LuxGroup group) : device_(device), group_(group) {}

  // Writes the digits for a Sorter. `points` has each term's rows.
  void cut(const void* points, const ScalarRows& scalars, const Buckets& buckets, uint32_t* digits) const;
  // Adds the entries of `terms` terms to their buckets.
  void accumulate(const void* points, Entries entries, uint32_t terms, const Buckets& buckets) const;
  // Writes buckets.folded_size() sums.
  void fold(const Buckets& buckets, void* folded) const;
  // Writes a Jacobian point for each sum, and changes `folded`.
  void combine(const Buckets& buckets, void* folded, void* results) const;
  // Writes 2^bits times every `step`-th of the points, as Jacobian points.
  void double_points(const void* points, size_t count, uint32_t step, uint32_t bits, void* results) const;

 private:
  // The instructions of an addition or a doubling.
  double addition_cost() const;

  Device& device_;
  LuxGroup group_;
};

}  // namespace lux::webgpu::msm
