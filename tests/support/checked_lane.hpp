// One vector lane in plain C++, so that the lane fields' bounds are checked on every processor.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "math/field/limb.hpp"

namespace lux::test {

inline void insist(bool condition, const char* otherwise) {
  if (!condition) throw std::logic_error(otherwise);
}

struct Lane {
  using Scalar = uint64_t;
  uint64_t value;

  Lane() = default;
  explicit Lane(uint64_t initial) : value(initial) {}

  friend Lane operator^(Lane a, Lane b) { return Lane(a.value ^ b.value); }
  friend Lane operator&(Lane a, Lane b) { return Lane(a.value & b.value); }
  friend Lane operator~(Lane a) { return Lane(~a.value); }
  friend Lane operator|(Lane a, Lane b) { return Lane(a.value | b.value); }

  friend Lane operator+(Lane a, Lane b) {
    insist(a.value + b.value >= a.value, "a sum overflows");
    return Lane(a.value + b.value);
  }

  friend Lane operator-(Lane a, Lane b) {
    const bool makes_mask = a.value == 0 && b.value == 1;
    insist(a.value >= b.value || makes_mask, "a difference is negative");
    return Lane(a.value - b.value);
  }

  friend Lane is_zero(Lane a) { return Lane(math::is_zero(a.value)); }
};

template <int Bits>
Lane shl(Lane a) {
  return Lane(a.value << Bits);
}

template <int Bits>
Lane shr(Lane a) {
  return Lane(a.value >> Bits);
}

// IFMA's two multiply-adds, which ignore all but 52 bits of a factor.
struct Radix52 {
  using Limb = Lane;
  static constexpr size_t kBits = 52;
  static constexpr bool kSplits = true;

  static __uint128_t product(Lane a, Lane b) {
    insist((a.value | b.value) >> kBits == 0, "a factor has more than 52 bits");
    return __uint128_t{a.value} * b.value;
  }
  static Lane add_low(Lane sum, Lane a, Lane b) {
    return sum + Lane(math::low_bits<kBits>(static_cast<uint64_t>(product(a, b))));
  }
  static Lane add_high(Lane sum, Lane a, Lane b) {
    return sum + Lane(static_cast<uint64_t>(product(a, b) >> kBits));
  }
  static Lane wrapped(Lane a, Lane b) { return add_low(Lane(0), math::low_bits<kBits>(a), b); }
};

// AVX2's product of 32-bit halves.
struct Radix29 {
  using Limb = Lane;
  static constexpr size_t kBits = 29;
  static constexpr bool kSplits = false;

  static Lane add_low(Lane sum, Lane a, Lane b) {
    insist((a.value | b.value) >> 32 == 0, "a factor has more than 32 bits");
    return sum + Lane(a.value * b.value);
  }
  static Lane wrapped(Lane a, Lane b) { return add_low(Lane(0), math::low_bits<32>(a), b); }
};

}  // namespace lux::test
