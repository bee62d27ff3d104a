// BLAKE3 for too few jobs to fill the lanes: a job has a 128-bit part of each vector, which holds a row of
// its 4 x 4 state, so one mix() does four columns or four diagonals.
#pragma once

#include "backends/cpu/hash/job.hpp"
#include "backends/cpu/lanes.hpp"
#include "math/hash/blake3.hpp"

namespace lux::cpu::LUX_LEVEL {

template <size_t Width>
using Rows = Lanes<uint32_t, 4 * Width>;

// part(first), part(first + 1), ... side by side.
template <size_t Width, class Part>
LUX_INLINE Rows<Width> side_by_side(const Part& part, size_t first = 0) {
  if constexpr (Width == 1) {
    return part(first);
  } else {
    return hn::Combine(typename Rows<Width>::Tag{}, side_by_side<Width / 2>(part, first + Width / 2).v,
                       side_by_side<Width / 2>(part, first).v);
  }
}

// Column i gets column i + By.
template <size_t By, class Row>
LUX_INLINE Row turn(Row row) {
  return hn::Per4LaneBlockShuffle<(3 + By) % 4, (2 + By) % 4, (1 + By) % 4, By>(row.v);
}

// The first or second inputs of the four mixes of one step. Each of `words` fills its row.
template <size_t Step, size_t Which, class Row>
LUX_INLINE Row inputs(const std::array<Row, 16>& words) {
  static constexpr auto kSources = [] {
    std::array<size_t, 4> sources{};
    for (size_t i = 0; i < 4; ++i) {
      sources[i] = math::blake3::scheduled(Step / 2, 2 * (Step % 2 == 0 ? i : 4 + (i + 3) % 4) + Which);
    }
    return sources;
  }();
  const auto pair = [&](size_t i) LUX_INLINE_LAMBDA {
    return hn::BitCast(hn::Repartition<uint64_t, typename Row::Tag>{},
                       hn::OddEven(words[kSources[i + 1]].v, words[kSources[i]].v));
  };
  return hn::BitCast(typename Row::Tag{}, hn::OddEven(pair(2), pair(0)));
}

// Diagonals are lined up with row b, whose value comes last, so turning the others costs no time.
template <class Row>
LUX_INLINE void compress_rows(Row& a, Row& b, Row c, Row d, const std::array<Row, 16>& words) {
  math::unrolled<2 * math::blake3::kRounds>([&](auto step) LUX_INLINE_LAMBDA {
    constexpr size_t kStep = decltype(step)::value, kBy = kStep % 2 == 0 ? 1 : 3;
    math::blake3::mix(a, b, c, d, inputs<kStep, 0>(words), inputs<kStep, 1>(words));
    a = turn<4 - kBy>(a);
    c = turn<kBy>(c);
    d = turn<2>(d);
  });
  a = a ^ c;
  b = b ^ d;
}

template <size_t Width>
void blake3_in_rows(const Job* jobs, const uint8_t* limit) {
  using math::Blake3;
  using Row = Rows<Width>;
  constexpr hn::Full128<uint32_t> kOne;
  constexpr hn::Full128<uint8_t> kBytes;
  const auto load = [&](const uint8_t* bytes)
                        LUX_INLINE_LAMBDA { return hn::BitCast(kOne, hn::LoadU(kBytes, bytes)); };
  const Row start = hn::LoadDup128(typename Row::Tag{}, math::sha256::kInitial.data());
  Row a = start, b = hn::LoadDup128(typename Row::Tag{}, math::sha256::kInitial.data() + 4);

  std::array<math::Place<Blake3, uint32_t>, Width> places;
  std::array<uint64_t, Width> blocks;
  for (size_t i = 0; i < Width; ++i) {
    places[i].tags = Blake3::tags(jobs[i].piece);
    blocks[i] = Blake3::blocks(jobs[i].piece.length);
  }
  for (uint64_t index = 0, end = std::ranges::max(blocks); index < end; ++index) {
    const uint64_t offset = index * Blake3::kBlockBytes;
    std::array<std::array<Rows<1>, 5>, Width> parts;  // each job's block, and its last row
    math::unrolled<Width>([&](size_t i) LUX_INLINE_LAMBDA {
      read_parts<Blake3>(jobs[i], offset, limit, load, parts[i].data());
      places[i].first = index == 0 ? ~0U : 0;
      places[i].last = index + 1 == blocks[i] ? ~0U : 0;
      const auto row = Blake3::last_row(places[i]);
      parts[i][4] = hn::Dup128VecFromValues(kOne, row[0], row[1], row[2], row[3]);
    });
    const auto of_all = [&](size_t part) LUX_INLINE_LAMBDA {
      return side_by_side<Width>([&](size_t i) LUX_INLINE_LAMBDA { return parts[i][part]; });
    };
    std::array<Row, 16> words;
    math::unrolled<16>(
        [&](auto i) LUX_INLINE_LAMBDA { words[i] = hn::Broadcast<decltype(i)::value % 4>(of_all(i / 4).v); });
    compress_rows(a, b, start, of_all(4), words);
    math::unrolled<Width>([&](auto i) LUX_INLINE_LAMBDA {
      if (index + 1 != blocks[i]) return;
      hn::StoreU(hn::BitCast(kBytes, hn::ExtractBlock<decltype(i)::value>(a.v)), kBytes, jobs[i].digest);
      hn::StoreU(hn::BitCast(kBytes, hn::ExtractBlock<decltype(i)::value>(b.v)), kBytes, jobs[i].digest + 16);
    });
  }
}

}  // namespace lux::cpu::LUX_LEVEL
