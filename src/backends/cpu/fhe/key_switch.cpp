// Key switch on a resident key, as a product of 16-bit integers: the digits times four limbs of each word.
// The key is int16_t [panel][pair of rows][limb][column of the panel][row of the pair].
#include <algorithm>
#include <cstring>

#include "backends/cpu/lanes.hpp"
#include "backends/cpu/runtime/memory.hpp"
#include "backends/entry.hpp"
#include "math/fhe/key_switch_rows.hpp"
#include "math/fhe/limbs.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using math::fhe::SwitchRows;
using Sums = Lanes<int32_t>;
using Totals = Lanes<uint64_t>;

constexpr math::fhe::KeyLimbs kLimbs{4, 16};
constexpr size_t kPanel = 16, kRowLimbs = kLimbs.count * kPanel;
// So many rows of a panel stay in the L1 cache, and their sums below 2^7 2^15 kChunk.
constexpr size_t kChunk = 192;
// The ciphertexts whose sums fit in registers, and those that share a read of the key.
constexpr size_t kTile = HWY_REGISTERS >= 32 ? 4 : 2, kGroup = 128;

size_t row_count(const SwitchRows& rows) { return size_t{rows.steps()} * SwitchRows::kRun; }
size_t panel_count(const SwitchRows& rows) { return divide_up(rows.columns(), kPanel); }

void plan(LuxQueue*, LuxSwitchKey* key) {
  const SwitchRows rows(*key);
  key->data.size =
      SwitchRows::fits(*key) ? panel_count(rows) * row_count(rows) * kRowLimbs * sizeof(int16_t) : 0;
}

void fill(LuxQueue*, const LuxSwitchKey* key, LuxBuffer words) {
  const SwitchRows rows(*key);
  const size_t depth = row_count(rows);
  parallel_ranges(depth, SwitchRows::kRun, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      for (size_t column = 0; column < panel_count(rows) * kPanel; ++column) {
        const uint64_t word = rows.word(static_cast<const uint64_t*>(words.data), row, column);
        int16_t* at = static_cast<int16_t*>(key->data.data) +
                      (column / kPanel * depth + row / 2 * 2) * kRowLimbs + column % kPanel * 2 + row % 2;
        for (uint32_t l = 0; l < kLimbs.count; ++l)
          at[l * 2 * kPanel] = static_cast<int16_t>(kLimbs.limb(word, l));
      }
    }
  });
}

void write_digits(const SwitchRows& rows, const uint64_t* input, int16_t* digits) {
  for (uint32_t run = 0; run < rows.runs(); ++run) {
    uint64_t words[SwitchRows::kRun]{};
    const size_t first = size_t{run} * SwitchRows::kRun;
    std::copy_n(input + first, std::min<size_t>(SwitchRows::kRun, rows.inputs() - first), words);
    rows.for_each_step(run, [&](size_t step, const auto& factor) {
      std::transform(words, words + SwitchRows::kRun, digits + step * SwitchRows::kRun, factor);
    });
  }
}

struct Chunk {
  const int16_t *key, *digits;
  size_t rows, digit_pitch;
  uint64_t (*totals)[kPanel];
};

// Adds a chunk's products to `Count` ciphertexts from `first` on, and fetches a part of the next chunk.
template <size_t Count>
void multiply_tile(const Chunk& chunk, size_t first) {
  using Pairs = Lanes<int16_t>;
  for (size_t column = 0; column < kPanel; column += Sums::kCount) {
    Sums sums[Count][kLimbs.count];
    LUX_UNROLL
    for (size_t i = 0; i < Count * kLimbs.count; ++i) sums[i / kLimbs.count][i % kLimbs.count] = Sums(0);
    const int16_t *key = chunk.key + 2 * column, *digits = chunk.digits + first * chunk.digit_pitch;
    const size_t ahead = chunk.rows * kRowLimbs + first / Count % kLimbs.count * 2 * kPanel;
    for (const int16_t* end = digits + chunk.rows; digits != end; digits += 2, key += 2 * kRowLimbs) {
      __builtin_prefetch(key + ahead, 0, 2);
      LUX_UNROLL
      for (size_t i = 0; i < Count; ++i) {
        int32_t pair = 0;
        std::memcpy(&pair, digits + i * chunk.digit_pitch, sizeof pair);
        const auto factors = hn::BitCast(Pairs::Tag{}, Sums(pair).v);
        LUX_UNROLL
        for (size_t l = 0; l < kLimbs.count; ++l) {
          sums[i][l] =
              sums[i][l] + hn::WidenMulPairwiseAdd(Sums::Tag{}, factors, Pairs::load(key + l * 2 * kPanel).v);
        }
      }
    }
    LUX_UNROLL
    for (size_t i = 0; i < 2 * Count; ++i) {
      uint64_t* at = chunk.totals[first + i / 2] + column + i % 2 * Totals::kCount;
      Totals total(uint64_t{0});
      LUX_UNROLL
      for (int l = kLimbs.count - 1; l >= 0; --l) {
        const Lanes<int64_t>::Tag wide;
        const auto sum = i % 2 == 0 ? hn::PromoteLowerTo(wide, sums[i / 2][l].v)
                                    : hn::PromoteUpperTo(wide, sums[i / 2][l].v);
        total = Totals(hn::ShiftLeft<kLimbs.bits>(total.v)) + hn::BitCast(Totals::Tag{}, sum);
      }
      (Totals::load(at) + total).store(at);
    }
  }
}

void apply(LuxQueue*, const LuxSwitchKey* key, LuxBuffer input, LuxBuffer output, size_t count) {
  const SwitchRows rows(*key);
  const size_t depth = row_count(rows), columns = rows.columns(), input_words = size_t{key->n_in} + 1;
  // A power of two would put a tile's digits in one set of the cache.
  const size_t pitch = depth + 32;
  const Scratch<int16_t> digits(std::min(count, kGroup) * pitch);
  for (size_t done = 0; done < count; done += kGroup) {
    const size_t group = std::min(kGroup, count - done);
    const uint64_t* inputs = static_cast<const uint64_t*>(input.data) + done * input_words;
    uint64_t* outputs = static_cast<uint64_t*>(output.data) + done * columns;
    parallel_ranges(group, 2, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) write_digits(rows, inputs + i * input_words, &digits[i * pitch]);
    });
    parallel_for(panel_count(rows), [&](size_t panel) {
      alignas(64) uint64_t totals[kGroup][kPanel];
      std::memset(totals, 0, group * sizeof totals[0]);
      for (size_t row = 0; row < depth; row += kChunk) {
        const Chunk chunk{static_cast<const int16_t*>(key->data.data) + (panel * depth + row) * kRowLimbs,
                          &digits[row], std::min(kChunk, depth - row), pitch, totals};
        size_t i = 0;
        for (; i + kTile <= group; i += kTile) multiply_tile<kTile>(chunk, i);
        for (; i < group; ++i) multiply_tile<1>(chunk, i);
      }
      const size_t first = panel * kPanel, width = std::min(kPanel, columns - first);
      for (size_t i = 0; i < group; ++i) {
        if (first + width == columns) totals[i][width - 1] += inputs[i * input_words + key->n_in];
        std::copy_n(totals[i], width, outputs + i * columns + first);
      }
    });
  }
}

}  // namespace

extern constinit const LuxSwitchOps switch_ops{
    .plan = entry<plan>,
    .fill = entry<fill>,
    .apply = entry<apply>,
};

}  // namespace lux::cpu::LUX_LEVEL
