// Where the messages of a batch lie in its data.
#pragma once

#include <lux/gpu/plugin/hash.h>

#include <algorithm>

#include "common/error.hpp"
#include "math/portability.hpp"

namespace lux {

struct MessageLayout {
  const uint64_t* offsets;  // NULL if every message has `longest` bytes
  uint64_t longest;
  size_t count;

  static MessageLayout of(const LuxMessages& messages) {
    return {static_cast<const uint64_t*>(messages.offsets.data), messages.longest, messages.count};
  }

  // `i` may be `count`.
  LUX_INLINE uint64_t start(size_t i) const { return offsets != nullptr ? offsets[i] : i * longest; }
  LUX_INLINE uint64_t length(size_t i) const {
    return offsets != nullptr ? offsets[i + 1] - offsets[i] : longest;
  }

  // The bytes of the first `i` messages, and `overhead` more for each.
  uint64_t weight(size_t i, uint64_t overhead) const { return start(i) - start(0) + i * overhead; }

  // The least `i` with at least that weight, or `count`. Evenly spaced targets cut a batch into even parts.
  size_t reaching(uint64_t target, uint64_t overhead) const {
    size_t low = 0;
    for (size_t high = count; low < high;) {
      const size_t middle = low + (high - low) / 2;
      weight(middle, overhead) < target ? low = middle + 1 : high = middle;
    }
    return low;
  }
};

// What one pass over the offsets finds, on the host or on a device.
struct OffsetSurvey {
  static constexpr uint64_t kNone = UINT64_MAX;

  uint64_t first_decrease = kNone;  // the least i with offsets[i + 1] < offsets[i]
  uint64_t longest = 0;
  uint64_t begin = 0, end = 0;

  static OffsetSurvey of(const uint64_t* offsets, size_t count) {
    OffsetSurvey survey{.begin = offsets[0], .end = offsets[count]};
    for (size_t i = 0; i < count; ++i) {
      if (offsets[i + 1] < offsets[i]) return {.first_decrease = i};
      survey.longest = std::max(survey.longest, offsets[i + 1] - offsets[i]);
    }
    return survey;
  }

  void require_valid(size_t data_size) const {
    require(first_decrease == kNone, "offsets[", first_decrease + 1, "] is less than the one before it");
    require(end <= data_size, "offsets end at ", end, ", and data has ", data_size, " bytes");
  }

  // Whether the `count` messages of valid offsets have one length.
  bool uniform(size_t count) const { return __uint128_t{longest} * count == end - begin; }
};

}  // namespace lux
