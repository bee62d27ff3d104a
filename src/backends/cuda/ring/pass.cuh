// A *pass* takes each tile of a polynomial through up to three rounds. A thread holds 16 words, whose indices
// differ in the round's four bits; between rounds the words change hands in shared memory.
#pragma once

#include "backends/cuda/ring/arithmetic.cuh"

namespace lux::cuda {

inline constexpr uint32_t kTileBits = 12, kThreadWords = 16;

// Where a tile lies in its polynomial: rows of 2^column_bits words, 2^row_shift apart.
struct TileMap {
  uint32_t tile_bits, column_bits, row_shift;

  LUX_INLINE size_t offset(uint32_t word) const {
    return (size_t{word >> column_bits} << row_shift) + (word & ((1U << column_bits) - 1));
  }
  LUX_INLINE size_t start(uint32_t tile) const {
    const uint32_t across = row_shift - column_bits;
    return (size_t{tile >> across} << (across + tile_bits)) +
           (size_t{tile & ((1U << across) - 1)} << column_bits);
  }
};

// The gaps keep every layout free of bank conflicts.
LUX_INLINE uint32_t padded(uint32_t word) { return word + word / 16; }

// A layout is the lowest of the four bits of a tile's index in which a thread's words differ.
LUX_INLINE uint32_t first_word(uint32_t thread, uint32_t layout) {
  return thread + (thread >> layout << layout) * (kThreadWords - 1);
}

// The bottom pass reads or writes its values in this layout, which is the least that moves whole cache lines.
inline constexpr uint32_t kValueLayout = 4;

// The pass's side that faces the coefficients, or the values.
struct PassSide {
  TileMap map;
  uint32_t layout;
  size_t stride;  // between a thread's words
};

struct Round {
  uint32_t layout, stages;
  uint32_t subtree_shift;  // from a word's place in the polynomial to its subtree
  size_t factors;          // where they start among the prime's
};

struct Pass {
  RingTables tables;
  const uint64_t* input;
  uint64_t* output;
  uint32_t elements, round_count;
  Round rounds[3];  // in the order in which they run
  PassSide upper, lower;
  bool top, bottom;  // whether it has the transform's top round, and its last
  bool reorders;     // The lower side is in natural order.
};

template <class Arithmetic, bool Inverse>
class PassThread {
  using Words = std::array<uint64_t, kThreadWords>;

 public:
  // Blocks that run together share factors in the bottom pass, and are neighbours in memory otherwise.
  __device__ PassThread(const Pass& pass, uint64_t* shared) : pass_(pass), shared_(shared) {
    const uint32_t tile_bits = pass.tables.bits - pass.upper.map.tile_bits;
    const uint32_t tiles = 1U << tile_bits, each = pass.elements << tile_bits;
    prime_ = pass.tables.prime_count == 1 ? 0 : blockIdx.x / each;
    const uint32_t block = blockIdx.x - prime_ * each;
    tile_ = pass.bottom && tiles > 1 ? block / pass.elements : block & (tiles - 1);
    const uint32_t element = pass.bottom ? block - tile_ * pass.elements : block >> tile_bits;
    polynomial_ = (size_t{element} * pass.tables.prime_count + prime_) << pass.tables.bits;
    lower_tile_ = pass.reorders ? math::ring::reverse_bits(2 * tile_, tile_bits + 1) : tile_;
  }

