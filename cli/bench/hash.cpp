#include "bench/hash.hpp"

namespace lux::cli {
namespace {

LuxBuffer describe(const std::vector<uint8_t>& bytes) { return lux_host_buffer(bytes.data(), bytes.size()); }

// The expected digests come from the CPU, one message to a call, which uses no lanes.
std::shared_ptr<HashBatch> make_batch(LuxHash hash, size_t length, size_t count) {
  const std::shared_ptr<LuxGPU> cpu(lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy);
  return std::make_shared<HashBatch>(
      length, count, [&](const uint8_t* message, size_t size, uint8_t* digest) {
        check(cpu.get(), lux_hash_uniform(cpu.get(), hash, lux_host_buffer(message, size), size, 1,
                                          lux_host_buffer(digest, LUX_HASH_BYTES), nullptr));
      });
}

Workload on_host(LuxGPU* gpu, LuxHash hash, size_t length, size_t count) {
  const auto batch = make_batch(hash, length, count);
  const auto verify = [batch] { batch->check(); };
  if (hash == LUX_HASH_SHA256) {  // lux/gpu.h has no call for it.
    return {[=, data = describe(batch->data), digests = describe(batch->digests)] {
              check(gpu, lux_hash_uniform(gpu, hash, data, length, count, digests, nullptr));
            },
            verify};
  }
  const auto call = hash == LUX_HASH_BLAKE3 ? lux_blake3_hash : lux_gpu_keccak256_batch;
  return {[=, lengths = std::vector<size_t>(count, length)] {
            check(gpu, call(gpu, batch->data.data(), batch->digests.data(), lengths.data(), count));
          },
          verify};
}

Workload on_device(LuxGPU* gpu, LuxHash hash, size_t length, size_t count) {
  const auto batch = make_batch(hash, length, count);
  const Buffer data = upload(gpu, batch->data.data(), batch->data.size());
  const Buffer digests = allocate(gpu, LUX_MEMORY_DEVICE, batch->digests.size());
  return {[=] {
            check(gpu, lux_hash_uniform(gpu, hash, *data, length, count, *digests, nullptr));
            check(gpu, lux_gpu_sync(gpu));
          },
          [=] {
            check(gpu, lux_buffer_copy(gpu, describe(batch->digests), *digests, nullptr));
            batch->check();
            check(gpu, lux_buffer_copy(gpu, *digests, describe(batch->digests), nullptr));
          }};
}

void add_cases(std::vector<Case>& cases, const std::string& name, LuxHash hash) {
  const auto add = [&](HashShape shape, size_t count, Where where, bool resident) {
    const bool by_item = shape.length == kShortMessages.length;
    cases.push_back(
        {name + "/" + shape.name, count, resident ? "general" : "c",
         static_cast<double>(by_item ? count : count * shape.length), by_item ? "items" : "B", where,
         [=](LuxGPU* gpu) { return (resident ? on_device : on_host)(gpu, hash, shape.length, count); }});
  };
  for (const size_t count : kPeerHashCounts) {
    add(kShortMessages, count, Where::kCpu, false);
    add(kLongMessages, count, Where::kCpu, false);
  }
  add(kLongMessages, size_t{1} << 16, Where::kCpu, false);
  add(kShortMessages, size_t{1} << 22, Where::kGpu, false);
  add(kLongMessages, size_t{1} << 20, Where::kGpu, false);
  add(kShortMessages, size_t{1} << 22, Where::kGpu, true);
  add(kLongMessages, size_t{1} << 20, Where::kGpu, true);
  if (hash != LUX_HASH_BLAKE3) return;
  add({"1MiB", size_t{1} << 20}, 1, Where::kCpu, false);
  add({"256MiB", size_t{256} << 20}, 1, Where::kGpu, true);
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  add_cases(cases, "keccak256", LUX_HASH_KECCAK256);
  add_cases(cases, "blake3", LUX_HASH_BLAKE3);
  add_cases(cases, "sha256", LUX_HASH_SHA256);
}};

}  // namespace
}  // namespace lux::cli
