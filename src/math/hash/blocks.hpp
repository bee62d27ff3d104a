// The form in which a hash offers itself to a backend's schedule: Keccak256, Sha256, and Blake3 for one node
// of its tree. A schedule cuts a Piece into H::blocks(length) blocks of little-endian words, with the byte
// H::kMarker and then zeros after its end, and computes
//
//   state = H::initial<Word>();
//   for each block: H::absorb(state, block, place);
//   digest = H::digest(state);   // little-endian words
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "math/flow.hpp"
#include "math/word.hpp"

namespace lux::math {

inline constexpr size_t kDigestBytes = 32;

// A message, or a node of BLAKE3's tree.
struct Piece {
  uint64_t length;
  uint64_t chunk;  // the index of its first chunk; 0 for a parent
  bool parent, root;
};

LUX_INLINE constexpr Piece message(uint64_t length) { return {length, 0, false, true}; }

// Where a block lies in its piece.
template <class H, class Word>
struct Place {
  std::array<Word, H::kTagWords> tags;  // H::tags(piece)
  Word first, last;                     // all ones or zero
};

template <class H, class Word>
using Block = std::array<Word, H::kBlockBytes / sizeof(typename H::Scalar)>;

template <class H, class Word>
using Digest = std::array<Word, kDigestBytes / sizeof(typename H::Scalar)>;

}  // namespace lux::math
