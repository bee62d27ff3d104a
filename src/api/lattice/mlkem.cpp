#include <lux/gpu/plugin/lattice.h>
#include <lux/gpu/signature/post_quantum.h>

#include "api/items.hpp"

using namespace lux;
using namespace lux::core;

namespace {

// Runs checked capsules. Any failure from here on zeroes the secrets.
void decapsulate(LuxGPU* gpu, LuxStream* stream, const LuxCapsules& capsules) {
  const LuxItems& secrets = capsules.secrets;
  try {
    const Route where =
        route(gpu, stream, LUX_OP_MLKEM, {capsules.keys.data, capsules.ciphertexts.data, secrets.data},
              [&](const Route& candidate) {
                return candidate.table.lattice->mlkem_seconds(candidate.handle(), &capsules);
              });
    check(where.table.lattice->mlkem_decapsulate(where.handle(), &capsules));
  } catch (...) {
    clear_verdicts(gpu, stream, secrets.data, capsules.count, secrets.size);
    throw;
  }
}

}  // namespace

size_t lux_mlkem_key_bytes(LuxMlkemSet set) {
  return set == LUX_MLKEM_512 ? 1632 : set == LUX_MLKEM_768 ? 2400 : set == LUX_MLKEM_1024 ? 3168 : 0;
}

size_t lux_mlkem_ciphertext_bytes(LuxMlkemSet set) {
  return set == LUX_MLKEM_512 ? 768 : set == LUX_MLKEM_768 ? 1088 : set == LUX_MLKEM_1024 ? 1568 : 0;
}

LuxError lux_mlkem_decapsulate(LuxGPU* gpu, LuxMlkemSet set, LuxBuffer keys, size_t key_count,
                               LuxBuffer ciphertexts, size_t count, LuxBuffer secrets, LuxStream* stream) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    require(lux_mlkem_key_bytes(set) != 0, "set ", set, " is not a LuxMlkemSet");
    if (count == 0) return;
    const LuxCapsules capsules{
        count, checked_keys(queue, keys, key_count, count, lux_mlkem_key_bytes(set), "keys"),
        checked_items(queue, ciphertexts, count, lux_mlkem_ciphertext_bytes(set), "ciphertexts"),
        static_cast<uint32_t>(set), checked_items(queue, secrets, count, LUX_MLKEM_SECRET_BYTES, "secrets")};
    require(!overlap(capsules.secrets.data, capsules.keys.data) &&
                !overlap(capsules.secrets.data, capsules.ciphertexts.data),
            "secrets overlaps keys or ciphertexts");
    decapsulate(gpu, stream, capsules);
  });
}

LuxError lux_gpu_mlkem_decapsulate_batch(LuxGPU* gpu, const uint8_t* const* secret_keys,
                                         const uint8_t* const* ciphertexts, uint8_t** shared_secrets,
                                         size_t count) {
  return guard(__func__, [&] {
    not_null(gpu, "gpu");
    if (count == 0) return;
    const LuxItems keys =
        present_items(secret_keys, count, lux_mlkem_key_bytes(LUX_MLKEM_768), "secret_keys");
    const LuxItems texts =
        present_items(ciphertexts, count, lux_mlkem_ciphertext_bytes(LUX_MLKEM_768), "ciphertexts");
    write_last(present_items(shared_secrets, count, LUX_MLKEM_SECRET_BYTES, "shared_secrets"), count,
               Results::kSecret, [&](const LuxItems& secrets) {
                 decapsulate(gpu, nullptr, {count, keys, texts, LUX_MLKEM_768, secrets});
               });
  });
}
