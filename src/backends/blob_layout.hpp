// A blob's elements and its domain, on the host and on a GPU.
#pragma once

#include <lux/gpu/plugin/blob.h>

#include <vector>

#include "backends/unaligned.hpp"
#include "math/polynomial/halving.hpp"
#include "math/polynomial/roots.hpp"

namespace lux::blob {

using Prime = math::Bls12381::Scalar;
template <class Limb>
using Field = math::MontgomeryField<Prime, Limb>;

inline constexpr size_t kElementBytes = LUX_ETH_ELEMENT_BYTES, kElements = LUX_ETH_BLOB_ELEMENTS,
                        kBytes = LUX_ETH_BLOB_BYTES;
inline constexpr uint32_t kBits = std::countr_zero(kElements);

// The same bytes in the opposite order.
template <class Limb, size_t N>
LUX_INLINE math::Limbs<Limb, N> reversed(const math::Limbs<Limb, N>& limbs) {
  return math::make_array<N>([&](size_t i) LUX_INLINE_LAMBDA -> Limb {
#ifdef __CUDA_ARCH__
    static_assert(sizeof(Limb) == 4);
    return __byte_perm(limbs[N - 1 - i], 0, 0x0123);
#else
    return __builtin_bswap64(limbs[N - 1 - i]) >> (64 - 8 * sizeof(Limb));
#endif
  });
}

// Gives whether the element is below r. It may be `scalar` itself, here and below.
template <class Limb, size_t N>
LUX_INLINE bool read_element(const void* element, math::Limbs<Limb, N>& scalar) {
  scalar = reversed(load<math::Limbs<Limb, N>>(element));
  const auto modulus = Field<Limb>::modulus();
  return scalar.back() < modulus.back() || math::is_below(scalar, modulus) != 0;
}

template <class Limb, size_t N>
LUX_INLINE void write_element(void* element, const math::Limbs<Limb, N>& scalar) {
  store(element, reversed(scalar));
}

// Pair j has the roots of a blob's elements 2j and 2j + 1. The order is bit-reversed, so the pairs of every
// smaller domain are the first of these.
inline std::vector<math::RootPair<Field<uint64_t>>> root_pairs() {
  using F = Field<uint64_t>;
  const F one = F::constant<math::kOne>();
  std::vector<math::RootPair<F>> pairs{{one, half(one)}};
  for (uint32_t bits = 2; bits <= kBits; ++bits) {
    const F root = math::root_of_unity<F>(bits), inverse = inverse_var(root);
    for (size_t j = 0, known = pairs.size(); j < known; ++j) {
      pairs.push_back({pairs[j].x * root, pairs[j].half_inverse * inverse});
    }
  }
  return pairs;
}

}  // namespace lux::blob
