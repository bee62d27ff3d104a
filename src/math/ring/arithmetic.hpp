// The ways to compute mod a word-size prime. An *arithmetic* keeps its values in a loose form, and has:
//   factor(value, companion)   a table's entry, made ready
//   enter(x)                   the loose form of a residue
//   times(x, factor)           for any loose x
//   forward<Tidy>(x, y, w)     x + w y and x - w y. Of two stages in a row, the first must be Tidy.
//   inverse<Tidy>(x, y, w)     x + y and (x - y) w, of what enter(), times() or inverse() gave. It must be
//                              Tidy unless both are products.
//   settle(x), reduce(x)       the residue of a product; that of any loose value, or of each in an array
// With kTakesAnyWord, every word is a loose value. None of these branches on a value.
#pragma once

#include <algorithm>

#include "math/field/limbs.hpp"
#include "math/ring/prime.hpp"

namespace lux::math::ring {

// A *multiplier* estimates Shoup's quotient so that a product is below kSlack q. Its values have kBits bits.
template <class Lanes>
struct ExactMultiplier {
  using Word = Lanes;
  static constexpr uint32_t kBits = 64, kModulusBits = 62, kSlack = 2;

  static LUX_INLINE Word estimate(Word x, Word companion) { return mul_high(x, companion); }
  static LUX_INLINE Word sum(Word a, Word b, Word c, Word d) { return two_products(a, b, c, d); }
  static LUX_INLINE Word add_product(Word sum, Word a, Word b) { return sum + mul_low(a, b); }
  static LUX_INLINE Word raise(Word a, Word b) { return add_if_top(a, b); }
};

// For machines that multiply 32 bits. It leaves out the lowest partial product and two carries.
template <class Word>
struct NearMultiplier : ExactMultiplier<Word> {
  static constexpr uint32_t kModulusBits = 60, kSlack = 4;

  static LUX_INLINE Word estimate(Word x, Word companion) {
    const Word x_high = shr<32>(x), high = shr<32>(companion);
    return mul_halves(x_high, high) + shr<32>(mul_halves(x_high, companion)) + shr<32>(mul_halves(x, high));
  }
};

// Harvey's lazy butterflies. A forward value may fill the word: tidying makes room for what the stages up to
// the next one add. An inverse value is below kRoom q.
template <class Multiplier>
class Shoup {
  static constexpr uint32_t kBits = Multiplier::kBits, kSlack = Multiplier::kSlack;
  // So many times q is at most half the word.
  static constexpr uint32_t kRoom = 1U << (kBits - 1 - Multiplier::kModulusBits);

 public:
  using Word = typename Multiplier::Word;
  static constexpr uint32_t kModulusBits = Multiplier::kModulusBits;
  static constexpr FactorForm kForm = FactorForm::kShoup;
  static constexpr bool kTakesAnyWord = kBits == 64;

  LUX_INLINE explicit Shoup(const Prime& prime)
      : q_(prime.modulus.value()),
        negated_(0 - prime.modulus.value()),
        slack_(kSlack * prime.modulus.value()),
        room_(kRoom * prime.modulus.value()),
        negated_room_(0 - kRoom * prime.modulus.value()),
        ratio_(prime.ratio),
        ratio_shift_(prime.ratio_shift),
        one_(factor(Word(1), Word(prime.one.companion))) {}

  LUX_INLINE Factor<Word> factor(Word value, Word companion) const {
    return {value, kBits == 64 ? companion : shr<64 - kBits>(companion)};
  }
  LUX_INLINE Word enter(Word x) const { return x; }

  LUX_INLINE Word times(Word x, const Factor<Word>& w) const {
    return Multiplier::sum(x, w.value, Multiplier::estimate(x, w.companion), negated_);
  }

  template <bool Tidy>
  LUX_INLINE void forward(Word& x, Word& y, const Factor<Word>& w) const {
    if (Tidy || kRoom < 2 * kSlack) x = Multiplier::raise(x, negated_room_);
    const Word product = times(y, w);
    y = x + slack_ - product;
    x = x + product;
  }

  template <bool Tidy>
  LUX_INLINE void inverse(Word& x, Word& y, const Factor<Word>& w) const {
    const Word complement = room_ - y, difference = x + complement;
    x = Tidy || kRoom < 2 * kSlack ? Multiplier::raise(x - complement, room_) : x + y;
    y = times(difference, w);
  }

  LUX_INLINE Word settle(Word x) const { return below_q(kSlack == 4 ? lower(x, q_ + q_) : x); }

  template <size_t Count>
  LUX_INLINE void reduce(std::array<Word, Count>& x) const {
    if (kSlack == 2 || ratio_shift_ == 0) {
      unrolled<Count>([&](size_t i) LUX_INLINE_LAMBDA {
        x[i] = settle(Multiplier::add_product(x[i], Multiplier::estimate(x[i], one_.companion), negated_));
      });
    } else {  // The high half gives the quotient to within 1.
      unrolled<Count>([&](size_t i) LUX_INLINE_LAMBDA {
        const Word quotient = shift_down(mul_halves(shr<32>(x[i]), ratio_), ratio_shift_);
        x[i] = below_q(add_short_product(x[i], quotient, negated_));
      });
    }
  }

 private:
  LUX_INLINE Word below_q(Word x) const {
    return lower(kBits == 64 ? x : x & Word(~uint64_t{0} >> (64 - kBits)), q_);
  }

