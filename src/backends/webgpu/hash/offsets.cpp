// The passes over offsets in device memory.
#include "backends/webgpu/hash/launch.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::hashes {

struct SurveyOffsets {
  static constexpr uint32_t kThreads = 256, kEach = 16, kUnusual = UINT32_MAX;

  struct Found {
    uint64_t begin, end;
    uint32_t longest;
  };

  const uint64_t* offsets;
  uint32_t count;
  Found* found;

  void operator()(uint32_t group, uint32_t thread) const {
    const uint32_t first = group * kThreads * kEach + thread, end = std::min(count, first + kThreads * kEach);
    uint64_t longest = 0;
    LUX_NO_UNROLL
    for (uint32_t i = first; i < end; i += kThreads) {
      longest = std::max(longest, offsets[i + 1] < offsets[i] ? kUnusual : offsets[i + 1] - offsets[i]);
    }
    if (first == 0) found->begin = offsets[0], found->end = offsets[count];
    const auto capped = static_cast<uint32_t>(std::min<uint64_t>(longest, kUnusual));
    if (capped > found->longest) atomic_max(&found->longest, capped);
  }
};

// Lengths are compared in these units.
constexpr uint32_t kSortedBytes = 32;

// A counting sort of each run of kRun messages.
struct SortBySize {
  static constexpr uint32_t kThreads = 128, kRun = 16 * kThreads;

  const uint64_t* offsets;
  uint32_t count;
  uint32_t* order;

  void operator()(uint32_t group, uint32_t thread) const {
    auto& places = workgroup<std::array<uint32_t, kThreads>>();  // by class
    const uint32_t first = group * kRun, end = std::min(count, first + kRun);
    const auto place_of = [&](uint32_t i) {
      const uint32_t units = static_cast<uint32_t>(offsets[i + 1] - offsets[i]) / kSortedBytes + 1;
      return &places[size_class(static_cast<float>(units), kThreads)];
    };
    places[thread] = 0;
    barrier();
    for (uint32_t i = first + thread; i < end; i += kThreads) atomic_add(place_of(i), 1);
    barrier();
    uint32_t start = first;
    for (uint32_t longer = thread + 1; longer < kThreads; ++longer) start += places[longer];
    barrier();
    places[thread] = start;
    barrier();
    for (uint32_t i = first + thread; i < end; i += kThreads) order[atomic_add(place_of(i), 1)] = i;
  }
};

std::optional<OffsetSurvey> survey_offsets(Device& device, const uint64_t* offsets, size_t count) {
  const Scratch<SurveyOffsets::Found> room(device, 1);
  SurveyOffsets::Found found{};
  zero(device, room.data(), sizeof found);
  for_groups(device, divide_up(count, size_t{SurveyOffsets::kThreads} * SurveyOffsets::kEach),
             SurveyOffsets{offsets, static_cast<uint32_t>(count), room.data()}, 30 * SurveyOffsets::kEach);
  copy(device, describe(&found, sizeof found, LUX_MEMORY_HOST), room.buffer());
  if (found.longest == SurveyOffsets::kUnusual) return std::nullopt;
  return OffsetSurvey{.longest = found.longest, .begin = found.begin, .end = found.end};
}

Scratch<uint32_t> order_by_size(Device& device, const MessageLayout& layout) {
  const bool pays =
      layout.offsets != nullptr && layout.count >= SortBySize::kRun && layout.longest > 2 * kSortedBytes;
  Scratch<uint32_t> order(device, pays ? layout.count : 0);
  if (pays) {
    const SortBySize task{layout.offsets, static_cast<uint32_t>(layout.count), order.data()};
    for_groups(device, divide_up(layout.count, SortBySize::kRun), task, 2000);
  }
  return order;
}

}  // namespace lux::webgpu::hashes
