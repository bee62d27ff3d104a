#include <algorithm>

#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

struct Product {
  int64_t m, k, n;
};

TEST_P(Tensors, MatmulOfEveryNumericType) {
  const Product products[] = {{1, 1, 1},    {2, 3, 4},   {4, 4, 4},    {1, 700, 1},   {1, 130, 301},
                              {67, 259, 1}, {33, 1, 35}, {13, 17, 19}, {64, 64, 64},  {3, 300, 129},
                              {131, 70, 3}, {45, 99, 7}, {70, 33, 97}, {9, 1100, 20}, {40, 4, 2}};
  for (const LuxDtype dtype : kNumeric) {
    for (const auto& [m, k, n] : products) {
      const Array a = random_array(random, dtype, {m, k}), b = random_array(random, dtype, {k, n});
      EXPECT_TRUE(holds(lux_tensor_matmul(gpu, put(a), put(b)), expected::matmul(a, b))) << "K = " << k;
    }
  }
}

TEST_P(Tensors, MatmulAtEverySmallSize) {
  for (int64_t m = 1; m <= 15; ++m) {
    for (int64_t n = 1; n <= 70; n += m % 3 + 1) {
      const int64_t k = 1 + (m * 7 + n) % 40;
      const Array a = random_array(random, LUX_FLOAT32, {m, k}),
                  b = random_array(random, LUX_FLOAT32, {k, n});
      ASSERT_TRUE(holds(lux_tensor_matmul(gpu, put(a), put(b)), expected::matmul(a, b))) << "K = " << k;
    }
  }
}

TEST_P(Tensors, MatmulInBlocksAndOnThreads) {
  const Product products[] = {
      {211, 601, 157}, {29, 310, 1301}, {1301, 90, 45}, {2, 1500, 700}, {900, 1100, 1}};
  for (const LuxDtype dtype : {LUX_FLOAT32, LUX_BFLOAT16, LUX_INT32}) {
    for (const auto& [m, k, n] : products) {
      const Array a = random_array(random, dtype, {m, k}), b = random_array(random, dtype, {k, n});
      const Tensor left = put(a), right = put(b);
      ASSERT_OK(lux_cpu_set_max_threads(1));
      const Tensor alone = lux_tensor_matmul(gpu, left, right);
      EXPECT_TRUE(holds(alone, expected::matmul(a, b))) << "K = " << k;
      ASSERT_OK(lux_cpu_set_max_threads(7));
      EXPECT_TRUE(bytes_of(lux_tensor_matmul(gpu, left, right)) == bytes_of(alone))
          << describe(dtype, {m, k, n});
    }
  }
}

TEST_P(Tensors, MatmulBroadcastsItsLeadingDimensions) {
  const std::pair<Shape, Shape> batches[] = {
      {{3}, {3}},       {{5}, {}},        {{}, {4}},
      {{1}, {1, 1}},    {{2, 1}, {3}},    {{3}, {2, 1}},
      {{2, 3}, {2, 1}}, {{2, 3}, {1, 3}}, {{2, 1, 2, 1, 2, 1}, {3, 1, 2, 2, 2}}};
  for (const LuxDtype dtype : {LUX_FLOAT32, LUX_FLOAT16, LUX_BFLOAT16, LUX_UINT32, LUX_INT64}) {
    for (const auto& [m, k, n] : {Product{5, 7, 3}, {8, 16, 24}, {3, 40, 1}}) {
      for (auto [first, second] : batches) {
        first.insert(first.end(), {m, k});
        second.insert(second.end(), {k, n});
        const Array a = random_array(random, dtype, first), b = random_array(random, dtype, second);
        EXPECT_TRUE(holds(lux_tensor_matmul(gpu, put(a), put(b)), expected::matmul(a, b)))
            << describe(dtype, first) << " by " << describe(dtype, second);
      }
    }
  }
}

// TF32 drops the 2^-12 of every factor, and is then off by 500 times the slack.
TEST_P(Tensors, Float32MatmulKeepsEveryBitOfItsOperands) {
  const int64_t size = heavy() ? 2048 : 192, k = size / 2;
  constexpr double kFactor = 1 + 0x1p-12, kSum = kFactor * kFactor;
  const Tensor product =
      lux_tensor_matmul(gpu, full(LUX_FLOAT32, {size, k}, kFactor), full(LUX_FLOAT32, {k, size}, kFactor));
  for (const ReduceCall extreme : {lux_tensor_min, lux_tensor_max}) {
    EXPECT_TRUE(holds(reduce(extreme, product, {}), {LUX_FLOAT32, {1}, {kSum * k}, {1e-6 * k}}));
  }
}

TEST_P(Tensors, Float32MatmulByAPermutationIsExact) {
  const int64_t size = heavy() ? 2048 : 192;
  const Array a = random_array(random, LUX_FLOAT32, {size, size});
  Array reversal{a.dtype, a.shape, std::vector<Real>(a.values.size())}, want = a;
  for (int64_t i = 0; i < size; ++i) {
    reversal.values[i * size + size - 1 - i] = 1;
    std::reverse(want.values.begin() + i * size, want.values.begin() + (i + 1) * size);
  }
  EXPECT_TRUE(bytes_of(lux_tensor_matmul(gpu, put(a), put(reversal))) == encode(want));
}

// Sizes at which a GPU uses its tensor cores. The reference computes only some rows.
TEST_P(Tensors, LargeMatmulKeepsItsAccuracyAndInfinities) {
  const int64_t size = heavy() ? 2048 : 256;
  for (const LuxDtype dtype : kFloats) {
    Array a = random_array(random, dtype, {size, size});
    const Array b = random_array(random, dtype, {size, size});
    a.values[5] = kInfinity;
    a.values[(size - 1) * size] = kNan;
    const Bytes product = bytes_of(lux_tensor_matmul(gpu, put(a), put(b)));
    for (const int64_t row : {int64_t{0}, int64_t{1}, size / 2 + 3, size - 2, size - 1}) {
      const Array left{
          dtype, {1, size}, {a.values.begin() + row * size, a.values.begin() + (row + 1) * size}};
      const Tensor got =
          lux_tensor_from_data(gpu, &product[byte_count(dtype, {row, size})], left.shape.data(), 2, dtype);
      EXPECT_TRUE(holds(got, expected::matmul(left, b))) << "row " << row;
    }
  }
}

TEST_P(Tensors, SixteenBitMatmulAccumulatesInFloat32) {
  for (const LuxDtype dtype : {LUX_FLOAT16, LUX_BFLOAT16}) {
    const Tensor product = lux_tensor_matmul(gpu, full(dtype, {17, 8192}, 1), full(dtype, {8192, 24}, 1));
    EXPECT_TRUE(holds(product, {dtype, {17, 24}, std::vector<Real>(size_t{17} * 24, 8192)}));
  }
}

}  // namespace
}  // namespace lux::test
