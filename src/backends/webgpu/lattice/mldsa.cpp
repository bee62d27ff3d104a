// ML-DSA verification: threads run the sponges of the keys and the challenges, a group finds each item's w1,
// and threads hash the message and w1.
#include "backends/webgpu/lattice/lattice.hpp"
#include "backends/webgpu/lattice/matrices.hpp"

namespace lux::webgpu::lattice {

using namespace math::mldsa;

struct DsaChunk {
  DeviceClaims claims;
  Work* work;
  Hash* key_hashes;
  Set set;
  LuxMldsaForm form;
  uint32_t key_count;

  uint32_t key_of(uint32_t item) const { return std::min(item, key_count - 1); }
};

// The keys' threads come first.
struct ReadKeyOrSignature : DsaChunk {
  void operator()(uint32_t i) const {
    Hasher hasher;
    if (i >= key_count) {
      read_signature(hasher, set, claims.signatures.at(i - key_count), work[i - key_count]);
    } else if (form != LUX_MLDSA_FORM_MU) {
      hash_key(hasher, set, claims.keys.at(i), key_hashes[i]);
    }
  }
};

struct FindHighBits : DsaChunk {
  static constexpr uint32_t kThreads = kWarp;

  const DsaRing::Scalar* matrices;

  void operator()(uint32_t i, uint32_t thread) const {
    const bool is_short = find_high_bits(set, claims.keys.at(i), claims.signatures.at(i),
                                         matrices + size_t{key_of(i)} * set.entries() * kDegree,
                                         group_vector<Machine<DsaRing>, kMostColumns + 1>(), work[i]);
    if (!is_short && thread == 0) work[i].well_formed = 0;
  }
};

// A Hasher that takes one round of its digest.
struct RoundHasher {
  using State = math::keccak::State<uint64_t>;

  const Round<State>& round;
  uint32_t item;

  template <class Sponge, class... Spans>
  void digest(Output output, const Spans&... parts) {
    auto message = math::joined(parts...);
    uint64_t index = round.first_block;
    message.skip(index * Sponge::kRateBytes);
    State state{};
    const auto absorb = [&] {
      Sponge::absorb_next(state, message, index);
      return ++index < Sponge::blocks(message.length());
    };
    if (round.advance(item, state, absorb)) output(state.data());
  }
};

struct FindMu : DsaChunk {
  Round<RoundHasher::State> round;

  void operator()(uint32_t i) const {
    if (form == LUX_MLDSA_FORM_MU) {
      work[i].mu = load<Hash>(round.message(i).data);
      return;
    }
    RoundHasher hasher{round, i};
    hash_message(hasher, key_hashes[key_of(i)], form == LUX_MLDSA_FORM_PURE, claims.context, round.message(i),
                 work[i]);
  }
};

struct CheckCommitment : DsaChunk {
  void operator()(uint32_t i) const {
    Hasher hasher;
    hash_commitment(hasher, set, bytes_in(work[i].mu).data, work[i]);
    claims.verdicts[i] = verdict(set, claims.signatures.at(i), work[i]) ? 1 : 0;
  }
};

void verify_mldsa(Device& device, const LuxClaims* claims) {
  const Set set = mldsa_set(*claims);
  const ItemPlan plan = plan_for<DsaRing>(device, set, claims->keys, sizeof(Work));
  run_claims_in_rounds(device, *claims, plan, [&](const DeviceClaims& items, const Messages& messages) {
    const auto count = static_cast<uint32_t>(items.count), keys = is_shared(claims->keys) ? 1 : count;
    const Scratch<Work> work(device, count);
    const Scratch<Hash> key_hashes(device, keys);
    const DsaChunk chunk{items, work.data(), key_hashes.data(), set, mldsa_form(*claims), keys};
    const auto matrices = sample_matrices<DsaRing, const uint8_t*>(device, set, items.keys, keys);
    for_each(device, keys + count, ReadKeyOrSignature{chunk}, 10 * kBlockCost);
    for_groups(device, count, FindHighBits{chunk, matrices.data()},
               kTransformCost * (2 * set.rows + set.columns));
    messages.in_rounds<RoundHasher::State>(math::Shake256::kRateBytes, [&](const auto& round, double cost) {
      for_each(device, count, FindMu{chunk, round}, cost);
    });
    for_each(device, count, CheckCommitment{chunk}, kBlockCost * set.rows);
  });
}

}  // namespace lux::webgpu::lattice
