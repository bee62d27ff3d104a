// What a GPU's thread does in a ring transform. An Arithmetic here is one of math/ring with an Entry, which
// is a factor in the tables, and read(entry).
#pragma once

#include "backends/ring_passes.hpp"

namespace lux::ring {

// The lowest index among a thread's words.
LUX_INLINE uint32_t first_word(uint32_t thread, uint32_t layout, uint32_t words = kThreadWords) {
  return thread + (thread >> layout << layout) * (words - 1);
}

template <class Body>
LUX_INLINE void each_word(const Body& body) {
  LUX_UNROLL
  for (uint32_t i = 0; i < kThreadWords; ++i) body(i);
}

// A Block is the threads of one tile. It has:
//   thread(), tile(), prime(), polynomial()           this thread's place in it, and its own in the batch
//   load(x, first, stride), store(x, first, stride)   a thread's words in the device's memory
//   exchange(x, from, to), exchange<From, To>(x)      from one layout to another
//   exchange_reversed<Back>(x, tile_bits)             from layout 0 to kValueLayout with the indices' bits
//                                                     reversed, or back
template <class Arithmetic, bool Inverse, class Block>
class PassThread {
 public:
  LUX_INLINE PassThread(const Pass& pass, const Block& block)
      : pass_(pass),
        block_(block),
        prime_(pass.primes[block.prime()]),
        arithmetic_(prime_),
        tile_(block.tile()),
        start_(pass.upper.map.start(tile_)) {}

  LUX_INLINE void run() {
    block_.load(x_, pass_.input + place(Inverse), side(Inverse).stride);
    if (Inverse && pass_.bottom) take_values();
    if (!Inverse && pass_.partial.stages != 0) {
      run_round<RingTables::kRoundBits - 1>(pass_.partial, pass_.partial.stages);
      block_.exchange(x_, pass_.partial.layout, pass_.rounds[0].layout);
    }
    LUX_NO_UNROLL
    for (uint32_t turn = 0; turn < pass_.round_count; ++turn) {
      const Round& round = pass_.rounds[turn];
      run_round<RingTables::kRoundBits>(round);
      if (turn + 1 == pass_.round_count) continue;
      round.layout == 4 ? block_.template exchange<4, Inverse ? 8 : 0>(x_)
                        : block_.template exchange<Inverse ? 0 : 8, 4>(x_);
    }
    if (Inverse && pass_.partial.stages != 0) {
      block_.exchange(x_, pass_.rounds[pass_.round_count - 1].layout, pass_.partial.layout);
      run_round<RingTables::kRoundBits - 1>(pass_.partial, pass_.partial.stages);
    }
    if (Inverse && pass_.scales) math::ring::finish_inverse(arithmetic_, prime_, x_);
    if (!Inverse && pass_.bottom) give_values();
    block_.store(x_, pass_.output + place(!Inverse), side(!Inverse).stride);
  }

 private:
  LUX_INLINE const PassSide& side(bool lower) const { return lower ? pass_.lower : pass_.upper; }

  // Of the thread's first word, in the batch.
  LUX_INLINE size_t place(bool lower) const {
    const TileMap& map = side(lower).map;
    const uint32_t tile =
        lower && pass_.reorders
            ? static_cast<uint32_t>(reverse_bits(2 * uint64_t{tile_}, pass_.bits - map.tile_bits + 1))
            : tile_;
    return (size_t{block_.polynomial()} << pass_.bits) +
           ((lower ? map.start(tile) : start_) + map.offset(first_word(block_.thread(), side(lower).layout)));
  }

  template <size_t Most, class... Stages>
  LUX_INLINE void run_round(const Round& round, Stages... stages) {
    const auto subtree = static_cast<uint32_t>(uint64_t{start_} >> round.subtree_shift) +
                         (block_.thread() >> round.layout) + block_.thread() / 16 * round.row_subtrees;
    const auto* factors = reinterpret_cast<const typename Arithmetic::Entry*>(pass_.factors) +
                          round.first_factor + block_.prime() * pass_.prime_factors +
                          RingTables::subtree_start(subtree);
    const auto factor = [&](uint32_t depth, uint32_t i) {
      return arithmetic_.read(factors + RingTables::node_offset(depth, i));
    };
    math::ring::butterflies<Inverse, Most>(arithmetic_, x_, factor, stages...);
  }

  LUX_INLINE void take_values() {
    // Most callers' words are residues, which their high halves nearly always show.
    uint32_t most = 0;
    each_word([&](uint32_t i) { most = std::max(most, static_cast<uint32_t>(x_[i] >> 32)); });
    if (most >= prime_.modulus.value() >> 32) math::ring::reduce_all(arithmetic_, x_);
    pass_.reorders ? block_.template exchange_reversed<true>(x_, pass_.upper.map.tile_bits)
                   : block_.template exchange<kValueLayout, 0>(x_);
  }

  LUX_INLINE void give_values() {
    pass_.reorders ? block_.template exchange_reversed<false>(x_, pass_.upper.map.tile_bits)
                   : block_.template exchange<0, kValueLayout>(x_);
    math::ring::reduce_all(Arithmetic(prime_), x_);  // A new one, so that the rounds keep fewer constants.
  }

  const Pass& pass_;
  const Block& block_;
  const Prime& prime_;
  const Arithmetic arithmetic_;
  const uint32_t tile_, start_;
  ThreadWords x_{};
};

inline constexpr uint32_t kSmallBits = 8, kSmallWords = 1U << kSmallBits;

// Polynomials too small for a pass go stage by stage in `words`, which a block of kSmallWords threads shares.
// There is a thread for each `index`, and the batch has `count` words.
template <class Arithmetic, bool Inverse, class Index, class Barrier>
LUX_INLINE void transform_small(const RingTables& tables, bool natural, const uint64_t* input,
                                uint64_t* output, Index count, Index index, uint64_t* words,
                                const Barrier& barrier) {
  const uint32_t thread = index % kSmallWords;
  const uint32_t bits = tables.bits, place = thread & ((1U << bits) - 1), first = thread - place;
  const Index own = (index >> bits) % tables.prime_count;
  const Prime& prime = tables.primes[own];
  const Arithmetic arithmetic(prime);
  const auto* factors =
      reinterpret_cast<const typename Arithmetic::Entry*>(tables.factors) + own * tables.prime_factors;
  const uint32_t value = natural ? first + reverse_bits(2 * uint64_t{place}, bits + 1) : thread;

  const auto reduced = [&](uint64_t word) {
    std::array one{word};
    math::ring::reduce_all(arithmetic, one);
    return one[0];
  };
  words[Inverse ? value : thread] = reduced(index < count ? input[index] : 0);
  barrier();
  for (uint32_t stage = 0; stage < bits; ++stage) {
    const uint32_t bit = Inverse ? stage : bits - 1 - stage;
    // The first half of a polynomial's threads do its butterflies.
    if (2 * place < 1U << bits) {
      const uint32_t node = place >> bit;
      const RingFactor w = arithmetic.read(factors + tables.node_place(bit, node));
      uint64_t* pair = words + first + place + (node << bit);
      uint64_t x = pair[0], y = pair[1U << bit];
      Inverse ? arithmetic.template inverse<true>(x, y, w) : arithmetic.template forward<true>(x, y, w);
      pair[0] = x;
      pair[1U << bit] = y;
    }
    barrier();
  }
  uint64_t word = words[Inverse ? thread : value];
  if (Inverse && 2 * place < 1U << bits) word = arithmetic.times(word, prime.scale);
  if (index < count) output[index] = reduced(word);
}

}  // namespace lux::ring
