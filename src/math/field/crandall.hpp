// The Field for a prime 2^bits - c with c below 2^34, in full limbs.
//
// Every Field has this class's public interface. A sum or difference may have a type of its own that converts
// to the Field, so formulas name the Field wherever they keep a value.
#pragma once

#include "math/field/divsteps.hpp"
#include "math/field/power.hpp"
#include "math/field/product.hpp"

namespace lux::math {

template <class Prime>
struct CrandallPrime {
  static constexpr size_t kBits = Prime::kModulus.bit_length();
  static constexpr Constant kC = Constant::power_of_two(kBits) - Prime::kModulus;
  static_assert(kBits % 64 == 0 && kC.bit_length() < 34);
};

// The limbs hold any representative below 2^bits.
template <class PrimeT, class LimbT>
struct CrandallField {
  using Prime = PrimeT;
  using Limb = LimbT;
  static constexpr size_t kLimbs = CrandallPrime<Prime>::kBits / kLimbBits<Limb>;
  using Integer = Limbs<Limb, kLimbs>;

  Integer limbs;

  static LUX_INLINE CrandallField from_integer(const Integer& value) { return {value}; }

  template <const Constant& Value>
  static LUX_INLINE CrandallField constant() {
    return {limbs_of<Limb, kLimbs, Value>()};
  }

  // Below the modulus.
  friend LUX_INLINE Integer to_integer(const CrandallField& a) {
    Integer reduced = a.limbs;
    const Limb was_reduced = subtract(reduced, modulus());
    return select(was_reduced, a.limbs, reduced);
  }

  friend LUX_INLINE Limb is_zero(const CrandallField& a) {
    return is_zero(a.limbs) | is_equal(a.limbs, modulus());
  }

  friend LUX_INLINE CrandallField select(const Limb& mask, const CrandallField& if_set,
                                         const CrandallField& if_clear) {
    return {select(mask, if_set.limbs, if_clear.limbs)};
  }

  friend LUX_INLINE CrandallField operator+(CrandallField a, const CrandallField& b) {
    const Limb carry = add(a.limbs, b.limbs);
    add_folding(a.limbs, c_if<kCLimbs>(limb_of<Limb>(0) - carry));
    return a;
  }

  friend LUX_INLINE CrandallField operator-(CrandallField a, const CrandallField& b) {
    const Limb borrow = subtract(a.limbs, b.limbs);
    const Limb second_borrow = subtract(a.limbs, c_if<kLimbs>(borrow));
    auto low = part<kCLimbs>(a.limbs);  // After a second borrow the value is within c of 2^bits.
    subtract(low, c_if<kCLimbs>(second_borrow));
    set_low(a.limbs, low);
    return a;
  }

  friend LUX_INLINE CrandallField operator-(const CrandallField& a) {
    return CrandallField{zero_limbs<Limb, kLimbs>()} - a;
  }

  friend LUX_INLINE CrandallField half(const CrandallField& a) { return {half_mod(a.limbs, modulus())}; }

  friend LUX_INLINE CrandallField operator*(const CrandallField& a, const CrandallField& b) {
    return {Flow<Limb>::template call<reduced_product>(a.limbs, b.limbs)};
  }

  friend LUX_INLINE CrandallField square(const CrandallField& a) {
    return {Flow<Limb>::template call<reduced_square>(a.limbs)};
  }

  // As inverse(), in whatever time the value takes.
  friend LUX_INLINE CrandallField inverse_var(const CrandallField& a) {
    if constexpr (std::unsigned_integral<Limb>) {
      return {Divsteps<Prime, Limb>::inverse_var(to_integer(a))};
    } else {
      return inverse(a);
    }
  }

 private:
  static constexpr size_t kCLimbs = 64 / kLimbBits<Limb>;
  static constexpr uint64_t kC = CrandallPrime<Prime>::kC.template digits<1>(64)[0];

  static LUX_INLINE Integer modulus() { return limbs_of<Limb, kLimbs, Prime::kModulus>(); }

  template <size_t N>
  static LUX_INLINE Limbs<Limb, N> c_if(const Limb& mask) {
    return masked(mask, limbs_of<Limb, N, CrandallPrime<Prime>::kC>());
  }

  template <size_t N>
  static LUX_INLINE void set_low(Integer& a, const Limbs<Limb, N>& low) {
    unrolled<N>([&](size_t i) LUX_INLINE_LAMBDA { a[i] = low[i]; });
  }

  // a += small, where small + c fits N limbs. After a carry `a` is below `small`, so adding c stays in them.
  template <size_t N>
  static LUX_INLINE void add_folding(Integer& a, const Limbs<Limb, N>& small) {
    const Limb carry = add(a, part<kLimbs>(small));
    auto low = part<N>(a);
    add(low, c_if<N>(limb_of<Limb>(0) - carry));
    set_low(a, low);
  }

  // low + high c, twice. The first leaves at most c above the limbs.
  static LUX_INLINE Integer reduce(const Limbs<Limb, 2 * kLimbs>& wide) {
    Integer low = part<kLimbs>(wide);
    const Integer high = part<kLimbs, kLimbs>(wide);
    const Limb c = limb_of<Limb>(kC), top = add_row(low, high, c);
    if constexpr (kCLimbs == 1 || kC >> 32 == 0) {
      add_folding(low, wide_product(top, c));
    } else {
      // c is 2^32 more than its low limb, which is small.
      static_assert(kC >> 16 == 1 << 16);
      Chain<Limb> chain;
      unrolled<kLimbs - 1>([&](size_t i) LUX_INLINE_LAMBDA { low[i + 1] = chain.add(low[i + 1], high[i]); });
      const Limb top_low = chain.add(top, high[kLimbs - 1]), top_high = chain.carry();
      const auto times_c = wide_product(top_low, c);
      Limbs<Limb, 2> upper{top_low, top_high};
      add(upper, {times_c[1] + (c & (limb_of<Limb>(0) - top_high)), limb_of<Limb>(0)});
      add_folding(low, Limbs<Limb, 3>{times_c[0], upper[0], upper[1]});
    }
    return low;
  }

  static LUX_INLINE Integer reduced_product(const Integer& a, const Integer& b) {
    return reduce(product(a, b));
  }
  static LUX_INLINE Integer reduced_square(const Integer& a) { return reduce(square(a)); }
};

}  // namespace lux::math
