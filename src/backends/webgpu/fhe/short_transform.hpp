// A group's negacyclic transform of two polynomials mod a ShortPrime. A thread holds eight coefficients of
// each, and runs the stages in rounds of three, counted from the last.
#pragma once

#include "backends/unaligned.hpp"
#include "backends/webgpu/ring/tile.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "math/fhe/short_primes.hpp"

namespace lux::webgpu::fhe {

using math::fhe::ShortBasis;
using math::fhe::ShortFactor;
using math::fhe::ShortPair;
using math::fhe::ShortPrime;

inline constexpr uint32_t kHeldBits = 3, kHeld = 1U << kHeldBits;
using HeldPairs = std::array<ShortPair, kHeld>;
using Places = ring::TilePlaces<kHeldBits>;

template <class Body>
void each_held(const Body& body) {
  LUX_UNROLL
  for (uint32_t i = 0; i < kHeld; ++i) body(i);
}

// One prime's factors, for a round's subtree at any root. Its node i at a depth has the slot 2^depth + i.
struct SubtreeFactors {
  static constexpr uint32_t kRoots = 2U << (ShortPrime::kMostDegreeBits - kHeldBits);
  using Slots = std::array<ShortFactor, 2>;

  alignas(16) Slots slots[kHeld / 2][kRoots];
};

template <uint32_t Bits>
class ShortTransform {
 public:
  static constexpr uint32_t kDegree = 1U << Bits, kThreads = kDegree / kHeld;
  // Among the coefficients, a thread's i-th is at thread + i kThreads.
  static constexpr uint32_t kTopLayout = Bits - kHeldBits;

  // The group's memory. A transform starts by overwriting the cells that its thread has in the first layout,
  // and ends by reading those that it has in the last.
  static auto& cells() { return workgroup<std::array<uint64_t, kDegree>>(); }

  ShortTransform(const ShortPrime& prime, const SubtreeFactors& factors, uint32_t thread)
      : prime_(prime), factors_(factors), thread_(thread) {}

  template <bool Inverse>
  void run(HeldPairs& x) const {
    math::unrolled<kRounds>([&](auto turn) {
      constexpr uint32_t kRound = Inverse ? decltype(turn)::value : kRounds - 1 - decltype(turn)::value;
      const auto factors = subtree<Inverse>(kRound);
      if (turn != 0) exchange(x, layout(Inverse ? kRound - 1 : kRound + 1), layout(kRound));
      math::ring::butterflies<Inverse, stages(kRound)>(prime_, x, [&](size_t depth, size_t i) {
        return factors[Inverse ? (2U << depth) - 1 - i : (1U << depth) + i];
      });
    });
  }

 private:
  static constexpr uint32_t kRounds = (Bits + kHeldBits - 1) / kHeldBits;

  static constexpr uint32_t layout(uint32_t round) { return std::min(round * kHeldBits, kTopLayout); }
  static constexpr uint32_t stages(uint32_t round) { return std::min(Bits - round * kHeldBits, kHeldBits); }

  template <bool Mirrored>
  std::array<ShortFactor, kHeld> subtree(uint32_t round) const {
    const uint32_t level = 1U << (kTopLayout - layout(round)), place = thread_ >> layout(round);
    const uint32_t root = Mirrored ? 2 * level - 1 - place : level + place;
    std::array<ShortFactor, kHeld> factors{};
    math::unrolled<kHeld / 2>([&](size_t i) {
      const auto two = load_aligned<SubtreeFactors::Slots>(&factors_.slots[i][root]);
      factors[2 * i] = two[0];
      factors[2 * i + 1] = two[1];
    });
    return factors;
  }

  void exchange(HeldPairs& x, uint32_t from, uint32_t to) const {
    const Places own = Places::of(thread_, from), next = Places::of(thread_, to);
    each_held([&](uint32_t i) { cells()[own[i]] = std::bit_cast<uint64_t>(x[i]); });
    barrier();
    each_held([&](uint32_t i) { x[i] = std::bit_cast<ShortPair>(cells()[next[i]]); });
  }

  ShortPrime prime_;
  const SubtreeFactors& factors_;
  uint32_t thread_;
};

}  // namespace lux::webgpu::fhe