  Word q_, negated_, slack_, room_, negated_room_, ratio_;
  uint32_t ratio_shift_;
  Factor<Word> one_;
};

// For every odd q. Products and inverse values are residues.
template <class Lanes>
class Montgomery {
 public:
  using Word = Lanes;
  static constexpr uint32_t kModulusBits = 64;
  static constexpr FactorForm kForm = FactorForm::kMontgomery;
  static constexpr bool kTakesAnyWord = true;

  LUX_INLINE explicit Montgomery(const Prime& prime) : prime_(prime), q_(prime.modulus.value()) {}

  LUX_INLINE Factor<Word> factor(Word value, Word companion) const { return {value, companion}; }
  LUX_INLINE Factor<Word> factor(Word value) const { return {value, mul_low(value, Word(prime_.inverse))}; }
  LUX_INLINE Word enter(Word x) const { return x; }

  LUX_INLINE Word times(Word x, const Factor<Word>& w) const {
    return sub(mul_high(x, w.value), mul_high(mul_low(x, w.companion), q_));
  }
  LUX_INLINE Word times_constant(Word x, const Factor<uint64_t>& w) const {
    return times(x, {Word(w.value), Word(w.companion)});
  }

  // `b` is a residue. The result is one too if `a` is.
  LUX_INLINE Word sub(Word a, Word b) const { return sub_mod(a, b, q_); }
  LUX_INLINE Word add(Word a, Word b) const { return sub(a, q_ - b); }
  // Of any two words.
  LUX_INLINE Word product(Word a, Word b) const {
    return times(a, factor(times_constant(b, prime_.radix_squared)));
  }

  template <bool>
  LUX_INLINE void forward(Word& x, Word& y, const Factor<Word>& w) const {
    const Word product = times(y, w);
    y = sub(x, product);
    x = add(x, product);
  }

  template <bool>
  LUX_INLINE void inverse(Word& x, Word& y, const Factor<Word>& w) const {
    const Word difference = sub(x, y);
    x = add(x, y);
    y = times(difference, w);
  }

  LUX_INLINE Word settle(Word x) const { return x; }
  LUX_INLINE Word reduce(Word x) const {
    return prime_.modulus.value() >> 63 != 0 ? sub(x, q_) : times_constant(x, prime_.radix);
  }

 private:
  const Prime& prime_;
  Word q_;
};

template <class Arithmetic, class Word, size_t Count>
LUX_INLINE void reduce_all(const Arithmetic& arithmetic, std::array<Word, Count>& x) {
  if constexpr (requires { arithmetic.reduce(x); }) {
    arithmetic.reduce(x);
  } else {
    unrolled<Count>([&](size_t i) LUX_INLINE_LAMBDA { x[i] = arithmetic.reduce(x[i]); });
  }
}

template <class Arithmetic>
LUX_INLINE auto spread(const Arithmetic& arithmetic, const Factor<uint64_t>& w) {
  using Word = typename Arithmetic::Word;
  return arithmetic.factor(Word(w.value), Word(w.companion));
}

// The first `Most` stages of a subtree, or if fewer are given then `stages`, on values that are in the order
// of their addresses. An inverse runs them last to first. factor(depth, i) is that of node i at that depth.
template <bool Inverse, size_t Most = 64, class Arithmetic, class Word, size_t Count, class Factors,
          class Stages = std::integral_constant<uint32_t, Most>>
LUX_INLINE void butterflies(const Arithmetic& arithmetic, std::array<Word, Count>& x, const Factors& factor,
                            Stages stages = {}) {
  constexpr size_t kDepths = std::min<size_t>(std::countr_zero(Count), Most);
  if constexpr (kDepths != 0) {
    unrolled<kDepths>([&](auto turn) LUX_INLINE_LAMBDA {
      constexpr size_t kDepth = Inverse ? kDepths - 1 - decltype(turn)::value : decltype(turn)::value;
      constexpr size_t kHalf = Count / 2 >> kDepth;
      if constexpr (std::is_integral_v<Stages> && kDepth != 0) {
        if (kDepth >= stages) return;
      }
      LUX_UNROLL
      for (size_t node = 0; node < size_t{1} << kDepth; ++node) {
        const auto w = factor(kDepth, node);
        LUX_UNROLL
        for (size_t i = 2 * node * kHalf; i < (2 * node + 1) * kHalf; ++i) {
          if constexpr (Inverse) {
            const bool products = !std::is_integral_v<Stages> && kDepth + 1 < kDepths && (i & kHalf / 2) != 0;
            products ? arithmetic.template inverse<false>(x[i], x[i + kHalf], w)
                     : arithmetic.template inverse<true>(x[i], x[i + kHalf], w);
          } else {
            arithmetic.template forward<kDepth % 2 == 0>(x[i], x[i + kHalf], w);
          }
        }
      }
    });
  }
}

// Ends an inverse transform, whose top factor has scaled the upper half already.
template <class Arithmetic, class Word, size_t Count>
LUX_INLINE void finish_inverse(const Arithmetic& arithmetic, const Prime& prime, std::array<Word, Count>& x) {
  const auto scale = spread(arithmetic, prime.scale);
  LUX_UNROLL
  for (size_t i = 0; i < Count; ++i) {
    x[i] = arithmetic.settle(i < Count / 2 ? arithmetic.times(x[i], scale) : x[i]);
  }
}

}  // namespace lux::math::ring
