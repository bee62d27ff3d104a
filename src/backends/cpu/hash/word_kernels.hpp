// The kernels of a hash of src/math: on plain words for one job, and with one job in each vector lane.
#pragma once

#include <bit>

#include "backends/cpu/hash/engine.hpp"
#include "backends/cpu/hash/transpose.hpp"

namespace lux::cpu::LUX_LEVEL {

static_assert(std::endian::native == std::endian::little);

template <class H>
void hash_alone(const Job* jobs, const uint8_t* limit) {
  const Job& job = *jobs;
  using T = typename H::Scalar;
  const auto load = [](const uint8_t* bytes) {
    T word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  };
  const uint64_t blocks = H::blocks(job.piece.length);
  math::Place<H, T> place{H::tags(job.piece), ~T{0}, 0};
  auto state = H::template initial<T>();
  for (uint64_t index = 0; index < blocks; ++index) {
    math::Block<H, T> block;
    read_parts<H>(job, index * H::kBlockBytes, limit, load, block.data());
    place.last = index + 1 == blocks ? ~T{0} : 0;
    H::absorb(state, block, place);
    place.first = 0;
  }
  const auto digest = H::digest(state);
  std::memcpy(job.digest, digest.data(), sizeof digest);
}

// Block `index` of each job. The first `whole` blocks of all of them need no padding.
template <class H, size_t N, class T = typename H::Scalar>
LUX_INLINE auto read_blocks(const Job* jobs, uint64_t index, uint64_t whole, const uint8_t* limit) {
  constexpr size_t kWords = H::kBlockBytes / sizeof(T);
  const uint64_t offset = index * H::kBlockBytes;
  if (index < whole) {
    return read_rows<T, N, kWords>([&](size_t lane, size_t at) LUX_INLINE_LAMBDA {
      return load_bytes<T, N>(jobs[lane].data + offset + at);
    });
  }
  std::array<typename PaddedBlock<H>::Room, N> rooms;
  std::array<PaddedBlock<H>, N> padded;
  LUX_NO_UNROLL
  for (size_t lane = 0; lane < N; ++lane) padded[lane] = {jobs[lane], offset, limit, rooms[lane]};
  return read_rows<T, N, kWords>([&](size_t lane, size_t at) LUX_INLINE_LAMBDA {
    return padded[lane].read(at,
                             [](const uint8_t* bytes) LUX_INLINE_LAMBDA { return load_bytes<T, N>(bytes); });
  });
}

// Short rows defeat the processor's prefetcher, but the next group usually follows this one. Each step
// fetches as much of it as it reads itself.
template <size_t StepBytes>
LUX_INLINE void prefetch_after(const Job& job, uint64_t step) {
  constexpr size_t kLineBytes = 64, kPageBytes = 4096;
  if (job.piece.length > kPageBytes) return;
  const uintptr_t ahead = reinterpret_cast<uintptr_t>(job.data) + job.piece.length + step * StepBytes;
  LUX_UNROLL
  for (size_t at = 0; at < StepBytes; at += kLineBytes) {
    __builtin_prefetch(reinterpret_cast<const void*>(ahead + at), 0, 2);  // NOLINT(performance-no-int-to-ptr)
  }
}

template <class H, size_t N>
void hash_together(const Job* jobs, const uint8_t* limit) {
  using T = typename H::Scalar;
  using Word = Lanes<T, N>;
  std::array<std::array<T, N>, H::kTagWords> tags;
  std::array<T, N> last_indices;
  uint64_t shortest = UINT64_MAX, longest = 0;
  for (size_t lane = 0; lane < N; ++lane) {
    const math::Piece& piece = jobs[lane].piece;
    const auto own = H::tags(piece);
    for (size_t i = 0; i < own.size(); ++i) tags[i][lane] = own[i];
    last_indices[lane] = static_cast<T>(H::blocks(piece.length) - 1);
    shortest = std::min(shortest, piece.length);
    longest = std::max(longest, piece.length);
  }
  math::Place<H, Word> place{.tags = {}, .first = Word(~T{0}), .last = {}};
  for (size_t i = 0; i < tags.size(); ++i) place.tags[i] = Word::load(tags[i].data());

  auto state = H::template initial<Word>();
  math::Digest<H, Word> digest = H::digest(state);
  const uint64_t blocks = H::blocks(longest), first_end = H::blocks(shortest) - 1;
  for (uint64_t index = 0; index < blocks; ++index) {
    prefetch_after<N * H::kBlockBytes>(jobs[N - 1], index);
    const auto ends = hn::Eq(Word::load(last_indices.data()).v, Word(static_cast<T>(index)).v);
    place.last = hn::VecFromMask(typename Word::Tag{}, ends);
    H::absorb(state, read_blocks<H, N>(jobs, index, shortest / H::kBlockBytes, limit), place);
    place.first = Word(T{0});
    if (index < first_end) continue;
    // A lane that has ended runs on, on zeros.
    const auto now = H::digest(state);
    for (size_t i = 0; i < digest.size(); ++i) digest[i] = hn::IfThenElse(ends, now[i].v, digest[i].v);
  }
  write_rows(digest, [&](size_t lane) LUX_INLINE_LAMBDA { return jobs[lane].digest; });
}

template <class H, size_t Width = Lanes<typename H::Scalar>::kCount>
constexpr Kernel word_kernel(double nanoseconds) {
  static_assert(Width <= kMaxWidth);
  if constexpr (Width == 1) {
    return {hash_alone<H>, 1, nanoseconds};
  } else {
    return {hash_together<H, Width>, Width, nanoseconds};
  }
}

}  // namespace lux::cpu::LUX_LEVEL
