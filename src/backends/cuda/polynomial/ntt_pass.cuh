// One pass of a transform, with a tile of whole columns to a block.
#pragma once

#include <cuda_pipeline.h>

#include "backends/cuda/polynomial/ntt_tile.cuh"
#include "backends/ntt_tables.hpp"

namespace lux::cuda {

// Five blocks of 128 threads then fit a multiprocessor, as five tiles do.
inline constexpr int kPassRegisters = 96;

template <class F>
struct PassJob {
  uint32_t row_bits, column_bits;  // of a tile
  NttTwists before, after;
  bool is_last;  // Only then are the results below the modulus.
  TileMoves<Tile<F>::kPieces> from, to;
  const uint4* input;
  uint4* output;
  StepTable<F> steps;
  FactorTable<TwistFactor<F>> twists;
  TurnFactor<F> turn;
};

template <class F>
__global__ void __maxnreg__(kPassRegisters) pass_kernel(const __grid_constant__ PassJob<F> job) {
  __shared__ Tile<F> tile;
  job.from.each(tile, job.input,
                [](uint4* to, const uint4* from) { __pipeline_memcpy_async(to, from, sizeof *to); });
  __pipeline_commit();
  tile.prepare();
  __pipeline_wait_prior(0);
  __syncthreads();
  run_tile(job, tile);
  job.to.each(tile, job.output, [](const uint4* from, uint4* to) { *to = *from; });
}

}  // namespace lux::cuda
