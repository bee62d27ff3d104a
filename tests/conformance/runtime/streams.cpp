#include <chrono>
#include <thread>

#include "support/target.hpp"

namespace lux::test {
namespace {

class Streams : public OnTarget {};
LUX_ON_EVERY_TARGET(Streams);

TEST_P(Streams, AnEventOrdersOneStreamAfterAnother) {
  Random random(1);
  const Bytes data = random_bytes(random, 32 << 20);
  const LuxBuffer source = upload(LUX_MEMORY_DEVICE, data.data(), data.size());
  const LuxBuffer middle = allocate(LUX_MEMORY_DEVICE, data.size()),
                  last = allocate(LUX_MEMORY_DEVICE, data.size());
  const LuxBuffer busy = allocate(LUX_MEMORY_DEVICE, data.size());
  LuxStream *first = lux_stream_create(gpu), *second = lux_stream_create(gpu);
  LuxEvent* copied = lux_event_create(gpu);

  for (int i = 0; i < 20; ++i) ASSERT_OK(lux_buffer_copy(gpu, busy, source, first));
  ASSERT_OK(lux_buffer_copy(gpu, middle, source, first));
  ASSERT_OK(lux_event_record(copied, first));
  ASSERT_OK(lux_event_wait(copied, second));
  ASSERT_OK(lux_buffer_copy(gpu, last, middle, second));
  ASSERT_OK(lux_stream_sync(second));
  EXPECT_TRUE(download(last) == data);

  lux_event_destroy(copied);
  lux_stream_destroy(first);
  lux_stream_destroy(second);
}

TEST_P(Streams, ElapsedIsInMilliseconds) {
  LuxEvent *start = lux_event_create(gpu), *end = lux_event_create(gpu);
  const auto before = std::chrono::steady_clock::now();
  ASSERT_OK(lux_event_record(start, nullptr));
  ASSERT_OK(lux_event_wait(start, nullptr));
  EXPECT_EQ(lux_event_elapsed(start, end), 0) << "end is unrecorded";
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  ASSERT_OK(lux_event_record(end, nullptr));
  const float elapsed = lux_event_elapsed(start, end);
  const std::chrono::duration<float, std::milli> around = std::chrono::steady_clock::now() - before;
  EXPECT_GE(elapsed, 19);
  EXPECT_LE(elapsed, around.count() + 1);
  lux_event_destroy(start);
  lux_event_destroy(end);
}

TEST_P(Streams, BadArgumentsAreRefused) {
  LuxEvent* event = lux_event_create(gpu);
  EXPECT_TRUE(refused(lux_event_wait(event, nullptr), "lux_event_wait", "event"));
  EXPECT_TRUE(refused(lux_event_record(nullptr, nullptr), "lux_event_record", "event"));
  EXPECT_TRUE(refused(lux_stream_sync(nullptr), "lux_stream_sync", "stream"));
  EXPECT_EQ(lux_stream_create(nullptr), nullptr);
  EXPECT_EQ(lux_event_create(nullptr), nullptr);
  EXPECT_EQ(lux_event_elapsed(nullptr, event), 0);
  lux_event_destroy(event);
  lux_event_destroy(nullptr);
  lux_stream_destroy(nullptr);
}

TEST_P(Streams, TheyOutliveTheirContext) {
  LuxGPU* other = lux_gpu_create_with_backend(backend());
  LuxStream* stream = lux_stream_create(other);
  LuxEvent* event = lux_event_create(other);
  lux_gpu_destroy(other);
  ASSERT_OK(lux_event_record(event, nullptr));
  ASSERT_OK(lux_event_wait(event, stream));
  ASSERT_OK(lux_stream_sync(stream));
  lux_event_destroy(event);
  lux_stream_destroy(stream);
}

TEST_P(Streams, OnlyCudaHasNativeOnes) {
  const bool cuda = backend() == LUX_BACKEND_CUDA;
  EXPECT_EQ(lux_stream_native(gpu, nullptr) != nullptr, cuda);
  LuxStream* wrapped = lux_stream_wrap(gpu, nullptr);
  EXPECT_EQ(wrapped != nullptr, cuda) << message();
  lux_stream_destroy(wrapped);
}

}  // namespace
}  // namespace lux::test
