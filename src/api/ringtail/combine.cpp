// Signatures from partial ones.
#include <bitset>

#include "api/items.hpp"
#include "api/ringtail/equation.hpp"
#include "api/ringtail/hashes.hpp"

namespace lux::core::ringtail {
namespace {

class Combination final : public Equations {
 public:
  Combination(const uint8_t* const* partials, size_t threshold, const LuxItems& signatures, size_t count)
      : partials_(partials), threshold_(threshold), signatures_(signatures), norms_(count) {}

  // Refuses partial signatures that do not belong together.
  void check(size_t item) const {
    std::bitset<LUX_RINGTAIL_MAX_SIGNERS> seen;
    for (size_t i = item * threshold_; i < (item + 1) * threshold_; ++i) {
      const auto& partial = view<Partial>(partials_[i]);
      const uint32_t signer = partial.signer.value(), needed = partial.agreed.threshold.value();
      require(partial.tag == Partial::kTag && partial.agreed.key.tag == PublicKey::kTag, "partial_sigs[", i,
              "] does not have the tag of a partial signature of version 1");
      require(needed == threshold_, "partial_sigs[", i, "] is one of ", needed, ", and threshold is ",
              threshold_);
      require(signer - 1 < seen.size(), "partial_sigs[", i, "] names signer ", signer);
      require(!seen[signer - 1], "partial_sigs[", i, "] is a second one of signer ", signer);
      require(same_bytes(partial.agreed, agreed(item)), "partial_sigs[", i, "] disagrees with partial_sigs[",
              item * threshold_, "] on the key, the first messages or the message");
      seen[signer - 1] = true;
    }
  }

  const PublicKey& key(size_t item) const override { return agreed(item).key; }

  void open(size_t item, const Bytes32& key_digest, uint64_t* z, uint64_t* c) override {
    for (size_t i = item * threshold_; i < (item + 1) * threshold_; ++i) {
      require(add_residues(view<Partial>(partials_[i]).z, z), "partial_sigs[", i,
              "] has a coefficient that is not below q");
    }
    for (size_t i = 0; i < kColumns * kDegree; ++i) z[i] = residue(static_cast<int64_t>(z[i]));
    norms_[item] = squared_norm(z);
    auto& signature = view<Signature>(output_at(signatures_, item));
    signature.tag = Signature::kTag;
    signature.challenge = challenge_digest(key_digest, agreed(item).message, agreed(item).h);
    write_residues(signature.z, z);
    expand_challenge(signature.challenge, c);
  }

  // Delta makes the challenge right by construction, so the norm is all that a verifier could refuse.
  void close(size_t item, const Bytes32&, const uint64_t* result) override {
    auto& delta = view<Signature>(output_at(signatures_, item)).delta;
    add_rounded(agreed(item).h, -1, result, delta);
    require(norms_[item] + squared_norm(delta) <= kNormBound, "the partial_sigs of item ", item,
            " do not sum to a valid signature");
  }

 private:
  const Partial::Agreed& agreed(size_t item) const {
    return view<Partial>(partials_[item * threshold_]).agreed;
  }

  const uint8_t* const* partials_;
  size_t threshold_;
  LuxItems signatures_;
  std::vector<__uint128_t> norms_;  // of z
};

}  // namespace
}  // namespace lux::core::ringtail

using namespace lux;
using namespace lux::core;
using namespace lux::core::ringtail;

LuxError lux_gpu_ringtail_combine_batch(LuxGPU* gpu, const uint8_t* const* partial_sigs,
                                        const int32_t* lagrange_coeffs, uint8_t** combined_sigs,
                                        size_t threshold, size_t count) {
  return guard(__func__, [&] {
    not_null(gpu, "gpu");
    if (count == 0) return;
    require(threshold >= 1 && threshold <= LUX_RINGTAIL_MAX_SIGNERS, "threshold ", threshold,
            " is not from 1 to ", LUX_RINGTAIL_MAX_SIGNERS);
    present_items(partial_sigs, byte_size(count, threshold, "count"), sizeof(Partial), "partial_sigs");
    const LuxItems outputs = present_items(combined_sigs, count, sizeof(Signature), "combined_sigs");
    for (size_t i = 0; lagrange_coeffs != nullptr && i < threshold; ++i) {
      require(lagrange_coeffs[i] == 1, "lagrange_coeffs[", i,
              "] is not 1: the signers have applied their coefficients");
    }
    write_last(outputs, count, Results::kPublic, [&](const LuxItems& signatures) {
      Combination batch(partial_sigs, threshold, signatures, count);
      parallel_ranges(count, divide_up(64, threshold), [&](size_t begin, size_t end) {
        for (size_t item = begin; item < end; ++item) batch.check(item);
      });
      const bool one_key = same_bytes(batch.key(0), batch.key(count - 1));  // a guess, for the estimate
      batch.solve(Engine(gpu, Equations::work(count, one_key ? 1 : count)), count);
    });
  });
}
