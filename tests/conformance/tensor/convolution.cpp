#include <array>
#include <cmath>

#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

using Pair = std::array<int64_t, 2>;

struct Layer {
  Shape input, weight;
  Pair stride{1, 1}, padding{0, 0}, dilation{1, 1};

  Tensor run(LuxGPU* gpu, const Tensor& x, const Tensor& w) const {
    return lux_tensor_conv2d(gpu, x, w, stride.data(), padding.data(), dilation.data());
  }

  // The number of places at which the kernel fits.
  int64_t side(int axis) const {
    int64_t count = 0;
    while (count * stride[axis] + (weight[2 + axis] - 1) * dilation[axis] <
           input[2 + axis] + 2 * padding[axis])
      ++count;
    return count;
  }

  Array expected(const Array& x, const Array& w) const {
    const int64_t height = side(0), width = side(1);
    const std::vector<double> xs(x.values.begin(), x.values.end()), ws(w.values.begin(), w.values.end());
    Array out{x.dtype, {input[0], weight[0], height, width}, {}};
    for (int64_t i = 0, count = count_of(out.shape); i < count; ++i) {
      const int64_t plane = i / width / height, image = plane / weight[0];
      const int64_t top = i / width % height * stride[0] - padding[0],
                    left = i % width * stride[1] - padding[1];
      const double* factor = &ws[plane % weight[0] * weight[1] * weight[2] * weight[3]];
      double sum = 0, size = 0;
      for (int64_t c = image * input[1]; c < (image + 1) * input[1]; ++c) {
        for (int64_t r = 0, row = top; r < weight[2]; ++r, row += dilation[0]) {
          for (int64_t s = 0, column = left; s < weight[3]; ++s, column += dilation[1]) {
            const bool inside = row >= 0 && row < input[2] && column >= 0 && column < input[3];
            const double product = *factor++ * (inside ? xs[(c * input[2] + row) * input[3] + column] : 0);
            sum += product;
            size += std::fabs(product);
          }
        }
      }
      out.values.push_back(sum);
      out.slack.push_back(std::isfinite(size) ? 1e-6 * size : 0);
    }
    return out;
  }
};

TEST_P(Tensors, Conv2dWithAnyStridePaddingAndDilation) {
  const Layer layers[] = {
      {{1, 1, 1, 1}, {1, 1, 1, 1}},
      {{3, 5, 9, 9}, {7, 5, 3, 3}, {1, 1}, {1, 1}},
      {{2, 3, 23, 41}, {8, 3, 7, 7}, {2, 2}, {3, 3}},
      {{2, 6, 11, 19}, {5, 6, 2, 5}, {3, 2}, {0, 4}, {4, 3}},
      {{2, 4, 12, 35}, {3, 4, 3, 3}, {1, 1}, {2, 2}, {2, 2}},
      {{1, 2, 9, 70}, {3, 2, 1, 3}, {2, 3}, {5, 20}},
      {{2, 3, 40, 37}, {7, 3, 3, 3}, {1, 1}, {1, 1}},
      {{2, 2, 61, 50}, {3, 2, 7, 7}, {2, 2}, {3, 3}},
      {{2, 2, 150, 21}, {3, 2, 4, 2}, {4, 1}, {7, 0}, {6, 1}},
      {{3, 300, 4, 8}, {13, 300, 1, 1}},
      {{37, 3, 3, 3}, {2, 3, 3, 3}},
      {{1, 2, 26, 27}, {2, 2, 23, 25}, {1, 1}, {1, 2}},
      {{1, 2, 3, 3}, {2, 2, 3, 3}, {1 << 28, 1 << 28}, {1 << 29, 1 << 29}, {1 << 28, 1 << 28}}};
  for (const LuxDtype dtype : kFloats) {
    for (const Layer& layer : layers) {
      const Array x = random_array(random, dtype, layer.input), w = random_array(random, dtype, layer.weight);
      EXPECT_TRUE(holds(layer.run(gpu, put(x), put(w)), layer.expected(x, w)))
          << describe(dtype, layer.input);
    }
  }
}

// Both results are PyTorch's.
TEST_P(Tensors, Conv2dIsCrossCorrelation) {
  Array x{LUX_FLOAT32, {1, 1, 3, 4}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}};
  const Tensor w = put({LUX_FLOAT32, {1, 1, 2, 2}, {1000, 100, 10, 1}});
  EXPECT_TRUE(holds(lux_tensor_conv2d(gpu, put(x), w, nullptr, nullptr, nullptr),
                    {LUX_FLOAT32, {1, 1, 2, 3}, {1256, 2367, 3478, 5700, 6811, 7922}}));
  const Layer dilated{x.shape, {}, {1, 2}, {0, 1}, {2, 2}};
  EXPECT_TRUE(holds(dilated.run(gpu, put(x), w), {LUX_FLOAT32, {1, 1, 1, 2}, {210, 2512}}));
}

