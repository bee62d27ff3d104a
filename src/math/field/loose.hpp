// Sums of a MontgomeryField's elements that are reduced only at the end, by one addition from a table.
#pragma once

#include "math/field/montgomery.hpp"

namespace lux::math {

// An integer in two's complement, one limb longer than F's. It must lie between -kBelow and kAbove times the
// modulus, with half a modulus to spare.
template <class F>
struct Loose {
  using Limb = typename F::Limb;
  using Integer = typename F::Integer;
  static constexpr uint32_t kBelow = 15, kAbove = 22, kCorrections = kBelow + kAbove;

  Limbs<Limb, F::kLimbs + 1> limbs;

  static LUX_INLINE Loose of(const Integer& value) { return {part<F::kLimbs + 1>(value)}; }

  friend LUX_INLINE Loose operator+(Loose a, const Loose& b) {
    add(a.limbs, b.limbs);
    return a;
  }

  friend LUX_INLINE Loose operator-(Loose a, const Loose& b) {
    subtract(a.limbs, b.limbs);
    return a;
  }

  // Entry `index` of the table: kBelow - index times the modulus, wrapped to F's limbs.
  static LUX_FORMULA Integer correction(uint32_t index) {
    auto more = zero_limbs<Limb, F::kLimbs>(), less = more;
    add_row(more, F::modulus(), Limb{kBelow});
    add_row(less, F::modulus(), Limb{index});
    subtract(more, less);
    return more;
  }

  // The same residue, below 1.04 times the modulus. table(index) gives correction(index).
  template <class Table>
  LUX_INLINE Integer shrunk(const Table& table) const {
    // The quotient in fixed point, from the top bits. Its error is less than the margin.
    constexpr uint32_t kPoint = 26, kMargin = 1U << (kPoint - 6);
    const auto top = static_cast<uint32_t>(shifted<F::kBits - 16, 1>(limbs)[0]);
    Integer result = part<F::kLimbs>(limbs);
    add(result, table((top * kReciprocal<kPoint> + (kBelow << kPoint) - kMargin) >> kPoint));
    return result;
  }

 private:
  static constexpr uint64_t kRoom = MontgomeryPrime<typename F::Prime>::kRoom;
  static_assert(kRoom >= 2 && kRoom <= 5);

  template <uint32_t Point>
  static constexpr uint32_t kReciprocal =
      (Constant::power_of_two(Point + F::kBits - 16) / F::Prime::kModulus).template digits<1>(32)[0];
};

}  // namespace lux::math
