// FROST's verification as a Step of secp256k1_layout.hpp, and its aggregation.
#pragma once

#include <lux/gpu/threshold/frost.h>

#include "backends/secp256k1_layout.hpp"
#include "math/threshold/frost.hpp"
#include "math/threshold/frost_hashes.hpp"

namespace lux::math::secp256k1::frost {

// `Claims` is a backend's view of the LuxClaims of LuxThresholdOps::frost. If `Hashed`, the messages of
// signatures too are their challenges.
template <class Claims, bool Hashed = false>
struct CheckStep : CheckFormula {
  static constexpr bool kDivides = false;

  Claims claims;

  explicit CheckStep(const Claims& given) : CheckFormula{given.commitments.size != 0}, claims(given) {}

  template <size_t TableWidth, class Limb>
  LUX_INLINE Job<Limb, TableWidth> job(size_t i) const {
    const uint8_t *key = claims.keys.at(i), *signature = claims.signatures.at(i);
    const uint8_t* hiding = of_shares ? claims.commitments.at(i) : signature;
    Job<Limb, TableWidth> read{};
    read.valid = ~Limb{0};
    const Integer<Limb> c =
        Hashed || of_shares
            ? read_scalar(claims.messages[i].data, read.valid)
            : to_integer(challenge<Limb>({signature, kPointBytes}, {key, kPointBytes}, claims.messages[i]));
    const Integer<Limb> z = read_scalar(signature + claims.signatures.size - kScalarBytes, read.valid);
    read.k = Multipliers<Limb, TableWidth>::of(c, z);
    read.key = read_compressed(key, read.valid);
    read.hiding = read_compressed(hiding, read.valid);
    if (of_shares) read.bound = read_compressed(hiding + kPointBytes, read.valid);
    return read;
  }

  LUX_INLINE void write(size_t i, uint64_t valid) const { claims.verdicts[i] = valid & 1; }
};

// One signature of lux_frost_aggregate().
template <class Limb>
LUX_FORMULA void aggregate(const uint8_t* group_commitment, ByteSpan shares, uint8_t* signature) {
  Limb valid = ~is_zero(Limb{shares.size != 0});
  Scalar<Limb> sum{};  // A sum is the same in Montgomery's form and out of it.
  for (uint64_t at = 0; at < shares.size; at += kScalarBytes) {
    sum = sum + Scalar<Limb>{read_scalar(shares.data + at, valid)};
  }
  for (size_t i = 0; i < kPointBytes; ++i) signature[i] = group_commitment[i] & valid;
  write_big_endian(signature + kPointBytes, masked(valid, sum.limbs));
}

}  // namespace lux::math::secp256k1::frost
