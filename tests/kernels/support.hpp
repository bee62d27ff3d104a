// What the tests of the hpc:: modules share. DeviceArray gives the guard bytes and the odd addresses.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "common/types.cuh"
#include "cuda/device_array.hpp"

namespace lux::test {

inline constexpr size_t kGuard = 4096;  // bytes on each side of an output

// The fixture of a test that needs a GPU.
class OnGpu : public testing::Test {
 protected:
  void SetUp() override;
};

inline bool has_free_gib(size_t gib) {
  size_t available = 0, total = 0;
  CUDA_CHECK(cudaMemGetInfo(&available, &total));
  return available >= gib << 30;
}

using Floats = testing::Types<float, __half, __nv_bfloat16>;

// Uniform in [low, high], rounded to T.
template <class T>
std::vector<T> uniform(size_t count, uint64_t seed, float low = -1, float high = 1) {
  Random random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(low + (high - low) * static_cast<float>(random() % (1 << 24)) * 0x1p-24F);
  }
  return values;
}

template <class T>
std::vector<double> widened(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

// What rounding `value` to T may add to its error.
template <hpc::Float T>
double rounding(double value) {
  constexpr bool kHalf = std::same_as<T, __half>;
  constexpr double kRelative = kHalf ? 0x1p-11 : hpc::Float16<T> ? 0x1p-8 : 0x1p-24;
  return std::max(std::abs(value) * kRelative, kHalf ? 0x1p-25 : 0x1p-126);
}

// Whether each actual[i] is within bound(i) of expected[i]. A NaN or an infinity matches only itself.
testing::AssertionResult within(const std::vector<double>& actual, const std::vector<double>& expected,
                                const std::function<double(size_t)>& bound);

// The same for results that were computed to within bound(i), and then rounded to T.
template <hpc::Float T>
testing::AssertionResult rounded_within(const std::vector<T>& actual, const std::vector<double>& expected,
                                        const std::function<double(size_t)>& bound) {
  return within(widened(actual), expected, [&](size_t i) { return bound(i) + rounding<T>(expected[i]); });
}

// Captures what `queue` puts on its stream in a graph, runs that once, and waits. It throws if the capture
// breaks, as it does when `queue` waits or uses the default stream.
void run_in_graph(const std::function<void(cudaStream_t)>& queue);

}  // namespace lux::test
