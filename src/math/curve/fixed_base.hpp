// Multiples of one point from a table, with no doubling. Row i holds d 2^(width i) p for each d below
// 2^width, so an entry may be infinity, and p may have any order.
#pragma once

#include "math/curve/jacobian.hpp"

namespace lux::math {

// Removes the lowest `width` bits of k, fewer than a limb's, and gives them.
template <std::unsigned_integral Limb, size_t N>
LUX_INLINE uint32_t take_window(Limbs<Limb, N>& k, uint32_t width) {
  const auto window = static_cast<uint32_t>(k[0] & ((Limb{1} << width) - 1));
  k = make_array<N>([&](size_t i) LUX_INLINE_LAMBDA {
    return k[i] >> width | (i + 1 < N ? k[(i + 1) % N] << (kLimbBits<Limb> - width) : 0);
  });
  return window;
}

// Entry number `index` of the whole table, as times_bits_var() takes its d.
template <std::unsigned_integral Limb>
LUX_INLINE Limbs<Limb, 1> entry_multiplier(size_t index, uint32_t width) {
  return {static_cast<Limb>(static_cast<Limb>(index) << (kLimbBits<Limb> - width))};
}

// The sum of entry(row), for each row in order.
template <class Curve, class F, class Entry>
LUX_FORMULA Jacobian<F> sum_of_entries_var(uint32_t rows, const Entry& entry) {
  using Law = GroupLaw<Curve, F>;
  Jacobian<F> sum = Law::infinity();
  Flow<typename F::Limb>::repeat(rows, [&](const auto& row) LUX_INLINE_LAMBDA {
    const Affine<F> term = entry(row);
    Law::add_if_var(~is_infinity(term), sum, term);
  });
  return sum;
}

}  // namespace lux::math
