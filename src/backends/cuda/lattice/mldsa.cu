// ML-DSA verification: threads run the sponges of the keys and the challenges, a warp finds each item's w1,
// and a thread hashes that.
#include "backends/cuda/lattice/lattice.hpp"
#include "backends/cuda/lattice/sponges.cuh"
#include "backends/lattice_steps.hpp"

namespace lux::cuda::lattice {
namespace {

using namespace math::mldsa;
using M = Machine<DsaRing>;

struct Chunk {
  Set set;
  LuxMldsaForm form;
  uint32_t count, key_count;
  DeviceClaims claims;
  Work* work;
  Hash* key_hashes;
  DsaRing::Scalar* matrices;

  __device__ uint32_t key_of(uint32_t item) const { return min(item, key_count - 1); }
};

__global__ void __launch_bounds__(kBlockThreads) mldsa_sponges(const Chunk chunk) {
  const Set& set = chunk.set;
  const DeviceClaims& claims = chunk.claims;
  ThreadHasher hasher;
  Tasks tasks;
  tasks.run(chunk.key_count, [&](uint32_t i) {
    if (chunk.form != LUX_MLDSA_FORM_MU) hash_key(hasher, set, claims.keys.at(i), chunk.key_hashes[i]);
  });
  tasks.run(chunk.count,
            [&](uint32_t i) { read_signature(hasher, set, claims.signatures.at(i), chunk.work[i]); });
  tasks.sample<DsaRing>(chunk.key_count, set.entries(), chunk.matrices,
                        [&](uint32_t i, uint32_t entry, const auto& sink) {
                          sample_matrix(hasher, set, claims.keys.at(i), entry, sink);
                        });
}

__global__ void __launch_bounds__(kBlockThreads) mldsa_high_bits(const Chunk chunk) {
  const uint32_t i = warp_item();
  if (i >= chunk.count) return;
  const DsaRing::Scalar* matrix = chunk.matrices + size_t{chunk.key_of(i)} * chunk.set.entries() * kDegree;
  const bool is_short = find_high_bits(chunk.set, chunk.claims.keys.at(i), chunk.claims.signatures.at(i),
                                       matrix, warp_vector<M>(chunk.set.columns + 1), chunk.work[i]);
  if (!is_short && thread_in_warp() == 0) chunk.work[i].well_formed = 0;
}

__global__ void __launch_bounds__(kBlockThreads) mldsa_verdicts(const Chunk chunk) {
  const DeviceClaims& claims = chunk.claims;
  ThreadHasher hasher;
  Tasks().run(chunk.count, [&](uint32_t i) {
    Work& work = chunk.work[i];
    math::ByteSpan mu = claims.messages[i];
    if (chunk.form != LUX_MLDSA_FORM_MU) {
      hash_message(hasher, chunk.key_hashes[chunk.key_of(i)], chunk.form == LUX_MLDSA_FORM_PURE,
                   claims.context, mu, work);
      mu = bytes_in(work.mu);
    }
    hash_commitment(hasher, chunk.set, mu.data, work);
    claims.verdicts[i] = verdict(chunk.set, claims.signatures.at(i), work);
  });
}

}  // namespace

void verify_mldsa(LuxQueue& queue, const LuxClaims* claims) {
  const Set set = mldsa_set(*claims);
  const bool one_key = is_shared(claims->keys);
  const size_t matrix_size = set.entries() * kDegree;
  const ItemPlan plan =
      plan_for(queue.device, *claims, sizeof(Work) + (one_key ? 0 : matrix_size * sizeof(DsaRing::Scalar)));
  run_claims(queue, *claims, plan, [&](const DeviceClaims& items, Stage& stage) {
    const auto count = static_cast<uint32_t>(items.count), keys = one_key ? 1 : count;
    const Scratch<Work> work(queue.device, stage.stream(), count);
    const Scratch<Hash> key_hashes(queue.device, stage.stream(), keys);
    const Scratch<DsaRing::Scalar> matrices(queue.device, stage.stream(), keys * matrix_size);
    const Chunk chunk{set,         mldsa_form(*claims), count,          keys, items,
                      work.data(), key_hashes.data(),   matrices.data()};
    const uint32_t sponge_blocks = blocks_of(keys) + blocks_of(count) + blocks_of(keys * set.entries());
    mldsa_sponges<<<sponge_blocks, kBlockThreads, 0, stage.stream()>>>(chunk);
    mldsa_high_bits<<<blocks_of(count * kWarp), kBlockThreads, vector_bytes<M>(set.columns + 1),
                      stage.stream()>>>(chunk);
    mldsa_verdicts<<<blocks_of(count), kBlockThreads, 0, stage.stream()>>>(chunk);
  });
}

}  // namespace lux::cuda::lattice
