// The Machine of math/lattice for a group of 32 threads, which pass their values through workgroup memory.
#pragma once

#include "backends/lattice_thread.hpp"
#include "backends/unaligned.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::lattice {

using namespace math::lattice;

// The group's values on their way: one of each thread, and words to which all threads add bits.
using Passing = std::array<Neighbours<32>, kWarp>;
using Combined = std::array<uint32_t, 2 * kWarp>;

struct Warp {
  static LUX_INLINE uint32_t thread() { return wgsl_thread() % kWarp; }

  template <class Word>
  static LUX_INLINE Word of_partner(Word word, uint32_t mask) {
    auto& passing = workgroup<Passing, 1>();
    passing[thread()] = {word.even, word.odd};
    barrier();
    const auto received = passing[thread() ^ mask];
    barrier();
    return {received.even, received.odd};
  }

  // Calls fill(add), where add(i, bits) sets those bits in word i, and then use(words).
  template <class Fill, class Use>
  static LUX_INLINE void combine(const Fill& fill, const Use& use) {
    auto& words = workgroup<Combined, 2>();
    words[thread()] = words[thread() + kWarp] = 0;
    barrier();
    fill([&](uint32_t i, uint32_t bits) { __atomic_fetch_or(&words[i], bits, __ATOMIC_RELAXED); });
    barrier();
    use(words);
    barrier();
  }

  static LUX_INLINE int32_t or_of_all(int32_t value) {
    combine([&](const auto& add) { add(0, value); },
            [&](const Combined& words) { value = static_cast<int32_t>(words[0]); });
    return value;
  }

  // Zeroes what the threads passed each other, which a later kernel could otherwise read.
  static LUX_INLINE void wipe() {
    workgroup<Passing, 1>()[thread()] = {0, 0};
    combine([](const auto&) {}, [](const Combined&) {});
  }

  template <const auto& Table>
  static LUX_INLINE const auto* table() {
    return kAligned<Table>.data();
  }

  static LUX_INLINE auto read_two(const int32_t* values) { return load_aligned<Two, Two>(values); }

  template <class Scalar>
  static LUX_INLINE auto read_four(const Scalar* values) {
    return load_aligned<Four<Scalar>, Four<Scalar>>(values);
  }

  // They lie within two aligned words, in every set. A shader may read past its buffer's end.
  template <class Word>
  static LUX_INLINE Word two_fields(const uint8_t* fields, uint32_t bits, uint32_t pair) {
    const uint32_t skipped = reinterpret_cast<uintptr_t>(fields) % 4, first = 8 * skipped + 2 * pair * bits;
    const uint64_t both =
        load_aligned<uint64_t, uint32_t>(fields - skipped + size_t{first / 32 * 4}) >> first % 32;
    return Word(static_cast<int32_t>(both), static_cast<int32_t>(both >> bits)) & Word((1 << bits) - 1);
  }

 private:
  struct alignas(8) Two {
    int32_t x, y;
  };
  template <class Scalar>
  struct alignas(4 * sizeof(Scalar)) Four {
    Scalar x, y, z, w;
  };

  template <const auto& Table>
  alignas(16) static constexpr auto kAligned = Table;
};

template <class Ring>
struct Machine : WarpMachine<Ring, Warp> {
  static LUX_INLINE void prefetch(const typename Ring::Scalar*, uint32_t) {}

  // `fields` is at a multiple of 4.
  static LUX_INLINE void pack(const typename Machine::Polynomial& p, uint32_t bits, uint8_t* fields) {
    const auto fill = [&](const auto& add) {
      LUX_UNROLL
      for (uint32_t w = 0; w < p.size(); ++w) {
        const uint32_t two = p[w].even | p[w].odd << bits, first = 2 * bits * (w * kWarp + Warp::thread());
        add(first / 32, two << first % 32);
        if (first % 32 + 2 * bits > 32) add(first / 32 + 1, two >> (32 - first % 32));
      }
    };
    Warp::combine(fill, [&](const Combined& words) {
      for (uint32_t i = Warp::thread(); i < kDegree / 32 * bits; i += kWarp)
        store_aligned<uint32_t>(fields + sizeof(uint32_t) * i, words[i]);
    });
  }
};

// The group's work area for so many polynomials.
template <class M, size_t Polynomials>
LUX_INLINE Factors<M> group_vector() {
  return Factors<M>(&workgroup<std::array<Factor<M>, Polynomials * kWords<M> * kWarp>>()[Warp::thread()]);
}

}  // namespace lux::webgpu::lattice
