// The FFT of a real polynomial mod X^N + 1, folded into N/2 complex points a[j] + i a[j + N/2], mod
// X^(N/2) - i. Passes over whole vectors split that modulus until a factor has one vector's degree. The
// leaves then transpose squares of vectors, and split the rest.
//
// In memory, a vector of real parts precedes its imaginary parts. A finished spectrum is in blocks that are
// the same at every CPU level: point 8 l + r is lane l of row r, and a row has 8 real and 8 imaginary parts.
#pragma once

#include <bit>

#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/transpose_words.hpp"
#include "math/fhe/fft.hpp"

namespace lux::cpu::LUX_LEVEL {

inline constexpr size_t kBlockSide = 8, kBlockDoubles = 2 * kBlockSide * kBlockSide;

using Reals = Lanes<double>;
using Points = math::fhe::Complex<Reals>;
using Root = math::fhe::Complex<double>;
inline constexpr size_t kWidth = Reals::kCount;
static_assert(kWidth >= 2 && kWidth <= kBlockSide);

LUX_INLINE Reals operator*(Reals a, Reals b) { return hn::Mul(a.v, b.v); }
// Unlike hn::Neg, the compiler folds it into a multiply-add.
LUX_INLINE Reals operator-(Reals a) { return a * Reals(-1.0); }
LUX_INLINE Reals multiply_add(Reals a, Reals b, Reals c) { return hn::MulAdd(a.v, b.v, c.v); }

LUX_INLINE Points load_points(const double* at, size_t gap = kWidth) {
  return {Reals::load(at), Reals::load(at + gap)};
}
LUX_INLINE void store_points(const Points& points, double* at, size_t gap = kWidth) {
  points.re.store(at);
  points.im.store(at + gap);
}

// Fetches a range into the L2 cache evenly while the transforms run: a burst would stall them.
struct Lookahead {
  uintptr_t next = 0;
  size_t stride = 0;  // in bytes, for each kBlockSide points that a pass handles

  template <size_t Vectors>
  LUX_INLINE void advance() {
    LUX_UNROLL
    for (size_t points = 0; points < Vectors * kWidth; points += kBlockSide, next += stride) {
      __builtin_prefetch(reinterpret_cast<const void*>(next), 0, 2);  // NOLINT(performance-no-int-to-ptr)
    }
  }
};

class FoldedFft {
 public:
  static constexpr size_t kLeastDegree = 256;

  // roots[j] is exp(i pi j / N), for j below 2N.
  FoldedFft(size_t N, const Root* roots) : N_(N), twiddles_(2 * N) {
    double* next = twiddles_.data();
    size_t factors = 1;
    // Factor f of `factors` is X^d - r^d. This is r^j, where d becomes d / radix.
    const auto power = [&](size_t factor, size_t radix, size_t j) {
      return roots[(1 + 4 * reversed(factor, factors)) * (N / 2 / factors / radix) * j];
    };
    while (const size_t bits = std::countr_zero(N / 2 / kWidth / factors)) {
      const size_t radix = factors > 1 && (bits == 3 || (HWY_REGISTERS >= 32 && bits % 3 == 0)) ? 8 : 4;
      passes_[pass_count_++] = {radix, N / factors / radix, next};
      for (size_t factor = 0; factor < factors; ++factor) {
        for (size_t j = 1; j < radix; ++j, next += 2) {
          next[0] = power(factor, radix, j).re;
          next[1] = power(factor, radix, j).im;
        }
      }
      factors *= radix;
    }
    next += -(next - twiddles_.data()) & (kBlockSide - 1);  // to a cache line
    leaf_twiddles_ = next;
    for (size_t square = 0; square < factors / kWidth; ++square) {
      const size_t first = square / kSquares * kBlockDoubles + Square(square % kSquares).source;
      for (size_t j = 1; j < kWidth; ++j, next += 2 * kWidth) {
        for (size_t lane = 0; lane < kWidth; ++lane) {
          const Root root = power((first + lane * kRow) / (2 * kWidth), kWidth, j);
          next[lane] = root.re;
          next[kWidth + lane] = root.im;
        }
      }
    }
  }

  // The calls of Lookahead that one transform makes.
  size_t lookahead_steps() const { return (pass_count_ + 1) * N_ / 2 / kBlockSide; }

  // All but the leaves. coefficients(j) gives a vector of them from the j-th on.
  template <class Coefficients>
  void start_forward(const Coefficients& coefficients, double* data, Lookahead& ahead) const {
    const auto folded = [coefficients, half = N_ / 2](size_t at) LUX_INLINE_LAMBDA {
      return Points{coefficients(at / 2), coefficients(at / 2 + half)};
    };
    run<4, false>(passes_[0], folded, data, ahead);
    for (size_t i = 1; i < pass_count_; ++i) run_in_place<false>(passes_[i], data, ahead);
  }

  // Makes one block of the spectrum of `data`.
  LUX_INLINE void finish_forward(size_t block, const double* data, double* spectrum, Lookahead& ahead) const {
    LUX_UNROLL
    for (size_t index = 0; index < kSquares; ++index) {
      const Square square(index);
      const double* source = data + block * kBlockDoubles + square.source;
      Points x[kWidth];
      each<kWidth>([&](size_t i) LUX_INLINE_LAMBDA { x[i] = load_points(source + i * kRow); });
      transpose(x);
      math::fhe::evaluate(x, leaf_powers(block, index), Unit{});
      each<kWidth>([&](size_t f)
                       LUX_INLINE_LAMBDA { store_points(x[f], spectrum + square.result(f), kBlockSide); });
      ahead.advance<kWidth>();
    }
  }

