// The FFT of a real polynomial mod X^N + 1, folded into the N/2 points a[j] + i a[j + N/2], mod X^(N/2) - i.
// Passes over whole vectors split that modulus until each residue is one vector, and Leaves split the rest.
// The factors are in bit-reversed order, which does not depend on the radices.
#pragma once

#include <bit>

#include "backends/cpu/fhe/rotation_leaves.hpp"
#include "backends/cpu/runtime/memory.hpp"

namespace lux::cpu::LUX_LEVEL {

// A polynomial is N doubles: a vector of real parts, its imaginary parts, and so on.
class FoldedFft {
 public:
  static constexpr size_t kLeastDegree = 256, kMostDegree = size_t{1} << 17;

  // roots[j] is exp(i pi j / N), for j below 2N.
  FoldedFft(size_t N, const Root* roots)
      : N_(N), pass_twiddles_(N / 2 / kWidth), leaf_twiddles_(N / kBlockDoubles * Leaves::kTwiddleDoubles) {
    size_t factors = 1;
    // r^j, where a factor is X^(d radix) - r^radix.
    const auto power = [&](size_t factor, size_t radix, size_t j) {
      return roots[(1 + 4 * reversed(factor, factors)) * (N / 2 / factors / radix) * j];
    };
    Root* next = pass_twiddles_.data();
    while (const int stages = std::countr_zero(N / 2 / kWidth / factors)) {
      // 8 points need more than 16 registers.
      const bool eight = factors > 1 && (HWY_REGISTERS >= 32 ? stages % 3 == 0 : stages == 3);
      const size_t radix = eight ? 8 : 4;
      passes_[pass_count_++] = {radix, N / factors / radix, next};
      for (size_t factor = 0; factor < factors; ++factor) {
        for (size_t j = 1; j < radix; ++j) *next++ = power(factor, radix, j);
      }
      factors *= radix;
    }
    for (size_t block = 0; block < N / kBlockDoubles; ++block) {
      const size_t first = block * kBlockDoubles / (2 * kWidth);
      Leaves::write_twiddles([&](size_t factor, size_t j) { return power(first + factor, kWidth, j); },
                             &leaf_twiddles_[block * Leaves::kTwiddleDoubles]);
    }
  }

  // The strides that a Lookahead takes in one transform, with its leaves.
  size_t strides() const { return (pass_count_ + 1) * N_ / 2 / kBlockSide; }

  Leaves leaves(size_t block) const { return Leaves(&leaf_twiddles_[block * Leaves::kTwiddleDoubles]); }

  // All but the leaves. coefficients(j) gives a vector of them, from the j-th on.
  template <class Coefficients>
  void forward(const Coefficients& coefficients, double* residues, Lookahead& ahead) const {
    const auto folded = [coefficients, half = N_ / 2](size_t at) LUX_INLINE_LAMBDA {
      return Points{coefficients(at / 2), coefficients(at / 2 + half)};
    };
    run<4, false>(passes_[0], folded, residues, ahead);
    for (size_t i = 1; i < pass_count_; ++i) run_in_place<false>(passes_[i], residues, ahead);
  }

  // After the leaves. It gives the folded coefficients, times N/2.
  void inverse(double* residues, Lookahead& ahead) const {
    for (size_t i = pass_count_; i-- > 0;) run_in_place<true>(passes_[i], residues, ahead);
  }

 private:
  struct Pass {
    size_t radix, stride;  // the second in doubles
    const Root* twiddles;
  };

  // source(at) gives the points that belong at data + at.
  template <int Radix, bool Inverse, class Source>
  LUX_INLINE void run(Pass pass, Source source, double* data, Lookahead& shared_ahead) const {
    Lookahead ahead = shared_ahead;
    const auto power = [&](int j) LUX_INLINE_LAMBDA { return spread(pass.twiddles[j - 1]); };
    const auto offset = [&](size_t i, bool split)
                            LUX_INLINE_LAMBDA { return (split ? reversed(i, Radix) : i) * pass.stride; };
    for (size_t first = 0, end = N_; first < end; first += Radix * pass.stride, pass.twiddles += Radix - 1) {
      size_t at = first;
      do {
        Points x[Radix];
        LUX_UNROLL
        for (size_t i = 0; i < Radix; ++i) x[i] = source(at + offset(i, Inverse));
        if constexpr (Inverse) {
          math::fhe::interpolate(x, power, EighthRoot{});
        } else {
          math::fhe::evaluate(x, power, EighthRoot{});
        }
        LUX_UNROLL
        for (size_t i = 0; i < Radix; ++i) store_points(x[i], data + at + offset(i, !Inverse));
        ahead.advance<Radix>();
      } while ((at += 2 * kWidth) < first + pass.stride);
    }
    shared_ahead = ahead;
  }

  template <bool Inverse>
  LUX_OUTLINE void run_in_place(const Pass& pass, double* data, Lookahead& ahead) const {
    const auto source = [data](size_t at) LUX_INLINE_LAMBDA { return load_points(data + at); };
    pass.radix == 8 ? run<8, Inverse>(pass, source, data, ahead) : run<4, Inverse>(pass, source, data, ahead);
  }

  size_t N_;
  Scratch<Root> pass_twiddles_;
  Scratch<double> leaf_twiddles_;
  Pass passes_[std::countr_zero(kMostDegree) / 2]{};
  size_t pass_count_ = 0;
};

}  // namespace lux::cpu::LUX_LEVEL
