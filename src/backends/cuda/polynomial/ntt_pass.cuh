// One pass of a transform, with a tile of whole columns to a block.
#pragma once

#include <cuda_pipeline.h>

#include "backends/cuda/polynomial/ntt_tables.cuh"
#include "math/polynomial/butterfly.hpp"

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

// body(i) for each i below `count`, at least one to each of the block's threads, which then meet.
template <class Body>
__device__ __forceinline__ void share(uint32_t count, const Body& body) {
  uint32_t i = threadIdx.x;
  LUX_NO_UNROLL
  do {
    body(i);
    i += blockDim.x;
  } while (i < count);
  __syncthreads();
}

// Multiplies each element by its twists, of which there are at most `Most`.
template <uint32_t Most, class F>
__device__ __forceinline__ void twist_tile(const PassJob<F>& job, Tile<F>& tile, const NttTwists& twists) {
  if (twists.count == 0) return;
  share(1U << (job.row_bits + job.column_bits), [&](uint32_t i) LUX_INLINE_LAMBDA {
    const uint32_t row = i & low_mask(job.row_bits), column = i >> job.row_bits;
    const uint32_t slot = slot_of(row << job.column_bits | column);
    auto x = tile.get(slot);
    math::unrolled<Most>([&](uint32_t t) LUX_INLINE_LAMBDA {
      if (t > 0 && t >= twists.count) return;
      const uint32_t first = twists.tables[t].first_of(blockIdx.x << job.column_bits | column, job.row_bits);
      x = tile.shrink(job.twists.get(first + row).times(x));
    });
    tile.put(slot, x);
  });
}

// An element of the tile is below 5.3 times the modulus, and a product below 5, or 9 by the fourth root. So
// the sums lie between -14.3 and 21.2 times it.
template <class F>
__device__ __forceinline__ void transform_tile(const PassJob<F>& job, Tile<F>& tile) {
  using Sum = math::Loose<F>;
  const uint32_t size = 1U << (job.row_bits + job.column_bits);
  uint32_t place = job.row_bits + job.column_bits;
  if (job.row_bits % 2 != 0) {
    --place;
    share(size / 2, [&](uint32_t i) LUX_INLINE_LAMBDA {
      const uint32_t low = slot_of(i), high = low ^ slot_of(size / 2);
      const Sum a = Sum::of(tile.get(low)), b = Sum::of(tile.get(high));
      tile.put(low, tile.shrink(a + b));
      tile.put(high, tile.shrink(a - b));
    });
  }
  LUX_NO_UNROLL
  while (place > job.column_bits) {
    place -= 2;
    const uint32_t one = slot_of(1U << place), two = slot_of(2U << place), apart[] = {0, one, two, one ^ two};
    share(size / 4, [&](uint32_t i) LUX_INLINE_LAMBDA {
      const uint32_t slot = slot_of(spread(i, place, 2)), block = i >> place;
      auto x = math::make_array<4>([&](uint32_t q)
                                       LUX_INLINE_LAMBDA { return Sum::of(tile.get(slot ^ apart[q])); });
      // Block 0's factors are 1. The tests differ, or ptxas would interleave the products and spill their
      // carries.
      math::unrolled<3>([&](uint32_t q) LUX_INLINE_LAMBDA {
        if (block << q != 0)
          x[q + 1] = job.steps.get(block, q + 1).times(math::part<F::kLimbs>(x[q + 1].limbs));
      });
      x = math::butterfly(x, [&](const Sum& a) LUX_INLINE_LAMBDA { return job.turn.times(tile.shrink(a)); });
      math::unrolled<4>([&](uint32_t q) LUX_INLINE_LAMBDA { tile.put(slot ^ apart[q], tile.shrink(x[q])); });
    });
  }
}

template <class F>
__global__ void __maxnreg__(kPassRegisters) pass_kernel(const __grid_constant__ PassJob<F> job) {
  __shared__ Tile<F> tile;
  job.from.each(tile, job.input,
                [](uint4* to, const uint4* from) { __pipeline_memcpy_async(to, from, sizeof *to); });
  __pipeline_commit();
  tile.prepare();
  __pipeline_wait_prior(0);
  __syncthreads();
  twist_tile<2>(job, tile, job.before);
  transform_tile(job, tile);
  twist_tile<1>(job, tile, job.after);
  if (job.is_last) {
    share(1U << (job.row_bits + job.column_bits), [&](uint32_t i) LUX_INLINE_LAMBDA {
      tile.put(i * sizeof(uint4), F::residue(tile.get(i * sizeof(uint4))));
    });
  }
  job.to.each(tile, job.output, [](const uint4* from, uint4* to) { *to = *from; });
}

}  // namespace lux::cuda