  // Starts the way back from one block of the sum of a[r] b[r], where a and b are `rows` such blocks each.
  LUX_INLINE void start_inverse(size_t block, const double* a, const double* b, size_t rows, double* data,
                                Lookahead& ahead) const {
    LUX_UNROLL
    for (size_t index = 0; index < kSquares; ++index) {
      const Square square(index);
      const auto at = [&](const double* blocks, size_t row, size_t f) LUX_INLINE_LAMBDA {
        return load_points(blocks + row * kBlockDoubles + square.result(f), kBlockSide);
      };
      Points x[kWidth];
      each<kWidth>([&](size_t f) LUX_INLINE_LAMBDA { x[f] = at(a, 0, f) * at(b, 0, f); });
      size_t row = 1;
      do {
        each<kWidth>([&](size_t f)
                         LUX_INLINE_LAMBDA { x[f] = x[f].plus_product(at(a, row, f), at(b, row, f)); });
      } while (++row < rows);
      math::fhe::interpolate(x, leaf_powers(block, index), Unit{});
      transpose(x);
      double* target = data + block * kBlockDoubles + square.source;
      each<kWidth>([&](size_t i) LUX_INLINE_LAMBDA { store_points(x[i], target + i * kRow); });
      ahead.advance<kWidth>();
    }
  }

  // Leaves the folded coefficients, times N/2.
  void finish_inverse(double* data, Lookahead& ahead) const {
    for (size_t i = pass_count_; i-- > 0;) run_in_place<true>(passes_[i], data, ahead);
  }

 private:
  static constexpr size_t kRow = 2 * kBlockSide, kAcross = kBlockSide / kWidth, kSquares = kAcross * kAcross;
  static constexpr size_t kMostPasses = 8;

  struct Pass {
    size_t radix, stride;  // in doubles
    const double* twiddles;
  };

  // Offsets in a block, in doubles.
  struct Square {
    size_t source, first_result;

    LUX_INLINE explicit Square(size_t index)
        : source(index / kAcross * kWidth * kRow + index % kAcross * 2 * kWidth),
          first_result(index % kAcross * kWidth * kRow + index / kAcross * kWidth) {}
    LUX_INLINE size_t result(size_t f) const { return first_result + reversed(f, kWidth) * kRow; }
  };

  // The only root that a DFT of 8 points asks for.
  struct Unit {
    LUX_INLINE Points operator()(int, int) const {
      const Reals half_root(std::numbers::sqrt2 / 2);
      return {half_root, half_root};
    }
  };

  // Factors are in bit-reversed order, which does not depend on the radices.
  static LUX_INLINE constexpr size_t reversed(size_t index, size_t count) {
    size_t result = 0;
    for (; count > 1; count /= 2, index /= 2) result = 2 * result + index % 2;
    return result;
  }

  template <size_t Count, class Body>
  static LUX_INLINE void each(const Body& body) {
    LUX_UNROLL
    for (size_t i = 0; i < Count; ++i) body(i);
  }

  static LUX_INLINE void transpose(Points (&x)[kWidth]) {
    std::array<Reals, kWidth> re, im;
    each<kWidth>([&](size_t i) LUX_INLINE_LAMBDA { re[i] = x[i].re, im[i] = x[i].im; });
    transpose_squares(re);
    transpose_squares(im);
    each<kWidth>([&](size_t i) LUX_INLINE_LAMBDA { x[i] = {re[i], im[i]}; });
  }

  struct LeafPowers {
    const double* twiddles;
    LUX_INLINE Points operator()(int j) const { return load_points(twiddles + (j - 1) * 2 * kWidth); }
  };
  LUX_INLINE LeafPowers leaf_powers(size_t block, size_t square) const {
    return {leaf_twiddles_ + (block * kSquares + square) * (kWidth - 1) * 2 * kWidth};
  }

  // source(at) gives the points that belong at data + at.
  template <int Radix, bool Inverse, class Source>
  LUX_INLINE void run(Pass pass, Source source, double* data, Lookahead& shared_ahead) const {
    Lookahead ahead = shared_ahead;
    const double* twiddles = pass.twiddles;
    const auto power = [&](int j) LUX_INLINE_LAMBDA {
      return Points{Reals(twiddles[2 * j - 2]), Reals(twiddles[2 * j - 1])};
    };
    for (size_t first = 0, end = N_; first < end; first += Radix * pass.stride, twiddles += 2 * (Radix - 1)) {
      size_t at = first;
      do {
        const auto place = [&](size_t i, bool split) LUX_INLINE_LAMBDA {
          return at + (split ? reversed(i, Radix) : i) * pass.stride;
        };
        Points x[Radix];
        each<Radix>([&](size_t i) LUX_INLINE_LAMBDA { x[i] = source(place(i, Inverse)); });
        Inverse ? math::fhe::interpolate(x, power, Unit{}) : math::fhe::evaluate(x, power, Unit{});
        each<Radix>([&](size_t i) LUX_INLINE_LAMBDA { store_points(x[i], data + place(i, !Inverse)); });
        ahead.advance<Radix>();
      } while ((at += 2 * kWidth) < first + pass.stride);
    }
    shared_ahead = ahead;
  }

  template <bool Inverse>
  [[gnu::noinline]] void run_in_place(const Pass& pass, double* data, Lookahead& ahead) const {
    const auto source = [data](size_t at) LUX_INLINE_LAMBDA { return load_points(data + at); };
    pass.radix == 8 ? run<8, Inverse>(pass, source, data, ahead) : run<4, Inverse>(pass, source, data, ahead);
  }

  size_t N_;
  Scratch<double> twiddles_;
  const double* leaf_twiddles_;
  Pass passes_[kMostPasses]{};
  size_t pass_count_ = 0;
};

}  // namespace lux::cpu::LUX_LEVEL
