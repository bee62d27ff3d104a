#include <cmath>

#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

using ScalarCall = float (*)(LuxGPU*, LuxTensor*);
// In the order of kReductions.
constexpr ScalarCall kScalarCalls[] = {lux_tensor_reduce_sum, lux_tensor_reduce_mean, lux_tensor_reduce_max,
                                       lux_tensor_reduce_min};

TEST_P(Tensors, ReductionsOverEverySetOfAxes) {
  for (const LuxDtype dtype : kNumeric) {
    for (const Shape& shape : {Shape{1}, {37}, {5, 1, 19}, {3, 4, 5, 6}, {2, 3, 1, 4, 3}}) {
      const Array a = random_array(random, dtype, shape);
      const Tensor t = put(a);
      const int ndim = static_cast<int>(shape.size());
      for (int set = 0; set < 1 << ndim; ++set) {
        std::vector<int> axes;
        for (int axis = ndim - 1; axis >= 0; --axis) {
          if ((set >> axis & 1) != 0) axes.push_back(random() % 2 == 0 ? axis : axis - ndim);
        }
        for (const auto& [name, call, takes_integers] : kReductions) {
          if (!is_float(dtype) && !takes_integers) continue;
          EXPECT_TRUE(holds(reduce(call, t, axes), expected::reduce(call, a, axes)))
              << name << " of " << describe(dtype, shape) << " over " << testing::PrintToString(axes);
        }
      }
    }
  }
}

TEST_P(Tensors, ReductionsAlongLongAndShortAxes) {
  const Shape shapes[] = {{3, 4099, 1}, {301, 2, 1},   {70, 17, 1},   {35, 64, 1},
                          {19, 129, 1}, {1, 70001, 1}, {1, 2, 4099},  {2, 1031, 3},
                          {3, 300, 16}, {2, 67, 131},  {1, 20011, 2}, {90, 5, 7}};
  for (const LuxDtype dtype : kNumeric) {
    for (const Shape& shape : shapes) {
      const Array a = random_array(random, dtype, shape);
      const Tensor t = put(a);
      for (const auto& [name, call, takes_integers] : kReductions) {
        if (!is_float(dtype) && !takes_integers) continue;
        EXPECT_TRUE(holds(reduce(call, t, {1}), expected::reduce(call, a, {1})))
            << name << " of " << describe(dtype, shape);
      }
    }
  }
}

TEST_P(Tensors, ScalarReductionsOfEveryNumericTypeDoNotWrap) {
  for (const LuxDtype dtype : kNumeric) {
    const Array highest = array_of(dtype, std::vector<Real>(99, is_float(dtype) ? 60000 : kInfinity));
    for (const Array& a : {random_array(random, dtype, {1}), random_array(random, dtype, {7, 11}),
                           random_array(random, dtype, {40009}), highest}) {
      const Tensor t = put(a);
      for (size_t i = 0; i < std::size(kScalarCalls); ++i) {
        const Array want = expected::reduce(kReductions[i].call, {LUX_FLOAT32, a.shape, a.values}, {});
        EXPECT_TRUE(holds(full(LUX_FLOAT32, {1}, kScalarCalls[i](gpu, t)), want))
            << kReductions[i].name << " of " << describe(dtype, a.shape);
      }
    }
  }
}

TEST_P(Tensors, ReductionsSeeANanOrAnInfinityAnywhere) {
  for (const LuxDtype dtype : kFloats) {
    for (const Real special : {kNan, kInfinity, -kInfinity}) {
      for (const int64_t size : {3, 150}) {
        Array a = random_array(random, dtype, {size, size});
        for (int64_t i = 1; i < size; ++i) a.values[i * size + i] = special;
        const Tensor t = put(a);
        for (const auto& op : kReductions) {
          for (const std::vector<int>& axes : {std::vector{0}, {1}, {}}) {
            EXPECT_TRUE(holds(reduce(op.call, t, axes), expected::reduce(op.call, a, axes))) << op.name;
          }
        }
      }
    }
    for (const ScalarCall call : kScalarCalls) {
      EXPECT_TRUE(std::isnan(call(gpu, put(array_of(dtype, {1, kNan, 2})))));
    }
    EXPECT_EQ(lux_tensor_reduce_max(gpu, full(dtype, {5}, -HUGE_VAL)), -HUGE_VALF);
    EXPECT_EQ(lux_tensor_reduce_min(gpu, full(dtype, {5}, HUGE_VAL)), HUGE_VALF);
  }
}

TEST_P(Tensors, ExtremesKeepDenormals) {
  for (const LuxDtype dtype : {LUX_FLOAT32, LUX_BFLOAT16}) {
    const Tensor t = put(array_of(dtype, {0x1p-132L, -0x1p-133L, 0x1p-130L, 0, -0x1p-131L}));
    EXPECT_TRUE(holds(reduce(lux_tensor_max, t, {}), array_of(dtype, {0x1p-130L})));
    EXPECT_TRUE(holds(reduce(lux_tensor_min, t, {}), array_of(dtype, {-0x1p-131L})));
  }
}

TEST_P(Tensors, SixteenBitSumsAccumulateInFloat32) {
  EXPECT_TRUE(holds(reduce(lux_tensor_sum, full(LUX_BFLOAT16, {512}, 1), {}), array_of(LUX_BFLOAT16, {512})));
  // The sums along the longer axis are past float16's range, and cancel.
  const Tensor t = put({LUX_FLOAT16, {2, 2, 3}, {4e4, 4e4, 1, 4e4, 4e4, 2, -4e4, -4e4, 3, -4e4, -4e4, 4}});
  EXPECT_TRUE(holds(reduce(lux_tensor_sum, t, {0, 2}), array_of(LUX_FLOAT16, {4, 6})));
}

// A running float32 sum of so many tenths is off by several percent.
TEST_P(Tensors, SumsArePairwiseOrBetter) {
  constexpr int64_t kCount = 3'000'001;
  constexpr Real kSum = Real{0.1F} * kCount;
  for (const int64_t inner : {1, 2, 17}) {
    const Array want{LUX_FLOAT32, {inner}, std::vector(inner, kSum), std::vector(inner, kSum * 1e-6)};
    EXPECT_TRUE(holds(reduce(lux_tensor_sum, full(LUX_FLOAT32, {kCount, inner}, 0.1), {0}), want));
  }
}

TEST_P(Tensors, SumsAreTheSameOnEveryRunAndThreadCount) {
  const Tensor values = put(random_array(random, LUX_FLOAT32, {1'260'000}));
  for (const Shape& shape :
       {Shape{1, -1, 1}, {3, -1, 1}, {1, -1, 7}, {1, -1, 300}, {900, -1, 1}, {2, 9, -1}}) {
    const Tensor t = reshape(values, shape);
    Bytes first;
    for (const int threads : {1, 1, 2, 3, 16}) {
      ASSERT_OK(lux_cpu_set_max_threads(threads));
      const Bytes sums = bytes_of(reduce(lux_tensor_sum, t, {1}));
      if (first.empty()) first = sums;
      EXPECT_TRUE(sums == first) << describe(LUX_FLOAT32, shape) << " on " << threads << " threads";
    }
  }
}

}  // namespace
}  // namespace lux::test
