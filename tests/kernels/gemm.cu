#include "gemm/gemm.cuh"

#include <map>

#include "gemm/matmul.cuh"
#include "kernels/gemm/best.cuh"
#include "kernels/gemm/steps.cuh"
#include "kernels/gemm_support.hpp"

namespace lux::test {
namespace {

using hpc::detail::cp_async_pipeline;
using hpc::detail::Problem;
using hpc::detail::Thirds;
using hpc::detail::wgmma_pipeline;
using hpc::gemm::GemmOpt;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr double kSumError = 1e-6;  // of the sum of magnitudes

template <class T, GemmOpt Opt>
void step(const Problem<T>& p, cudaStream_t stream) {
  hpc::gemm::gemm<T, Opt>(p.a, p.b, p.c.data, p.c.m, p.c.n, p.k, p.c.alpha, p.c.beta, stream);
}

template <class T>
std::map<std::string, Multiply<T>> every_way() {
  using enum GemmOpt;
  std::map<std::string, Multiply<T>> ways{{"Naive", step<T, Naive>},
                                          {"SharedMemTiling", step<T, SharedMemTiling>},
                                          {"DoubleBuffer", step<T, DoubleBuffer>},
                                          {"RegisterTiling", step<T, RegisterTiling>},
                                          {"TensorCoreWMMA", step<T, TensorCoreWMMA>},
                                          {"TensorCoreMMA", step<T, TensorCoreMMA>},
                                          {"SoftwarePipeline", step<T, SoftwarePipeline>},
                                          {"Best", step<T, Best>}};
  // No public call reaches it on Hopper.
  ways["cp.async"] = [](const Problem<T>& p, cudaStream_t stream) { cp_async_pipeline<T>(p, stream, {}); };
  // Only Winograd reaches the first, and only large products the second.
  if constexpr (HPC_SM90A && std::same_as<T, float>) {
    ways["cp.async in thirds"] = [](const Problem<T>& p, cudaStream_t stream) {
      cp_async_pipeline<Thirds>(p, stream, {});
    };
    ways["thirds"] = [](const Problem<T>& p, cudaStream_t stream) {
      wgmma_takes(p) ? wgmma_pipeline<Thirds>(p, stream, {}) : step<T, Best>(p, stream);
    };
  }
  if constexpr (hpc::Float<T>) {
    ways["CUTLASS"] = [](const Problem<T>& p, cudaStream_t stream) {
      hpc::gemm::gemm_cutlass(p.a, p.b, p.c.data, p.c.m, p.c.n, p.k, p.c.alpha, p.c.beta, stream);
    };
  }
  return ways;
}

// int8 has no error to allow for.
template <class T>
void expect_every_way(const Factors<T>& f, float alpha, float beta, size_t offset) {
  ExactProduct exact = f.exact();
  std::vector<double>& expected = exact.sums;
  for (size_t i = 0; i < expected.size(); ++i) {
    const float old = beta == 0 ? 0 : static_cast<float>(f.c[i]);
    exact.magnitudes[i] = std::abs(alpha) * exact.magnitudes[i] + std::abs(beta * old);
    expected[i] = hpc::Float<T>
                      ? alpha * expected[i] + double{beta} * old
                      : std::clamp(std::rint(std::fma(beta, old, alpha * static_cast<float>(expected[i]))),
                                   -128.F, 127.F);
  }
  for (const auto& [name, multiply] : every_way<T>()) {
    SCOPED_TRACE(testing::Message() << name << ", " << f.sides << ", beta " << beta << ", offset " << offset);
    const std::vector<T> actual = f.result(multiply, alpha, beta, offset);
    if constexpr (hpc::Float<T>) {
      EXPECT_TRUE(
          rounded_within(actual, expected, [&](size_t i) { return kSumError * exact.magnitudes[i]; }));
    } else {
      EXPECT_TRUE(within(widened(actual), expected, [](size_t) { return 0; }));
    }
  }
}

// For int8 it saturates a few of the results.
template <class T>
float alpha_for(Sides sides) {
  return hpc::Float<T> ? -1.5F : 0.01F / std::sqrt(static_cast<float>(sides.k));
}

template <class T>
class Gemm : public OnGpu {};
using Elements = testing::Types<float, __half, __nv_bfloat16, int8_t>;
TYPED_TEST_SUITE(Gemm, Elements);

TYPED_TEST(Gemm, TakesSmallAndOddSizesAtAnyAddress) {
  for (const Sides sides : {Sides{1, 1, 1},
                            {3, 5, 7},
                            {1, 300, 65},
                            {259, 1, 33},
                            {16, 16, 16},
                            {129, 131, 257},
                            {144, 272, 912}}) {
    Factors<TypeParam> f(sides);
    for (const size_t offset : {0, 1}) expect_every_way(f, alpha_for<TypeParam>(sides), 0.75F, offset);
    if constexpr (hpc::Float<TypeParam>) std::ranges::fill(f.c, static_cast<TypeParam>(kNan));
    expect_every_way(f, alpha_for<TypeParam>(sides), 0, 0);
  }
}

// One tile, whose slices have more lines of k than any ring has stages.
TYPED_TEST(Gemm, ReusesItsStages) {
  constexpr Sides kSides{16, 32, 66 * 7 * hpc::detail::kLineValues<TypeParam>};
  expect_every_way(Factors<TypeParam>(kSides), alpha_for<TypeParam>(kSides), 0, 0);
}

// On an H100 the last two have clusters side by side, of narrow and of wide tiles.
TYPED_TEST(Gemm, TakesFewTilesAndALongK) {
  for (const Sides sides : {Sides{64, 64, 65536}, {131, 259, 9001}, {17, 2100, 3003}, {100, 33000, 600}})
    expect_every_way(Factors<TypeParam>(sides), alpha_for<TypeParam>(sides), sides.m % 2 * 0.5F, 0);
}

// On an H100 the first has wide tiles and the second narrow ones, and a cluster makes several.
TYPED_TEST(Gemm, TakesLargeSizes) {
  for (const Sides sides : {Sides{2310, 3088, 656}, {2101, 2311, 523}})
    expect_every_way(Factors<TypeParam>(sides), alpha_for<TypeParam>(sides), sides.m % 2 * 0.5F, 0);
}

TYPED_TEST(Gemm, TakesMoreTilesThanAGridHasRows) {
  for (const Sides sides : {Sides{1, (1 << 21) + 40, 2}, {(1 << 21) + 40, 1, 2}})
    expect_every_way(Factors<TypeParam>(sides), alpha_for<TypeParam>(sides), 0, 0);
}

template <class T>
class FloatGemm : public OnGpu {};
TYPED_TEST_SUITE(FloatGemm, Floats);

TYPED_TEST(FloatGemm, KeepsInfinitiesAndNaNToTheirRowsAndColumns) {
  Factors<TypeParam> f({67, 45, 133});
  f.a[5] = kInfinity;
  f.b[5 * 45 + 1] = 1;  // Its low part is 0, which must not meet the infinity.
  f.b[5 * 45 + 2] = 0;
  expect_every_way(f, 1, 0, 0);
  f.a[5] = 1;
  f.b[44] = -kInfinity;
  f.b[132 * 45] = kNan;
  expect_every_way(f, 1, 0, 0);
}

TYPED_TEST(FloatGemm, BatchesAndBroadcastsLargeProducts) {
  using T = TypeParam;
  constexpr Sides kSides{1537, 1539, 1031};
  const Factors<T> f({2 * kSides.m, kSides.n, kSides.k});
  const DeviceArray<T> a(f.a), b(f.b), c(f.c, 0, kGuard);
  hpc::gemm::matmul(a.data(), b.data(), c.data(), {kSides.m, kSides.n, kSides.k}, {{1, {2}}, {1}, {0}});
  const ExactProduct exact = f.exact();
  EXPECT_TRUE(
      rounded_within(c.values(), exact.sums, [&](size_t i) { return kSumError * exact.magnitudes[i]; }));
}

using SplitGemm = OnGpu;

TEST_F(SplitGemm, BestDoesWithoutCopiesThatDoNotFit) {
  struct RefusesFirst : hpc::Allocator {
    void* allocate(size_t bytes, cudaStream_t stream) const override {
      if (refused != 0) return Allocator::allocate(bytes, stream);
      refused = bytes;
      throw hpc::OutOfMemory("refused");
    }
    mutable size_t refused = 0;
  } const allocator;
  if (HPC_SM90A == 0 || hpc::detail::device_attribute(cudaDevAttrComputeCapabilityMajor) != 9)
    GTEST_SKIP() << "only Hopper copies the operands";
  const Factors<float> f({1537, 1539, 1031});
  const ExactProduct exact = f.exact();
  const std::vector<float> result = f.result([&](const Problem<float>& p, cudaStream_t stream) {
    hpc::gemm::gemm<float>(p.a, p.b, p.c.data, f.sides.m, f.sides.n, f.sides.k, 1, 0, stream, allocator);
  });
  EXPECT_GE(allocator.refused, 2 * sizeof(float) * (f.a.size() + f.b.size()));
  EXPECT_TRUE(within(widened(result), exact.sums, [&](size_t i) { return kSumError * exact.magnitudes[i]; }));
}

// The scales lie on both sides of what can be split, and the last makes every result subnormal.
TEST_F(SplitGemm, KeepsTinyAndHugeValues) {
  for (const auto [a_scale, b_scale] :
       {std::pair{-140, 100}, {-120, 60}, {-100, 60}, {60, 55}, {120, -125}, {-70, -70}}) {
    Factors<float> f({33, 35, 70});
    for (float& value : f.a) value = std::ldexp(value + std::copysign(1.F, value), a_scale);
    for (float& value : f.b) value = std::ldexp(value + std::copysign(1.F, value), b_scale);
    const ExactProduct exact = f.exact();
    const auto bound = [&](size_t i) { return kSumError * exact.magnitudes[i] + f.sides.k * 0x1p-150; };
    for (const auto& [name, multiply] : every_way<float>())
      EXPECT_TRUE(within(widened(f.result(multiply)), exact.sums, bound)) << name << ", 2^" << a_scale;
  }
}

TEST_F(SplitGemm, OverflowsToInfinity) {
  Factors<float> f({2, 2, 1});
  f.a = {0x1.fffp100F, std::numeric_limits<float>::max()};
  f.b = {0x1.fffp100F, 1};
  for (const auto& [name, multiply] : every_way<float>())
    EXPECT_EQ(f.result(multiply), (std::vector{kInfinity, f.a[0], kInfinity, f.a[1]})) << name;
}

// Every bit of A must reach the result, and so must every bit of the products of 12-bit integers.
TEST_F(SplitGemm, BestIsExactWhereSgemmIs) {
  constexpr size_t kSide = 2048;
  for (const bool integers : {false, true}) {
    Factors<float> f({kSide, kSide, kSide});
    for (float& value : f.a) value = integers ? std::round(value * 4095) : value / 3;
    for (size_t i = 0; i < f.b.size(); ++i)
      f.b[i] = i % kSide != i / kSide * 7 % kSide ? 0 : integers ? std::round(f.b[i] * 4095) : -1;
    EXPECT_TRUE(
        within(widened(f.result(step<float, GemmOpt::Best>)), f.exact().sums, [](size_t) { return 0; }));
  }
}

// Products of one sign show the tensor cores' truncation most.
TEST_F(SplitGemm, HasAtMostTwiceTheErrorOfSgemm) {
  const Multiply<float> sgemm = [](const Problem<float>& p, cudaStream_t stream) {
    hpc::detail::cublas_matmul(CUDA_R_32F, p.a, p.b, p.c.data, {p.c.m, p.c.n, p.k}, {1, 0, 0, 0}, 1, 0,
                               stream, {});
  };
  for (const int k : {128, 4096}) {
    for (const float low : {-1.F, 0.F}) {
      Factors<float> f({1024, 2048, k});
      f.a = uniform<float>(f.a.size(), 1, low, 1);
      f.b = uniform<float>(f.b.size(), 2, low, 1);
      const std::vector<double> exact = f.exact().sums;
      const auto error = [&](const Multiply<float>& multiply) {
        const std::vector<float> actual = f.result(multiply);
        double squares = 0;
        for (size_t i = 0; i < exact.size(); ++i) squares += (actual[i] - exact[i]) * (actual[i] - exact[i]);
        return std::sqrt(squares);
      };
      const double limit = 2 * error(sgemm);
      for (const char* name : {"TensorCoreWMMA", "TensorCoreMMA", "cp.async", "SoftwarePipeline", "Best"})
        EXPECT_LE(error(every_way<float>().at(name)), limit) << name << ", K = " << k << ", from " << low;
    }
  }
}

using Int8Gemm = OnGpu;

TEST_F(Int8Gemm, RoundsToEvenAndSaturates) {
  Factors<int8_t> f({6, 1, 1});
  f.a = {1, 3, -1, -3, 127, -128};
  f.b = {5};
  for (const auto& [name, multiply] : every_way<int8_t>())
    EXPECT_EQ(f.result(multiply, 0.5F), (std::vector<int8_t>{2, 8, -2, -8, 127, -128})) << name;
}

// These are refused before CUDA is called, so they need no GPU.
TEST(GemmArguments, AreChecked) {
  float x = 0;
  const Problem<float> bad[] = {{nullptr, &x, {&x, 1, 1, 1, 0}, 1}, {&x, nullptr, {&x, 1, 1, 1, 0}, 1},
                                {&x, &x, {nullptr, 1, 1, 1, 0}, 1}, {&x, &x, {&x, 0, 1, 1, 0}, 1},
                                {&x, &x, {&x, 1, -1, 1, 0}, 1},     {&x, &x, {&x, 1, 1, 1, 0}, 0}};
  for (const char* name : {"Naive", "Best", "CUTLASS"}) {
    for (const Problem<float>& problem : bad)
      EXPECT_THROW(every_way<float>().at(name)(problem, nullptr), std::invalid_argument) << name;
  }
}

}  // namespace
}  // namespace lux::test
