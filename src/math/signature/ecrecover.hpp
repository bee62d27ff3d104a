// ECDSA public key recovery (SEC 1, section 4.1.6) as Ethereum does it: key = (s R - z G) / r, where R has x
// = r. The steps are separate so that a schedule can share their two inversions between items.
#pragma once

#include "math/curve/multiply.hpp"
#include "math/curve/secp256k1.hpp"
#include "math/field/montgomery.hpp"
#include "math/hash/keccak.hpp"

namespace lux::math::ecrecover {

using Curve = Secp256k1;

template <class Limb>
using Integer = Limbs<Limb, 256 / kLimbBits<Limb>>;

template <class Limb>
using Scalar = MontgomeryField<Curve::Scalar, Limb>;

// r and s are in [1, n - 1] even if `valid` is clear, so an invalid item cannot spoil a shared inversion.
template <class Limb>
struct Signature {
  Integer<Limb> r, s, digest;
  Limb odd_y, valid;  // masks
};

inline constexpr Constant kLowestHighS = (Curve::Scalar::kModulus + 1) >> 1;

// `v` is a byte; `low_s` is a mask.
template <class Limb>
LUX_INLINE Signature<Limb> check(const Integer<Limb>& r, const Integer<Limb>& s, const Integer<Limb>& digest,
                                 const Limb& v, const Limb& low_s) {
  constexpr size_t kLimbs = Scalar<Limb>::kLimbs;
  const auto v_below = [&](uint32_t bound)
                           LUX_INLINE_LAMBDA { return limb_of<Limb>(0) - below(v, limb_of<Limb>(bound)); };
  const Integer<Limb> order = limbs_of<Limb, kLimbs, Curve::Scalar::kModulus>(),
                      one = limbs_of<Limb, kLimbs, kOne>();
  const Limb v_is_parity = v_below(2);
  const Limb v_valid = v_is_parity | (v_below(29) & ~v_below(27)) | ~v_below(35);
  const Limb r_valid = ~is_zero(r) & is_below(r, order);
  const Limb s_valid =
      ~is_zero(s) & is_below(s, select(low_s, limbs_of<Limb, kLimbs, kLowestHighS>(), order));
  const Limb valid = v_valid & r_valid & s_valid;
  return {select(valid, r, one), select(valid, s, one), digest, low_bit_mask(v) ^ ~v_is_parity, valid};
}

// key = of_r R + of_g G. `TableWidth` is that of the generator's table.
template <class Limb, size_t TableWidth>
struct Multipliers {
  SplitDigits<Curve, Limb> of_r;
  WholeDigits<Curve, Limb, TableWidth> of_g;
};

template <size_t TableWidth, class Limb>
LUX_INLINE Multipliers<Limb, TableWidth> multipliers(const Signature<Limb>& signature,
                                                     const Scalar<Limb>& r_inverse) {
  auto of_g = whole_digits<Curve, TableWidth>(Scalar<Limb>::times(signature.digest, r_inverse));
  of_g.negate();
  return {SplitDigits<Curve, Limb>::of(Scalar<Limb>::times(signature.s, r_inverse)), of_g};
}

// The key. It clears `valid` if r is no point's x or the key is infinity, and z is never 0.
template <class F, size_t TableWidth, class Entry>
LUX_INLINE Jacobian<F> key(const typename F::Integer& r, const typename F::Limb& odd_y,
                           const Multipliers<typename F::Limb, TableWidth>& k, const Entry& generator_entry,
                           typename F::Limb& valid) {
  const F x = F::from_integer(r), yy = square(x) * x + F::template constant<Curve::kB>();
  const F y = root_candidate(yy);
  valid = valid & is_zero(F(square(y) - yy));

  Jacobian<F> sum = multiply_var(negated_if(low_bit_mask(to_integer(y)[0]) ^ odd_y, Affine<F>{x, y}), k.of_r);
  add_from_table_var(sum, k.of_g, generator_entry);
  valid = valid & ~is_zero(sum.z);
  sum.z = select(valid, sum.z, F::template constant<kOne>());
  return sum;
}

// What a caller gets, as the little-endian 64-bit words of its bytes.
template <class Word>
struct Result {
  std::array<Word, 8> key;     // x and y, big-endian
  std::array<Word, 4> output;  // a LuxEcrecoverOutput
};

// All zero unless the mask `valid` is set.
template <class Word>
LUX_INLINE Result<Word> result(const Limbs<Word, 4>& x, const Limbs<Word, 4>& y, const Word& valid) {
  const auto bytes =
      make_array<8>([&](size_t i) LUX_INLINE_LAMBDA { return swap_bytes64(i < 4 ? x[3 - i] : y[7 - i]); });
  auto output = shifted<12 * 8, 4>(keccak::hash_words(bytes));  // The address is the digest's last 20 bytes.
  output[2] = output[2] | limb_of<Word>(uint64_t{1} << 32);
  return {masked(valid, bytes), masked(valid, output)};
}

}  // namespace lux::math::ecrecover
