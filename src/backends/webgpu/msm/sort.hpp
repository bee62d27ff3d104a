// Brings the digits of each bucket together, whatever the curve.
#pragma once

#include "backends/msm_buckets.hpp"
#include "backends/webgpu/runtime/memory.hpp"

namespace lux::webgpu::msm {

using namespace gpu_msm;

inline constexpr uint32_t kNegative = 1U << 31;

// A point to add to a bucket.
struct alignas(8) Entry {
  uint32_t bucket;
  uint32_t point;  // an index, and kNegative
};

// Each bucket's entries lie together, and the buckets in any order.
struct Entries {
  const Entry* list;
  const uint32_t* starts;  // for each bucket, and then the length of the list
};

// The memory in which the digits of a piece become entries.
class Sorter {
 public:
  Sorter(Device& device, size_t most_digits, size_t most_buckets)
      : device_(device),
        digits_(device, most_digits),
        ranks_(device, most_digits),
        list_(device, most_digits),
        starts_(device, most_buckets + 1) {}

  // By set, then row, then term. A digit is 0, or else one more than its bucket, and kNegative.
  uint32_t* digits() const { return digits_.data(); }

  // For the digits of `terms` terms. Among the points, each term's rows follow each other.
  Entries sort(const Buckets& buckets, uint32_t terms) const;

 private:
  Device& device_;
  Scratch<uint32_t> digits_, ranks_;
  Scratch<Entry> list_;
  Scratch<uint32_t> starts_;
};

}  // namespace lux::webgpu::msm
