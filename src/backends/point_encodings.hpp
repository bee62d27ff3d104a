// The standard encodings of points: big-endian integers, and each standard's flags and padding.
#pragma once

#include <lux/gpu/zk/types.h>

#include "backends/big_endian.hpp"
#include "math/curve/compression.hpp"
#include "math/curve/secp256k1.hpp"

namespace lux {

constexpr bool is_compressed(LuxPointFormat format) {
  return format == LUX_POINTS_ZCASH_COMPRESSED || format == LUX_POINTS_SEC1_COMPRESSED;
}

// A point that is not yet known to lie on the curve. A compressed one has `sign` in place of y.
template <class F>
struct ReadPoint {
  math::Jacobian<F> point;
  typename F::Limb sign, valid;  // masks
};

template <class Curve, class Limb>
class PointEncoding {
  using Fp = math::MontgomeryField<typename Curve::Base, Limb>;
  using F = math::StoredField<Curve, Limb>;
  using Elements = std::array<Fp, 2 * Curve::kDegree>;  // an Affine

  static constexpr uint8_t kZcashCompressed = 0x80, kZcashInfinity = 0x40, kZcashLarger = 0x20;
  static constexpr uint8_t kZcashFlags = kZcashCompressed | kZcashInfinity | kZcashLarger;
  static constexpr uint8_t kSec1Even = 2, kSec1Odd = 3, kSec1Whole = 4;
  static constexpr int kFlagShift = math::kLimbBits<Limb> - 8;

 public:
  LUX_INLINE explicit PointEncoding(LuxPointFormat format)
      : zcash_(format == LUX_POINTS_ZCASH_COMPRESSED || format == LUX_POINTS_ZCASH_UNCOMPRESSED),
        sec1_(format == LUX_POINTS_SEC1_COMPRESSED || format == LUX_POINTS_SEC1_UNCOMPRESSED),
        compressed_(is_compressed(format)),
        eip2537_(format == LUX_POINTS_EIP2537),
        count_((compressed_ ? 1 : 2) * Curve::kDegree) {}

  LUX_FORMULA ReadPoint<F> read(const uint8_t* bytes) const {
    const uint8_t head = bytes[0];
    Elements elements{};
    bool valid = true, zero = true;
    LUX_NO_UNROLL
    for (size_t i = 0; i < count_; ++i) {
      const uint8_t* padded = bytes + offset(i);
      for (size_t j = 0; j < padding(); ++j) valid &= padded[j] == 0;
      auto value = read_big_endian<Limb, Fp::kLimbs>(padded + padding());
      if (zcash_ && i == 0) value.back() &= ~(Limb{kZcashFlags} << kFlagShift);
      valid &= math::is_below(value, Fp::modulus()) != 0;
      zero &= math::is_zero(value) != 0;
      elements[place(i)] = Fp::from_integer(value);
    }

    // With no flag for it, infinity is all zeros.
    const bool infinity = zcash_ ? (head & kZcashInfinity) != 0 : sec1_ ? head == 0 : zero;
    const bool sign = zcash_ ? (head & kZcashLarger) != 0 : head == kSec1Odd;
    valid &= zero || !infinity;
    if (zcash_ || sec1_) valid &= (zcash_ ? head & kZcashFlags : head) == flags(infinity, sign);
    const auto point = std::bit_cast<math::Affine<F>>(elements);
    return {infinity ? math::Jacobian<F>{} : to_jacobian(point), Limb{0} - sign, Limb{0} - valid};
  }

  // `point` may be infinity.
  LUX_FORMULA void write(uint8_t* bytes, const math::Affine<F>& point) const {
    const auto elements = std::bit_cast<Elements>(point);
    LUX_NO_UNROLL
    for (size_t i = 0; i < count_; ++i) {
      uint8_t* padded = bytes + offset(i);
      for (size_t j = 0; j < padding(); ++j) padded[j] = 0;
      write_big_endian(padded + padding(), to_integer(elements[place(i)]));
    }
    bool sign = false;
    if constexpr (kCompresses) sign = compressed_ && math::sign_of<Curve>(point.y) != 0;
    if (zcash_ || sec1_) bytes[0] = (zcash_ ? bytes[0] : 0) | flags(is_infinity(point) != 0, sign);
  }

  // Whether the curve has a compressed format.
  static constexpr bool kCompresses = math::kIsBls12<Curve> || std::is_same_v<Curve, math::Secp256k1>;

 private:
  // ZCash's three bits, or SEC1's first byte.
  LUX_INLINE uint8_t flags(bool infinity, bool sign) const {
    if (sec1_) return infinity ? 0 : !compressed_ ? kSec1Whole : sign ? kSec1Odd : kSec1Even;
    const uint8_t kind = infinity ? kZcashInfinity : compressed_ && sign ? kZcashLarger : 0;
    return kind | (compressed_ ? kZcashCompressed : 0);
  }

  // Where each integer starts, with its padding, and its place among the Elements.
  LUX_INLINE size_t padding() const { return eip2537_ ? 64 - sizeof(Fp) : 0; }
  LUX_INLINE size_t offset(size_t i) const { return (sec1_ ? 1 : 0) + i * (padding() + sizeof(Fp)); }
  LUX_INLINE size_t place(size_t i) const { return eip2537_ ? i : i ^ (Curve::kDegree - 1); }

  bool zcash_, sec1_, compressed_, eip2537_;
  size_t count_;  // of integers
};

}  // namespace lux
