// For a k below L, finds a small v for which v k mod 8 L is small too: both near 2^128.
//
// This is Lagrange's reduction of the lattice of the pairs (v k mod 8 L, v), by Lehmer's method, in doubles.
// It is only a search: any odd v gives the same verdict, so no rounding can change more than the time. A Real
// is a double or a vector of them; any(condition) says whether that holds in some lane.
#pragma once

#include "math/ed25519/field.hpp"

namespace lux::math::ed25519 {

template <class Real>
class ShortVector {
 public:
  static constexpr size_t kDigitBits = 24, kLongDigits = 11, kShortDigits = 6;
  using Long = std::array<Real, kLongDigits>;
  using Short = std::array<Real, kShortDigits>;

  // A v that is odd and positive, in signed digits below 2^40. A quotient past 2^26 ends the search early,
  // which about two k in a million have.
  template <class Any>
  static LUX_INLINE Short find(const Long& k, const Any& any) {
    constexpr auto kOrder = kCurveOrder.digits<kLongDigits>(kDigitBits);
    const Short one{all(1)};
    Vector a{make_array<kLongDigits>([&](size_t i) LUX_INLINE_LAMBDA { return all(kOrder[i]); }), {}},
        b{k, one};
    Row first, second;
    LUX_NO_UNROLL
    for (int round = 0; round <= kMostRounds; ++round) {
      first = {kWeight * value_of(a.u), value_of(a.v), all(1), all(0)};
      second = {kWeight * value_of(b.u), value_of(b.v), all(0), all(1)};
      Row next_first = first, next_second = second;
      if (round == kMostRounds || !reduce(next_first, next_second, any)) break;
      const Vector next_a = combined(next_first, a, b);
      b = combined(next_second, a, b);
      a = next_a;
    }

    // A basis has at least one odd v.
    const auto takes_a = is_odd(a.v[0]) && (!is_odd(b.v[0]) || dot(first, first) < dot(second, second));
    const Real v = takes_a ? first.v : second.v, sign = v < 0 ? all(-1) : all(1);
    const auto fits = v * sign < 0x1p159;
    return make_array<kShortDigits>(
        [&](size_t i) LUX_INLINE_LAMBDA { return fits ? sign * (takes_a ? a.v[i] : b.v[i]) : one[i]; });
  }

 private:
  static constexpr double kBase = 1 << kDigitBits;
  static constexpr double kWeight = 3;  // The digits that hold v hold a u of a third its size.
  static constexpr int kMostRounds = 9, kMostSteps = 16;

  struct Vector {
    Long u;
    Short v;
  };

  // The vector of_a a + of_b b, and its rough value.
  struct Row {
    Real u, v, of_a, of_b;
  };

  static LUX_INLINE Real all(double value) { return value - Real{}; }
  static LUX_INLINE Real rounded(const Real& x) { return (x + 0x1.8p52) - 0x1.8p52; }
  static LUX_INLINE auto is_odd(const Real& x) { return rounded(x * 0.5) * 2 != x; }
  static LUX_INLINE Real dot(const Row& a, const Row& b) { return a.u * b.u + a.v * b.v; }

  template <size_t N>
  static LUX_INLINE Real value_of(const std::array<Real, N>& digits) {
    Real value = digits[N - 1];
    unrolled<N - 1>([&](size_t i) LUX_INLINE_LAMBDA { value = value * kBase + digits[N - 2 - i]; });
    return value;
  }

  // Takes each row from the other while their factors stay below 2^26, which keeps products of digits exact.
  // It updates only the factors, and says whether any changed.
  template <class Any>
  static LUX_INLINE bool reduce(Row& first, Row& second, const Any& any) {
    Row a = first, b = second;
    auto exact = all(0) == 0;
    const auto shorten = [&](Row& row, const Row& by, Row& kept) LUX_INLINE_LAMBDA {
      const Real q = rounded(dot(row, by) / dot(by, by));
      row = {row.u - q * by.u, row.v - q * by.v, row.of_a - q * by.of_a, row.of_b - q * by.of_b};
      exact = exact && row.of_a * row.of_a + row.of_b * row.of_b < 0x1p52;
      kept.of_a = exact ? row.of_a : kept.of_a;
      kept.of_b = exact ? row.of_b : kept.of_b;
      return exact && q != 0;
    };
    int steps = 0;
    LUX_NO_UNROLL
    for (; steps < kMostSteps; ++steps) {
      const auto first_changed = shorten(a, b, first), second_changed = shorten(b, a, second);
      if (!any(first_changed || second_changed)) break;
    }
    return steps != 0;
  }

  template <size_t N>
  static LUX_INLINE std::array<Real, N> combined(const Row& row, const std::array<Real, N>& a,
                                                 const std::array<Real, N>& b) {
    Real carry = all(0);
    return make_array<N>([&](size_t i) LUX_INLINE_LAMBDA {
      const Real sum = row.of_a * a[i] + row.of_b * b[i] + carry;
      carry = rounded(sum * (1 / kBase));
      return i + 1 < N ? sum - carry * kBase : sum;
    });
  }

  static LUX_INLINE Vector combined(const Row& row, const Vector& a, const Vector& b) {
    return {combined(row, a.u, b.u), combined(row, a.v, b.v)};
  }
};

// k as ShortVector takes it.
template <std::unsigned_integral Limb>
LUX_INLINE ShortVector<double>::Long to_reals(const Integer<Limb>& k) {
  using Search = ShortVector<double>;
  const auto digits = regroup<kLimbBits<Limb>, Search::kDigitBits, Search::kLongDigits>(k);
  return make_array<Search::kLongDigits>(
      [&](size_t i) LUX_INLINE_LAMBDA { return static_cast<double>(static_cast<int32_t>(digits[i])); });
}

// The v that it found. Whatever the digits, this is odd and below 2^168.
template <std::unsigned_integral Limb>
LUX_INLINE Integer<Limb> from_reals(const ShortVector<double>::Short& v) {
  using Search = ShortVector<double>;
  int64_t carry = 0;
  auto digits = make_array<Search::kShortDigits + 1>([&](size_t i) LUX_INLINE_LAMBDA {
    const int64_t sum = carry + (i < v.size() ? static_cast<int64_t>(v[i]) : 0);
    carry = sum >> Search::kDigitBits;
    return low_bits<Search::kDigitBits>(static_cast<Limb>(sum));
  });
  digits[0] |= 1;
  return regroup<Search::kDigitBits, kLimbBits<Limb>, 256 / kLimbBits<Limb>>(digits);
}

}  // namespace lux::math::ed25519
