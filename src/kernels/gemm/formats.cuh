// How values lie in the lines that the tensor-core kernels multiply.
//
// A line holds 16 floats, split in one of two ways:
// - `float`: 16 high TF32 parts, then their 16 low ones. They keep 23 of a float's 24 bits, and three
//   products of parts stand for the floats' product: low * low, at most 2^-22 of it, is left out.
// - `Thirds`: three slices of bfloat16 parts, largest first, which keep all 24 bits. The six products take
//   the tensor cores as many cycles, and leave nothing out of a product that a float can hold.
#pragma once

#include <cuda_fp8.h>

#include "kernels/common/mma.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::detail {

struct Thirds;

template <class T>
concept Fp8 = OneOf<T, __nv_fp8_e4m3, __nv_fp8_e5m2>;

template <class T>
inline constexpr bool kSplit = OneOf<T, float, Thirds>;

// For an operand that is multiplied as T: what the caller holds, and what the instructions take.
template <class T>
using Source = std::conditional_t<Fp8<T>, __half, std::conditional_t<kSplit<T>, float, T>>;
template <class T>
using Factor = std::conditional_t<std::same_as<T, Thirds>, __nv_bfloat16, T>;
// The format that loses nothing of a T.
template <class T>
using Lossless = std::conditional_t<std::same_as<T, float>, Thirds, T>;

// The values that are converted together, and those that a line stands for.
template <class T>
inline constexpr int kChunkValues = kChunkBytes / (Fp8<T> ? 1 : sizeof(Source<T>));
template <class T>
inline constexpr int kLineValues = kLineChunks * kChunkValues<T> / (kSplit<T> ? 2 : 1);

// Tensor cores truncate their sums, and keep only 14 bits of FP8's. So these types sum each line from zero,
// and add that to the total on the CUDA cores.
template <class T>
inline constexpr bool kSumsByLine = kSplit<T> || Fp8<T>;

// Calls multiply(slice of A, slice of B, is first) for the products that a line needs, the smallest first.
template <class T, int Slices = kLineBytes / kSliceBytes, class Multiply>
__device__ void for_each_term(const Multiply& multiply) {
  if constexpr (std::same_as<T, Thirds>) {
#pragma unroll
    for (int order = 2; order >= 0; --order) {
#pragma unroll
      for (int a = order; a >= 0; --a) multiply(a, order - a, a == 2);
    }
  } else {
    constexpr int kHighs = kSplit<T> ? Slices / 2 : Slices;
#pragma unroll
    for (int low = kHighs; low < Slices; ++low) {
      multiply(low, low - kHighs, low == kHighs);
      multiply(low - kHighs, low, false);
    }
#pragma unroll
    for (int high = 0; high < kHighs; ++high) multiply(high, high, !kSplit<T> && high == 0);
  }
}

// Below this range the last part can be subnormal, and lose bits. Above it a product of parts can overflow,
// and meet another's infinity with the opposite sign.
__device__ inline bool splits(float value) {
  return (value == 0) | ((fabsf(value) >= 0x1p-103F) & (fabsf(value) <= 0x1p63F));
}

// Converts value(0), value(1) and so on to the given chunk of a row, whose byte i is at place(i). It sets
// `*unsplittable` on meeting a float that cannot be split.
template <class T, class Place, class Value>
__device__ void write_chunk(const Place& place, int64_t chunk, int* unsplittable, const Value& value) {
  const auto write = [&]<class Part, int N>(int64_t byte, const Pack<Part, N>& parts) {
    parts.store_aligned(reinterpret_cast<Part*>(place(byte)));
  };
  if constexpr (kSplit<T>) {
    constexpr int kChunks = kLineValues<T> / kChunkValues<T>;
    const int64_t line = chunk / kChunks * kLineBytes;
    float rest[] = {value(0), value(1), value(2), value(3)};
    if (!(splits(rest[0]) & splits(rest[1]) & splits(rest[2]) & splits(rest[3]))) *unsplittable = 1;
    using Parts = Pack<Factor<T>, 4>;
    // Thirds end with a slice of zeros, since memory takes whole lines faster.
#pragma unroll
    for (int part = 0; part < kLineBytes / kChunks / sizeof(Parts); ++part) {
      const Parts parts = Parts::of([&](int i) {
        return std::same_as<T, float> ? nearest_tf32(rest[i]) : part < 3 ? rest[i] : 0;
      });
      write(line + (part * kChunks + chunk % kChunks) * sizeof(Parts), parts);
#pragma unroll
      for (int i = 0; i < 4; ++i) rest[i] -= widen(parts[i]);
    }
  } else {
    write(chunk * kChunkBytes, Pack<T>::of([&](int i) { return static_cast<T>(value(i)); }));
  }
}

// The `place` of a row in global memory.
struct RowAt {
  uint8_t* first;

  __device__ uint8_t* operator()(int64_t byte) const { return first + byte; }
};

}  // namespace hpc::detail
