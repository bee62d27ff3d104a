#include <cstddef>
#include <thread>

#include "support/target.hpp"

namespace lux::test {
namespace {

static_assert(sizeof(LuxDeviceInfo) == 56 && offsetof(LuxDeviceInfo, compute_units) == 44);
static_assert(sizeof(LuxEcrecoverInput) == 128 && offsetof(LuxEcrecoverInput, msg_hash) == 68);
static_assert(sizeof(LuxEcrecoverOutput) == 32 && offsetof(LuxEcrecoverOutput, valid) == 20);
static_assert(sizeof(LuxFr256) == 32);

constexpr auto kNoBackend = static_cast<LuxBackend>(99);

class Contexts : public OnTarget {};
LUX_ON_EVERY_TARGET(Contexts);

TEST_P(Contexts, DescribeTheirDevice) {
  LuxDeviceInfo info{}, listed{};
  ASSERT_OK(lux_gpu_device_info(gpu, &info));
  ASSERT_OK(lux_device_info(backend(), 0, &listed));
  EXPECT_EQ(lux_gpu_backend(gpu), backend());
  EXPECT_STREQ(lux_gpu_backend_name(gpu), lux_backend_name(backend()));
  EXPECT_EQ(info.backend, backend());
  EXPECT_EQ(info.index, 0);
  EXPECT_STRNE(info.name, "");
  EXPECT_STREQ(info.name, listed.name);
  EXPECT_STRNE(info.vendor, "");
  EXPECT_EQ(info.memory_available == 0, on_wgpu()) << "only WebGPU does not tell";
  EXPECT_LE(info.memory_available, info.memory_total);
  EXPECT_NE(info.is_discrete, info.is_unified_memory);
  EXPECT_GE(info.compute_units, on_wgpu() ? 0 : 1);
  EXPECT_GE(info.max_workgroup_size, 1);
  EXPECT_EQ(lux_gpu_last_backend(gpu), LUX_BACKEND_AUTO);
}

TEST_P(Contexts, AnAbsentDeviceIsRefused) {
  LuxDeviceInfo info{};
  for (const int index : {-1, lux_device_count(backend())}) {
    EXPECT_EQ(lux_device_info(backend(), index, &info), LUX_ERROR_DEVICE_NOT_FOUND);
    EXPECT_EQ(lux_gpu_create_with_device(backend(), index), nullptr);
    EXPECT_TRUE(std::string(lux_gpu_error(nullptr)).starts_with("lux_gpu_create_with_device: device index"));
  }
  EXPECT_EQ(info.name, nullptr);
}

TEST_P(Contexts, SettingAnAbsentBackendChangesNothing) {
  EXPECT_EQ(lux_gpu_set_backend(gpu, LUX_BACKEND_METAL), LUX_ERROR_BACKEND_NOT_AVAILABLE);
  EXPECT_TRUE(refused(lux_gpu_set_backend(gpu, kNoBackend), "lux_gpu_set_backend", "backend"));
  EXPECT_EQ(lux_gpu_backend(gpu), backend());
  ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_CPU));
  EXPECT_EQ(lux_gpu_backend(gpu), LUX_BACKEND_CPU);
  ASSERT_OK(lux_gpu_set_backend(gpu, backend()));
  EXPECT_EQ(lux_gpu_backend(gpu), backend());
}

TEST_P(Contexts, EachThreadHasItsOwnMessage) {
  EXPECT_EQ(message(), "");
  EXPECT_TRUE(refused(lux_gpu_device_info(gpu, nullptr), "lux_gpu_device_info", "info"));
  std::thread([&] {
    EXPECT_EQ(message(), "");
    EXPECT_TRUE(refused(lux_gpu_sync(nullptr), "lux_gpu_sync", "gpu"));
  }).join();
  EXPECT_TRUE(message().starts_with("lux_gpu_device_info"));
}

TEST(Backends, HaveNamesAndCounts) {
  const char* const names[] = {"auto", "cpu", "metal", "cuda", "webgpu", "unknown"};
  int available = 0;
  for (int id = 0; id < 6; ++id) {
    EXPECT_STREQ(lux_backend_name(static_cast<LuxBackend>(id)), names[id]);
    available += lux_backend_available(static_cast<LuxBackend>(id)) ? 1 : 0;
  }
  EXPECT_EQ(lux_backend_count(), available);
  EXPECT_TRUE(lux_backend_available(LUX_BACKEND_CPU));
  EXPECT_FALSE(lux_backend_available(LUX_BACKEND_AUTO));
  EXPECT_EQ(lux_device_count(LUX_BACKEND_CPU), 1);
  EXPECT_EQ(lux_device_count(kNoBackend), 0);
  EXPECT_EQ(lux_gpu_create_with_backend(kNoBackend), nullptr);
  EXPECT_STREQ(lux_gpu_backend_name(nullptr), "unknown");
  lux_gpu_destroy(nullptr);
}

TEST(CpuSettings, AreCappedThroughTheApi) {
  EXPECT_EQ(lux_cpu_set_max_level(LUX_CPU_PORTABLE), LUX_OK);
  EXPECT_EQ(lux_cpu_set_max_threads(1), LUX_OK);
  EXPECT_EQ(lux_cpu_set_max_level(static_cast<LuxCpuLevel>(3)), LUX_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(lux_cpu_set_max_threads(-1), LUX_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(lux_gpu_error(nullptr), "lux_cpu_set_max_threads: threads is negative");
  EXPECT_STREQ(lux_cpu_level_name(lux_cpu_level()), "portable");
  EXPECT_EQ(lux_cpu_threads(), 1);

  LuxDeviceInfo info{};
  EXPECT_EQ(lux_cpu_set_max_level(LUX_CPU_AVX512), LUX_OK);
  EXPECT_EQ(lux_cpu_set_max_threads(0), LUX_OK);
  EXPECT_EQ(lux_device_info(LUX_BACKEND_CPU, 0, &info), LUX_OK);
  EXPECT_EQ(lux_cpu_threads(), info.compute_units);
}

}  // namespace
}  // namespace lux::test
