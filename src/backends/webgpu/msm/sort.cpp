// A counting sort. The sum of a bucket does not depend on its order, so atomic counters may hand out the
// places.
#include "backends/webgpu/msm/sort.hpp"

#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::msm {

// Counts each bucket's digits, and numbers them. Equal digits would queue at one counter, so a group first
// counts those that win a slot of a small table.
struct RankDigits {
  static constexpr uint32_t kThreads = 256;

  struct Slot {
    uint32_t key, count, first_rank;
  };

  const uint32_t* digits;
  uint32_t *ranks, *counts;
  uint32_t size;

  void operator()(uint32_t group, uint32_t thread) const {
    const uint32_t at = group * kThreads + thread, key = at < size ? digits[at] & ~kNegative : 0;
    auto& slots = workgroup<Slot[kThreads]>();
    slots[thread] = {};
    barrier();
    Slot& slot = slots[key % kThreads];
    if (key != 0) atomic_max(&slot.key, key);
    barrier();
    const bool shares = key != 0 && slot.key == key;
    const uint32_t local = shares ? atomic_add(&slot.count, 1) : 0;
    barrier();
    uint32_t rank = 0;
    if (key != 0 && local == 0) rank = atomic_add(counts + (key - 1), shares ? slot.count : 1);
    if (shares && local == 0) slot.first_rank = rank;
    barrier();
    if (key != 0) ranks[at] = shares ? slot.first_rank + local : rank;
  }
};

// Replaces each count by the start of a range of that length. The word after them sums them all.
struct PlaceBuckets {
  static constexpr uint32_t kThreads = 256;

  struct Range {
    uint32_t start, length;
  };

  uint32_t* counts;
  uint32_t size;

  void operator()(uint32_t group, uint32_t thread) const {
    const uint32_t bucket = group * kThreads + thread;
    auto& range = workgroup<Range>();
    if (thread == 0) range.length = 0;
    barrier();
    const uint32_t offset = atomic_add(&range.length, bucket < size ? counts[bucket] : 0);
    barrier();
    if (thread == 0) range.start = atomic_add(counts + size, range.length);
    barrier();
    if (bucket < size) counts[bucket] = range.start + offset;
  }
};

struct ScatterDigits {
  static constexpr uint32_t kThreads = 256;

  const uint32_t *digits, *ranks, *starts;
  Entry* list;
  uint32_t terms, rows;

  void operator()(uint32_t at) const {
    const uint32_t digit = digits[at];
    if (digit == 0) return;
    const uint32_t bucket = (digit & ~kNegative) - 1, point = at % terms * rows + at / terms % rows;
    list[starts[bucket] + ranks[at]] = {bucket, point | (digit & kNegative)};
  }
};

Entries Sorter::sort(const Buckets& buckets, uint32_t terms) const {
  constexpr double kCost = 200;
  const uint32_t rows = buckets.windows.rows, size = buckets.sets() * rows * terms;
  const auto bucket_count = static_cast<uint32_t>(buckets.size());
  zero(device_, starts_.data(), starts_.buffer().size);
  for_groups(device_, divide_up(size, RankDigits::kThreads),
             RankDigits{digits(), ranks_.data(), starts_.data(), size}, kCost);
  for_groups(device_, divide_up(bucket_count, PlaceBuckets::kThreads),
             PlaceBuckets{starts_.data(), bucket_count}, kCost);
  for_each(device_, size, ScatterDigits{digits(), ranks_.data(), starts_.data(), list_.data(), terms, rows},
           kCost);
  return {list_.data(), starts_.data()};
}

}  // namespace lux::webgpu::msm
