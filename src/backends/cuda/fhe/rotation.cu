// Resident bootstrap keys: which shapes there are kernels for, and which kernel takes which ciphertexts.
#include "backends/cuda/fhe/rotation.cuh"

#include <vector>

#include "backends/cuda/runtime/memory.hpp"

namespace lux::cuda {
namespace {

using namespace rotation;

struct DeviceRoots : Roots {
  explicit DeviceRoots(Device&) {
    std::vector<Point> all(kOrder);
    for (size_t k = 0; k < all.size(); ++k) all[k] = math::fhe::unit_root(k, kOrder);
    for (size_t k = 0; k < std::size(first); ++k) first[k] = all[k * kOrder / 64];
    table = static_cast<const Point*>(upload_table(all.data(), all.size() * sizeof(Point)));
  }
};

Job job_of(Device& device, const LuxRotationKey& key) {
  return {.roots = device.shared<DeviceRoots>(),
          .key = static_cast<const Point*>(key.data.data),
          .rotations = nullptr,
          .accumulators = nullptr,
          .count = 1,
          .n = key.n,
          .N = key.N,
          .levels = key.levels,
          .base_log = key.base_log,
          .limbs = key.exact ? math::fhe::exact_limbs(key.N, kColumns * key.levels, key.base_log)
                             : math::fhe::kWholeWords};
}

void plan(LuxQueue& queue, LuxRotationKey* key) {
  constexpr uint32_t kMostSteps = 1 << 20, kMostDigitBits = 32;
  key->data.size = 0;
  if (key->k != 1 || (key->N != 1024 && key->N != 2048) || key->n > kMostSteps ||
      key->base_log > kMostDigitBits)
    return;
  const Job job = job_of(queue.device, *key);
  if (job.limbs.count == 0 || BatchPlan(queue.device, job).crews == 0) return;
  key->data.size = size_t{job.n} * (job.N / 2 / kSlicePoints) * job.slice_size() * sizeof(Point);
}

void fill(LuxQueue& queue, const LuxRotationKey* key, LuxBuffer words) {
  transform_key(queue, job_of(queue.device, *key), static_cast<const uint64_t*>(words.data),
                static_cast<Point*>(key->data.data));
}

void rotate(LuxQueue& queue, const LuxRotationKey* key, LuxBuffer rotations, LuxBuffer accumulators,
            size_t count) {
  Job job = job_of(queue.device, *key);
  const auto part = [&](size_t first, size_t size) -> const Job& {
    job.rotations = static_cast<const uint32_t*>(rotations.data) + first * job.n;
    job.accumulators = static_cast<uint64_t*>(accumulators.data) + first * kColumns * job.N;
    job.count = static_cast<uint32_t>(size);
    return job;
  };
  const BatchPlan batch(queue.device, job);
  const size_t rest = count % batch.wave(queue.device), whole = count - rest;
  if (whole != 0) rotate_batch(queue, part(0, whole), batch);
  if (rest == 0) return;
  // On an H100, so many rounds of clusters end before one round of the batch kernel does.
  const size_t rounds = key->exact ? 4 : job.levels > 1 ? 2 : 1;
  if (rest <= rounds * resident_clusters(queue.device, job))
    return rotate_on_clusters(queue, part(whole, rest));
  rotate_batch(queue, part(whole, rest), batch);
}

}  // namespace

extern constinit const LuxRotationOps rotation_ops{
    .plan = queue_entry<plan>, .fill = queue_entry<fill>, .rotate = queue_entry<rotate>};

}  // namespace lux::cuda
