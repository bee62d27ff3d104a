// Primes and their roots of unity, on the host. The moduli are public.
#pragma once

#include <algorithm>
#include <array>

#include "math/ring/modulus.hpp"

namespace lux::math::ring {

// Miller and Rabin's test, which with the first twelve primes as bases is exact for every word.
inline bool is_prime_var(uint64_t q) {
  constexpr std::array<uint64_t, 12> kBases{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  if (q <= kBases.back() || q % 2 == 0) return std::ranges::binary_search(kBases, q);
  const Modulus modulus(q);
  const int twos = std::countr_zero(q - 1);
  return std::ranges::all_of(kBases, [&](uint64_t base) {
    uint64_t power = modulus.power_var(base, (q - 1) >> twos);
    if (power == 1) return true;
    for (int i = 1; i < twos && power != q - 1; ++i) power = modulus.mul(power, power);
    return power == q - 1;
  });
}

// g^((q - 1) / order), where g is the smallest quadratic non-residue that is at least 3. The order is a power
// of two that divides q - 1, and q is prime.
inline uint64_t default_root_var(uint64_t q, uint64_t order) {
  if (order == 1) return 1;
  const Modulus modulus(q);
  uint64_t g = 3;
  while (modulus.power_var(modulus.reduce(g), q / 2) != q - 1) ++g;
  return modulus.power_var(modulus.reduce(g), (q - 1) / order);
}

inline bool has_order_var(uint64_t root, uint64_t q, uint64_t order) {
  return root < q && (order == 1 ? root == 1 : Modulus(q).power_var(root, order / 2) == q - 1);
}

}  // namespace lux::math::ring
