// A verification as a GPU runs it: threads find its scalars and its points, and then one checks its equation.
#pragma once

#include "backends/ed25519_layout.hpp"
#include "backends/item_chunks.hpp"
#include "backends/unaligned.hpp"
#include "math/ed25519/challenge.hpp"

namespace lux::math::ed25519::per_thread {

using F = Coordinate<uint32_t>;
using Layout = GeneratorLayout<16>;  // 6 MiB, which stays in L2

// An array that is read and written 16 bytes at a time.
template <class T, size_t N>
struct alignas(16) Packed {
  T items[N];

  friend LUX_INLINE T look_up(const Packed& array, size_t index) {
    return load_aligned<T>(&array.items[index]);
  }
  friend LUX_INLINE void put(Packed& array, uint32_t index, const T& item) {
    store_aligned(&array.items[index], item);
  }
};

// One signature's. A stack interleaves its threads' words, so a table there would be read nearly whole at
// each step.
struct alignas(128) Work {
  Packed<ScaledTerm<F>, JointDigits<uint32_t>::kTableSize> table;
  Packed<Term<F>, 2> points;  // R and A
  Multipliers<uint32_t, Layout> multipliers;
  uint32_t points_valid[2], scalars_valid;  // masks

  LUX_INLINE uint32_t valid() const { return points_valid[0] & points_valid[1] & scalars_valid; }
};

using GeneratorRow = Packed<Term<F>, Layout::kRowSize>;

using HostTable = GeneratorTable<Layout>;
static_assert(sizeof(HostTable) == 2 * sizeof(GeneratorRow));

// `which` is 0 for R, and 1 for A.
LUX_INLINE Integer<uint32_t> point_bytes(const DeviceClaims& claims, size_t item, size_t which) {
  return load<Integer<uint32_t>>(which == 0 ? claims.signatures.at(item) : claims.keys.at(item));
}

// As read_point().
LUX_INLINE void store_point(Rule rule, const Integer<uint32_t>& bytes, const F& raised, size_t which,
                            Work& work) {
  uint32_t valid = 0;
  put(work.points, which, read_point(rule, bytes, raised, valid));
  work.points_valid[which] = valid;
}

// Of the equation's sides, after fill_joint_table(). `places` is at least that of the multipliers.
LUX_INLINE Completed<F> difference(const GeneratorRow* generator, uint32_t places, const Work& work) {
  const auto& k = work.multipliers;
  const auto of_b = [&](uint32_t i, uint32_t row) {
    const uint32_t digit = k.of_b[2 * i + row];
    return SignedTerm<F>{look_up(generator[row], digit / 2), low_bit_mask(digit)};
  };
  return difference_var<F, Layout>(work.table, k.joint, places, of_b);
}

}  // namespace lux::math::ed25519::per_thread