  __device__ void run() const {
    const Prime& prime = pass_.tables.primes[prime_];
    const Arithmetic arithmetic(prime);
    const auto* factors = reinterpret_cast<const typename Arithmetic::Entry*>(pass_.tables.factors) +
                          prime_ * pass_.tables.prime_factors;
    const size_t start = pass_.upper.map.start(tile_);

    Words x;
    const uint64_t* from = pass_.input + place(Inverse);
    each_word([&](uint32_t i) { x[i] = __ldcg(from + i * side(Inverse).stride); });
    if (Inverse && pass_.bottom) {
      if (!are_residues(prime, x)) math::ring::reduce_all(arithmetic, x);
      put(x, kValueLayout);
      wait(kValueLayout, pass_.reorders ? kTileBits : 0);
      pass_.reorders ? each_reversed([&](uint32_t i, uint64_t& word) { x[i] = word; }) : take(x, 0);
      if (pass_.reorders) __syncthreads();
    }
    LUX_NO_UNROLL
    for (uint32_t turn = 0;;) {
      const Round& round = pass_.rounds[turn];
      const size_t subtree =
          (start + pass_.upper.map.offset(first_word(threadIdx.x, round.layout))) >> round.subtree_shift;
      const auto* own = factors + round.factors + RingTables::subtree_start(subtree);
      const auto factor = [&](uint32_t depth, uint32_t i) {
        return arithmetic.read(own + RingTables::node_offset(depth, i));
      };
      if (round.stages == RingTables::kRoundBits) {
        math::ring::butterflies<Inverse>(arithmetic, x, factor);
      } else {
        math::ring::butterflies<Inverse, RingTables::kRoundBits - 1>(arithmetic, x, factor, round.stages);
      }
      if (++turn == pass_.round_count) break;
      put(x, round.layout);
      wait(round.layout, pass_.rounds[turn].layout);
      take(x, pass_.rounds[turn].layout);
    }
    if (Inverse && pass_.top) math::ring::finish_inverse(arithmetic, prime, x);
    if (!Inverse && pass_.bottom) {
      if (pass_.reorders) __syncthreads();
      pass_.reorders ? each_reversed([&](uint32_t i, uint64_t& word) { word = x[i]; }) : put(x, 0);
      wait(kValueLayout, pass_.reorders ? kTileBits : 0);
      take(x, kValueLayout);
      math::ring::reduce_all(Arithmetic(prime), x);  // The rounds need not keep these constants.
    }
    uint64_t* to = pass_.output + place(!Inverse);
    each_word([&](uint32_t i) { to[i * side(!Inverse).stride] = x[i]; });
  }

 private:
  template <class Body>
  static __device__ __forceinline__ void each_word(const Body& body) {
    LUX_UNROLL
    for (uint32_t i = 0; i < kThreadWords; ++i) body(i);
  }

  // Most callers' words are residues, which their high halves nearly always show.
  static __device__ bool are_residues(const Prime& prime, const Words& x) {
    uint32_t most = 0;
    each_word([&](uint32_t i) { most = max(most, static_cast<uint32_t>(x[i] >> 32)); });
    return most < prime.modulus.value() >> 32;
  }

  __device__ const PassSide& side(bool lower) const { return lower ? pass_.lower : pass_.upper; }
  __device__ size_t place(bool lower) const {
    const TileMap& map = side(lower).map;
    return polynomial_ + map.start(lower ? lower_tile_ : tile_) +
           map.offset(first_word(threadIdx.x, side(lower).layout));
  }

  // body(i, word) for the thread's shared words. The usual layouts get constant offsets.
  template <class Body>
  __device__ __forceinline__ void each_shared(uint32_t layout, const Body& body) const {
    const auto visit = [&](uint32_t known) {
      uint64_t* first = shared_ + padded(first_word(threadIdx.x, known));
      each_word([&](uint32_t i) { body(i, first[i * padded(1U << known)]); });
    };
    layout == 4 ? visit(4) : layout == 0 ? visit(0) : layout == 8 ? visit(8) : visit(layout);
  }
  __device__ void put(const Words& x, uint32_t layout) const {
    each_shared(layout, [&](uint32_t i, uint64_t& word) { word = x[i]; });
  }
  __device__ void take(Words& x, uint32_t layout) const {
    each_shared(layout, [&](uint32_t i, uint64_t& word) { x[i] = word; });
  }
  // body(i, word) for the shared word whose index is the reversal of that of word i in layout 0.
  template <class Body>
  __device__ __forceinline__ void each_reversed(const Body& body) const {
    const uint32_t thread_bits = pass_.upper.map.tile_bits - 4;
    uint64_t* first = shared_ + padded(__brev(threadIdx.x) >> (32 - thread_bits));
    each_word([&](uint32_t i) { body(i, first[(__brev(i) >> 28) * padded(1U << thread_bits)]); });
  }

  // In the layouts up to 5 a warp has the same words.
  static __device__ void wait(uint32_t from, uint32_t to) {
    max(from, to) <= 5 ? __syncwarp() : __syncthreads();
  }

  const Pass& pass_;
  uint64_t* shared_;
  uint32_t prime_, tile_, lower_tile_;
  size_t polynomial_;  // its first word
};

#ifndef RING_BLOCKS
#define RING_BLOCKS 3
#endif

template <class Arithmetic, bool Inverse>
__global__ void __launch_bounds__((1U << kTileBits) / kThreadWords, RING_BLOCKS)
    pass_kernel(const __grid_constant__ Pass pass) {
  extern __shared__ uint64_t tile_words[];
  PassThread<Arithmetic, Inverse>(pass, tile_words).run();
}

}  // namespace lux::cuda
