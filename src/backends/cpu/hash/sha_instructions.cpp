#include "backends/cpu/hash/sha_instructions.hpp"

#ifdef __AVX2__

#include <immintrin.h>

#include "math/hash/sha256.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using math::Sha256;

// The working variables as the instructions take them, the first named in the top word.
struct State {
  __m128i abef, cdgh;
};

struct Schedule {
  __m128i quads[4];
};

LUX_INLINE __m128i load(const void* bytes) { return _mm_loadu_si128(static_cast<const __m128i*>(bytes)); }

LUX_INLINE __m128i words(uint32_t top, uint32_t third, uint32_t second, uint32_t bottom) {
  return reinterpret_cast<__m128i>(__v4su{bottom, second, third, top});
}

LUX_INLINE Schedule read_block(const Job& job, uint64_t index, const uint8_t* limit) {
  Schedule block;
  read_parts<Sha256>(job, index * Sha256::kBlockBytes, limit, load, block.quads);
  const __m128i big_endian = words(0x0C0D0E0F, 0x08090A0B, 0x04050607, 0x00010203);
  for (__m128i& quad : block.quads) quad = _mm_shuffle_epi8(quad, big_endian);
  if (index + 1 == Sha256::blocks(job.piece.length)) {
    const auto bits = Sha256::tags(job.piece);
    block.quads[3] |= words(bits[1], bits[0], 0, 0);
  }
  return block;
}

LUX_INLINE void write_digest(const Job& job, const State& state) {
  const __m128i reversed = words(0x00010203, 0x04050607, 0x08090A0B, 0x0C0D0E0F);
  auto* halves = reinterpret_cast<__m128i_u*>(job.digest);
  _mm_storeu_si128(halves, _mm_shuffle_epi8(_mm_unpackhi_epi64(state.cdgh, state.abef), reversed));
  _mm_storeu_si128(halves + 1, _mm_shuffle_epi8(_mm_unpacklo_epi64(state.cdgh, state.abef), reversed));
}

// One job's rounds wait for each other, and a second job fills the gaps.
template <size_t Width>
[[gnu::target("sha")]] void hash_interleaved(const Job* jobs, const uint8_t* limit) {
  constexpr auto& kIv = math::sha256::kInitial;
  std::array<State, Width> states;
  states.fill({words(kIv[0], kIv[1], kIv[4], kIv[5]), words(kIv[2], kIv[3], kIv[6], kIv[7])});
  uint64_t blocks = 0;
  for (size_t way = 0; way < Width; ++way) blocks = std::max(blocks, Sha256::blocks(jobs[way].piece.length));

  // The instructions have only their legacy encoding, which is slow while upper halves are in use.
  _mm256_zeroupper();
  for (uint64_t index = 0; index < blocks; ++index) {
    std::array<Schedule, Width> schedules;
    std::array<State, Width> working;
    LUX_UNROLL
    for (size_t way = 0; way < Width; ++way) {
      schedules[way] = read_block(jobs[way], index, limit);
      working[way] = states[way];
    }
    LUX_UNROLL
    for (size_t quad = 0; quad < 16; ++quad) {
      LUX_UNROLL
      for (size_t way = 0; way < Width; ++way) {
        auto& w = schedules[way].quads;
        __m128i& next = w[quad % 4];
        if (quad >= 4) {
          const __m128i seventh_last = _mm_alignr_epi8(w[(quad + 3) % 4], w[(quad + 2) % 4], 4);
          next = _mm_add_epi32(_mm_sha256msg1_epu32(next, w[(quad + 1) % 4]), seventh_last);
          next = _mm_sha256msg2_epu32(next, w[(quad + 3) % 4]);
        }
        const __m128i keyed = _mm_add_epi32(next, load(&math::sha256::kRoundConstants[4 * quad]));
        auto& [abef, cdgh] = working[way];
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, keyed);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(keyed, keyed));
      }
    }
    LUX_UNROLL
    for (size_t way = 0; way < Width; ++way) {
      State& state = states[way];
      state = {_mm_add_epi32(state.abef, working[way].abef), _mm_add_epi32(state.cdgh, working[way].cdgh)};
      if (index + 1 == Sha256::blocks(jobs[way].piece.length)) write_digest(jobs[way], state);
    }
  }
}

}  // namespace

void sha256_one(const Job* jobs, const uint8_t* limit) { hash_interleaved<1>(jobs, limit); }
void sha256_two(const Job* jobs, const uint8_t* limit) { hash_interleaved<2>(jobs, limit); }

}  // namespace lux::cpu::LUX_LEVEL

#endif
