// Where ecrecover's buffers may lie, and what it refuses.
#include <thread>

#include "fixture.hpp"
#include "support/small_stack.hpp"

namespace lux::test {
namespace {

constexpr uint8_t kGuard = 0xA5;

// `items` one byte into a larger buffer.
template <class T>
Bytes between_guards(const std::vector<T>& items) {
  const auto* first = reinterpret_cast<const uint8_t*>(items.data());
  Bytes bytes(first, first + buffer_of(items).size);
  bytes.insert(bytes.begin(), kGuard);
  bytes.push_back(kGuard);
  return bytes;
}

LuxBuffer inside(LuxBuffer buffer) { return lux_buffer_slice(buffer, 1, buffer.size - 1); }

TEST_P(Ecrecover, EveryMixOfUnalignedMemory) {
  constexpr LuxMemory kMemories[] = {LUX_MEMORY_HOST, LUX_MEMORY_PINNED, LUX_MEMORY_DEVICE};
  const Inputs inputs = mixed_inputs(backend() == LUX_BACKEND_CPU ? 77 : 40'001);
  const Recovered expected = reference(inputs, 0);
  const Bytes signatures = between_guards(inputs), addresses = between_guards(expected.addresses);
  const Bytes keys = between_guards(expected.keys), guards(keys.size(), kGuard);
  LuxStream* stream = lux_stream_create(gpu);
  for (const LuxMemory from : kMemories) {
    for (const LuxMemory to : kMemories) {
      const LuxBuffer in = upload(from, signatures.data(), signatures.size());
      const LuxBuffer out = upload(to, guards.data(), addresses.size());
      const LuxBuffer out_keys = upload(from, guards.data(), keys.size());
      ASSERT_OK(lux_ecrecover(gpu, inside(in), inputs.size(), 0, inside(out), inside(out_keys), stream));
      EXPECT_TRUE(download(out, stream) == addresses) << from << " to " << to;
      EXPECT_TRUE(download(out_keys, stream) == keys) << from << " to " << to;
    }
  }
  lux_stream_destroy(stream);
}

TEST_P(Ecrecover, AnEmptyBatchNeedsNoBuffers) {
  ASSERT_OK(lux_gpu_ecrecover_batch(gpu, nullptr, nullptr, 0));
  ASSERT_OK(lux_ecrecover(gpu, {}, 0, 0, {}, {}, nullptr));
}

TEST_P(Ecrecover, ARefusedCallClearsItsVerdictsAndNothingElse) {
  const Inputs inputs = mixed_inputs(3);
  const LuxBuffer in = buffer_of(inputs);
  const Bytes ones(3 * LUX_ECRECOVER_KEY_BYTES, 1), zeros(3 * sizeof(LuxEcrecoverOutput));
  for (const LuxMemory memory : {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE}) {
    const auto expect_refused = [&](LuxGPU* context, LuxBuffer signatures, uint32_t flags, size_t key_bytes,
                                    const char* argument) {
      const LuxBuffer out = upload(memory, ones.data(), zeros.size()),
                      keys = upload(memory, ones.data(), key_bytes);
      EXPECT_TRUE(refused(lux_ecrecover(context, signatures, 3, flags, out, keys, nullptr), "lux_ecrecover",
                          argument));
      EXPECT_EQ(download(out), zeros) << argument;
      EXPECT_EQ(download(keys), Bytes(key_bytes, 1)) << argument;
    };
    expect_refused(nullptr, in, 0, ones.size(), "gpu");
    expect_refused(gpu, {}, 0, ones.size(), "signatures");
    expect_refused(gpu, lux_buffer_slice(in, 0, in.size - 1), 0, ones.size(), "signatures");
    expect_refused(gpu, in, 2, ones.size(), "flags");
    expect_refused(gpu, in, 0, ones.size() - 1, "public_keys");
  }
}

TEST_P(Ecrecover, UnusableVerdictsAreLeftAlone) {
  const Inputs inputs = mixed_inputs(2);
  LuxEcrecoverOutput output{{}, 1, {}};
  const char* const call = "lux_gpu_ecrecover_batch";
  EXPECT_TRUE(refused(lux_gpu_ecrecover_batch(gpu, inputs.data(), nullptr, 1), call, "addresses"));
  for (const size_t count : {SIZE_MAX, SIZE_MAX / 128 + 1}) {
    EXPECT_TRUE(refused(lux_gpu_ecrecover_batch(gpu, inputs.data(), &output, count), call, "num_signatures"));
  }
  EXPECT_TRUE(refused(
      lux_ecrecover(gpu, buffer_of(inputs), 2, 0, lux_host_buffer(&output, sizeof output), {}, nullptr),
      "lux_ecrecover", "addresses"));
  EXPECT_EQ(output.valid, 1);
  EXPECT_TRUE(refused(lux_ecrecover(gpu, buffer_of(inputs), 2, 0, buffer_of(inputs), {}, nullptr),
                      "lux_ecrecover", "overlaps"));
}

TEST_P(Ecrecover, ManyThreadsShareOneContext) {
  const Inputs inputs = mixed_inputs(200);
  const Recovered expected = reference(inputs, 0);
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) thread = std::jthread([&] { expect_results(inputs, 0, expected); });
}

TEST_P(Ecrecover, AStackOf128KiBIsEnough) {
  const Inputs inputs = mixed_inputs(1000);
  const Recovered expected = reference(inputs, 0);
  run_on_small_stack([&] { expect_results(inputs, 0, expected); });
}

}  // namespace
}  // namespace lux::test
