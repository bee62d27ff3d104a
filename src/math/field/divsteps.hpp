// Modular inversion by Bernstein and Yang's division steps, in batches of almost a limb.
#pragma once

#include "math/field/limbs.hpp"

namespace lux::math {

template <class Prime, std::unsigned_integral Limb>
class Divsteps {
  using Signed = std::make_signed_t<Limb>;
  using Wide = std::conditional_t<sizeof(Limb) == 4, int64_t, __int128_t>;

  static constexpr size_t kBits = kLimbBits<Limb> - 2;
  // Each batch adds at most half the modulus to |d| and |e|, and fewer than 2^7 batches are needed.
  static constexpr size_t kDigits = limbs_for(Prime::kModulus.bit_length() + 8, kBits);
  static constexpr Limb kModulusInverse = static_cast<Limb>(inverse_mod_word(Prime::kModulus));

  // Digits of kBits bits; the top one is signed.
  using Number = Limbs<Limb, kDigits>;

  // The new f and g are (u f + v g) / 2^kBits and (q f + r g) / 2^kBits. |u| + |v| and |q| + |r| <= 2^kBits.
  struct Transition {
    Signed u, v, q, r;
  };

  // kBits steps, which depend only on the low digits. `zeta` is -delta - 1/2 for the paper's delta.
  static LUX_INLINE Transition steps(Signed& zeta, Limb f, Limb g) {
    Limb u = 1, v = 0, q = 0, r = 1;
    LUX_UNROLL
    for (size_t i = 0; i < kBits; ++i) {
      const Limb odd = low_bit_mask(g), negate = static_cast<Limb>(zeta >> (kLimbBits<Limb> - 1));
      const Limb exchange = odd & negate;
      g += ((f & odd) ^ exchange) - exchange;
      q += ((u & odd) ^ exchange) - exchange;
      r += ((v & odd) ^ exchange) - exchange;
      zeta = (zeta ^ static_cast<Signed>(exchange)) - 1;
      f += g & exchange;
      u = (u + (q & exchange)) << 1;
      v = (v + (r & exchange)) << 1;
      g >>= 1;
    }
    return {static_cast<Signed>(u), static_cast<Signed>(v), static_cast<Signed>(q), static_cast<Signed>(r)};
  }

  static LUX_INLINE Number modulus() { return limbs_of<Limb, kDigits, Prime::kModulus, kBits>(); }

  // (x a + y b) / 2^kBits: exact, or if `Modular` mod the modulus.
  template <bool Modular>
  static LUX_INLINE Number combine(Signed x, const Number& a, Signed y, const Number& b) {
    const Limb low = static_cast<Limb>(x) * a[0] + static_cast<Limb>(y) * b[0];
    const Signed multiple = Modular ? static_cast<Signed>((low * kModulusInverse) << 2) >> 2 : 0;
    const Number m = modulus();
    Number result;
    Wide sum = 0;
    LUX_UNROLL
    for (size_t i = 0; i < kDigits; ++i) {
      sum += Wide{x} * static_cast<Signed>(a[i]) + Wide{y} * static_cast<Signed>(b[i]) +
             Wide{multiple} * -static_cast<Signed>(m[i]);
      if (i > 0) result[i - 1] = low_bits<kBits>(static_cast<Limb>(sum));
      sum >>= kBits;
    }
    result[kDigits - 1] = static_cast<Limb>(sum);
    return result;
  }

  // x a + y b, for x and y in [-1, 1].
  static LUX_INLINE Number small_sum(Signed x, const Number& a, Signed y, const Number& b) {
    Number result;
    Signed sum = 0;
    LUX_UNROLL
    for (size_t i = 0; i < kDigits; ++i, sum >>= kBits) {
      sum += x * static_cast<Signed>(a[i]) + y * static_cast<Signed>(b[i]);
      result[i] = i + 1 < kDigits ? low_bits<kBits>(static_cast<Limb>(sum)) : static_cast<Limb>(sum);
    }
    return result;
  }

  static LUX_INLINE bool is_negative(const Number& a) { return static_cast<Signed>(a[kDigits - 1]) < 0; }

 public:
  // 1 / x, below the modulus, and 0 for 0. `x` is below the modulus. The time depends on it.
  template <size_t N>
  static LUX_INLINE Limbs<Limb, N> inverse_var(const Limbs<Limb, N>& x) {
    // d x = f and e x = g throughout. At the end g is 0 and f is 1 or -1.
    Number f = modulus(), g = regroup<kLimbBits<Limb>, kBits, kDigits>(x), d{0}, e{1};
    Signed zeta = -1;
    while (is_zero(g) == 0) {
      const Transition t = steps(zeta, f[0], g[0]);
      const Number next_f = combine<false>(t.u, f, t.v, g), next_d = combine<true>(t.u, d, t.v, e);
      g = combine<false>(t.q, f, t.r, g);
      e = combine<true>(t.q, d, t.r, e);
      f = next_f;
      d = next_d;
    }
    d = small_sum(is_negative(f) ? -1 : 1, d, 0, d);
    while (!is_negative(d)) d = small_sum(1, d, -1, modulus());
    while (is_negative(d)) d = small_sum(1, d, 1, modulus());
    return regroup<kBits, kLimbBits<Limb>, N>(d);
  }
};

}  // namespace lux::math
