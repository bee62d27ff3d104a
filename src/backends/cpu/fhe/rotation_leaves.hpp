// The FFT's stages within a vector, for one block. Each square of vectors is transposed, so that a lane has a
// whole factor. A block of a spectrum is the same at every CPU level: point 8 l + r is in lane l of row r,
// and a row is 8 real parts and then 8 imaginary ones.
#pragma once

#include "backends/cpu/fhe/rotation_points.hpp"
#include "backends/cpu/transpose_words.hpp"

namespace lux::cpu::LUX_LEVEL {

class Leaves {
 public:
  static constexpr size_t kTwiddleDoubles = kBlockDoubles / kWidth * (kWidth - 1);

  // power(f, j) is r^j, where the block's vector f is a residue mod X^kWidth - r^kWidth.
  template <class Power>
  static void write_twiddles(const Power& power, double* twiddles) {
    for (size_t square = 0; square < kSquares; ++square) {
      for (size_t j = 1; j < kWidth; ++j, twiddles += 2 * kWidth) {
        for (size_t lane = 0; lane < kWidth; ++lane) {
          const Root root = power(residue(square, lane) / (2 * kWidth), j);
          twiddles[lane] = root.re;
          twiddles[kWidth + lane] = root.im;
        }
      }
    }
  }

  explicit Leaves(const double* twiddles) : twiddles_(twiddles) {}

  LUX_INLINE void forward(const double* residues, double* spectrum, Lookahead& ahead) const {
    LUX_UNROLL
    for (size_t square = 0; square < kSquares; ++square) {
      Points x[kWidth];
      LUX_UNROLL
      for (size_t i = 0; i < kWidth; ++i) x[i] = load_points(residues + residue(square, i));
      transpose(x);
      math::fhe::evaluate(x, [&](int j) LUX_INLINE_LAMBDA { return power(square, j); }, EighthRoot{});
      LUX_UNROLL
      for (size_t f = 0; f < kWidth; ++f) store_points(x[f], spectrum + value(square, f), kBlockSide);
      ahead.advance<kWidth>();
    }
  }

  // The way back from the sum of a[r] b[r], over `rows` blocks of each; `rows` is at least 2.
  LUX_INLINE void inverse(const double* a, const double* b, size_t rows, double* residues,
                          Lookahead& ahead) const {
    LUX_UNROLL
    for (size_t square = 0; square < kSquares; ++square) {
      const auto at = [&](const double* block, size_t f)
                          LUX_INLINE_LAMBDA { return load_points(block + value(square, f), kBlockSide); };
      Points x[kWidth];
      fetch_next(b, square);
      LUX_UNROLL
      for (size_t f = 0; f < kWidth; ++f) x[f] = at(a, f) * at(b, f);
      size_t row = kBlockDoubles;
      do {
        fetch_next(b + row, square);
        LUX_UNROLL
        for (size_t f = 0; f < kWidth; ++f) x[f] = x[f].plus_product(at(a + row, f), at(b + row, f));
      } while ((row += kBlockDoubles) < rows * kBlockDoubles);
      math::fhe::interpolate(x, [&](int j) LUX_INLINE_LAMBDA { return power(square, j); }, EighthRoot{});
      transpose(x);
      LUX_UNROLL
      for (size_t i = 0; i < kWidth; ++i) store_points(x[i], residues + residue(square, i));
      ahead.advance<kWidth>();
    }
  }

 private:
  static constexpr size_t kRow = 2 * kBlockSide, kAcross = kBlockSide / kWidth, kSquares = kAcross * kAcross;

  // Where a square's vectors are in a block, in doubles: before the leaves, and after.
  static LUX_INLINE constexpr size_t residue(size_t square, size_t i) {
    return (square / kAcross * kWidth + i) * kRow + square % kAcross * 2 * kWidth;
  }
  static LUX_INLINE constexpr size_t value(size_t square, size_t f) {
    return (square % kAcross * kWidth + reversed(f, kWidth)) * kRow + square / kAcross * kWidth;
  }

  // Brings a square's share of the second block after this one to the L1 cache.
  static LUX_INLINE void fetch_next(const double* block, size_t square) {
    constexpr size_t kShare = kBlockDoubles / kSquares;
    LUX_UNROLL
    for (size_t i = 0; i < kShare; i += kBlockSide)
      __builtin_prefetch(block + 2 * kBlockDoubles + square * kShare + i);
  }

  static LUX_INLINE void transpose(Points (&x)[kWidth]) {
    std::array<Reals, kWidth> re, im;
    LUX_UNROLL
    for (size_t i = 0; i < kWidth; ++i) re[i] = x[i].re, im[i] = x[i].im;
    transpose_squares(re);
    transpose_squares(im);
    LUX_UNROLL
    for (size_t i = 0; i < kWidth; ++i) x[i] = {re[i], im[i]};
  }

  LUX_INLINE Points power(size_t square, size_t j) const {
    return load_points(twiddles_ + (square * (kWidth - 1) + j - 1) * 2 * kWidth);
  }

  const double* twiddles_;
};

}  // namespace lux::cpu::LUX_LEVEL
