// blst's batch check, with 64-bit weights, from compressed points and with their subgroup checks. It gives
// one verdict for the whole batch.
#include "bench/bls.hpp"

#include <blst.h>
#include <sys/random.h>

#include "peer.hpp"

namespace lux::cli {
namespace {

// For making the input.
std::shared_ptr<LuxGPU> cpu() { return {lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy}; }

// key(i, point) says whether item i has a good key. Message i is the `size` bytes at messages[i size].
template <class Key>
void verify(BlsBatch& batch, std::string_view tag, const std::vector<uint8_t>& messages, size_t size,
            const Key& key) {
  std::vector<uint64_t> room(blst_pairing_sizeof() / 8 + 1), weights(batch.count);
  auto* context = reinterpret_cast<blst_pairing*>(room.data());
  blst_pairing_init(context, true, reinterpret_cast<const byte*>(tag.data()), tag.size());
  bool good = getrandom(weights.data(), 8 * batch.count, 0) == static_cast<ssize_t>(8 * batch.count);
  for (size_t i = 0; i < batch.count; ++i) {
    blst_p1_affine point;
    blst_p2_affine signature;
    good = good && key(i, point) &&
           blst_p2_uncompress(&signature, &batch.signatures.bytes[i * kBlsSignatureBytes]) == BLST_SUCCESS &&
           blst_pairing_chk_n_mul_n_aggr_pk_in_g1(
               context, &point, false, &signature, true, reinterpret_cast<const byte*>(&weights[i]),
               batch.count > 1 ? 64 : 0, &messages[i * size], size) == BLST_SUCCESS;
  }
  blst_pairing_commit(context);
  std::ranges::fill(batch.verdicts, good && blst_pairing_finalverify(context));
}

bool read_key(const BlsBatch& batch, size_t i, blst_p1_affine& point) {
  return blst_p1_uncompress(&point, &batch.keys.bytes[i * kBlsKeyBytes]) == BLST_SUCCESS &&
         !blst_p1_affine_is_inf(&point) && blst_p1_affine_in_g1(&point);
}

Workload verify_given(size_t count) {
  const auto batch = std::make_shared<BlsBatch>(cpu().get(), BlsBatch::random_secrets(count), count);
  return {[=] {
            verify(*batch, LUX_BLS_TAG_BASIC, batch->messages, kBlsMessageBytes,
                   std::bind_front(read_key, std::cref(*batch)));
          },
          [=] { batch->check(); }};
}

Workload check_keys(size_t count, bool with_proofs) {
  const auto batch = std::make_shared<BlsBatch>(cpu().get(), BlsBatch::random_secrets(count));
  return {[=] {
            const auto key = std::bind_front(read_key, std::cref(*batch));
            if (with_proofs)
              return verify(*batch, LUX_BLS_TAG_POP_PROOF, batch->keys.bytes, kBlsKeyBytes, key);
            blst_p1_affine point;
            for (size_t i = 0; i < count; ++i) batch->verdicts[i] = key(i, point);
          },
          [=] { batch->check(); }};
}

// The table's keys are checked already, and blst sums them with shared inversions.
Workload attestations(size_t count) {
  const auto all = std::make_shared<Attestations>(cpu().get(), kPeerTableKeys, count);
  const auto key = [=](size_t item, blst_p1_affine& point) {
    const auto* table = reinterpret_cast<const blst_p1_affine*>(all->table.bytes.data());
    std::array<const blst_p1_affine*, kAttestationSigners> signers;
    for (size_t i = 0; i < signers.size(); ++i) signers[i] = &table[all->indices[item * signers.size() + i]];
    blst_p1 sum;
    blst_p1s_add(&sum, signers.data(), signers.size());
    blst_p1_to_affine(&point, &sum);
    return true;
  };
  return {[=] { verify(all->batch, LUX_BLS_TAG_POP, all->batch.messages, kBlsMessageBytes, key); },
          [=] { all->batch.check(); }};
}

Workload aggregate(size_t count) {
  const auto all = std::make_shared<SignatureSum>(cpu().get(), count);
  return {[=] {
            blst_p2 sum;
            for (size_t i = 0; i < count; ++i) {
              blst_aggregate_in_g2(&sum, i == 0 ? nullptr : &sum,
                                   &all->batch.signatures.bytes[i * kBlsSignatureBytes]);
            }
            blst_p2_compress(all->sum.data(), &sum);
          },
          [=] { all->check(); }};
}

const Registered<Peer> registered{[](std::vector<Peer>& peers) {
  const auto add = [&](const std::string& op, size_t count, const std::function<Workload()>& prepare) {
    peers.push_back({"bls/" + op, count, "blst " LUX_BLST_VERSION, prepare});
  };
  constexpr size_t kCount = 1024;
  for (const size_t count : kPeerBlsCounts)
    add("verify/distinct", count, [=] { return verify_given(count); });
  for (const size_t count : kPeerAttestationCounts) {
    add("attestations/500_of_65536", count, [=] { return attestations(count); });
  }
  add("aggregate", kCount, [] { return aggregate(kCount); });
  add("add_keys/checked", kCount, [] { return check_keys(kCount, false); });
  add("add_keys/with_proofs", kCount, [] { return check_keys(kCount, true); });
}};

}  // namespace
}  // namespace lux::cli
