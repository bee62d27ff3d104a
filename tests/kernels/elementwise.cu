#include <array>
#include <cmath>

#include "elementwise/fused.cuh"
#include "elementwise/relu.cuh"
#include "elementwise/sigmoid.cuh"
#include "elementwise/transpose.cuh"
#include "elementwise/vector_add.cuh"
#include "kernels/support.hpp"

namespace lux::test {
namespace {

using namespace hpc::elementwise;

#define LEVELS(function)                                                       \
  (std::array{function<T, OptLevel::Naive>, function<T, OptLevel::Vectorized>, \
              function<T, OptLevel::GridStride>, function<T>})

template <class T>
constexpr std::array kTransposes{transpose<T, TransposeOpt::Naive>, transpose<T, TransposeOpt::SharedMemory>,
                                 transpose<T, TransposeOpt::SharedMemPadded>, transpose<T>};

constexpr size_t kSizes[] = {1, 7, 8, 4099};

double logistic(double x) { return 1 / (1 + std::exp(-x)); }
double rectified(double x) { return x < 0 ? 0 : x; }

template <class T>
class Elementwise : public OnGpu {
 protected:
  using Call = std::function<void(const T* a, const T* b, T* output, cudaStream_t stream)>;

  static std::vector<T> with_special_values(size_t n) {
    std::vector<T> values = uniform<T>(n, 1, -12, 12);
    const float special[] = {NAN, INFINITY, -INFINITY, 0, 20.625F, -200};
    if (n > std::size(special)) std::ranges::copy(special, values.begin());
    return values;
  }

  // In a graph on aligned arrays, then at odd addresses, then in place.
  static void expect(const Call& call, const std::vector<T>& a, const std::vector<T>& b,
                     const std::function<double(double, double)>& exact,
                     const std::function<double(double, double)>& relative_error) {
    const std::vector<double> x = widened(a), y = widened(b);
    std::vector<double> expected(x.size());
    for (size_t i = 0; i < x.size(); ++i) expected[i] = exact(x[i], y[i % y.size()]);
    const auto bound = [&](size_t i) {
      return expected[i] == 0 ? 0 : relative_error(x[i], y[i % y.size()]) * std::abs(expected[i]);
    };
    const DeviceArray<T> first(a), second(b), output(a.size(), 0, kGuard);
    run_in_graph([&](cudaStream_t stream) { call(first.data(), second.data(), output.data(), stream); });
    EXPECT_TRUE(rounded_within(output.values(), expected, bound));

    const DeviceArray<T> odd_first(a, 1), odd_second(b, 2), odd_output(a.size(), 3, kGuard);
    call(odd_first.data(), odd_second.data(), odd_output.data(), nullptr);
    call(first.data(), second.data(), first.data(), nullptr);
    EXPECT_TRUE(odd_output.bytes() == output.bytes() && first.bytes() == output.bytes()) << a.size();
  }

