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

inline constexpr Target kTargets[] = {{"portable", LUX_BACKEND_CPU, LUX_CPU_PORTABLE},
                                      {"avx2", LUX_BACKEND_CPU, LUX_CPU_AVX2},
                                      {"avx512", LUX_BACKEND_CPU, LUX_CPU_AVX512},
                                      {"cuda", LUX_BACKEND_CUDA, LUX_CPU_AVX512}};

void PrintTo(const Target& target, std::ostream* out);

// Skips the test where the target is absent.
class OnTarget : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override;
  void TearDown() override;

  static LuxBackend backend() { return GetParam().backend; }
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
