#include <map>

#include "convolution/conv_winograd.cuh"
#include "kernels/convolution/problem.cuh"
#include "kernels/support.hpp"

namespace lux::test {
namespace {

using namespace hpc::convolution;
using hpc::detail::Convolution;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr double kSumError = 1e-6;  // of the sum of magnitudes

ConvParams square(int batch, int in, int out, int side, int kernel, int stride, int pad, int dilation = 1) {
  return {batch, in, out, side, side, kernel, kernel, stride, stride, pad, pad, dilation, dilation};
}

std::string text_of(const ConvParams& p) {
  return testing::PrintToString(std::bit_cast<std::array<int, 13>>(p));
}

// With `reach`, each input's magnitude is the largest within that distance.
__global__ void exact_kernel(const double* input, const double* weight, ConvParams p, int height, int width,
                             int reach, double* sums, double* magnitudes) {
  const int64_t at = hpc::detail::thread_index(), plane = at / width / height, image = plane / p.out_channels;
  if (image >= p.batch) return;
  const int64_t top = at / width % height * p.stride_h - p.pad_h, left = at % width * p.stride_w - p.pad_w;
  const double* factor = weight + plane % p.out_channels * p.in_channels * p.kernel_h * p.kernel_w;
  double sum = 0, magnitude = 0;
  for (int c = 0; c < p.in_channels; ++c) {
    const auto value = [&](int64_t y, int64_t x) {
      const bool inside = y >= 0 && y < p.in_height && x >= 0 && x < p.in_width;
      return inside ? input[((image * p.in_channels + c) * p.in_height + y) * p.in_width + x] : 0;
    };
    double largest = 0;
    for (int y = -reach; reach > 0 && y < p.kernel_h + reach; ++y) {
      for (int x = -reach; x < p.kernel_w + reach; ++x)
        largest = fmax(largest, fabs(value(top + y, left + x)));
    }
    for (int64_t r = 0; r < p.kernel_h; ++r) {
      for (int64_t s = 0; s < p.kernel_w; ++s, ++factor) {
        const double x = value(top + r * p.dilation_h, left + s * p.dilation_w);
        sum += x * *factor;
        magnitude += fmax(fabs(x), largest) * fabs(*factor);
      }
    }
  }
  sums[at] = sum;
  magnitudes[at] = magnitude;
}

template <class T>
using Way = std::function<void(const T*, const T*, T*, const ConvParams&, cudaStream_t)>;

template <class T>
struct Layer {
  ConvParams p;
  std::vector<T> input = uniform<T>(size_t{1} * p.batch * p.in_channels * p.in_height * p.in_width, 1);
  std::vector<T> weight = uniform<T>(size_t{1} * p.out_channels * p.in_channels * p.kernel_h * p.kernel_w, 2);
  size_t outputs = size_t{1} * p.batch * p.out_channels * out_height(p) * out_width(p);

  // Each array starts `offset` elements past an aligned address.
  std::vector<T> result(const Way<T>& way, size_t offset = 0) const {
    const DeviceArray<T> x(input, offset), w(weight, offset), y(outputs, offset, kGuard);
    run_in_graph([&](cudaStream_t stream) { way(x.data(), w.data(), y.data(), p, stream); });
    return y.values();
  }

