// The conformance suite's fixture: each test runs once on every backend and CPU level.
#pragma once

#include <gtest/gtest.h>
#include <lux/gpu/runtime.h>

#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "support/bytes.hpp"
#include "support/vectors.hpp"

namespace lux::test {

struct Target {
  const char* name;
  LuxBackend backend;
  LuxCpuLevel level;
};

inline constexpr Target kTargets[] = {
    {"portable", LUX_BACKEND_CPU, LUX_CPU_PORTABLE}, {"avx2", LUX_BACKEND_CPU, LUX_CPU_AVX2},
    {"avx512", LUX_BACKEND_CPU, LUX_CPU_AVX512},

#ifdef __APPLE__
    {"metal", LUX_BACKEND_METAL, LUX_CPU_AVX512},
#endif
    {"cuda", LUX_BACKEND_CUDA, LUX_CPU_AVX512},      {"webgpu", LUX_BACKEND_DAWN, LUX_CPU_AVX512}};
inline constexpr auto kGpuTargets = std::span(kTargets).subspan<3>();

void PrintTo(const Target& target, std::ostream* out);

// Skips the test where the target is absent.
class OnTarget : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override;
  void TearDown() override;

  static LuxBackend backend() { return GetParam().backend; }
  static bool on_wgpu() { return backend() == LUX_BACKEND_DAWN || backend() == LUX_BACKEND_METAL; }
  static bool on_lavapipe() {
    LuxDeviceInfo info{};
    lux_device_info(backend(), 0, &info);
    return on_wgpu() && std::string(info.name).starts_with("llvmpipe");
  }
  // The size of a large batch, or `emulated` on lavapipe, which is a thousand times slower than a GPU.
  static size_t sized(size_t usual, size_t emulated) { return on_lavapipe() ? emulated : usual; }
  std::string message() const { return lux_gpu_error(gpu); }
  // That the last call was refused with a message that names the function and the argument.
  testing::AssertionResult refused(LuxError status, const char* function, const char* argument) const;

  // Buffers that are freed after the test.
  LuxBuffer allocate(LuxMemory memory, size_t size);
  LuxBuffer upload(LuxMemory memory, const void* data, size_t size);
  Bytes download(LuxBuffer buffer, LuxStream* stream = nullptr);

  LuxGPU* gpu = nullptr;

 private:
  std::vector<LuxBuffer> buffers_;
};

}  // namespace lux::test

// Once for each fixture derived from OnTarget. Its tests are named On/<fixture>.<test>/<target>.
#define LUX_ON_EVERY_TARGET(Fixture)                                              \
  INSTANTIATE_TEST_SUITE_P(On, Fixture, testing::ValuesIn(::lux::test::kTargets), \
                           testing::PrintToStringParamName())

// In a fixture derived from OnTarget.
#define ASSERT_OK(call) ASSERT_EQ(call, LUX_OK) << message()

// The same for a fixture whose tests need CUDA.
#define LUX_ON_CUDA(Fixture)                                                                               \
  INSTANTIATE_TEST_SUITE_P(On, Fixture,                                                                    \
                           testing::Values(::lux::test::Target{"cuda", LUX_BACKEND_CUDA, LUX_CPU_AVX512}), \
                           testing::PrintToStringParamName())

// The same for a fixture whose tests need a GPU of any backend.
#define LUX_ON_GPUS(Fixture)                                                                            \
  INSTANTIATE_TEST_SUITE_P(                                                                             \
      On, Fixture, testing::ValuesIn(::lux::test::kGpuTargets.begin(), ::lux::test::kGpuTargets.end()), \
      testing::PrintToStringParamName())
