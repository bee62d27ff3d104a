/**
 * @file
 * Batches whose items differ in length, under the conventions of lux/gpu/runtime.h.
 */
#ifndef LUX_GPU_RUNS_H
#define LUX_GPU_RUNS_H

#include <lux/gpu/runtime.h>

/** Cuts an array into consecutive runs, one for each of a call's `count` items. */
typedef struct LuxRuns {
  /** `count` + 1 uint64_t that never decrease: run i is elements [offsets[i], offsets[i + 1]). Reading them
      from device memory waits for the stream. */
  LuxBuffer offsets;
  /** If `offsets` is empty, the length of every run; otherwise 0. */
  size_t each;
} LuxRuns;

/** Byte strings, which are runs of `data`. */
typedef struct LuxStrings {
  LuxBuffer data;
  LuxRuns runs;
} LuxStrings;

#endif
