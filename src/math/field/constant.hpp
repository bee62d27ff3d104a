// Integers for deriving a field's or a curve's constants at compile time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lux::math {

// Two's complement, and wide enough for the square of a 384-bit modulus.
class Constant {
 public:
  static constexpr size_t kBits = 832;

  constexpr Constant(uint32_t small = 0) : words_{small} {}  // NOLINT(google-explicit-constructor)

  static constexpr Constant hex(std::string_view digits) {
    Constant value;
    for (const char digit : digits) value = (value << 4) + (digit <= '9' ? digit - '0' : digit - 'a' + 10);
    return value;
  }

  static constexpr Constant power_of_two(size_t exponent) { return Constant(1) << exponent; }

  constexpr bool bit(size_t index) const {
    return index < kBits && (words_[index / 32] >> index % 32 & 1) != 0;
  }

  constexpr size_t bit_length() const {
    size_t length = kBits;
    while (length > 0 && !bit(length - 1)) --length;
    return length;
  }

  // The low N digits in base 2^width.
  template <size_t N>
  constexpr std::array<uint64_t, N> digits(size_t width) const {
    std::array<uint64_t, N> result{};
    for (size_t i = 0; i < N * width; ++i) result[i / width] |= uint64_t{bit(i)} << i % width;
    return result;
  }

  friend constexpr Constant operator+(Constant a, const Constant& b) {
    uint64_t carry = 0;
    for (size_t i = 0; i < kWords; ++i, carry >>= 32) {
      carry += uint64_t{a.words_[i]} + b.words_[i];
      a.words_[i] = static_cast<uint32_t>(carry);
    }
    return a;
  }

  friend constexpr Constant operator-(Constant a) {
    for (uint32_t& word : a.words_) word = ~word;
    return a + 1;
  }

  friend constexpr Constant operator-(const Constant& a, const Constant& b) { return a + -b; }

  friend constexpr Constant operator<<(const Constant& a, size_t shift) {
    return a.window(-static_cast<ptrdiff_t>(shift));
  }

  // The rest take no negative values.
  friend constexpr Constant operator>>(const Constant& a, size_t shift) {
    return a.window(static_cast<ptrdiff_t>(shift));
  }

  friend constexpr bool operator<(const Constant& a, const Constant& b) {
    size_t i = kWords - 1;
    while (i > 0 && a.words_[i] == b.words_[i]) --i;
    return a.words_[i] < b.words_[i];
  }

  friend constexpr Constant operator/(Constant a, const Constant& b) { return a.divide(b); }

  friend constexpr Constant operator%(Constant a, const Constant& b) {
    a.divide(b);
    return a;
  }

 private:
  static constexpr size_t kWords = kBits / 32;

  // The bits from `first` up, with zeros beyond both ends.
  constexpr Constant window(ptrdiff_t first) const {
    const auto word = [&](ptrdiff_t i) { return i >= 0 && i < ptrdiff_t{kWords} ? uint64_t{words_[i]} : 0; };
    Constant result;
    for (ptrdiff_t i = 0; i < ptrdiff_t{kWords}; ++i) {
      const ptrdiff_t low = i + (first >> 5);
      result.words_[i] = static_cast<uint32_t>((word(low + 1) << 32 | word(low)) >> (first & 31));
    }
    return result;
  }

  // Gives the quotient, and leaves the remainder.
  constexpr Constant divide(const Constant& divisor) {
    Constant quotient;
    for (size_t shift = *this < divisor ? 0 : bit_length() - divisor.bit_length() + 1; shift-- > 0;) {
      if (const Constant step = divisor << shift; !(*this < step)) {
        *this = *this - step;
        quotient.words_[shift / 32] |= uint32_t{1} << shift % 32;
      }
    }
    return quotient;
  }

  std::array<uint32_t, kWords> words_;
};

inline constexpr Constant kZero = 0, kOne = 1;

// 1 / odd mod 2^64, by Newton's iteration.
constexpr uint64_t inverse_mod_word(const Constant& odd) {
  const uint64_t low = odd.digits<1>(64)[0];
  uint64_t inverse = low;  // right in its low 3 bits
  for (int step = 0; step < 5; ++step) inverse *= 2 - low * inverse;
  return inverse;
}

}  // namespace lux::math
