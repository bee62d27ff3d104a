#include "conformance/hash/fixture.hpp"

namespace lux::test {
namespace {

constexpr LuxHash kHash = LUX_HASH_BLAKE3;

TEST_P(Hashes, EmptyBatchesAndMessagesNeedNoPointers) {
  ASSERT_OK(lux_gpu_keccak256_batch(gpu, nullptr, nullptr, nullptr, 0));
  ASSERT_OK(lux_blake3_hash(gpu, nullptr, nullptr, nullptr, 0));
  ASSERT_OK(lux_hash_batch(gpu, kHash, {}, {}, 0, {}, nullptr));
  ASSERT_OK(lux_hash_uniform(gpu, kHash, {}, 64, 0, {}, nullptr));
  const Messages empties(Lengths(20, 0));
  ASSERT_EQ(empties.data.data(), nullptr);
  EXPECT_TRUE(right(kHash, empties, hash_by_lengths(kHash, empties)));
}

TEST_P(Hashes, BadLengthsAreRefused) {
  const Bytes inputs(8), before(3 * LUX_HASH_BYTES, 7);
  Bytes outputs = before;
  const size_t fine[] = {1, 2, 3}, wrapping[] = {SIZE_MAX, 2, 3}, huge[] = {SIZE_MAX / 2, 2, 3};
  const size_t equal[] = {SIZE_MAX / 2 + 1, SIZE_MAX / 2 + 1};
  for (const auto& [call, name] : {std::pair{&lux_gpu_keccak256_batch, "lux_gpu_keccak256_batch"},
                                   {&lux_blake3_hash, "lux_blake3_hash"}}) {
    EXPECT_TRUE(refused(call(nullptr, inputs.data(), outputs.data(), fine, 3), name, "gpu"));
    EXPECT_TRUE(refused(call(gpu, nullptr, outputs.data(), fine, 3), name, "inputs"));
    EXPECT_TRUE(refused(call(gpu, inputs.data(), nullptr, fine, 3), name, "outputs"));
    EXPECT_TRUE(refused(call(gpu, inputs.data(), outputs.data(), nullptr, 3), name, "input_lens"));
    EXPECT_TRUE(refused(call(gpu, inputs.data(), outputs.data(), wrapping, 3), name, "input_lens"));
    EXPECT_TRUE(refused(call(gpu, inputs.data(), outputs.data(), huge, 3), name, "input_lens"));
    EXPECT_TRUE(refused(call(gpu, inputs.data(), outputs.data(), equal, 2), name, "input_lens"));
    EXPECT_TRUE(refused(call(gpu, inputs.data(), outputs.data(), fine, SIZE_MAX / 8), name, "num_"));
  }
  EXPECT_EQ(outputs, before);
}

TEST_P(Hashes, BadOffsetsAreRefused) {
  const Messages messages(mixed_lengths(1000, 8));
  const Bytes before(messages.count() * LUX_HASH_BYTES, 7);
  for (const LuxMemory memory : {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE}) {
    const LuxBuffer data = copy_to(memory, messages.data_buffer()),
                    digests = upload(memory, before.data(), before.size());
    const auto with = [&](size_t index, uint64_t value) {
      std::vector<uint64_t> changed = messages.offsets;
      changed[index] = value;
      const LuxBuffer offsets = upload(memory, changed.data(), changed.size() * sizeof(uint64_t));
      return lux_hash_batch(gpu, kHash, data, offsets, messages.count(), digests, nullptr);
    };
    EXPECT_TRUE(refused(with(0, UINT64_MAX), "lux_hash_batch", "offsets[1]"));
    EXPECT_TRUE(refused(with(600, 0), "lux_hash_batch", "offsets[600]"));
    EXPECT_TRUE(refused(with(600, uint64_t{1} << 40), "lux_hash_batch", "offsets[601]"));
    EXPECT_TRUE(refused(with(1000, 0), "lux_hash_batch", "offsets[1000]"));
    EXPECT_TRUE(refused(with(1000, data.size + 1), "lux_hash_batch", "offsets end"));
    EXPECT_TRUE(refused(with(1000, UINT64_MAX), "lux_hash_batch", "offsets end"));
    EXPECT_EQ(download(digests), before);
  }
}

TEST_P(Hashes, BadBuffersAreRefused) {
  const Messages messages({10, 20, 30});
  const Bytes before(3 * LUX_HASH_BYTES, 7);
  const LuxBuffer data = messages.data_buffer(), offsets = messages.offsets_buffer();
  const LuxBuffer digests = upload(LUX_MEMORY_HOST, before.data(), before.size());
  const auto shorter = [](const LuxBuffer& buffer) { return lux_buffer_slice(buffer, 0, buffer.size - 1); };
  const auto batch_refuses = [&](const char* name, LuxBuffer in, LuxBuffer starts, size_t count,
                                 LuxBuffer out) {
    return refused(lux_hash_batch(gpu, kHash, in, starts, count, out, nullptr), "lux_hash_batch", name);
  };
  EXPECT_TRUE(batch_refuses("data", shorter(data), offsets, 3, digests));
  EXPECT_TRUE(batch_refuses("data", lux_host_buffer(nullptr, 60), offsets, 3, digests));
  EXPECT_TRUE(batch_refuses("offsets", data, shorter(offsets), 3, digests));
  EXPECT_TRUE(batch_refuses("offsets", data, {}, 3, digests));
  EXPECT_TRUE(batch_refuses("offsets", data, lux_buffer_slice(offsets, 4, 24), 2, digests));
  EXPECT_TRUE(batch_refuses("offsets", data, copy_to(LUX_MEMORY_DEVICE, offsets), 3, digests));
  EXPECT_TRUE(batch_refuses("offsets", copy_to(LUX_MEMORY_DEVICE, data), offsets, 3, digests));
  EXPECT_TRUE(batch_refuses("digests", data, offsets, 3, shorter(digests)));
  EXPECT_TRUE(batch_refuses("count", data, offsets, SIZE_MAX, digests));

  const auto uniform_refuses = [&](const char* name, LuxHash hash, size_t length, LuxBuffer out) {
    return refused(lux_hash_uniform(gpu, hash, data, length, 3, out, nullptr), "lux_hash_uniform", name);
  };
  EXPECT_TRUE(uniform_refuses("hash", static_cast<LuxHash>(3), 20, digests));
  EXPECT_TRUE(uniform_refuses("hash", static_cast<LuxHash>(-1), 20, digests));
  EXPECT_TRUE(uniform_refuses("data", kHash, 21, digests));
  EXPECT_TRUE(uniform_refuses("length", kHash, SIZE_MAX / 3 + 1, digests));
  EXPECT_TRUE(uniform_refuses("digests", kHash, 20, {}));
  EXPECT_EQ(download(digests), before);
}

}  // namespace
}  // namespace lux::test
