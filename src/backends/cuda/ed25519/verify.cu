// Ed25519 and sr25519, with a thread to decode each point, and then one to check each equation.
#include <lux/gpu/plugin/ed25519.h>

#include "backends/cuda/ed25519/work.hpp"
#include "backends/cuda/runtime/thread_index.cuh"

namespace lux::cuda {
namespace edwards {
namespace {

constexpr size_t kPointThreads = 128;
constexpr size_t kMostThreads = 512;  // all that one multiprocessor has registers for

__global__ void __launch_bounds__(kPointThreads, 4)
    points_kernel(DeviceClaims claims, Rule rule, Work* work) {
  const size_t item = thread_index() / 2, which = thread_index() % 2;
  if (item >= claims.count) return;
  const auto bytes = point_bytes(claims, item, which);
  store_point(rule, bytes, power<kRootExponent>(radicand<F>(rule, bytes)), which, work[item]);
}

__global__ void __launch_bounds__(kMostThreads, 1)
    equations_kernel(size_t count, Rule rule, const GeneratorRow* __restrict__ generator, Work* all,
                     uint8_t* verdicts) {
  const size_t item = thread_index();
  Work& work = all[std::min(item, count - 1)];
  uint32_t valid = item < count ? work.valid() : 0;
  // The most, so that a warp keeps in step.
  const uint32_t places = __reduce_max_sync(UINT32_MAX, work.multipliers.places & valid);
  if (valid != 0) {
    fill_joint_table<F>(work.points, work.table);
    valid = counts_as_zero(rule, difference(generator, places, work));
  }
  if (item < count) verdicts[item] = valid & 1;
}

template <class Hash>
void verify(LuxQueue& queue, const LuxClaims& claims, Rule rule, const Hash& hash) {
  const GeneratorRow* generator = generator_rows(queue.device);
  const size_t multiprocessors = queue.device.properties().multiProcessorCount;
  const size_t threads = std::min(kMostThreads, round_up(divide_up(claims.count, multiprocessors), 128));
  const ItemPlan plan{
      .resident_items = multiprocessors * kMostThreads * 2, .host_items = 16384, .threads = 4};
  run_claims(queue, claims, plan, [&](const DeviceClaims& chunk, Stage& stage) {
    const Scratch<Work> work(stage.device(), stage.stream(), chunk.count);
    find_scalars(chunk, rule, hash, work.data(), stage.stream());
    points_kernel<<<divide_up(2 * chunk.count, kPointThreads), kPointThreads, 0, stage.stream()>>>(
        chunk, rule, work.data());
    equations_kernel<<<divide_up(chunk.count, threads), threads, 0, stage.stream()>>>(
        chunk.count, rule, generator, work.data(), chunk.verdicts);
  });
}

void verify_ed25519(LuxQueue& queue, const LuxClaims* claims) {
  verify(queue, *claims, ed25519_rule(*claims), Ed25519Hash{});
}

void verify_sr25519(LuxQueue& queue, const LuxClaims* claims) {
  verify(queue, *claims, Rule::kRistretto, Sr25519Hash({bytes_of(claims->context), claims->context.size}));
}

// As measured on an H100, and scaled by the number of multiprocessors. One thread hashes a whole message, and
// any chunk may have to wait for the longest.
double seconds(LuxQueue* queue, const LuxClaims* claims) {
  constexpr double kLatency = 480e-6, kItemOnOneSm = 3e-6, kByte = 50e-12, kByteAlone = 48e-9;
  const auto bytes = static_cast<double>(bytes_between(claims->messages, 0, claims->count));
  const double one_chunk = kLatency + kByteAlone * static_cast<double>(claims->messages.size);
  return std::max(one_chunk + kByte * bytes, one_chunk * staging_rounds(bytes)) +
         kItemOnOneSm * static_cast<double>(claims->count) / queue->device.properties().multiProcessorCount;
}

}  // namespace
}  // namespace edwards

extern constinit const LuxEd25519Ops ed25519_ops{
    .size = sizeof(LuxEd25519Ops),
    .ed25519 = {queue_entry<edwards::verify_ed25519>, edwards::seconds},
    .sr25519 = {queue_entry<edwards::verify_sr25519>, edwards::seconds},
};

}  // namespace lux::cuda
