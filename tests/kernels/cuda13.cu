// The tensor memory accelerator and clusters.
#include <cmath>
#include <numeric>

#include "cuda13/cluster.cuh"
#include "cuda13/tma.cuh"
#include "kernels/support.hpp"

namespace lux::test {
namespace {

using namespace hpc::cuda13;

template <class T>
class Cuda13 : public OnGpu {};
TYPED_TEST_SUITE(Cuda13, Floats);

template <class T, int Channels = 8>
void check_copy(int rows, int cols, const TMAConfig& config, size_t offset = 0) {
  const size_t count = static_cast<size_t>(rows) * cols;
  const DeviceArray<T> source(uniform<T>(count, cols), offset), destination(count, 0, kGuard);
  run_in_graph([&](cudaStream_t stream) {
    tma_copy_2d<T, Channels>(source.data(), destination.data(), rows, cols, config, stream);
  });
  EXPECT_TRUE(destination.bytes() == source.bytes())
      << rows << 'x' << cols << " in " << Channels << " channels of depth " << config.pipeline_depth;
}

TYPED_TEST(Cuda13, CopyOfAnyShapeAndAlignment) {
  for (const auto& [rows, cols] :
       {std::pair{1, 8}, {1, 1}, {3, 5}, {300, 24}, {1, 70000}, {70001, 8}, {67, 1000}}) {
    for (const size_t offset : {0, 1, 8}) check_copy<TypeParam>(rows, cols, {}, offset);
  }
}

TYPED_TEST(Cuda13, CopyInEachConfiguration) {
  for (const TMAConfig& config : {TMAConfig{1, 1, 1}, {2, 1, 3}, {1, 8, 2}, {3, 2, 16}, {.use_tma = false}}) {
    check_copy<TypeParam, 1>(131, 776, config);
    check_copy<TypeParam, 5>(131, 776, config);
    check_copy<TypeParam, 32>(131, 776, config);
  }
}

TYPED_TEST(Cuda13, SumInEachConfiguration) {
  using T = TypeParam;
  const ClusterConfig configs[] = {
      {}, {1, 1, 1}, {8, 8, 1024}, {3, 12, 33}, {{2, 2, 2}, {4, 6, 2}, {5, 3, 7}}, {1, {3, 2}, 64, false}};
  for (const size_t n : {1, 31, 4097, 100003}) {
    const std::vector<T> values = uniform<T>(n, n, -0.5F, 1);
    const std::vector<double> terms = widened(values);
    const DeviceArray<T> input(values, n % 3);
    for (const ClusterConfig& config : configs) {
      const DeviceArray<T> output(1, 1, kGuard);
      run_in_graph(
          [&](cudaStream_t stream) { cluster_reduce(input.data(), output.data(), n, config, stream); });
      EXPECT_TRUE(rounded_within(output.values(), {std::reduce(terms.begin(), terms.end())},
                                 [&](size_t) { return 1e-7 * n; }))
          << n << " in blocks of " << config.block_dims.x;
    }
  }
}

TEST(Cuda13Arguments, AreRefusedBeforeAnythingIsQueued) {
  float a = 0, b = 0;
  EXPECT_THROW(tma_copy_2d<float>(&a, nullptr, 1, 1, {}), std::invalid_argument);
  EXPECT_THROW(tma_copy_2d(&a, &b, 0, 1, {}), std::invalid_argument);
  EXPECT_THROW((tma_copy_2d<float, 33>(&a, &b, 1, 1, {})), std::invalid_argument);
  for (const TMAConfig& config :
       {TMAConfig{0}, {-1, -1}, {3, 3}, {1, 1, 0}, {1, 1, 17}, {2, 1, 2, false}, {1, 1, 3, false}}) {
    EXPECT_THROW(tma_copy_2d(&a, &b, 1, 1, config), std::invalid_argument);
  }
  EXPECT_THROW(cluster_reduce<float>(nullptr, &b, 1, {}), std::invalid_argument);
  EXPECT_THROW(cluster_reduce(&a, &b, 0, {}), std::invalid_argument);
  for (const ClusterConfig& config : {ClusterConfig{0},
                                      {16},
                                      {2, 3},
                                      {1, 0},
                                      {1, {1, 65536}},
                                      {1, 1, 0},
                                      {1, 1, {33, 32}},
                                      {2, 2, 32, false}}) {
    EXPECT_THROW(cluster_reduce(&a, &b, 1, config), std::invalid_argument);
  }
}

}  // namespace
}  // namespace lux::test
