// Wherever the driver reports the loss, calls fail with a code from then on. None aborts, hangs or gives
// stale bytes. A loss is for good, so each case runs in a child of a process that never uses WebGPU.
#include <lux/gpu/kernel_loader.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <thread>

#include "failing_driver.hpp"
#include "support/process.hpp"

namespace lux::test {
namespace {

constexpr int32_t kOutOfDeviceMemory = -2, kLost = -4, kUnknown = -13;

struct Fault {
  const char* name;
  const char* function;
  int32_t result;
};
void PrintTo(const Fault& fault, std::ostream* out) { *out << fault.name; }

constexpr Fault kSubmit{"submit", "vkQueueSubmit", kLost};
constexpr Fault kFaults[] = {kSubmit,
                             {"submit_without_memory", "vkQueueSubmit", kOutOfDeviceMemory},
                             {"wait", "vkWaitSemaphores", kLost},
                             {"counter", "vkGetSemaphoreCounterValue", kLost},
                             {"largest_counter", "vkGetSemaphoreCounterValue", 0},
                             {"buffer", "vkCreateBuffer", kLost},
                             {"shader", "vkCreateShaderModule", kLost},
                             {"pipeline", "vkCreateComputePipelines", kLost}};

// Its kernel runs for long enough to be waited for.
class Client {
 public:
  Client() {
    EXPECT_EQ(lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, kWords * 4, &buffer_), LUX_OK) << lux_last_message();
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() {
    lux_event_destroy(event_);
    lux_buffer_free(&buffer_);
    lux_gpu_destroy(gpu);
  }

  // Uploads, compiles, launches and downloads. The result is right, or there is an error.
  LuxError round_trip() {
    const std::vector<uint32_t> input(kWords, ++round_);
    std::vector<uint32_t> output(kWords);
    const LuxKernelSource source{
        LUX_KERNEL_SOURCE_EMBEDDED, LUX_KERNEL_LANG_WGSL, kText, 0, nullptr, 0, "main", nullptr};
    const uint32_t steps = 64;
    const LuxKernelArg args[] = {lux_kernel_buffer(buffer_), lux_kernel_value(&steps, sizeof steps)};
    LuxError status = lux_buffer_copy(gpu, buffer_, lux_host_buffer(input.data(), kWords * 4), nullptr);
    if (status != LUX_OK) return status;
    const std::unique_ptr<LuxKernel, decltype(&lux_kernel_destroy)> kernel(lux_kernel_compile(gpu, &source),
                                                                           lux_kernel_destroy);
    if (!kernel) return lux_last_failure();
    status = lux_kernel_launch(gpu, kernel.get(), {{kWords / 64, 1, 1}, {}, 0}, args, 2, nullptr);
    if (status != LUX_OK) return status;
    status = lux_buffer_copy(gpu, lux_host_buffer(output.data(), kWords * 4), buffer_, nullptr);
    EXPECT_TRUE(status != LUX_OK || output == std::vector(kWords, round_ + steps * (steps - 1) / 2));
    return status;
  }

  void expect_loss() {
    expect_lost(round_trip());
    expect_lost(lux_gpu_sync(gpu));
    expect_lost(lux_event_record(event_, nullptr));
    uint32_t word = 0;
    expect_lost(lux_buffer_copy(gpu, lux_host_buffer(&word, 4), lux_buffer_slice(buffer_, 0, 4), nullptr));
    LuxBuffer another{};
    expect_lost(lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, 4, &another));
  }

  LuxGPU* gpu = lux_gpu_create_with_backend(LUX_BACKEND_DAWN);

 private:
  static constexpr size_t kWords = 1 << 18;
  static constexpr const char* kText = R"(
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @group(0) @binding(1) var<uniform> steps: u32;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      for (var i = 0u; i < steps; i++) { data[id.x] += i; }
    })";

  static void expect_lost(LuxError status) {
    EXPECT_EQ(status, LUX_ERROR_KERNEL_FAILED);
    EXPECT_PRED2(contains, lux_last_message(), "the WebGPU device is lost");
  }

  LuxBuffer buffer_{};
  LuxEvent* event_ = lux_event_create(gpu);
  uint32_t round_ = 0;
};

// GoogleTest prints no failure of such a child, so the parent is shown them.
[[noreturn]] void finish_child(const std::function<void()>& body) {
  alarm(120);
  body();
  const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
  std::exit(result.Failed() ? 1 : 0);  // NOLINT(concurrency-mt-unsafe)
}

void in_child(const std::function<void()>& body) {
  EXPECT_EXIT(finish_child(body), testing::ExitedWithCode(0), "");
}

class DeviceLoss : public testing::TestWithParam<Fault> {};
INSTANTIATE_TEST_SUITE_P(In, DeviceLoss, testing::ValuesIn(kFaults), testing::PrintToStringParamName());

TEST_P(DeviceLoss, IsAnErrorForEveryContext) {
  in_child([] {
    Client first, second;
    ASSERT_EQ(first.round_trip(), LUX_OK) << lux_last_message();
    make_driver_fail(GetParam().function, GetParam().result);
    first.expect_loss();
    second.expect_loss();
    ASSERT_EQ(lux_gpu_set_backend(second.gpu, LUX_BACKEND_CPU), LUX_OK);
    LuxBuffer buffer{};
    EXPECT_EQ(lux_buffer_alloc(second.gpu, LUX_MEMORY_DEVICE, 4, &buffer), LUX_OK);
    lux_buffer_free(&buffer);
  });
}

TEST(LossInASubmission, AmidManyThreadsGivesNoneAWrongResult) {
  in_child([] {
    std::atomic<int> rounds = 0;
    std::array<Client, 4> clients;
    std::vector<std::jthread> threads;
    threads.reserve(clients.size());
    for (Client& client : clients) {
      threads.emplace_back([&] {
        while (client.round_trip() == LUX_OK) {
          if (++rounds == 12) make_driver_fail(kSubmit.function, kSubmit.result);
        }
        client.expect_loss();
      });
    }
  });
}

TEST(AKernelThatTheDriverRefuses, IsNoLoss) {
  in_child([] {
    Client client;
    make_driver_fail("vkCreateComputePipelines", kUnknown);
    EXPECT_EQ(client.round_trip(), LUX_ERROR_INVALID_ARGUMENT);
    EXPECT_PRED2(contains, lux_kernel_log(), "the driver refused it with error -13");
    make_driver_fail("", 0);
    EXPECT_EQ(client.round_trip(), LUX_OK) << lux_last_message();
  });
}

TEST(AFailedAllocation, IsNoLoss) {
  in_child([] {
    Client client;
    make_driver_fail("vkCreateBuffer", kOutOfDeviceMemory);
    LuxBuffer buffer{};
    EXPECT_EQ(lux_buffer_alloc(client.gpu, LUX_MEMORY_DEVICE, 4096, &buffer), LUX_ERROR_OUT_OF_MEMORY);
    make_driver_fail("", 0);
    EXPECT_EQ(client.round_trip(), LUX_OK) << lux_last_message();
  });
}

}  // namespace
}  // namespace lux::test
