// A LuxFrostTask in three passes: open() for each signing, BindStep for each signer, and JoinStep for each
// signing. The latter two are Steps of secp256k1_layout.hpp. A backend may also schedule their parts.
#pragma once

#include <lux/gpu/plugin/threshold.h>

#include "backends/secp256k1_layout.hpp"
#include "math/threshold/frost.hpp"
#include "math/threshold/frost_hashes.hpp"

namespace lux::math::secp256k1::frost {

template <class Limb>
struct Opening {
  Transcript hashes;
  Scalar<Limb> identifiers;  // their product
};

// Index i counts signings, and j commitments.
template <class Limb>
struct Signings : LuxFrostTask {
  Opening<Limb>* openings;           // scratch for each signing
  BindFormula::Result<Limb>* terms;  // and for each signer

  LUX_INLINE ByteSpan key(size_t i) const { return {group_keys + i * key_stride, kPointBytes}; }
  LUX_INLINE ByteSpan message(size_t i) const {
    return {messages + message_offsets[i], message_offsets[i + 1] - message_offsets[i]};
  }
  LUX_INLINE const uint8_t* commitment(size_t j) const {
    return commitments + j * LUX_FROST_COMMITMENT_BYTES;
  }

  // Not converted to Montgomery's form: a Lagrange coefficient has as many factors above as below.
  LUX_INLINE Scalar<Limb> identifier(size_t j) const {
    return {Scalar<Limb>::residue(read_integer<Limb>(commitment(j)))};
  }

  LUX_INLINE size_t signing_of(size_t j) const {
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
      const size_t middle = low + (high - low) / 2;
      (signer_offsets[middle] <= j ? low : high) = middle;
    }
    return low;
  }

  // `product` times the identifiers of [begin, end).
  LUX_INLINE Scalar<Limb> times_identifiers(Scalar<Limb> product, size_t begin, size_t end) const {
    for (size_t j = begin; j < end; ++j) product = product * identifier(j);
    return product;
  }

  // The same with each but j's, less j's.
  LUX_INLINE Scalar<Limb> times_differences(Scalar<Limb> product, size_t j, size_t begin, size_t end) const {
    const Scalar<Limb> own = identifier(j);
    for (size_t other = begin; other < end; ++other) {
      if (other != j) product = product * (identifier(other) - own);
    }
    return product;
  }

  LUX_FORMULA void open(size_t i) const {
    const size_t begin = signer_offsets[i], end = signer_offsets[i + 1];
    const Scalar<Limb> product = times_identifiers(Scalar<Limb>::template constant<kOne>(), begin, end);
    openings[i] = {transcript(message(i), {commitment(begin), (end - begin) * LUX_FROST_COMMITMENT_BYTES}),
                   product};
  }

  LUX_INLINE void write_lagrange(size_t j, const Scalar<Limb>& identifiers,
                                 const Scalar<Limb>& inverse) const {
    write_big_endian(lagrange_coefficients + j * kScalarBytes, to_integer(identifiers * inverse));
  }

  LUX_INLINE void write_share_challenge(size_t j, const Scalar<Limb>& c) const {
    const Integer<Limb> lambda = read_integer<Limb>(lagrange_coefficients + j * kScalarBytes);
    write_big_endian(share_challenges + j * kScalarBytes, Scalar<Limb>::times(lambda, c));
  }

  LUX_INLINE void clear_signing(size_t i) const {
    memset(group_commitments + i * kPointBytes, 0, kPointBytes);
    memset(challenges + i * kScalarBytes, 0, kScalarBytes);
  }

  LUX_INLINE void clear_signer(size_t j) const {
    memset(binding_factors + j * kScalarBytes, 0, kScalarBytes);
    memset(lagrange_coefficients + j * kScalarBytes, 0, kScalarBytes);
    memset(bound_commitments + j * LUX_FROST_BOUND_COMMITMENT_BYTES, 0, LUX_FROST_BOUND_COMMITMENT_BYTES);
    memset(share_challenges + j * kScalarBytes, 0, kScalarBytes);
  }
};

template <class Limb>
struct BindStep : BindFormula {
  static constexpr bool kDivides = true;

  Signings<Limb> all;

  // x times each other identifier less x. The product of all identifiers, divided by it, is lambda.
  template <class>
  LUX_INLINE Scalar<Limb> divisor(size_t j) const {
    const size_t i = all.signing_of(j);
    const Scalar<Limb> product =
        all.times_differences(all.identifier(j), j, all.signer_offsets[i], all.signer_offsets[i + 1]);
    return select(is_zero(product), Scalar<Limb>::template constant<kOne>(), product);
  }

