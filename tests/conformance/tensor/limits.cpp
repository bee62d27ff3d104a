// Sizes past the limits of a GPU's grid, of 32-bit indices, and of memory.
#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

TEST_P(Tensors, MoreThan65535RowsOrBatches) {
  constexpr int64_t kRows = 66000;
  const Array a = random_array(random, LUX_FLOAT32, {kRows, 2, 3});
  const Array b = random_array(random, LUX_FLOAT32, {kRows, 1, 3});
  const Tensor t = put(a);
  EXPECT_TRUE(holds(lux_tensor_mul(gpu, t, put(b)), expected::binary(lux_tensor_mul, a, b)));
  EXPECT_TRUE(holds(lux_tensor_transpose(gpu, t), expected::transpose(a)));
  EXPECT_TRUE(holds(lux_tensor_layer_norm(gpu, t, nullptr, nullptr, 1),
                    expected::norm(true, a, nullptr, nullptr, 1)));
  EXPECT_TRUE(holds(lux_tensor_rms_norm(gpu, t, nullptr, 1), expected::norm(false, a, nullptr, nullptr, 1)));
  for (const int axis : {1, 2}) {
    EXPECT_TRUE(holds(reduce(lux_tensor_sum, t, {axis}), expected::reduce(lux_tensor_sum, a, {axis})));
    EXPECT_TRUE(holds(lux_tensor_softmax(gpu, t, axis), expected::softmax(false, a, axis)));
  }
  const Array middle{a.dtype, {2, kRows, 3}, a.values};
  EXPECT_TRUE(holds(lux_tensor_transpose(gpu, put(middle)), expected::transpose(middle)));
  for (const LuxDtype dtype : {LUX_FLOAT32, LUX_INT32}) {
    const Array left = random_array(random, dtype, {kRows, 2, 2}),
                right = random_array(random, dtype, {kRows, 2, 2});
    EXPECT_TRUE(holds(lux_tensor_matmul(gpu, put(left), put(right)), expected::matmul(left, right)));
  }
}

// `array` with its first dimension repeated up to `length`.
Array repeated(const Array& array, int64_t length) {
  Array out{array.dtype, array.shape, {}};
  out.shape[0] = length;
  for (int64_t i = 0; i < length; ++i) {
    out.values.push_back(array.values[i % array.shape[0]]);
    out.slack.push_back(array.slack.empty() ? 0 : array.slack[i % array.shape[0]]);
  }
  return out;
}

// The rows of the large tensor repeat those of a small one, and each row of a result is known by one element.
TEST_P(Tensors, MoreThanTwoToThe32Elements) {
  constexpr int64_t kSide = 65537;
  if (const char* obstacle = obstacle_to_huge_tensors()) GTEST_SKIP() << obstacle;

  const Array factors{LUX_FLOAT16, {7, 1}, {1, 2, 3, 4, 5, 6, 7}};
  const Array row = repeated(array_of(LUX_FLOAT16, {1, 2, 4}), kSide);
  const Array small = expected::binary(lux_tensor_mul, factors, row);
  const auto rows_hold = [&](const Tensor& result, const Array& want, int axis = 1) {
    Array column{want.dtype, {7}, {}};  // Column 2 has each row's maximum.
    for (int64_t i = 2; i < count_of(want.shape); i += kSide) {
      column.values.push_back(want.values[i]);
      if (!want.slack.empty()) column.slack.push_back(want.slack[i]);
    }
    return holds(reduce(lux_tensor_max, result, {axis}), repeated(column, kSide));
  };
  const Tensor column = put(repeated(factors, kSide));
  {
    const Tensor t = lux_tensor_mul(gpu, column, put(row));
    ASSERT_EQ(lux_tensor_size(t), kSide * kSide) << message();
    EXPECT_TRUE(rows_hold(t, small));
    EXPECT_TRUE(rows_hold(lux_tensor_copy(gpu, t), small));
    EXPECT_TRUE(rows_hold(lux_tensor_transpose(gpu, t), small, 0));
    EXPECT_TRUE(rows_hold(lux_tensor_sqrt(gpu, t), expected::unary(lux_tensor_sqrt, small)));
    EXPECT_TRUE(rows_hold(lux_tensor_add(gpu, t, t), expected::binary(lux_tensor_add, small, small)));
    EXPECT_TRUE(rows_hold(lux_tensor_cast(gpu, t, LUX_BFLOAT16), expected::cast(small, LUX_BFLOAT16)));
    EXPECT_TRUE(rows_hold(lux_tensor_softmax(gpu, t, 1), expected::softmax(false, small, 1)));
    EXPECT_TRUE(rows_hold(lux_tensor_rms_norm(gpu, t, nullptr, 99),
                          expected::norm(false, small, nullptr, nullptr, 99)));
    LuxTensor* indices = nullptr;
    EXPECT_TRUE(rows_hold(lux_tensor_topk(gpu, t, 1, &indices), small));
    EXPECT_TRUE(holds(indices, {LUX_INT32, {kSide, 1}, std::vector<Real>(kSide, 2)}));
  }
  {
    LuxTensor* second = nullptr;
    const Tensor levels =
        lux_tensor_quantize_int8(gpu, Tensor(lux_tensor_mul(gpu, column, put(row))), &second);
    EXPECT_TRUE(rows_hold(lux_tensor_dequantize_int8(gpu, levels, Tensor(second), LUX_FLOAT16), small));
  }
  {
    // A quarter turn moves each row's maximum from its first half to its second.
    const Tensor even = lux_tensor_mul(gpu, column, put(repeated(row, kSide + 1)));
    const Shape angles{1, (kSide + 1) / 2};
    const Tensor turned = lux_tensor_rope(gpu, reshape(even, {kSide, 1, -1}), full(LUX_FLOAT32, angles, 0),
                                          full(LUX_FLOAT32, angles, 1));
    EXPECT_TRUE(rows_hold(reshape(turned, {kSide, -1}), small));
  }
  EXPECT_TRUE(rows_hold(lux_tensor_matmul(gpu, column, reshape(put(row), {1, kSide})), small));

  const Tensor ones = lux_tensor_cast(gpu, full(LUX_BOOL, {kSide * kSide}, 1), LUX_BFLOAT16);
  EXPECT_EQ(lux_tensor_reduce_min(gpu, ones), 1);
  EXPECT_NEAR(lux_tensor_reduce_sum(gpu, ones), kSide * kSide, 1e-6 * kSide * kSide);
}

TEST_P(Tensors, ASmallCallWorksAfterRunningOutOfMemory) {
  constexpr int64_t kSide = 1 << 24;
  const auto ran_out = [&](const Tensor& result) {
    return result == nullptr && message().find("memory") != std::string::npos;
  };
  EXPECT_TRUE(ran_out(full(LUX_FLOAT32, {kSide, kSide}, 1))) << message();
  const Tensor column = full(LUX_FLOAT16, {kSide, 1}, 1), row = reshape(column, {1, kSide});
  EXPECT_TRUE(ran_out(lux_tensor_add(gpu, column, row))) << message();
  EXPECT_TRUE(ran_out(lux_tensor_matmul(gpu, column, row))) << message();
  EXPECT_TRUE(holds(lux_tensor_neg(gpu, full(LUX_INT32, {2}, 3)), array_of(LUX_INT32, {-3, -3})));
}

}  // namespace
}  // namespace lux::test
