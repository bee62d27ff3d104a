// One piece to hash, and how its last blocks are read.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "math/hash/blocks.hpp"

namespace lux::cpu::LUX_LEVEL {

struct Job {
  const uint8_t* data;
  uint8_t* digest;
  math::Piece piece;
};

// Reading a whole block and masking it is faster than copying a part of one.
template <class H>
struct PaddedBlock {
  static constexpr size_t kBytes = H::kBlockBytes;
  using Room = std::array<uint8_t, kBytes>;

  // The block is (bytes & keep) | mark.
  const uint8_t *bytes, *keep, *mark;

  PaddedBlock() = default;

  // The block at `offset` of `job`, which may be past its end. The buffer ends at `limit`, and what is too
  // close to that is copied to `room`.
  LUX_INLINE PaddedBlock(const Job& job, uint64_t offset, const uint8_t* limit, Room& room) {
    const auto left = std::clamp<int64_t>(static_cast<int64_t>(job.piece.length - offset), -1, kBytes);
    keep = &kKeep[kBytes - left];
    mark = &kMark[kBytes - left];
    if (left <= 0) {
      bytes = keep;
    } else if (static_cast<size_t>(limit - job.data) - offset >= kBytes) {
      bytes = job.data + offset;
    } else {
      room = {};
      std::memcpy(room.data(), job.data + offset, left);
      bytes = room.data();
    }
  }

  // `load` reads a word or a vector from an address.
  template <class Load>
  LUX_INLINE auto read(size_t at, const Load& load) const {
    const auto kept = load(bytes + at) & load(keep + at);
    if constexpr (H::kMarker == 0) {
      return kept;
    } else {
      return kept | load(mark + at);
    }
  }

 private:
  using Window = std::array<uint8_t, 2 * kBytes + 1>;
  static constexpr Window kKeep = [] {
    Window window{};
    std::fill_n(window.begin(), kBytes, 0xFF);
    return window;
  }();
  static constexpr Window kMark = [] {
    Window window{};
    window[kBytes] = H::kMarker;
    return window;
  }();
};

// Reads the block at `offset` of one job into `parts`, which are what `load` gives: words or vectors.
template <class H, class Load, class Part>
LUX_INLINE void read_parts(const Job& job, uint64_t offset, const uint8_t* limit, const Load& load,
                           Part* parts) {
  constexpr size_t kCount = H::kBlockBytes / sizeof(Part);
  if (offset + H::kBlockBytes <= job.piece.length) {
    if constexpr (std::integral<Part>) {
      std::memcpy(parts, job.data + offset, H::kBlockBytes);
    } else {
      for (size_t i = 0; i < kCount; ++i) parts[i] = load(job.data + offset + i * sizeof(Part));
    }
  } else {
    typename PaddedBlock<H>::Room room;
    const PaddedBlock<H> padded(job, offset, limit, room);
    for (size_t i = 0; i < kCount; ++i) parts[i] = padded.read(i * sizeof(Part), load);
  }
}

}  // namespace lux::cpu::LUX_LEVEL
