// One thread hashes one piece, at any alignment, through aligned 16-byte loads.
#pragma once

#include "backends/cuda/hash/launch.hpp"
#include "backends/cuda/hash/word.cuh"
#include "backends/cuda/runtime/thread_index.cuh"

namespace lux::cuda {

inline constexpr unsigned kThreads = 128;

template <class H>
using WordOf = DeviceWord<typename H::Scalar>;
template <class H>
using StateOf = decltype(H::template initial<WordOf<H>>());

// A thread reads on from here, so the cache may fetch the whole line.
__device__ __forceinline__ uint4 load_vector(uintptr_t address) {
  uint4 vector;
  asm volatile("ld.global.nc.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(vector.x), "=r"(vector.y), "=r"(vector.z), "=r"(vector.w)
               : "l"(address));
  return vector;
}

// The same at either end of the buffer, with zeros for what is outside.
__device__ __forceinline__ uint4 load_edge_vector(uintptr_t address, ByteRange buffer) {
  uint4 vector{};
#pragma unroll 1
  for (size_t at = address - reinterpret_cast<uintptr_t>(buffer.data), end = at + 16; at != end; ++at) {
    const uint32_t byte = at < buffer.size ? buffer.data[at] : 0;
    vector = {__funnelshift_r(vector.x, vector.y, 8), __funnelshift_r(vector.y, vector.z, 8),
              __funnelshift_r(vector.z, vector.w, 8), __funnelshift_r(vector.w, byte, 8)};
  }
  return vector;
}

// Fills the first Vectors * 4 words with load(i).
template <size_t Vectors, size_t Words, class Load>
__device__ __forceinline__ void fill_words(std::array<uint32_t, Words>& words, const Load& load) {
#pragma unroll
  for (unsigned i = 0; i < Vectors; ++i) {
    const uint4 vector = load(i);
    words[4 * i] = vector.x, words[4 * i + 1] = vector.y, words[4 * i + 2] = vector.z,
              words[4 * i + 3] = vector.w;
  }
}

// Words that start with the `size` bytes at `address`, from 1 to Bytes of them. The rest are arbitrary.
template <size_t Bytes>
__device__ __forceinline__ auto read_words(uintptr_t address, unsigned size, ByteRange buffer) {
  constexpr size_t kVectors = (Bytes + 30) / 16, kWords = Bytes / 4;
  std::array<uint32_t, 4 * kVectors> words;
  const unsigned skip = address % 16, span = skip + size;
  const uintptr_t first = address - skip, begin = reinterpret_cast<uintptr_t>(buffer.data);
  if (first >= begin && first + (span + 15) / 16 * 16 <= begin + buffer.size) {
    fill_words<kVectors>(words,
                         [&](unsigned i) { return 16 * i < span ? load_vector(first + 16 * i) : uint4{}; });
  } else {
    fill_words<kVectors>(words, [&](unsigned i) {
      return 16 * i < span ? load_edge_vector(first + 16 * i, buffer) : uint4{};
    });
  }
  // Registers cannot be indexed, so the words move down by two, by one, and then by bytes.
#pragma unroll
  for (size_t i = 0; i < kWords + 2; ++i) words[i] = (skip & 8) != 0 ? words[i + 2] : words[i];
#pragma unroll
  for (size_t i = 0; i < kWords + 1; ++i) words[i] = (skip & 4) != 0 ? words[i + 1] : words[i];
#pragma unroll
  for (size_t i = 0; i < kWords; ++i) words[i] = __funnelshift_r(words[i], words[i + 1], 8 * skip);
  return words;
}

// The block at `address`, from where the piece has `left` bytes to go: fewer than none past its end.
template <class H, class Index>
__device__ __forceinline__ math::Block<H, WordOf<H>> read_block(uintptr_t address, Index left,
                                                                ByteRange buffer) {
  constexpr int kBytes = H::kBlockBytes;
  std::array<uint32_t, kBytes / 4> words;
  if (kBytes % 16 == 0 && address % 16 == 0 && left >= kBytes) {
    fill_words<kBytes / 16>(words, [&](unsigned i) { return load_vector(address + 16 * i); });
  } else {
    words = {};
    if (left > 0) {
      const auto read = read_words<kBytes>(address, left < kBytes ? left : kBytes, buffer);
      memcpy(&words, &read, kBytes);
    }
    if (left < kBytes) {
      const int end = static_cast<int>(left) >> 2;
      const uint32_t place = 1U << (8 * (left & 3));
#pragma unroll
      for (int i = 0; i < kBytes / 4; ++i) {
        words[i] = i < end ? words[i] : i == end ? (words[i] & (place - 1)) | place * H::kMarker : 0;
      }
    }
  }
  math::Block<H, WordOf<H>> block;
  memcpy(&block, &words, sizeof block);
  return block;
}

template <class H>
__device__ __forceinline__ math::Place<H, WordOf<H>> place_in(const math::Piece& piece, bool first,
                                                              bool last) {
  using T = typename H::Scalar;
  math::Place<H, WordOf<H>> place{{}, WordOf<H>(first ? ~T{0} : 0), WordOf<H>(last ? ~T{0} : 0)};
  if constexpr (H::kTagWords != 0) {
    const auto tags = H::tags(piece);
    memcpy(&place.tags, &tags, sizeof tags);
  }
  return place;
}

// Absorbs blocks [begin, end) of `piece`, the first of which is at `data`.
template <class H, class Index>
__device__ __forceinline__ void absorb_blocks(StateOf<H>& state, const uint8_t* data, ByteRange buffer,
                                              const math::Piece& piece, Index begin, Index end) {
  const auto last = static_cast<Index>(H::blocks(piece.length) - 1);
  auto address = reinterpret_cast<uintptr_t>(data);
#pragma unroll 1
  for (Index index = begin; index < end; ++index, address += H::kBlockBytes) {
    const auto left = static_cast<Index>(static_cast<Index>(piece.length) - index * Index{H::kBlockBytes});
    H::absorb(state, read_block<H>(address, left, buffer), place_in<H>(piece, index == 0, index == last));
  }
}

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
  auto state = H::template initial<WordOf<H>>();
  absorb_blocks<H, Index>(state, data, buffer, piece, 0, static_cast<Index>(H::blocks(piece.length)));
  write_digest(digest, H::digest(state));
}

}  // namespace lux::cuda
