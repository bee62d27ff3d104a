// The hashes that give k, in one form. A schedule computes
//
//   state = hash.initial<Word>();  reader = hash.reader(statement);
//   finish_hash<Hash>(state, reader);  // or the same in lanes, with a reader for each
//   k = reduced_hash(Hash::output(state));
#pragma once

#include <bit>

#include "math/hash/merlin.hpp"
#include "math/hash/sha512.hpp"

namespace lux::math::ed25519 {

inline constexpr size_t kPointBytes = 32;

struct Statement {
  const uint8_t *key, *r;
  ByteSpan message;
};

// SHA-512(R || A || M).
struct Ed25519Hash {
  static constexpr uint64_t kMostBytes = UINT64_MAX, kBlockBytes = sha512::kBlockBytes;
  template <class Word>
  using State = sha512::State<Word>;
  template <class Word>
  using Block = sha512::Block<Word>;

  struct Reader {
    Joined<3> message;
    uint64_t index = 0;

    LUX_INLINE void start_at(uint64_t block) {
      index = block;
      message.skip(block * kBlockBytes);
    }

    LUX_FORMULA bool next(Block<uint64_t>& block) {
      block = sha512::next_block(message, index);
      return ++index < sha512::blocks(message.length());
    }
  };

  LUX_INLINE Reader reader(const Statement& statement) const {
    return {
        joined(ByteSpan{statement.r, kPointBytes}, ByteSpan{statement.key, kPointBytes}, statement.message)};
  }

  template <class Word>
  LUX_INLINE State<Word> initial() const {
    return sha512::initial<Word>();
  }

  template <class Word>
  static LUX_FORMULA void absorb(State<Word>& state, const Block<Word>& block) {
    sha512::compress(state, block);
  }

  template <class Word>
  static LUX_INLINE std::array<Word, 8> output(const State<Word>& state) {
    return sha512::digest(state);
  }
};

// schnorrkel's transcript. Its start, up to the context, is the same for a whole batch.
struct Sr25519Hash {
  static constexpr uint64_t kMostBytes = merlin::kMostBytes, kBlockBytes = merlin::kRate;
  template <class Word>
  using State = keccak::State<Word>;
  template <class Word>
  using Block = merlin::Block<Word>;

  merlin::Strobe start = merlin::Strobe::transcript(merlin::text("SigningContext"));

  explicit Sr25519Hash(const ByteSpan& context) {
    start.play([&](merlin::Window& window) { window.append(merlin::text(""), context); });
  }

  struct Reader {
    Statement statement;
    merlin::Cursor start;
    uint64_t index = 0;

    LUX_INLINE void start_at(uint64_t block) { index = block; }

    LUX_FORMULA bool next(Block<uint64_t>& block) {
      block = {};
      merlin::Window window(block, start, index++);
      window.append(merlin::text("sign-bytes"), statement.message);
      window.append(merlin::text("proto-name"), merlin::text("Schnorr-sig"));
      window.append(merlin::text("sign:pk"), {statement.key, kPointBytes});
      window.append(merlin::text("sign:R"), {statement.r, kPointBytes});
      window.challenge(merlin::text("sign:c"), 64);
      window.pad();
      return window.cursor().at > merlin::kRate;
    }
  };

  LUX_INLINE Reader reader(const Statement& statement) const { return {statement, start.cursor}; }

  template <class Word>
  LUX_INLINE State<Word> initial() const {
    return make_array<25>([&](size_t i) LUX_INLINE_LAMBDA { return Word(start.state[i]); });
  }

  template <class Word>
  static LUX_FORMULA void absorb(State<Word>& state, const Block<Word>& block) {
    merlin::add_block(state, block);
    keccak::permute(state);
  }

  template <class Word>
  static LUX_INLINE std::array<Word, 8> output(const State<Word>& state) {
    return make_array<8>([&](size_t i) LUX_INLINE_LAMBDA { return state[i]; });
  }
};

// Says whether another block follows.
template <class Hash, class State>
LUX_INLINE bool absorb_next(State& state, typename Hash::Reader& reader) {
  typename Hash::template Block<uint64_t> block;
  const bool more = reader.next(block);
  Hash::absorb(state, std::bit_cast<typename Hash::template Block<typename State::value_type>>(block));
  return more;
}

// Absorbs all that is left of one statement.
template <class Hash, class State>
LUX_FORMULA void finish_hash(State& state, typename Hash::Reader& reader) {
  for (bool more = true; more;) more = absorb_next<Hash>(state, reader);
}

}  // namespace lux::math::ed25519