TEST_P(Tensors, Conv2dInBlocksAndOnThreads) {
  std::vector<Layer> layers{{{3, 61, 13, 15}, {20, 61, 3, 3}, {1, 1}, {1, 1}},
                            {{1, 40, 5, 5}, {601, 40, 3, 3}},
                            {{2, 33, 24, 25}, {9, 33, 3, 3}, {1, 1}, {2, 1}, {2, 1}}};
  if (heavy()) layers.push_back({{4, 64, 28, 28}, {96, 64, 3, 3}, {1, 1}, {1, 1}});
  for (const LuxDtype dtype : {LUX_FLOAT32, LUX_BFLOAT16}) {
    for (const Layer& layer : layers) {
      const Array x = random_array(random, dtype, layer.input), w = random_array(random, dtype, layer.weight);
      ASSERT_OK(lux_cpu_set_max_threads(1));
      const Tensor alone = layer.run(gpu, put(x), put(w));
      EXPECT_TRUE(holds(alone, layer.expected(x, w))) << describe(dtype, layer.input);
      ASSERT_OK(lux_cpu_set_max_threads(7));
      EXPECT_TRUE(bytes_of(layer.run(gpu, put(x), put(w))) == bytes_of(alone))
          << describe(dtype, layer.input);
    }
  }
}

TEST_P(Tensors, Conv2dKeepsInfinitiesAndNaNToTheirWindows) {
  for (const LuxDtype dtype : kFloats) {
    for (const int64_t stride : {1, 2}) {
      const Layer layer{{2, 3, 9, 21}, {4, 3, 3, 3}, {stride, stride}, {1, 1}};
      Array x = random_array(random, dtype, layer.input), w = random_array(random, dtype, layer.weight);
      x.values[41] = kInfinity;
      x.values[size_t{3} * 9 * 21] = kNan;
      w.values.back() = -kInfinity;
      EXPECT_TRUE(holds(layer.run(gpu, put(x), put(w)), layer.expected(x, w)))
          << describe(dtype, layer.input);
    }
  }
}

// Each output is the sum of a window of ones, except in the last image, which is twos.
TEST_P(Tensors, Conv2dOfMoreThanTwoToThe32Elements) {
  if (const char* obstacle = obstacle_to_huge_tensors()) GTEST_SKIP() << obstacle;
  constexpr int64_t kImages = 65, kChannels = 64, kSide = 1024;
  Array scales{LUX_FLOAT16, {kImages, 1, 1, 1}, std::vector<Real>(kImages, 1)};
  scales.values.back() = 2;
  const Tensor x = lux_tensor_mul(gpu, put(scales), full(LUX_FLOAT16, {kChannels, kSide, kSide}, 1));
  for (const auto& [kernel, stride] : {Pair{1, 1}, {3, 2}, {2, 9}}) {
    const Layer layer{{}, {}, {stride, stride}};
    const Tensor y = layer.run(gpu, x, full(LUX_FLOAT16, {1, kChannels, kernel, kernel}, 1));
    Array want{LUX_FLOAT16, {kImages}, std::vector<Real>(kImages, kChannels * kernel * kernel)};
    want.values.back() *= 2;
    for (const ReduceCall extreme : {lux_tensor_min, lux_tensor_max})
      EXPECT_TRUE(holds(reduce(extreme, y, {1, 2, 3}), want)) << kernel;
  }
}

TEST_P(Tensors, Conv2dRefusesBadArguments) {
  const Tensor x = full(LUX_FLOAT32, {1, 2, 4, 4}, 1), w = full(LUX_FLOAT32, {3, 2, 3, 3}, 1);
  const auto refuses = [&](const Layer& layer, const Tensor& input, const Tensor& weight, const char* text) {
    return rejects(layer.run(gpu, input, weight), "lux_tensor_conv2d", text);
  };
  EXPECT_TRUE(refuses({}, nullptr, w, "input is NULL"));
  EXPECT_TRUE(refuses({}, x, nullptr, "weight is NULL"));
  EXPECT_TRUE(refuses({}, full(LUX_INT32, {1, 2, 4, 4}, 1), w, "input"));
  EXPECT_TRUE(refuses({}, x, full(LUX_FLOAT16, {3, 2, 3, 3}, 1), "weight"));
  EXPECT_TRUE(refuses({}, reshape(x, {2, 4, 4}), w, "input to be [N, C, H, W]"));
  EXPECT_TRUE(refuses({}, x, reshape(w, {3, 2, 9}), "weight to be [O, C, KH, KW]"));
  EXPECT_TRUE(refuses({}, x, reshape(w, {2, 3, 3, 3}), "same channels"));
  EXPECT_TRUE(refuses({{}, {}, {1, 0}}, x, w, "stride from 1"));
  EXPECT_TRUE(refuses({{}, {}, {1, 1}, {-1, 0}}, x, w, "padding from 0"));
  EXPECT_TRUE(refuses({{}, {}, {1, 1}, {0, 1 << 30}}, x, w, "padding to leave"));
  EXPECT_TRUE(refuses({{}, {}, {1, 1}, {0, 0}, {INT64_MAX, 1}}, x, w, "dilation from 1"));
  EXPECT_TRUE(refuses({{}, {}, {2, 2}, {0, 0}, {1, 2}}, x, w, "spans 5 of 4"));
}

}  // namespace
}  // namespace lux::test