  static void expect_levels(size_t n) {
    const std::vector<T> a = with_special_values(n), b = uniform<T>(n, 2);
    for (int level = 0; level < 4; ++level) {
      SCOPED_TRACE(level);
      expect(
          [&](const T* x, const T*, T* out, cudaStream_t stream) {
            LEVELS(relu)[level](x, out, n, stream);
          },
          a, b, [](double x, double) { return rectified(x); }, [](double, double) { return 0; });
      expect(
          [&](const T* x, const T*, T* out, cudaStream_t stream) {
            LEVELS(sigmoid)[level](x, out, n, stream);
          },
          a, b, [](double x, double) { return logistic(x); }, [](double, double) { return 1e-6; });
      expect(
          [&](const T* x, const T* y, T* out, cudaStream_t stream) {
            LEVELS(vector_add)[level](x, y, out, n, stream);
          },
          a, b, std::plus<>{}, [](double, double) { return 0; });
    }
  }
};
TYPED_TEST_SUITE(Elementwise, Floats);

TYPED_TEST(Elementwise, LevelsMatchFloat64) {
  for (const size_t n : kSizes) this->expect_levels(n);
}

TYPED_TEST(Elementwise, SwigluMatchesFloat64) {
  using T = TypeParam;
  for (const size_t n : kSizes) {
    this->expect(
        [&](const T* gate, const T* up, T* out, cudaStream_t stream) { swiglu(gate, up, out, n, stream); },
        this->with_special_values(n), uniform<T>(n, 2),
        [](double gate, double up) { return gate * logistic(gate) * up; },
        [](double, double) { return 1e-6; });
  }
}

TYPED_TEST(Elementwise, BiasGeluMatchesFloat64) {
  using T = TypeParam;
  const auto argument = [](double x) { return std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x); };
  for (const auto& [rows, cols] : {std::pair{1, 1}, {70001, 3}, {37, 64}, {5, 781}, {3, 20008}}) {
    this->expect([&](const T* x, const T* bias, T* out,
                     cudaStream_t stream) { bias_gelu(x, bias, out, rows, cols, stream); },
                 uniform<T>(rows * cols, 1, -6, 6), uniform<T>(cols, 2),
                 [&](double x, double bias) { return (x + bias) * logistic(2 * argument(x + bias)); },
                 [&](double x, double bias) { return 1e-6 * (1 + std::max(0.0, -argument(x + bias))); });
  }
}

TYPED_TEST(Elementwise, TransposesMoveEveryElement) {
  using T = TypeParam;
  for (const auto& [rows, cols] : {std::pair{1, 1},
                                   {1, 70},
                                   {70, 1},
                                   {5, 333},
                                   {33, 31},
                                   {127, 200},
                                   {128, 64},
                                   {391, 259},
                                   {390, 262}}) {
    const std::vector<T> values = uniform<T>(rows * cols, 1);
    std::vector<T> turned(values.size());
    for (int i = 0; i < rows * cols; ++i) turned[i % cols * rows + i / cols] = values[i];
    for (const size_t offset : {0, 1}) {
      for (const auto function : kTransposes<T>) {
        const DeviceArray<T> input(values, offset), output(values.size(), offset, kGuard);
        run_in_graph([&](cudaStream_t stream) { function(input.data(), output.data(), rows, cols, stream); });
        EXPECT_TRUE(widened(output.values()) == widened(turned)) << rows << " by " << cols;
      }
    }
  }
}

using LargeElementwise = Elementwise<__nv_bfloat16>;

TEST_F(LargeElementwise, LevelsOutgrowTheResidentThreads) { expect_levels((1 << 21) + (1 << 18) + 5); }

TEST_F(LargeElementwise, LevelsPass32BitIndices) {
  using T = __nv_bfloat16;
  if (!has_free_gib(17)) GTEST_SKIP() << "arrays past 2^32 elements need 17 GiB";
  constexpr int kRows = 65537, kCols = 65539;
  constexpr size_t kCount = size_t{kRows} * kCols;
  const DeviceArray<T> input(kCount), output(kCount);
  for (int level = 0; level < 4; ++level) {
    const T value = static_cast<float>(level + 1);
    CUDA_CHECK(cudaMemcpy(input.data() + kCount - 2, &value, sizeof(T), cudaMemcpyHostToDevice));
    LEVELS(vector_add)[level](input.data(), input.data(), output.data(), kCount, nullptr);
    EXPECT_EQ(static_cast<float>(output.at(kCount - 2)), 2 * (level + 1));
    kTransposes<T>[level](input.data(), output.data(), kRows, kCols, nullptr);
    EXPECT_EQ(static_cast<float>(output.at(kCount - kRows - 1)), level + 1);
  }
}

TEST(ElementwiseArguments, AreChecked) {
  using T = float;
  float x = 0, y = 0;
  for (int level = 0; level < 4; ++level) {
    EXPECT_THROW(LEVELS(relu)[level](nullptr, &y, 1, nullptr), std::invalid_argument);
    EXPECT_THROW(LEVELS(sigmoid)[level](&x, &y, 0, nullptr), std::invalid_argument);
    EXPECT_THROW(LEVELS(vector_add)[level](&x, nullptr, &y, 1, nullptr), std::invalid_argument);
    EXPECT_THROW(LEVELS(vector_add)[level](&x, &x, &y, SIZE_MAX, nullptr), std::invalid_argument);
    EXPECT_THROW(kTransposes<T>[level](&x, &y, 1, -1, nullptr), std::invalid_argument);
    EXPECT_THROW(kTransposes<T>[level](&x, &x, 1, 1, nullptr), std::invalid_argument);
  }
  EXPECT_THROW(swiglu<T>(&x, nullptr, &y, 1), std::invalid_argument);
  EXPECT_THROW(bias_gelu<T>(&x, nullptr, &y, 1, 1), std::invalid_argument);
  EXPECT_THROW(bias_gelu(&x, &x, &y, 0, 1), std::invalid_argument);
}

}  // namespace
}  // namespace lux::test
