// Signatures to time the BLS calls on, for this library and its peer.
#pragma once

#include <lux/gpu/pairing.h>

#include <numeric>

#include "bench/curve.hpp"

namespace lux::cli {

inline constexpr size_t kPeerBlsCounts[] = {1, 16, 128, 1024}, kPeerAttestationCounts[] = {1, 128};
inline constexpr size_t kBlsMessageBytes = 32, kBlsKeyBytes = 48, kBlsSignatureBytes = 96;
inline constexpr size_t kSharedMessages = 64, kAttestationSigners = 500, kPeerTableKeys = size_t{1} << 16;

// Compressed keys and signatures. Secrets are short, so that a sum of them is a plain sum.
struct BlsBatch {
  // Item i has the secret secrets[i], and message i mod `distinct`.
  BlsBatch(LuxGPU* gpu, const std::vector<uint64_t>& secrets, size_t distinct,
           const char* tag = LUX_BLS_TAG_BASIC)
      : count(secrets.size()), keys(keys_of(gpu, secrets)), messages(count * kBlsMessageBytes) {
    std::mt19937_64 random(count);
    const size_t period = distinct * kBlsMessageBytes;
    for (size_t i = 0; i < messages.size(); ++i) messages[i] = i < period ? random() : messages[i - period];
    sign(gpu, secrets, tag, texts());
  }

  // With proofs of possession for signatures.
  BlsBatch(LuxGPU* gpu, const std::vector<uint64_t>& secrets)
      : count(secrets.size()), keys(keys_of(gpu, secrets)) {
    sign(gpu, secrets, LUX_BLS_TAG_POP_PROOF, {keys.points().data, {{}, kBlsKeyBytes}});
  }

  static std::vector<uint64_t> random_secrets(size_t count) {
    std::vector<uint64_t> secrets(count);
    std::ranges::generate(secrets,
                          [random = std::mt19937_64(count)]() mutable { return (random() >> 24) + 1; });
    return secrets;
  }

  static PointArray keys_of(LuxGPU* gpu, const std::vector<uint64_t>& secrets,
                            LuxPointFormat format = LUX_POINTS_ZCASH_COMPRESSED) {
    PointArray points(LUX_GROUP_BLS12_381_G1, format, secrets.size());
    cli::check(gpu,
               lux_points_mul_fixed(gpu, LUX_GROUP_BLS12_381_G1, generator(LUX_GROUP_BLS12_381_G1).points(),
                                    Scalars(secrets), secrets.size(), points.points(), nullptr));
    return points;
  }

  LuxStrings texts() const {
    return {lux_host_buffer(messages.data(), messages.size()), {{}, kBlsMessageBytes}};
  }
  LuxBuffer out() { return lux_host_buffer(verdicts.data(), count); }

  // Negates every so many signatures, which only the pairing can tell.
  void falsify(size_t every) {
    for (size_t i = 0; i < count; i += every) {
      signatures.bytes[i * kBlsSignatureBytes] ^= 0x20;
      expected[i] = 0;
    }
  }

  // That the verdicts are right. Then it spoils them.
  void check() {
    if (verdicts != expected) throw std::runtime_error("a verdict is wrong");
    for (uint8_t& verdict : verdicts) verdict ^= 1;
  }

  size_t count;
  PointArray keys, signatures{LUX_GROUP_BLS12_381_G2, LUX_POINTS_ZCASH_COMPRESSED, count};
  std::vector<uint8_t> messages, verdicts = std::vector<uint8_t>(count),
                                 expected = std::vector<uint8_t>(count, 1);

 private:
  struct Scalars {
    explicit Scalars(const std::vector<uint64_t>& secrets) {
      for (const uint64_t secret : secrets) limbs.push_back({secret});
    }
    operator LuxScalars() const {  // NOLINT(google-explicit-constructor)
      return {lux_host_buffer(limbs.data(), limbs.size() * LUX_SCALAR_BYTES), LUX_SCALARS_PLAIN};
    }
    std::vector<std::array<uint64_t, 4>> limbs;
  };

