// Making tensors, and moving their elements.
#include <algorithm>

#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

TEST_P(Tensors, ZerosAndOnesOfEveryType) {
  for (const LuxDtype dtype : kAllTypes) {
    for (const Shape& shape : {Shape{1}, {3, 5}, {70001}, {2, 1, 2, 1, 3, 1, 2, 7}}) {
      const int ndim = static_cast<int>(shape.size());
      EXPECT_TRUE(holds(lux_tensor_ones(gpu, shape.data(), ndim, dtype),
                        {dtype, shape, std::vector<Real>(count_of(shape), 1)}));
      EXPECT_TRUE(holds(lux_tensor_zeros(gpu, shape.data(), ndim, dtype),
                        {dtype, shape, std::vector<Real>(count_of(shape), 0)}));
    }
  }
  EXPECT_EQ(lux_gpu_last_backend(gpu), backend());
}

TEST_P(Tensors, QueriesDescribeATensor) {
  const Tensor t = full(LUX_INT64, {2, 3, 4}, 1);
  EXPECT_EQ(lux_tensor_ndim(t), 3);
  EXPECT_EQ(lux_tensor_size(t), 24);
  EXPECT_EQ(lux_tensor_dtype(t), LUX_INT64);
  EXPECT_EQ(lux_tensor_shape(t, 2), 4);
  EXPECT_EQ(lux_tensor_shape(t, 3), 0);
  EXPECT_EQ(lux_tensor_shape(t, -1), 0);
  EXPECT_EQ(lux_tensor_ndim(nullptr), 0);
  EXPECT_EQ(lux_tensor_size(nullptr), 0);
  EXPECT_EQ(lux_tensor_shape(nullptr, 0), 0);
  EXPECT_EQ(lux_tensor_dtype(nullptr), LUX_FLOAT32);
  lux_tensor_destroy(nullptr);
}

TEST_P(Tensors, HostDataNeedsNoAlignmentAndIsCopied) {
  const Shape shape = {1001};
  for (const size_t offset : {1, 2}) {
    Bytes in = random_bytes(random, offset + byte_count(LUX_UINT64, shape)), out(in.size() + 9, 0xa5);
    Bytes want = out;
    std::copy(in.data() + offset, in.data() + in.size(), &want[offset]);
    const Tensor t = lux_tensor_from_data(gpu, &in[offset], shape.data(), 1, LUX_UINT64);
    std::ranges::fill(in, 0);
    ASSERT_OK(lux_tensor_to_host(t, &out[offset], out.size() - offset));
    EXPECT_TRUE(out == want);
  }
}

TEST_P(Tensors, ACopyOutlivesItsSource) {
  for (const LuxDtype dtype : kAllTypes) {
    const Array a = random_array(random, dtype, {13, 77});
    const Tensor copy = lux_tensor_copy(gpu, put(a));
    const Tensor reuses_the_memory = full(dtype, a.shape, 0);
    EXPECT_TRUE(holds(copy, a));
  }
}

TEST_P(Tensors, TransposeReversesAllAxes) {
  ASSERT_OK(lux_cpu_set_max_threads(3));
  const Shape shapes[] = {
      {1},         {9},         {1, 9},      {5, 1, 1},    {2, 3},         {16, 16},
      {33, 31},    {64, 128},   {3, 1001},   {1001, 2},    {7, 1, 9},      {2, 3, 4},
      {17, 5, 35}, {32, 3, 64}, {2, 501, 3}, {9, 8, 7, 6}, {3, 20, 20, 4}, {2, 3, 2, 3, 2, 3, 2, 5}};
  for (const LuxDtype dtype : kAllTypes) {
    for (const Shape& shape : shapes) {
      const Array a = random_array(random, dtype, shape);
      EXPECT_TRUE(holds(lux_tensor_transpose(gpu, put(a)), expected::transpose(a)));
    }
  }
  for (const LuxDtype dtype : {LUX_BOOL, LUX_FLOAT16, LUX_FLOAT32, LUX_INT64}) {
    for (const Shape& shape : {Shape{523, 389}, {256, 512}, {67, 13, 131}, {2, 70001}}) {
      const Array a = random_array(random, dtype, shape);
      EXPECT_TRUE(holds(lux_tensor_transpose(gpu, put(a)), expected::transpose(a)));
    }
  }
}

TEST_P(Tensors, ReshapeKeepsTheElements) {
  for (const LuxDtype dtype : kAllTypes) {
    const Array a = random_array(random, dtype, {4, 6});
    const Tensor cube = reshape(put(a), {2, 3, 4});
    EXPECT_TRUE(holds(cube, {dtype, {2, 3, 4}, a.values}));
    EXPECT_TRUE(holds(reshape(cube, {-1}), {dtype, {24}, a.values}));
    EXPECT_TRUE(holds(reshape(cube, {3, -1, 1}), {dtype, {3, 8, 1}, a.values}));
  }
}

TEST_P(Tensors, ReshapeTakesNoMemory) {
  const Tensor t = full(LUX_FLOAT32, {512, 512}, 1);
  LuxMemoryUsage before{}, after{};
  ASSERT_OK(lux_gpu_memory_usage(gpu, &before));
  const Tensor flat = reshape(t, {-1});
  ASSERT_OK(lux_gpu_memory_usage(gpu, &after));
  EXPECT_EQ(lux_tensor_size(flat), 512 * 512);
  EXPECT_EQ(after.in_use, before.in_use);
}

}  // namespace
}  // namespace lux::test
