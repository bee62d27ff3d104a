// Vectors of complex points, and what the FFT's passes and leaves share.
#pragma once

#include "backends/cpu/lanes.hpp"
#include "math/fhe/fft.hpp"
#include "math/word.hpp"

namespace lux::cpu::LUX_LEVEL {

using Reals = Lanes<double>;
using Points = math::fhe::Complex<Reals>;
using Root = math::fhe::Complex<double>;

// A block is a square of points, whose side is the widest vector of any level.
inline constexpr size_t kWidth = Reals::kCount, kBlockSide = 8, kBlockDoubles = 2 * kBlockSide * kBlockSide;
static_assert(kWidth >= 2 && kWidth <= kBlockSide);

LUX_INLINE Reals operator*(Reals a, Reals b) { return hn::Mul(a.v, b.v); }
// Unlike hn::Neg, the compiler folds it into a multiply-add.
LUX_INLINE Reals operator-(Reals a) { return a * Reals(-1.0); }
LUX_INLINE Reals multiply_add(Reals a, Reals b, Reals c) { return hn::MulAdd(a.v, b.v, c.v); }

// The imaginary parts lie `gap` doubles after the real ones.
LUX_INLINE Points load_points(const double* at, size_t gap = kWidth) {
  return {Reals::load(at), Reals::load(at + gap)};
}
LUX_INLINE void store_points(const Points& points, double* at, size_t gap = kWidth) {
  points.re.store(at);
  points.im.store(at + gap);
}

// A negation of the scalar, before it is spread, would not fold into a multiply-add.
LUX_INLINE Points spread(const Root& root) {
  using math::settled;
  return {Reals(root.re), settled(Reals(root.im))};
}

// exp(2 pi i / 8), the only root that DFTs of up to 8 points ask for.
struct EighthRoot {
  LUX_INLINE Points operator()(int, int) const {
    const Reals part(std::numbers::sqrt2 / 2);
    return {part, part};
  }
};

// `index` with its log2(count) bits in reverse.
LUX_INLINE constexpr size_t reversed(size_t index, size_t count) {
  size_t result = 0;
  for (; count > 1; count /= 2, index /= 2) result = 2 * result + index % 2;
  return result;
}

// Fetches a range into the caches evenly while the transforms run: a burst would stall them.
struct Lookahead {
  uintptr_t next = 0;  // It may run past the range.
  size_t stride = 0;   // in bytes, for each kBlockSide points that are handled

  template <size_t Vectors>
  LUX_INLINE void advance() {
    LUX_UNROLL
    for (size_t points = 0; points < Vectors * kWidth; points += kBlockSide, next += stride) {
      __builtin_prefetch(reinterpret_cast<const void*>(next));  // NOLINT(performance-no-int-to-ptr)
    }
  }
};

}  // namespace lux::cpu::LUX_LEVEL
