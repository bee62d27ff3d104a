// What the blind rotation's kernels share. They take k = 1, and fold a polynomial into M = N/2 complex
// coefficients, a_j + i a_(j+M), mod X^M - i. Frequency f is its value at z^(1+4f), for z = exp(2 pi i / 4M).
#pragma once

#include <lux/gpu/plugin/fhe_keys.h>

#include "backends/cuda/runtime/queue.hpp"
#include "math/fhe/fft.hpp"
#include "math/fhe/limbs.hpp"
#include "math/fhe/word_gadget.hpp"

namespace lux::cuda::rotation {

using Point = math::fhe::Complex<double>;

// A GLWE's polynomials, which are the key's columns.
inline constexpr int kColumns = 2;

// A transformed key is [n][slices][limbs][rows][kColumns][kSlicePoints], with the factor 1/M in it. A slice
// holds the frequencies of one residue mod the number of slices, which one block of a cluster works on.
inline constexpr int kSlicePoints = 128, kSliceRow = kSlicePoints * kColumns;

// Where a polynomial of a slice keeps its g-th frequency: so that 8 lanes of the batch kernel read one cache
// line, and those of a cluster different banks.
template <int M>
__device__ int slice_index(int g) {
  constexpr int kRuns = 16 * kSlicePoints / M;
  return g / 32 * 32 + ((g % kRuns * (32 / kRuns) + g % 32 / kRuns) ^ g % 2);
}

// In FFT mode the key counts in units of 2^36, so a product with one level of up to 24 bits fits an int64.
inline constexpr int kFftUnitBits = 36;

// z^k for the largest M.
struct Roots {
  static constexpr int kOrder = 4096;
  const Point* table;
  Point first[16];  // of order 64, for use as constant operands

  template <int M>
  __device__ Point power(int k) const {
    return table[k * (kOrder / (4 * M)) % kOrder];
  }
};

struct Job {
  Roots roots;
  const Point* key;
  const uint32_t* rotations;
  uint64_t* accumulators;
  uint32_t count, n, N, levels, base_log;
  math::fhe::KeyLimbs limbs;  // one in FFT mode

  LUX_INLINE int rows() const { return kColumns * levels; }
  LUX_INLINE int slice_size() const { return limbs.count * rows() * kSliceRow; }

  // What a coefficient of the product with a limb adds to the accumulator.
  template <bool Exact>
  __device__ uint64_t word(double x, int limb) const {
    if constexpr (Exact) return static_cast<uint64_t>(__double2ll_rn(x)) << limb * limbs.bits;
    constexpr double kUnit = 1ULL << kFftUnitBits, kRounder = 0x1.8p52 * 0x1p64 / kUnit;
    return __double2ll_rn((x - (x + kRounder - kRounder)) * kUnit);
  }
};

// Pairs of ciphertexts, each on a crew of one SM's threads: the most work a second.
inline constexpr int kCrewCiphertexts = 2;
struct BatchPlan {
  bool narrow = false;  // one level in FFT mode, for which 32-bit accumulators are enough
  int crews = 0;        // the most in a block; 0 if none fits
  int buffers = 0, crew_points = 0;

  BatchPlan(const Device& device, const Job& job);
  size_t wave(const Device& device) const {
    return size_t(device.properties().multiProcessorCount) * crews * kCrewCiphertexts;
  }
};
void rotate_batch(LuxQueue& queue, const Job& job, const BatchPlan& plan);
// Writes the key that `job` reads.
void transform_key(LuxQueue& queue, const Job& job, const uint64_t* words, Point* key);

// One ciphertext on a cluster of SMs: the shortest wait. The most that run at once; 0 if the GPU or the shape
// does not allow it.
uint32_t resident_clusters(const Device& device, const Job& job);
void rotate_on_clusters(LuxQueue& queue, const Job& job);

}  // namespace lux::cuda::rotation