  void expect(const std::map<std::string, Way<T>>& ways, size_t offset = 0, int reach = 0,
              double error = kSumError) const {
    const DeviceArray<double> x(widened(input)), w(widened(weight)), sums(outputs), magnitudes(outputs);
    exact_kernel<<<hpc::detail::grid_for(outputs, 256), 256>>>(
        x.data(), w.data(), p, out_height(p), out_width(p), reach, sums.data(), magnitudes.data());
    const std::vector<double> expected = sums.values(), scale = magnitudes.values();
    for (const auto& [name, way] : ways) {
      EXPECT_TRUE(rounded_within(result(way, offset), expected, [&](size_t i) { return error * scale[i]; }))
          << name << ", " << text_of(p) << ", offset " << offset;
    }
  }
};

template <class T>
void implicit_gemm(const T* x, const T* w, T* y, const ConvParams& p, cudaStream_t stream) {
  conv2d_implicit_gemm(x, w, y, p, stream);
}

// The public call takes only one of them for a shape.
template <class T>
std::map<std::string, Way<T>> every_way(const ConvParams& p) {
  std::map<std::string, Way<T>> ways{{"conv2d_implicit_gemm", implicit_gemm<T>}};
  ways["gather"] = [](const T* x, const T* w, T* y, const ConvParams& p, cudaStream_t stream) {
    gather_convolution(Convolution<T>(x, w, y, p), stream, {});
  };
  if constexpr (HPC_SM90A) {
    if (std::isinf(pipeline_microseconds(Convolution<T>(nullptr, nullptr, nullptr, p)))) return ways;
    ways["pipeline"] = [](const T* x, const T* w, T* y, const ConvParams& p, cudaStream_t stream) {
      pipeline_convolution(Convolution<T>(x, w, y, p), stream, {});
    };
  }
  return ways;
}

template <class T>
class ImplicitGemm : public OnGpu {
 protected:
  static void expect_every_way(std::initializer_list<ConvParams> shapes,
                               std::initializer_list<size_t> offsets) {
    for (const ConvParams& p : shapes) {
      for (const size_t offset : offsets) Layer<T>{p}.expect(every_way<T>(p), offset);
    }
  }
};
TYPED_TEST_SUITE(ImplicitGemm, Floats);

TYPED_TEST(ImplicitGemm, TakesSmallAndOddSizesAtAnyAddress) {
  this->expect_every_way({square(1, 1, 1, 1, 1, 1, 0),
                          square(3, 5, 7, 9, 3, 1, 1),
                          square(2, 3, 20, 23, 7, 2, 3),
                          square(2, 70, 131, 8, 3, 1, 2, 2),
                          square(3, 72, 40, 12, 1, 1, 0),
                          {2, 17, 33, 11, 19, 2, 5, 3, 2, 0, 4, 4, 3}},
                         {0, 1});
}

// Up to what a tensor map holds, and beyond.
TYPED_TEST(ImplicitGemm, TakesAnyStridePaddingAndDilation) {
  this->expect_every_way({square(2, 9, 5, 30, 3, 8, 1),
                          square(2, 9, 5, 30, 3, 9, 1),
                          square(1, 2, 3, 5, 2, 3, 127),
                          square(1, 2, 3, 5, 2, 3, 128),
                          square(2, 3, 3, 140, 3, 1, 0, 64),
                          square(2, 3, 3, 140, 2, 1, 0, 129),
                          square(2, 3, 3, 7, 2, 1, 127, 255),
                          square(5, 6, 7, 1, 3, 1, 1),
                          square(40, 20, 9, 6, 6, 1, 0),
                          square(2, 66, 9, 13, 1, 2, 1),
                          {2, 3, 4, 1, 3001, 1, 301, 1, 7, 0, 150, 1, 1},
                          square(1, 2, 2, 3, 3, 1 << 28, 1 << 29, 1 << 28)},
                         {0});
}

TYPED_TEST(ImplicitGemm, TakesPointwiseKernels) {
  this->expect_every_way(
      {square(5, 64, 64, 8, 1, 1, 0), square(3, 131, 77, 28, 1, 1, 0), square(1, 2048, 48, 12, 1, 1, 0),
       square(20, 96, 272, 28, 1, 1, 0), square(9, 100, 50, 7, 1, 1, 0), square(300, 33, 65, 1, 1, 1, 0)},
      {0});
}

// On an H100 they have wide and narrow tiles, clusters of both kinds, several tiles for a block, and slices.
TYPED_TEST(ImplicitGemm, TakesLargeSizes) {
  this->expect_every_way(
      {square(21, 64, 128, 56, 3, 1, 1), square(10, 40, 250, 57, 3, 1, 1), square(9, 130, 96, 28, 3, 1, 1),
       square(1, 512, 512, 7, 3, 1, 1), square(70'000, 2, 3, 3, 2, 1, 0)},
      {0});
}

// Lines padded with 63 channels make the copies large.
TYPED_TEST(ImplicitGemm, TakesABatchInPieces) {
  this->expect_every_way({square(5, 1, 2, 900, 3, 2, 1)}, {0});
}

TYPED_TEST(ImplicitGemm, KeepsInfinitiesAndNaNToTheirWindows) {
  for (const int kernel : {1, 3}) {
    Layer<TypeParam> layer{square(2, 19, 6, 12, kernel, 1, kernel / 2)};
    layer.input[30] = kInfinity;
    layer.input.back() = std::numeric_limits<float>::quiet_NaN();
    layer.expect(every_way<TypeParam>(layer.p));
    layer.input = uniform<TypeParam>(layer.input.size(), 1);
    layer.weight[0] = -kInfinity;
    layer.expect(every_way<TypeParam>(layer.p));
  }
}

TYPED_TEST(ImplicitGemm, ReturnsItsInputUnderAnIdentityKernel) {
  Layer<TypeParam> layer{square(2, 40, 40, 15, 3, 1, 1)};
  for (TypeParam& value : layer.input) value = static_cast<float>(value) / 3;  // Every bit is in use.
  for (size_t i = 0; i < layer.weight.size(); ++i) layer.weight[i] = i % (41 * 9) == 4 ? 1.F : 0.F;
  for (const auto& [name, way] : every_way<TypeParam>(layer.p))
    EXPECT_TRUE(widened(layer.result(way)) == widened(layer.input)) << name;
}

Way<float> winograd(WinogradConfig config, const hpc::Allocator* allocator = nullptr) {
  return [=](const float* x, const float* w, float* y, const ConvParams& p, cudaStream_t stream) {
    allocator ? conv2d_winograd(x, w, y, p, config, stream, *allocator)
              : conv2d_winograd(x, w, y, p, config, stream);
  };
}

const std::map<std::string, Way<float>> kWinograd{{"F(2x2)", winograd({4})}, {"F(4x4)", winograd({6})}};

// An input tile goes up to 1 or 3 past a window. Plain float arithmetic has an error of 1.2e-6 in F(4x4).
void expect_winograd(const ConvParams& p, size_t offset) {
  const Layer<float> layer{p};
  layer.expect({{"F(2x2)", winograd({4})}}, offset, 1, 1e-6);
  layer.expect({{"F(4x4)", winograd({6})}}, offset, 3, 2e-6);
}

using Winograd = OnGpu;

TEST_F(Winograd, TakesSmallAndOddSizesAtAnyAddress) {
  for (const ConvParams& p : {square(3, 5, 7, 9, 3, 1, 1),
                              square(1, 1, 1, 3, 3, 1, 0),
                              square(2, 33, 18, 1, 3, 1, 1),
                              {3, 20, 131, 7, 22, 3, 3, 1, 1, 4, 0, 1, 1}}) {
    for (const size_t offset : {0, 1}) expect_winograd(p, offset);
  }
}

// The last takes its batch in pieces.
TEST_F(Winograd, TakesLargeSizes) {
  for (const ConvParams& p :
       {square(3, 128, 128, 56, 3, 1, 1), square(9, 250, 300, 13, 3, 1, 1), square(5, 2, 3, 600, 3, 1, 1)})
    expect_winograd(p, 0);
}

TEST_F(Winograd, RoundsInItsOwnWayUnlessItIsOff) {
  const Layer<float> layer{square(3, 16, 16, 12, 3, 1, 1)};
  const std::vector<float> direct = layer.result(implicit_gemm<float>), small = layer.result(winograd({4}));
  EXPECT_FALSE(small == direct);
  EXPECT_FALSE(small == layer.result(winograd({6})));
  EXPECT_TRUE(layer.result(winograd({.use_winograd = false})) == direct);
}

TEST_F(Winograd, LeavesOtherShapesToTheImplicitGemm) {
  for (const ConvParams& p : {square(3, 5, 7, 9, 3, 2, 1),
                              square(3, 5, 7, 9, 3, 1, 2, 2),
                              square(3, 5, 7, 9, 5, 1, 1),
                              {3, 5, 7, 9, 9, 3, 1, 1, 1, 1, 1, 1, 1}})
    Layer<float>{p}.expect(kWinograd);
}

using FloatConvolution = OnGpu;

TEST_F(FloatConvolution, KeepsInfinitiesAndTinyValues) {
  Layer<float> layer{square(3, 20, 9, 11, 3, 1, 1)};
  auto ways = every_way<float>(layer.p);
  ways.insert(kWinograd.begin(), kWinograd.end());
  for (float& value : layer.input) value = std::ldexp(value, -130);
  for (float& value : layer.weight) value = std::ldexp(value, 60);
  layer.expect(ways);
  layer.input = uniform<float>(layer.input.size(), 1);
  layer.input[60] = kInfinity;
  layer.expect(ways);
}

TEST_F(FloatConvolution, DoesWithoutCopiesThatDoNotFit) {
  struct Tight : hpc::Allocator {
    void* allocate(size_t bytes, cudaStream_t stream) const override {
      if (bytes <= 1 << 20) return Allocator::allocate(bytes, stream);
      ++refusals;
      throw hpc::OutOfMemory("refused");
    }
    mutable int refusals = 0;
  } const tight;
  Layer<float>{square(4, 128, 64, 28, 3, 1, 1)}.expect({{"F(2x2)", winograd({}, &tight)}});
  EXPECT_GE(tight.refusals, 1);
}

// These are refused before CUDA is called, so they need no GPU.
TEST(ConvolutionArguments, AreChecked) {
  float x = 0;
  const ConvParams good = square(1, 1, 1, 5, 3, 1, 0);
  constexpr int kMost = std::numeric_limits<int>::max();
  std::vector<ConvParams> bad{square(1, 1, 1, 2, 3, 1, 0), square(1, 1, 1, 4, 3, 2, 0, 2),
                              square(1, 1, 1, 5, 3, 1, kMost / 2), square(1, 1, 1, 5, kMost, 1, 0, kMost),
                              square(kMost, kMost, 1, kMost, 3, 1, 0)};
  for (int field = 0; field < 13; ++field) {
    auto fields = std::bit_cast<std::array<int, 13>>(good);
    fields[field] = fields[field] == 0 ? -1 : 0;
    bad.push_back(std::bit_cast<ConvParams>(fields));
  }
  for (const Way<float>& way : {Way<float>(implicit_gemm<float>), winograd({})}) {
    for (const ConvParams& p : bad)
      EXPECT_THROW(way(&x, &x, &x, p, nullptr), std::invalid_argument) << text_of(p);
    EXPECT_THROW(way(nullptr, &x, &x, good, nullptr), std::invalid_argument);
    EXPECT_THROW(way(&x, nullptr, &x, good, nullptr), std::invalid_argument);
    EXPECT_THROW(way(&x, &x, nullptr, good, nullptr), std::invalid_argument);
  }
  for (const WinogradConfig config : {WinogradConfig{2}, {5}, {6, false}})
    EXPECT_THROW(winograd(config)(&x, &x, &x, good, nullptr), std::invalid_argument);
  const ConvParams uneven{1, 1, 1, 11, 19, 2, 5, 3, 2, 0, 4, 4, 3};
  EXPECT_EQ(out_height(uneven), 3);
  EXPECT_EQ(out_width(uneven), 8);
}

}  // namespace
}  // namespace lux::test
