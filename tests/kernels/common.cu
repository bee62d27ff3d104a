#include "common/tensor.cuh"
#include "common/timer.cuh"
#include "kernels/support.hpp"

namespace lux::test {
namespace {

using hpc::Tensor;
using Common = OnGpu;

static_assert(hpc::CudaNumeric<int8_t> && hpc::CudaNumeric<__nv_bfloat16> && !hpc::CudaNumeric<float*>);
static_assert(!std::copy_constructible<Tensor<float>> && !std::copy_constructible<hpc::CudaTimer>);
static_assert(std::is_nothrow_move_assignable_v<Tensor<float>> &&
              std::is_nothrow_move_assignable_v<hpc::CudaTimer>);

__global__ void empty_kernel() {}

TEST_F(Common, TensorsCopyMoveAndZero) {
  const std::vector<float> values = uniform<float>(1001, 1);
  Tensor<float> first(values.size()), second(3);
  first.copy_from_host(values);
  second = std::move(first);
  EXPECT_TRUE(first.empty() && first.data() == nullptr);
  EXPECT_EQ(second.bytes(), 4004);
  EXPECT_EQ(second.to_host(), values);
  second.zero();
  EXPECT_EQ(second.to_host(), std::vector<float>(1001));

  std::vector<float> back(values.size());
  second.copy_from_host_async(values.data(), cudaStreamPerThread);
  second.copy_to_host_async(back.data(), cudaStreamPerThread);
  CUDA_CHECK(cudaStreamSynchronize(cudaStreamPerThread));
  EXPECT_EQ(back, values);
  EXPECT_THROW(second.copy_to_host(nullptr), std::invalid_argument);
}

TEST(CommonArguments, AreChecked) {
  Tensor<float> empty(0);
  empty.zero();
  EXPECT_TRUE(empty.to_host().empty());
  EXPECT_THROW(empty.copy_from_host(std::vector<float>(1)), std::invalid_argument);
  EXPECT_THROW(Tensor<float>(SIZE_MAX / 2), std::invalid_argument);
}

TEST_F(Common, FailuresAreReportedOnce) {
  EXPECT_THROW(Tensor<float>(size_t{1} << 46), hpc::OutOfMemory);
  empty_kernel<<<1, 4096>>>();
  EXPECT_THROW(CUDA_CHECK_LAST(), std::runtime_error);
  empty_kernel<<<1, 1>>>();
  EXPECT_NO_THROW(CUDA_CHECK_LAST());
}

TEST_F(Common, TimersNeedBothMarks) {
  hpc::CudaTimer timer;
  timer.start();
  EXPECT_THROW(timer.elapsed_ms(), std::runtime_error);
  timer.stop();
  const hpc::CudaTimer moved(std::move(timer));
  EXPECT_GE(moved.elapsed_ms(), 0);
}

}  // namespace
}  // namespace lux::test
