// Wide accesses to packs that are not aligned, as in rows of odd length. The lanes of a warp hold
// neighbouring packs, so each can take what it lacks from its neighbour's memory or registers.
#pragma once

#include <array>
#include <bit>

#include "kernels/common/launch.cuh"
#include "kernels/common/pack.cuh"

namespace hpc::detail {

// load_skewed() may read this many elements before a pack, and after its end.
inline constexpr int kSkewMargin = 4;

// As Pack::load(), for elements narrower than a word, and addresses that differ by whole words. It reads the
// words that cover a whole pack, and drops what does not belong to it.
template <class T, int N, int Packs, class Address, class Count>
__device__ void load_skewed(Pack<T, N> (&packs)[Packs], const Address& address, const Count& count) {
  constexpr int kWords = sizeof(Pack<T, N>) / 4, kBits = 8 * sizeof(T);
  const unsigned skew = reinterpret_cast<uintptr_t>(address(0)) % 4;
  uint32_t read[Packs][kWords + 1] = {};
#pragma unroll
  for (int p = 0; p < Packs; ++p) {
    const auto* first = reinterpret_cast<const uint32_t*>(reinterpret_cast<const char*>(address(p)) - skew);
#pragma unroll
    for (int w = 0; w <= kWords; ++w) {
      if (count(p) > 0) read[p][w] = first[w];
    }
  }
#pragma unroll
  for (int p = 0; p < Packs; ++p) {
    std::array<uint32_t, kWords> words;
#pragma unroll
    for (int w = 0; w < kWords; ++w) words[w] = __funnelshift_r(read[p][w], read[p][w + 1], 8 * skew);
    if (count(p) > 0 && count(p) < N) {
#pragma unroll
      for (int w = 0; w < kWords; ++w)
        words[w] &= __funnelshift_lc(~0U, 0, max(count(p) * kBits - 32 * w, 0));
    }
    packs[p] = std::bit_cast<Pack<T, N>>(words);
  }
}

// The pack that starts `skip` bytes into this lane's, and ends in the next lane's.
template <class T, int N>
__device__ Pack<T, N> window(const Pack<T, N>& pack, unsigned skip) {
  constexpr int kWords = sizeof(pack) / 4;
  auto words = std::bit_cast<std::array<uint32_t, kWords>>(pack);
  uint32_t both[2 * kWords];
#pragma unroll
  for (int w = 0; w < kWords; ++w) {
    both[w] = words[w];
    both[kWords + w] = __shfl_down_sync(~0U, words[w], 1);
  }
#pragma unroll
  for (int step = kWords / 2; step > 0; step /= 2) {
#pragma unroll
    for (int w = 0; w < kWords + step; ++w) both[w] = (skip & 4 * step) != 0 ? both[w + step] : both[w];
  }
#pragma unroll
  for (int w = 0; w < kWords; ++w)
    words[w] = sizeof(T) < 4 ? __funnelshift_r(both[w], both[w + 1], 8 * skip) : both[w];
  return std::bit_cast<Pack<T, N>>(words);
}

// As Pack::store(), but the whole warp calls it. Within a run of `lanes` lanes, a power of two, `data` rises
// and `count` falls by N from each to the next. Only the two ends of a run are written as single elements.
template <class T, int N>
__device__ void store_skewed(const Pack<T, N>& pack, T* data, int count, unsigned lanes) {
  const unsigned skip = -reinterpret_cast<uintptr_t>(data) % sizeof(pack);
  if (__all_sync(~0U, (count <= 0) | ((skip == 0) & (count >= N)))) {
    if (count > 0) pack.store_aligned(data);
    return;
  }
  const int head = skip / sizeof(T);  // the elements before the first aligned address
  const unsigned lane = threadIdx.x & (lanes - 1), in_head = (1U << head) - 1;
  const Pack<T, N> aligned = window(pack, skip);
  unsigned singles = (1U << min(max(count, 0), N)) - 1;
  if (lane > 0 && count >= head) singles &= ~in_head;  // The previous lane's window has them.
  if ((lane + 1 < lanes || head == 0) && count >= head + N) {
    aligned.store_aligned(data + head);
    singles &= in_head;
  }
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if ((singles >> i & 1) != 0) data[i] = pack[i];
  }
}

}  // namespace hpc::detail