  void sign(LuxGPU* gpu, const std::vector<uint64_t>& secrets, const char* tag, const LuxStrings& strings) {
    const PointArray hashes(LUX_GROUP_BLS12_381_G2, LUX_POINTS_XY, count);
    cli::check(gpu, lux_hash_to_curve(gpu, LUX_GROUP_BLS12_381_G2, tag, std::strlen(tag), strings, count,
                                      hashes.points(), nullptr));
    cli::check(gpu, lux_points_mul(gpu, LUX_GROUP_BLS12_381_G2, hashes.points(), Scalars(secrets), count,
                                   signatures.points(), nullptr));
  }
};

// Without proofs, the keys count as checked.
inline std::shared_ptr<LuxBlsKeys> table_of(LuxGPU* gpu, const LuxPoints& keys, const LuxPoints& proofs,
                                            size_t count) {
  LuxBlsKeys* made = nullptr;
  check(gpu, lux_bls_keys_create(gpu, &made));
  std::shared_ptr<LuxBlsKeys> table(made, lux_bls_keys_destroy);
  check(gpu, lux_bls_keys_add(gpu, made, keys, proofs, count,
                              proofs.data.size == 0 ? LUX_BLS_POSSESSION_CHECKED : 0, nullptr, nullptr));
  return table;
}

// Each has its own message, and kAttestationSigners signers from all over a table.
struct Attestations {
  Attestations(LuxGPU* gpu, size_t table_keys, size_t count)
      : secrets(BlsBatch::random_secrets(table_keys)),
        table(BlsBatch::keys_of(gpu, secrets, LUX_POINTS_XY)),
        indices(count * kAttestationSigners),
        batch(gpu, drawn_secrets(), count, LUX_BLS_TAG_POP) {}

  // `resident` holds the keys of `table`.
  void verify(LuxGPU* gpu, const LuxBlsKeys* resident) {
    const LuxBlsSigners signers{
        resident, lux_host_buffer(indices.data(), 4 * indices.size()), {{}, kAttestationSigners}};
    check(gpu, lux_bls_fast_aggregate_verify(gpu, LUX_BLS_TAG_POP, LUX_BLS_TAG_SIZE, signers, batch.texts(),
                                             batch.signatures.points(), batch.count, batch.out(), nullptr));
  }

  std::vector<uint64_t> secrets;
  PointArray table;
  std::vector<uint32_t> indices;
  BlsBatch batch;

 private:
  // Fills `indices`, and gives each attestation's secret.
  std::vector<uint64_t> drawn_secrets() {
    std::mt19937_64 random(indices.size());
    std::vector<uint64_t> sums(indices.size() / kAttestationSigners);
    for (size_t i = 0; i < indices.size(); ++i) {
      indices[i] = random() % secrets.size();
      sums[i / kAttestationSigners] += secrets[indices[i]];
    }
    return sums;
  }
};

// Signatures on one message, and their sum.
struct SignatureSum {
  SignatureSum(LuxGPU* gpu, size_t count) : batch(gpu, with_total(BlsBatch::random_secrets(count)), 1) {}

  // That `sum` is right. Then it spoils it.
  void check() {
    if (!std::equal(sum.rbegin(), sum.rend(), batch.signatures.bytes.rbegin()))
      throw std::runtime_error("the sum is wrong");
    sum = {};
  }

  BlsBatch batch;  // its last signature is the sum of the others
  std::array<uint8_t, kBlsSignatureBytes> sum{};

 private:
  static std::vector<uint64_t> with_total(std::vector<uint64_t> secrets) {
    secrets.push_back(std::accumulate(secrets.begin(), secrets.end(), uint64_t{0}));
    return secrets;
  }
};

}  // namespace lux::cli
