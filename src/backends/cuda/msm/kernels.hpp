// The steps of an MSM that depend on the curve. Each queues kernels on a stream.
#pragma once

#include <cuda_runtime.h>

#include "backends/msm_buckets.hpp"
#include "backends/msm_windows.hpp"

namespace lux::cuda::msm {

using namespace gpu_msm;

// A point to add to a bucket, for each digit that is not zero.
struct Entries {
  static constexpr uint32_t kNegative = 1U << 31;
  static constexpr size_t kBytes = 16;  // of each, with the room to sort it

  uint32_t* keys;    // the set, above the bucket and one more bit
  uint32_t* points;  // an index, and kNegative
  uint32_t* count;
};

enum class Line : uint8_t { kNone, kChord, kTangent };

// A thread adds one *task*: the sorted entries of one bucket. A long bucket is cut at the multiples of a
// *span*, though not within its first span. Each later part goes to the *head* of its span, and is merged
// afterwards.
struct Tasks {
  static constexpr uint32_t kShortestSpan = 4, kLongestSpan = 128, kLongest = 2 * kLongestSpan - 1;

  // The longest first, so that a warp's threads end together. Past the last they are empty.
  uint32_t *shortfalls, *starts;  // the length is kLongest - the shortfall
  uint32_t capacity;
  uint32_t threads;  // that a GPU runs at once
  void* heads;       // Xyzz
  uint32_t* arrivals;

  // For each task, or NULL: four coordinates, and the line of its unfinished addition.
  void* affine;
  Line* lines;
  uint32_t fewest_shared;  // the tasks of one thread that make an inversion worthwhile

  constexpr uint32_t length(uint32_t task) const { return kLongest - shortfalls[task]; }

  // The entries of each task that are added in affine coordinates: as long as enough tasks share an
  // inversion.
  constexpr uint32_t affine_length() const {
    const uint32_t enough = fewest_shared * threads;
    return affine != nullptr && enough < capacity && length(enough) > 1 ? length(enough) : 0;
  }

  // Short enough to give every thread a task.
  constexpr uint32_t span(uint32_t entries) const {
    return std::clamp(std::bit_floor(entries / threads), +kShortestSpan, +kLongestSpan);
  }

  // With up to this many entries.
  constexpr uint32_t most_heads(uint32_t entries) const {
    return std::min(entries / kShortestSpan, std::max(2 * threads, entries / kLongestSpan)) + 1;
  }
};

// `count` scalars for each sum, end to end.
struct ScalarRows {
  const uint8_t* bytes;
  LuxScalarForm form;
  uint32_t count;
  bool in_subgroup;
  uint32_t row_length;  // of the table of bases
};

struct PointRange {
  const uint8_t* bytes;
  LuxPointFormat format;
  size_t stride, first, count;  // `first` is the caller's index of `bytes`
};

struct CurveKernels : CurveFacts {
  uint32_t threads_per_sm;  // of accumulate()
  uint32_t fewest_shared;   // for Tasks; 0 if the curve has no affine step

  // Checks and packs the points. `first_bad` falls to the lowest index of an invalid one.
  void (*import)(PointRange from, void* points, unsigned long long* first_bad, cudaStream_t);
  // Fills the rows after the first.
  void (*precompute)(void* table, size_t count, uint32_t rows, uint32_t row_bits, cudaStream_t);
  // Writes a key and a point for every digit, for sort(), and adds to entries.count.
  void (*cut)(const void* points, ScalarRows, Buckets, Entries, cudaStream_t);
  // `fresh` says that all buckets are still zero.
  void (*accumulate)(const void* points, Entries, uint32_t most_entries, Tasks, Buckets, bool fresh,
                     cudaStream_t);
  void (*fold)(Buckets, void* folded, cudaStream_t);
  void (*combine_on_device)(Buckets, const void* folded, uint8_t* results, cudaStream_t);
};

// Each is instantiated in a source of its own.
template <class Curve>
const CurveKernels& kernels_of();

}  // namespace lux::cuda::msm
