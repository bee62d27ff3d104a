#pragma once

#include "backends/cuda/fhe/rotation_crew.cuh"

namespace lux::cuda::rotation {

// Hides where a value came from, so that the compiler keeps it and does not compute it again at each use.
__device__ inline int opaque(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

// A thread's share of a crew's accumulators. A 32-bit Word holds the top half of each coefficient.
template <int M, class Word>
class Accumulator {
 public:
  // The coefficients j and j + M.
  struct alignas(2 * sizeof(Word)) Folded {
    Word low, high;
  };

  __device__ explicit Accumulator(const uint64_t* poly) {
#pragma unroll
    for (int r = 0; r < kHeld; ++r) held[r] = {top(poly, r, 0), top(poly, r, M)};
  }

  __device__ void write_back(uint64_t* poly) const {
#pragma unroll
    for (int r = 0; r < kHeld; ++r) top(poly, r, 0) = held[r].low, top(poly, r, M) = held[r].high;
  }

  // The digits of (X^a - 1) times the accumulator, less `lowered`. It passes through `buffer`, with one
  // sync().
  __device__ void digits(Points& x, uint32_t a, const math::fhe::WordGadget<Word>& gadget, int level,
                         Word lowered, Point* buffer) const {
    auto* shared = reinterpret_cast<Folded*>(buffer);
#pragma unroll
    for (int r = 0; r < kHeld; ++r) (shared + Team::thread())[r * Team::kThreads] = held[r];
    // Each M places that a coefficient moves multiply it by i.
    const uint32_t start = (Team::coefficient(0) - a) % M, turns = (Team::coefficient(0) - a) / M;
    const auto sign = [&](uint32_t more) { return opaque((turns + more) % 4 < 2 ? 1 : -1); };
    const int first = sign(0), second = sign(1), third = sign(2);
    const int unwrapped = opaque((start * kPolys + Team::poly()) * sizeof(Folded)),
              wrapped = opaque(unwrapped - M * kPolys * sizeof(Folded));
    const auto digit = [&](Word word) {
      return static_cast<double>(static_cast<int32_t>(gadget.digit(word - lowered, level)));
    };
    Team::sync();
#pragma unroll
    for (int r = 0; r < kHeld; ++r) {
      const bool wraps = start >= M - r * Team::kMembers, swaps = (turns % 2 != 0) != wraps;
      const Folded from = reinterpret_cast<const Folded*>(reinterpret_cast<const char*>(shared) +
                                                          (wraps ? wrapped : unwrapped))[r * Team::kThreads];
      x[r] = {digit((swaps ? from.high : from.low) * (wraps ? second : first) - held[r].low),
              digit((swaps ? from.low : from.high) * (wraps ? third : second) - held[r].high)};
    }
  }

  // Takes back what digits() left in `buffer`, so that it needs no registers in between.
  __device__ void reload(const Point* buffer) {
#pragma unroll
    for (int r = 0; r < kHeld; ++r)
      held[r] = (reinterpret_cast<const Folded*>(buffer) + Team::thread())[r * Team::kThreads];
  }

  template <class ToWord>
  __device__ void add(const Points& x, const ToWord& word) {
#pragma unroll
    for (int r = 0; r < kHeld; ++r) held[r].low += word(x[r].re), held[r].high += word(x[r].im);
  }

 private:
  using Team = Crew<M>;

  template <class Whole>
  __device__ static auto& top(Whole* poly, int r, int offset) {
    using Part = std::conditional_t<std::is_const_v<Whole>, const Word, Word>;
    return reinterpret_cast<Part*>(poly + Team::coefficient(r) + offset + 1)[-1];
  }

  Folded held[kHeld];
};

}  // namespace lux::cuda::rotation
