// SLH-DSA with a group of signatures to each block. While one warp climbs the group's trees, the
// multiprocessor's other blocks keep it busy.
#define LUX_SMALL_CODE

#include "backends/cuda/hash/word.cuh"
#include "backends/cuda/runtime/items.hpp"
#include "backends/slhdsa_crew.hpp"
#include "backends/slhdsa_variant.hpp"
#include "math/slhdsa/sha2.hpp"
#include "math/slhdsa/shake.hpp"

namespace lux::cuda {
namespace {

using namespace math::slhdsa;
using slhdsa::BlockCrew, slhdsa::group_size, slhdsa::Turn;

constexpr uint32_t kThreads = 128, kBlocksPerSm = 4, kMostWalks = 32;

struct ThreadBlock {
  template <class T>
  using Word = DeviceWord<T>;

  static __device__ __forceinline__ uint32_t thread() { return threadIdx.x; }
  static __device__ __forceinline__ uint32_t threads() { return blockDim.x; }
  static __device__ __forceinline__ void wait() { __syncthreads(); }
  static __device__ __forceinline__ uint32_t add(uint32_t* to, uint32_t value) {
    return atomicAdd(to, value);
  }

  // A warp at a time.
  static __device__ __forceinline__ Turn take(uint32_t* taken, uint32_t) {
    constexpr uint32_t kWarp = 32;
    const uint32_t lane = threadIdx.x % kWarp;
    return {__shfl_sync(~0U, lane == 0 ? atomicAdd(taken, kWarp) : 0, 0), lane};
  }
};

template <class Suite>
__global__ void __launch_bounds__(kThreads, kBlocksPerSm)
    slhdsa_kernel(DeviceClaims claims, SlhdsaVariant variant, uint32_t group) {
  using Crew = BlockCrew<Suite, kMostWalks, ThreadBlock>;
  __shared__ Crew crew;
  __shared__ Walk<Suite> walks[kMostWalks];
  const size_t first = size_t{blockIdx.x} * group;
  const uint32_t count = min(size_t{group}, claims.count - first);
  crew.each(count, [&](uint32_t i) {
    walks[i].template start<typename Crew::Word>(variant.shape, claims.keys.at(first + i), variant.pure,
                                                 claims.context, claims.messages[first + i],
                                                 claims.signatures.at(first + i));
  });
  climb_all(crew, variant.shape, walks, count);
  crew.each(count, [&](uint32_t i) {
    claims.verdicts[first + i] = walks[i].ends_at_root_of(claims.keys.at(first + i)) ? 1 : 0;
  });
}

void verify(LuxQueue& queue, const LuxClaims* claims) {
  const SlhdsaVariant variant(claims->variant);
  const auto kernel = variant.sha2 ? slhdsa_kernel<Sha2> : slhdsa_kernel<Shake>;
  const ItemPlan plan{.resident_items = size_t{1} << 30, .host_items = size_t{1} << 16};
  run_claims(queue, *claims, plan, [&](const DeviceClaims& chunk, Stage& stage) {
    const uint32_t group = group_size(std::min(claims->count, chunk.count * plan.threads),
                                      size_t{2} * queue.device.properties().multiProcessorCount, kMostWalks);
    kernel<<<divide_up(chunk.count, group), kThreads, 0, stage.stream()>>>(chunk, variant, group);
  });
}

// As measured on an H100, and scaled by the number of multiprocessors.
double seconds(LuxQueue* queue, const LuxClaims* claims) {
  const SlhdsaVariant variant(claims->variant);
  // For one warp, of which a multiprocessor runs four at once. A message's block also waits for its loads.
  const double node_block = variant.sha2 ? 1.7e-6 : 5e-6, message_block = variant.sha2 ? 3.3e-6 : 6e-6;
  const auto hashing = [&](size_t bytes) { return message_block * variant.blocks_of(bytes); };
  const size_t count = claims->count, message_bytes = bytes_between(claims->messages, 0, count);
  const double climb = node_block * variant.shape.layers * (22.0 + variant.shape.tree_height);
  const double all =
      node_block * variant.shape.blocks() * static_cast<double>(count) + hashing(message_bytes);
  const double rounds = staging_rounds(static_cast<double>(message_bytes + count * claims->signatures.size));
  return std::max(climb + hashing(claims->messages.size), rounds * (climb + hashing(message_bytes / count))) +
         all / (kThreads * queue->device.properties().multiProcessorCount);
}

}  // namespace

extern constinit const LuxSlhdsaOps slhdsa_ops{.size = sizeof(LuxSlhdsaOps),
                                               .verifier = {queue_entry<verify>, seconds}};

}  // namespace lux::cuda
