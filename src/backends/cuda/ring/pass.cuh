// A *pass* takes each tile of a polynomial through up to three rounds. A thread holds 16 words, whose indices
// differ in the round's four bits; between rounds the words change hands in shared memory.
#pragma once

#include "backends/cuda/ring/arithmetic.cuh"
#include "backends/cuda/ring/tile.cuh"

namespace lux::cuda {

// The pass's side that faces the coefficients, or the values.
struct PassSide {
  TileMap map;
  uint32_t layout;
  size_t stride;  // between a thread's words
};

struct Round {
  uint32_t layout, stages;
  uint32_t subtree_shift;   // from a word's place in the polynomial to its subtree
  uint32_t row_subtrees;    // those that lie between two rows of 256 words, in a pass that reorders
  const uint64_t* factors;  // of the first prime
};

// The grid's z is the prime. Its x is the tile and its y the element, unless `by_element`: then the blocks
// that run together share their factors.
struct Pass {
  const Prime* primes;
  const uint64_t* input;
  uint64_t* output;
  size_t prime_factors;
  uint32_t bits;
  Round partial;    // the transform's top round, if it is here and has fewer than four stages
  Round rounds[3];  // the others, in the order in which they run
  uint32_t round_count;
  PassSide upper, lower;
  bool by_element;
  bool scales;    // It ends an inverse transform.
  bool bottom;    // It has the last round.
  bool reorders;  // The lower side is in natural order.
};

template <class Arithmetic, bool Inverse>
class PassThread {
 public:
  __device__ explicit PassThread(const Pass& pass)
      : pass_(pass),
        prime_(pass.primes[blockIdx.z]),
        arithmetic_(prime_),
        tile_(pass.by_element ? blockIdx.y : blockIdx.x),
        start_(pass.upper.map.start(tile_)) {}

  __device__ void run() {
    const uint64_t* from = pass_.input + place(Inverse);
    await_stream();
    each_global(from, side(Inverse).stride, [&](uint32_t i, const uint64_t* word) { x_[i] = __ldcg(word); });
    if (Inverse && pass_.bottom) take_values();
    if (!Inverse && pass_.partial.stages != 0) {
      run_round<RingTables::kRoundBits - 1>(pass_.partial, pass_.partial.stages);
      exchange(x_, pass_.partial.layout, pass_.rounds[0].layout);
    }
    LUX_NO_UNROLL
    for (uint32_t turn = 0; turn < pass_.round_count; ++turn) {
      const Round& round = pass_.rounds[turn];
      run_round<RingTables::kRoundBits>(round);
      if (turn + 1 == pass_.round_count) continue;
      round.layout == 4 ? exchange<4, Inverse ? 8 : 0>(x_) : exchange<Inverse ? 0 : 8, 4>(x_);
    }
    if (Inverse && pass_.partial.stages != 0) {
      exchange(x_, pass_.rounds[pass_.round_count - 1].layout, pass_.partial.layout);
      run_round<RingTables::kRoundBits - 1>(pass_.partial, pass_.partial.stages);
    }
    if (Inverse && pass_.scales) math::ring::finish_inverse(arithmetic_, prime_, x_);
    if (!Inverse && pass_.bottom) give_values();
    each_global(pass_.output + place(!Inverse), side(!Inverse).stride,
                [&](uint32_t i, uint64_t* word) { *word = x_[i]; });
  }

 private:
  // The kernel may start before the one ahead of it has ended.
  static __device__ void await_stream() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
  }

  __device__ const PassSide& side(bool lower) const { return lower ? pass_.lower : pass_.upper; }

  // Of the thread's first word, in the batch.
  __device__ size_t place(bool lower) const {
    const TileMap& map = side(lower).map;
    const uint32_t tile =
        lower && pass_.reorders ? __brev(2 * tile_) >> (31 + map.tile_bits - pass_.bits) : tile_;
    const uint32_t polynomial = (pass_.by_element ? blockIdx.x : blockIdx.y) * gridDim.z + blockIdx.z;
    return (size_t{polynomial} << pass_.bits) +
           ((lower ? map.start(tile) : start_) + map.offset(first_word(side(lower).layout)));
  }

  template <size_t Most, class... Stages>
  __device__ __forceinline__ void run_round(const Round& round, Stages... stages) {
    const auto subtree = static_cast<uint32_t>(uint64_t{start_} >> round.subtree_shift) +
                         (threadIdx.x >> round.layout) + threadIdx.x / 16 * round.row_subtrees;
    const auto* factors = reinterpret_cast<const typename Arithmetic::Entry*>(round.factors) +
                          blockIdx.z * pass_.prime_factors + RingTables::subtree_start(subtree);
    const auto factor = [&](uint32_t depth, uint32_t i) {
      return arithmetic_.read(factors + RingTables::node_offset(depth, i));
    };
    math::ring::butterflies<Inverse, Most>(arithmetic_, x_, factor, stages...);
  }

  __device__ __forceinline__ void take_values() {
    // Most callers' words are residues, which their high halves nearly always show.
    uint32_t most = 0;
    each_word([&](uint32_t i) { most = max(most, static_cast<uint32_t>(x_[i] >> 32)); });
    if (most >= prime_.modulus.value() >> 32) math::ring::reduce_all(arithmetic_, x_);
    pass_.reorders ? exchange_reversed<true>(x_, pass_.upper.map.tile_bits) : exchange<kValueLayout, 0>(x_);
  }

  __device__ __forceinline__ void give_values() {
    pass_.reorders ? exchange_reversed<false>(x_, pass_.upper.map.tile_bits) : exchange<0, kValueLayout>(x_);
    math::ring::reduce_all(Arithmetic(prime_), x_);  // A new one, so that the rounds keep fewer constants.
  }

  const Pass& pass_;
  const Prime& prime_;
  const Arithmetic arithmetic_;
  const uint32_t tile_, start_;
  ThreadWords x_;
};

// With two blocks to a multiprocessor, a thread has the registers to load its factors early.
template <class Arithmetic, bool Inverse>
__global__ void __launch_bounds__((1U << kTileBits) / kThreadWords, 2)
    pass_kernel(const __grid_constant__ Pass pass) {
  PassThread<Arithmetic, Inverse>(pass).run();
}

}  // namespace lux::cuda
