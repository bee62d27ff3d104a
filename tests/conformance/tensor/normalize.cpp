// Softmax and the norms.
#include <algorithm>

#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

constexpr int64_t kWidths[] = {1, 2, 7, 16, 33, 127, 128, 781, 1024, 4099, 8192, 40001};

testing::AssertionResult softmaxes_hold(LuxGPU* gpu, const Array& a, int axis) {
  const Tensor t = tensor_on(gpu, a);
  testing::AssertionResult plain = holds(lux_tensor_softmax(gpu, t, axis), expected::softmax(false, a, axis));
  if (!plain) return plain << " in softmax along " << axis;
  return holds(lux_tensor_log_softmax(gpu, t, axis), expected::softmax(true, a, axis))
         << " in log_softmax along " << axis;
}

testing::AssertionResult norms_hold(LuxGPU* gpu, const Array& a, const Array* gamma, const Array* beta,
                                    float eps) {
  const Tensor t = tensor_on(gpu, a);
  const Tensor scale = gamma != nullptr ? tensor_on(gpu, *gamma) : Tensor(nullptr);
  const Tensor shift = beta != nullptr ? tensor_on(gpu, *beta) : Tensor(nullptr);
  testing::AssertionResult layer =
      holds(lux_tensor_layer_norm(gpu, t, scale, shift, eps), expected::norm(true, a, gamma, beta, eps));
  if (!layer) return layer << " in layer_norm";
  return holds(lux_tensor_rms_norm(gpu, t, scale, eps), expected::norm(false, a, gamma, nullptr, eps))
         << " in rms_norm";
}

TEST_P(Tensors, SoftmaxAtAnyWidth) {
  for (const LuxDtype dtype : kFloats) {
    for (const int64_t width : kWidths) {
      const int64_t rows = width < 200 ? 37 : 3;
      EXPECT_TRUE(softmaxes_hold(gpu, random_array(random, dtype, {rows, width}, -8, 8), -1));
    }
    EXPECT_TRUE(softmaxes_hold(gpu, random_array(random, dtype, {300007}), 0));
  }
}

TEST_P(Tensors, SoftmaxAlongAnyAxis) {
  for (const LuxDtype dtype : kFloats) {
    for (const Shape& shape : {Shape{3, 5, 7}, {2, 130, 33}, {1031, 1, 2}, {6, 2, 1100}}) {
      const Array a = random_array(random, dtype, shape);
      for (const int axis : {0, 1, 2, -3}) EXPECT_TRUE(softmaxes_hold(gpu, a, axis));
    }
  }
}

TEST_P(Tensors, SoftmaxNeitherOverflowsNorUnderflows) {
  for (const LuxDtype dtype : kFloats) {
    for (const auto& [low, high] : {std::pair{1000, 1010}, {-1010, -1000}, {-300, 300}, {-60000, 60000}}) {
      const Array a = random_array(random, dtype, {21, 131}, low, high);
      for (const int axis : {0, 1}) EXPECT_TRUE(softmaxes_hold(gpu, a, axis));
    }
  }
}

TEST_P(Tensors, SoftmaxOfMaskedRows) {
  for (const LuxDtype dtype : kFloats) {
    for (const int64_t width : {3, 127, 4096, 70001}) {
      std::vector<Real> masked(width, -kInfinity), one_hot(width, 0);
      masked.back() = 0;
      one_hot.back() = 1;
      EXPECT_TRUE(holds(lux_tensor_softmax(gpu, put(array_of(dtype, masked)), 0), array_of(dtype, one_hot)));
    }
    for (const int64_t width : {5, 781}) {
      // The rows: all masked, half masked, with a NaN, with +inf, ordinary.
      Array a = random_array(random, dtype, {5, width});
      std::fill_n(a.values.begin(), width + width / 2, -kInfinity);
      a.values[3 * width - 1] = kNan;
      a.values[3 * width + 1] = kInfinity;
      EXPECT_TRUE(softmaxes_hold(gpu, a, 1));
      EXPECT_TRUE(softmaxes_hold(gpu, expected::transpose(a), 0));
    }
  }
}

TEST_P(Tensors, NormsAtAnyWidthWithAnyParameters) {
  for (const LuxDtype dtype : kFloats) {
    for (const int64_t width : kWidths) {
      const Array a = random_array(random, dtype, {width < 200 ? 19 : 1, 2, width});
      const Array gamma = random_array(random, dtype, {width}), beta = random_array(random, dtype, {width});
      EXPECT_TRUE(norms_hold(gpu, a, &gamma, &beta, 1e-5F));
      if (width > 1024) continue;
      EXPECT_TRUE(norms_hold(gpu, a, nullptr, &beta, 0.5F));
      EXPECT_TRUE(norms_hold(gpu, a, &gamma, nullptr, 1e-5F));
      EXPECT_TRUE(norms_hold(gpu, a, nullptr, nullptr, 1e-5F));
    }
  }
}

TEST_P(Tensors, LayerNormOfRowsWithALargeMean) {
  const Tensor t = put(array_of(LUX_FLOAT32, {2000, 2001, 2002, 2003}));
  EXPECT_TRUE(holds(lux_tensor_layer_norm(gpu, t, nullptr, nullptr, 1e-5F),
                    {LUX_FLOAT32, {4}, {-1.3416, -0.4472, 0.4472, 1.3416}, std::vector<Real>(4, 1e-4)}));
  for (const int64_t width : {5, 1000, 40001}) {
    Array a = random_array(random, LUX_FLOAT32, {3, width}, 9999, 10001);
    a.values[0] = 0;  // No element can stand in for the mean.
    EXPECT_TRUE(norms_hold(gpu, a, nullptr, nullptr, 0));
  }
  // The squares are past float16's range.
  EXPECT_TRUE(
      norms_hold(gpu, random_array(random, LUX_FLOAT16, {3, 300}, 3e4, 6e4), nullptr, nullptr, 1e-5F));
}

TEST_P(Tensors, NormsOfConstantRowsAndOfRowsWithANan) {
  for (const LuxDtype dtype : kFloats) {
    const Array a{dtype, {4, 3}, {0, 0, 0, 2, 2, 2, 1, kNan, 3, 1, 2, 4}};
    EXPECT_TRUE(norms_hold(gpu, a, nullptr, nullptr, 1e-5F));
  }
}

}  // namespace
}  // namespace lux::test
