#include <thread>

#include "support/target.hpp"

namespace lux::test {
namespace {

class Buffers : public OnTarget {
 protected:
  LuxMemoryUsage usage() {
    LuxMemoryUsage now{};
    EXPECT_EQ(lux_gpu_sync(gpu), LUX_OK) << message();
    EXPECT_EQ(lux_gpu_memory_usage(gpu, &now), LUX_OK) << message();
    return now;
  }
};
LUX_ON_EVERY_TARGET(Buffers);

constexpr LuxMemory kMemories[] = {LUX_MEMORY_HOST, LUX_MEMORY_PINNED, LUX_MEMORY_DEVICE};

TEST_P(Buffers, CopyBetweenAllKindsAndTouchNothingElse) {
  Random random(1);
  for (const size_t size : {size_t{1}, size_t{4099}, (size_t{9} << 20) + 7}) {
    const Bytes data = random_bytes(random, size + 1), guards(size + 6, 0xA5);
    Bytes expected = guards;
    std::copy(data.begin() + 1, data.end(), expected.begin() + 3);
    for (const LuxMemory from : kMemories) {
      for (const LuxMemory to : kMemories) {
        const LuxBuffer source = upload(from, data.data(), data.size());
        const LuxBuffer destination = upload(to, guards.data(), guards.size());
        ASSERT_OK(lux_buffer_copy(gpu, lux_buffer_slice(destination, 3, size + 3),
                                  lux_buffer_slice(source, 1, size), nullptr));
        EXPECT_TRUE(download(destination) == expected) << size << " bytes from " << from << " to " << to;
      }
    }
  }
}

TEST_P(Buffers, BadArgumentsAreRefused) {
  const LuxBuffer small = allocate(LUX_MEMORY_DEVICE, 16), large = allocate(LUX_MEMORY_DEVICE, 64);
  const auto copy_refused = [&](LuxBuffer destination, LuxBuffer source, const char* argument) {
    return refused(lux_buffer_copy(gpu, destination, source, nullptr), "lux_buffer_copy", argument);
  };
  Bytes host(16);
  EXPECT_TRUE(copy_refused(small, large, "destination"));
  EXPECT_TRUE(copy_refused(large, lux_buffer_slice(small, 9, 8), "source"));
  EXPECT_TRUE(copy_refused(large, lux_buffer_slice(small, SIZE_MAX, 2), "source"));
  EXPECT_TRUE(copy_refused(large, lux_buffer_slice(large, 1, 32), "overlaps"));
  EXPECT_TRUE(copy_refused(small, lux_host_buffer(nullptr, 4), "source"));
  EXPECT_TRUE(copy_refused(small, lux_device_buffer(host.data(), host.size()), "source"));
  EXPECT_TRUE(copy_refused({host.data(), host.size(), static_cast<LuxMemory>(7), false, nullptr}, small,
                           "destination"));
  ASSERT_OK(lux_buffer_copy(gpu, {}, {}, nullptr));

  LuxBuffer untouched = small;
  EXPECT_TRUE(refused(lux_buffer_alloc(gpu, static_cast<LuxMemory>(-1), 8, &untouched), "lux_buffer_alloc",
                      "memory"));
  EXPECT_TRUE(
      refused(lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, SIZE_MAX, &untouched), "lux_buffer_alloc", "size"));
  EXPECT_TRUE(refused(lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, 8, nullptr), "lux_buffer_alloc", "buffer"));
  EXPECT_EQ(untouched.data, small.data);
  lux_buffer_free(nullptr);
}

TEST_P(Buffers, AfterRunningOutOfMemoryTheNextCallWorks) {
  LuxDeviceInfo info{};
  ASSERT_OK(lux_gpu_device_info(gpu, &info));
  // A host may promise more memory than it has, but not more than it can address.
  const size_t too_much = backend() == LUX_BACKEND_CUDA ? info.memory_total : size_t{1} << 60;
  for (const size_t size : {too_much, 2 * too_much}) {
    LuxBuffer buffer{};
    EXPECT_EQ(lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, size, &buffer), LUX_ERROR_OUT_OF_MEMORY);
    EXPECT_EQ(buffer.data, nullptr);
    const Bytes data{1, 2, 3};
    EXPECT_EQ(download(upload(LUX_MEMORY_DEVICE, data.data(), data.size())), data);
  }
}

TEST_P(Buffers, FreedMemoryIsCachedUpToTheLimit) {
  constexpr size_t kBlock = size_t{64} << 20;
  const LuxMemoryUsage before = usage();
  ASSERT_OK(lux_gpu_set_cache_limit(gpu, 3 * kBlock));
  std::vector<LuxBuffer> blocks(8);
  for (LuxBuffer& block : blocks) ASSERT_OK(lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, kBlock, &block));
  EXPECT_EQ(usage().in_use, before.in_use + blocks.size() * kBlock);
  for (LuxBuffer& block : blocks) lux_buffer_free(&block);
  LuxMemoryUsage at_once{};
  ASSERT_OK(lux_gpu_memory_usage(gpu, &at_once));
  EXPECT_LE(at_once.cached, 3 * kBlock) << "with no wait after the last free";
  EXPECT_EQ(usage().in_use, before.in_use);
  EXPECT_GE(usage().cached, kBlock);
  EXPECT_LE(usage().cached, 3 * kBlock);
  ASSERT_OK(lux_gpu_set_cache_limit(gpu, 0));
  EXPECT_LT(usage().cached, kBlock) << "only the free part of blocks in use may stay";
  ASSERT_OK(lux_gpu_set_cache_limit(gpu, before.cache_limit));
}

TEST_P(Buffers, FreeingASliceFreesNothing) {
  const Bytes data{1, 2, 3};
  const LuxBuffer whole = upload(LUX_MEMORY_DEVICE, data.data(), data.size());
  const uint64_t in_use = usage().in_use;
  LuxBuffer part = lux_buffer_slice(whole, 0, whole.size);
  lux_buffer_free(&part);
  EXPECT_EQ(usage().in_use, in_use);
  EXPECT_EQ(download(whole), data);
}

TEST_P(Buffers, TheyOutliveTheirContext) {
  LuxGPU* other = lux_gpu_create_with_backend(backend());
  const Bytes data{4, 5, 6};
  LuxBuffer buffer{};
  ASSERT_OK(lux_buffer_alloc(other, LUX_MEMORY_DEVICE, data.size(), &buffer));
  ASSERT_OK(lux_buffer_copy(other, buffer, lux_host_buffer(data.data(), data.size()), nullptr));
  lux_gpu_destroy(other);
  EXPECT_EQ(download(buffer), data);
  lux_buffer_free(&buffer);
  EXPECT_EQ(buffer.data, nullptr);
}

TEST_P(Buffers, MoreThreadsThanStagingSlotsShareOneContext) {
  std::vector<std::jthread> threads(40);
  for (size_t value = 0; value < threads.size(); ++value) {
    threads[value] = std::jthread([this, value, buffer = allocate(LUX_MEMORY_DEVICE, 9 << 20)] {
      const Bytes data(buffer.size, value);
      ASSERT_OK(lux_buffer_copy(gpu, buffer, lux_host_buffer(data.data(), data.size()), nullptr));
      EXPECT_TRUE(download(buffer) == data);
    });
  }
}

}  // namespace
}  // namespace lux::test
