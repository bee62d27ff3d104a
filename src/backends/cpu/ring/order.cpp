// Bit reversal, in squares whose rows are cache lines.
#include "backends/cpu/ring/kernels.hpp"
#include "backends/cpu/transpose_words.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using math::ring::reverse_bits;

constexpr uint32_t kSideBits = 3;
constexpr size_t kSide = size_t{1} << kSideBits, kWidth = LaneLimb::kCount;
constexpr std::array<size_t, kSide> kReversed{0, 4, 2, 6, 1, 5, 3, 7};

// Column c of row r is item [c / kWidth][r], once the rows are in reversed order.
using Square = std::array<std::array<LaneLimb, kSide>, kSide / kWidth>;

LUX_INLINE Square load_square(const uint64_t* from, size_t stride) {
  return math::make_array<kSide / kWidth>([&](size_t part) LUX_INLINE_LAMBDA {
    return math::make_array<kSide>([&](size_t row) LUX_INLINE_LAMBDA {
      return LaneLimb::load(from + kReversed[row] * stride + part * kWidth);
    });
  });
}

LUX_INLINE void store_turned(uint64_t* to, size_t stride, const Square& square) {
  math::unrolled<kSide / kWidth * kSide / kWidth>([&](size_t block) LUX_INLINE_LAMBDA {
    const size_t part = block / (kSide / kWidth), first = block % (kSide / kWidth) * kWidth;
    auto rows = math::make_array<kWidth>([&](size_t i) LUX_INLINE_LAMBDA { return square[part][first + i]; });
    if constexpr (kWidth > 1) transpose_squares(rows);
    math::unrolled<kWidth>([&](size_t i) LUX_INLINE_LAMBDA {
      rows[i].store(to + kReversed[part * kWidth + i] * stride + first);
    });
  });
}

}  // namespace

void reverse_order(const uint64_t* from, uint64_t* to, uint32_t bits, size_t part, size_t parts) {
  if (bits <= 2 * kSideBits) {
    std::array<uint64_t, kSide * kSide> words;
    std::copy_n(from, size_t{1} << bits, words.begin());
    for (size_t i = 0; i < size_t{1} << bits; ++i) to[i] = words[reverse_bits(2 * i, bits + 1)];
    return;
  }
  // An index is a row, a square and a column. The squares go in an order that varies the number's low and
  // high bits first, so that both a square and its partner stay in few pages.
  const uint32_t square_bits = bits - 2 * kSideBits, near_bits = std::min(square_bits / 2, 3U);
  const size_t stride = size_t{1} << (bits - kSideBits), share = (size_t{1} << square_bits) / parts;
  const size_t near = (size_t{1} << near_bits) - 1;
  for (size_t turn = part * share; turn < (part + 1) * share; ++turn) {
    const size_t square = (turn & near) | (turn >> 2 * near_bits) << near_bits |
                          (turn >> near_bits & near) << (square_bits - near_bits);
    const size_t partner = reverse_bits(square, square_bits);
    if (partner < square) continue;
    const Square own = load_square(from + square * kSide, stride);
    store_turned(to + square * kSide, stride, load_square(from + partner * kSide, stride));
    store_turned(to + partner * kSide, stride, own);
  }
}

}  // namespace lux::cpu::LUX_LEVEL
