// How a thread of hash_thread.hpp reads its piece and writes its digest.
#pragma once

#include "backends/cuda/hash/launch.hpp"
#include "backends/cuda/hash/word.cuh"
#include "backends/cuda/runtime/thread_index.cuh"
#include "backends/hash_thread.hpp"

namespace lux::cuda {

inline constexpr unsigned kThreads = 128;

// Reads nothing outside `buffer`.
struct Reader {
  template <class T>
  using Word = DeviceWord<T>;
  using Vector = hashing::Vector;

  // A thread reads on from here, so the cache may fetch the whole line.
  static __device__ __forceinline__ Vector vector(const uint8_t* address) {
    Vector words;
    asm volatile("ld.global.nc.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "l"(address));
    return words;
  }

  // The same at either end of the buffer, with zeros for what is outside.
  __device__ __forceinline__ Vector edge_vector(const uint8_t* address) const {
    Vector words{};
#pragma unroll 1
    for (size_t at = place_of(address), end = at + 16; at != end; ++at) {
      const uint32_t byte = at < buffer.size ? buffer.data[at] : 0;
      words = {__funnelshift_r(words[0], words[1], 8), __funnelshift_r(words[1], words[2], 8),
               __funnelshift_r(words[2], words[3], 8), __funnelshift_r(words[3], byte, 8)};
    }
    return words;
  }

  template <size_t Vectors>
  __device__ __forceinline__ auto covering(const uint8_t* first, unsigned span) const {
    if (place_of(first) <= buffer.size && place_of(first) + (span + 15) / 16 * 16 <= buffer.size) {
      return hashing::words_of<Vectors>(
          [&](unsigned i) { return 16 * i < span ? vector(first + 16 * i) : Vector{}; });
    }
    return hashing::words_of<Vectors>(
        [&](unsigned i) { return 16 * i < span ? edge_vector(first + 16 * i) : Vector{}; });
  }

  // It wraps before the buffer.
  __device__ __forceinline__ size_t place_of(const uint8_t* address) const {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(buffer.data);
  }

  ByteRange buffer;
};

template <class H>
using StateOf = hashing::StateOf<H, Reader>;

template <class Digest>
__device__ __forceinline__ void write_digest(uint8_t* destination, const Digest& digest) {
  static_assert(sizeof digest == math::kDigestBytes);
  if (reinterpret_cast<uintptr_t>(destination) % 16 != 0) {
    memcpy(destination, &digest, sizeof digest);
    return;
  }
  uint4 halves[2];
  memcpy(halves, &digest, sizeof digest);
  __stcg(reinterpret_cast<uint4*>(destination), halves[0]);
  __stcg(reinterpret_cast<uint4*>(destination) + 1, halves[1]);
}

// Index is a signed type that holds the length.
template <class H, class Index>
__device__ __forceinline__ void hash_piece(const uint8_t* data, ByteRange buffer, const math::Piece& piece,
                                           uint8_t* digest) {
  write_digest(digest, hashing::digest_of<H, Index>(Reader{buffer}, data, piece));
}

}  // namespace lux::cuda
