// ML-KEM decapsulation: a group decrypts each item, threads run all its sponges, and a group encrypts it
// again. The groups wipe their workgroup memory.
#include "backends/webgpu/lattice/lattice.hpp"
#include "backends/webgpu/lattice/matrices.hpp"

namespace lux::webgpu::lattice {

using namespace math::mlkem;

struct KemChunk {
  DeviceItems keys, ciphertexts;
  Secrets* secrets;
  Set set;
  uint32_t count, key_count;

  Key key(uint32_t i) const { return {set, keys.at(i)}; }
  static auto vector() { return group_vector<Machine<KemRing>, kMostRank>(); }
};

struct Decrypt : KemChunk {
  static constexpr uint32_t kThreads = kWarp;

  void operator()(uint32_t i, uint32_t) const {
    decrypt(set, key(i), ciphertexts.at(i), vector(), secrets[i]);
    Warp::wipe();
  }
};

// A thread for each key, and then two for each item.
struct RunKemSponges : KemChunk {
  uint32_t* keys_from_bad;  // the most keys from a bad one to the batch's end
  uint32_t keys_left;       // the same from the chunk's first

  void operator()(uint32_t task) const {
    Hasher hasher;
    if (task < key_count) {
      Seed hash;
      hash_key(hasher, set, key(task), hash);
      if (!same_bytes(hash, key(task).hash)) atomic_max(keys_from_bad, keys_left - task);
    } else if (const uint32_t i = task - key_count; i < count) {
      hash_ciphertext(hasher, set, key(i), ciphertexts.at(i), secrets[i]);
    } else {
      hash_message(hasher, key(i - count), secrets[i - count]);
      sample_noise(hasher, set, secrets[i - count]);
    }
  }
};

struct Encrypt : KemChunk {
  static constexpr uint32_t kThreads = kWarp;

  const KemRing::Scalar* matrices;
  uint8_t* results;

  void operator()(uint32_t i, uint32_t thread) const {
    const KemRing::Scalar* matrix = matrices + size_t{std::min(i, key_count - 1)} * set.entries() * kDegree;
    const uint32_t rejected = rejection_mask(set, key(i), ciphertexts.at(i), matrix, vector(), secrets[i]);
    for (uint32_t word = 0; word < set.rank * kWords<Machine<KemRing>>; ++word) vector().at(0, word) = {};
    Warp::wipe();
    if (thread >= kSecretBytes / 4) return;
    uint32_t word = 0;
    for (uint32_t at = 0; at < 4; ++at)
      word |= uint32_t{secret_byte(secrets[i], rejected, 4 * thread + at)} << 8 * at;
    store_aligned<uint8_t>(results + (i * kSecretBytes + 4 * thread), word);
  }
};

void decapsulate_mlkem(Device& device, const LuxCapsules* capsules) {
  const Set set = set_of(capsules->set);
  const bool one_key = is_shared(capsules->keys);
  const size_t all_keys = one_key ? 1 : capsules->count;
  require(all_keys <= UINT32_MAX, "key_count is past 2^32");
  ItemPlan plan = plan_for<KemRing>(device, set, capsules->keys, sizeof(Secrets));
  plan.secret = true;

  const Scratch<uint32_t> keys_from_bad(device, 1);
  zero(device, keys_from_bad.data(), sizeof(uint32_t));
  const auto run = [&](const ItemChunk& items, Stage&) {
    const auto count = static_cast<uint32_t>(items.count), keys = one_key ? 1 : count;
    const auto keys_left = static_cast<uint32_t>(one_key ? 1 : all_keys - items.first);
    const SecretScratch<Secrets> secrets(device, count);
    const KemChunk chunk{items.inputs[0], items.inputs[1], secrets.data(), set, count, keys};
    const auto matrices = sample_matrices<KemRing, Key>(device, set, chunk.keys, keys);
    for_groups(device, count, Decrypt{chunk}, kTransformCost * (set.rank + 1));
    for_each(device, keys + 2 * count, RunKemSponges{chunk, keys_from_bad.data(), keys_left},
             kBlockCost * 3 * set.rank);
    for_groups(device, count, Encrypt{chunk, matrices.data(), items.outputs[0]},
               kTransformCost * (2 * set.rank + 1));
  };
  run_items(device, capsules->count, {capsules->keys, capsules->ciphertexts}, {capsules->secrets}, plan, run);

  uint32_t found = 0;
  copy(device, describe(&found, sizeof found, LUX_MEMORY_HOST), keys_from_bad.buffer());
  require_good_keys(found != 0 ? all_keys - found : kNoBadKey);
}

}  // namespace lux::webgpu::lattice
