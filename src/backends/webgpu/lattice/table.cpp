#include "backends/lattice_steps.hpp"
#include "backends/webgpu/lattice/lattice.hpp"
#include "backends/webgpu/runtime/rounds.hpp"

namespace lux::webgpu {
namespace {

// An item's sponges and transforms run side by side, in about this many threads.
constexpr double kItemThreads = 4;

double seconds(const LuxQueue& queue, const LatticeEffort& effort, size_t count) {
  constexpr double kTransformedByteCost = 32 * lattice::kTransformCost / 768;
  const double threads = kItemThreads * static_cast<double>(count);
  const double cost = kBlockCost * effort.permutations + kTransformedByteCost * effort.transformed_bytes;
  return expected_seconds(queue, effort.input_bytes, threads, cost / threads, 5);
}

double mldsa_seconds(LuxQueue* queue, const LuxClaims* claims) {
  return seconds(*queue, effort_of(*claims), claims->count) +
         hashing_seconds(*queue, bytes_between(claims->messages, 0, claims->count), claims->messages.size);
}

double mlkem_seconds(LuxQueue* queue, const LuxCapsules* capsules) {
  return seconds(*queue, effort_of(*capsules), capsules->count);
}

}  // namespace

extern const LuxLatticeOps lattice_ops{
    .size = sizeof(LuxLatticeOps),
    .mldsa = {queue_entry<lattice::verify_mldsa>, mldsa_seconds},
    .mlkem_decapsulate = queue_entry<lattice::decapsulate_mlkem>,
    .mlkem_seconds = mlkem_seconds,
};

}  // namespace lux::webgpu
