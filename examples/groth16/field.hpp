// BN254's scalar field, for the work on single elements that stays on the host.
#pragma once

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <system_error>

namespace groth16 {

// An array of them is LUX_SCALARS_MONTGOMERY.
class Fr {
 public:
  using Words = std::array<uint64_t, 4>;  // the lowest first

  Fr() = default;
  explicit Fr(uint64_t small) : Fr(Words{small}) {}
  // `value` is below r.
  explicit Fr(const Words& value) : Fr(stored(value) * stored(kSquareOfRadix)) {}

  // Uniform among the elements other than 0, from the operating system.
  static Fr random() {
    Words words{};
    while (words == Words{} || reduced(words) != words) {
      if (getentropy(words.data(), sizeof words) != 0)
        throw std::system_error(errno, std::generic_category(), "getentropy");
      words[3] >>= 2;
    }
    return stored(words);
  }

  Words value() const { return (*this * stored({1})).words_; }

  friend Fr operator+(const Fr& a, const Fr& b) { return stored(reduced(sum(a.words_, b.words_))); }
  friend Fr operator-(const Fr& a) { return stored(reduced(difference(kOrder, a.words_))); }
  friend Fr operator-(const Fr& a, const Fr& b) { return a + -b; }

  friend Fr operator*(const Fr& a, const Fr& b) {
    Words t{};
#pragma GCC unroll 4
    for (const uint64_t word : b.words_) {
      Wide product = Wide{a.words_[0]} * word + t[0];
      const uint64_t clearing = static_cast<uint64_t>(product) * kNegativeInverse;
      Wide cleared = Wide{clearing} * kOrder[0] + static_cast<uint64_t>(product);
#pragma GCC unroll 3
      for (size_t i = 1; i < 4; ++i) {
        product = Wide{a.words_[i]} * word + t[i] + high(product);
        cleared = Wide{clearing} * kOrder[i] + static_cast<uint64_t>(product) + high(cleared);
        t[i - 1] = static_cast<uint64_t>(cleared);
      }
      t[3] = high(product) + high(cleared);  // It fits, since r has 254 bits.
    }
    return stored(reduced(t));
  }

  Fr power(const Words& exponent) const {
    Fr result(1);
    for (size_t bit = 256; bit-- > 0;) {
      result = result * result;
      if ((exponent[bit / 64] >> bit % 64 & 1) != 0) result = result * *this;
    }
    return result;
  }

  Fr inverse() const { return power(difference(kOrder, {2})); }

 private:
  using Wide = unsigned __int128;

  static constexpr Words kOrder{0x43E1F593F0000001, 0x2833E84879B97091, 0xB85045B68181585D,
                                0x30644E72E131A029};
  static constexpr Words kSquareOfRadix{0x1BB8E645AE216DA7, 0x53FE3AB1E35C59E3, 0x8C49833D53BB8085,
                                        0x0216D0B17F4E44A5};        // 2^512 mod r
  static constexpr uint64_t kNegativeInverse = 0xC2E1F593EFFFFFFF;  // -1 / r mod 2^64

  static uint64_t high(Wide wide) { return static_cast<uint64_t>(wide >> 64); }

  static Fr stored(const Words& words) {
    Fr element;
    element.words_ = words;
    return element;
  }

  static Words sum(Words a, const Words& b, uint64_t carry = 0) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) {
      const uint64_t first = __builtin_add_overflow(a[i], b[i], &a[i]);
      carry = first + __builtin_add_overflow(a[i], carry, &a[i]);
    }
    return a;
  }

  static Words difference(const Words& a, const Words& b) { return sum(a, {~b[0], ~b[1], ~b[2], ~b[3]}, 1); }

  // `a` is below 2 r. A branch here would be mispredicted half the time.
  static Words reduced(const Words& a) {
    Words less = difference(a, kOrder);
    const uint64_t negative = 0 - (less[3] >> 63);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) less[i] ^= (less[i] ^ a[i]) & negative;
    return less;
  }

  Words words_{};  // the element times 2^256, mod r
};

}  // namespace groth16