  template <size_t TableWidth>
  LUX_INLINE Job<Limb, TableWidth> job(size_t j, const Scalar<Limb>& inverse) const {
    const size_t i = all.signing_of(j);
    all.write_lagrange(j, all.openings[i].identifiers, inverse);
    return job_in<TableWidth>(i, j);
  }

  template <size_t TableWidth>
  LUX_INLINE Job<Limb, TableWidth> job_in(size_t i, size_t j) const {
    const uint8_t* commitment = all.commitment(j);
    const auto rho =
        to_integer(binding_factor<Limb>(all.key(i), all.openings[i].hashes, {commitment, kScalarBytes}));
    write_big_endian(all.binding_factors + j * kScalarBytes, rho);

    const Integer<Limb> own = read_integer<Limb>(commitment);
    Limb valid = is_nonzero_scalar(own);
    if (j != all.signer_offsets[i]) valid &= math::is_below(read_integer<Limb>(all.commitment(j - 1)), own);
    const Compressed<Limb> hiding = read_compressed(commitment + kScalarBytes, valid);
    const Compressed<Limb> binding = read_compressed(commitment + kScalarBytes + kPointBytes, valid);
    return {hiding, binding, SplitDigits<Curve, Limb>::of(rho), valid};
  }

  LUX_INLINE void write(size_t j, const Result<Limb>& terms) const {
    all.terms[j] = terms;
    uint8_t* bytes = all.bound_commitments + j * LUX_FROST_BOUND_COMMITMENT_BYTES;
    write_compressed<Limb>(bytes, {terms.hiding.x, terms.hiding.y[0]});
    write_compressed<Limb>(bytes + kPointBytes, {terms.bound.x, terms.bound.y[0]});
  }
};

// `Points` is the backend's, for one item.
template <class Points, class Limb = typename Points::Field::Limb>
struct JoinStep : JoinFormula {
  static constexpr bool kDivides = false;
  using F = typename Points::Field;

  // With no signer it stays infinity.
  struct Total {
    Jacobian<F> sum{};
    Limb valid = ~Limb{0};
  };

  Signings<Limb> all;

  template <size_t TableWidth, class>
  LUX_INLINE Job<Limb, TableWidth> job(size_t i) const {
    Total total;
    add_signers(total, all.signer_offsets[i], all.signer_offsets[i + 1]);
    return job_of<TableWidth>(i, total);
  }

  LUX_INLINE void add_signers(Total& total, size_t begin, size_t end) const {
    for (size_t term = 2 * begin; term < 2 * end; ++term) {
      const BindFormula::Result<Limb>& pair = all.terms[term / 2];
      const Affine<Integer<Limb>>& p = term % 2 == 0 ? pair.hiding : pair.bound;
      total.valid &= pair.valid;
      Points::add(total.sum, {F::from_integer(p.x), F::from_integer(p.y)});
    }
  }

  template <size_t TableWidth>
  LUX_INLINE Job<Limb, TableWidth> job_of(size_t i, const Total& total) const {
    Limb valid = total.valid;
    const Compressed<Limb> key = read_compressed(all.key(i).data, valid);
    return {key, {total.sum.x.limbs, total.sum.y.limbs, total.sum.z.limbs}, valid};
  }

  LUX_INLINE void write_commitment(size_t i, const Result<Limb>& found) const {
    all.verdicts[i] = found.valid & 1;
    write_compressed(all.group_commitments + i * kPointBytes, found.group_commitment);
  }

  LUX_INLINE void write(size_t i, const Result<Limb>& found) const {
    write_commitment(i, found);
    if (found.valid == 0) return clear(i);
    const ByteSpan group_commitment{all.group_commitments + i * kPointBytes, kPointBytes};
    const Scalar<Limb> c = challenge<Limb>(group_commitment, all.key(i), all.message(i));
    write_big_endian(all.challenges + i * kScalarBytes, to_integer(c));
    for (size_t j = all.signer_offsets[i]; j < all.signer_offsets[i + 1]; ++j)
      all.write_share_challenge(j, c);
  }

 private:
  LUX_FORMULA void clear(size_t i) const {
    all.clear_signing(i);
    for (size_t j = all.signer_offsets[i]; j < all.signer_offsets[i + 1]; ++j) all.clear_signer(j);
  }
};

}  // namespace lux::math::secp256k1::frost
