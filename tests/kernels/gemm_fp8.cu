#include "cuda13/fp8_gemm.cuh"
#include "kernels/cuda13/fp8_in_half.cuh"
#include "kernels/gemm_support.hpp"

namespace lux::test {
namespace {

using hpc::cuda13::FP8Format;
using hpc::cuda13::FP8GEMMConfig;
using hpc::detail::Problem;

// Of the sum of magnitudes: the tensor cores keep 14 bits of a sum of up to 128 products.
constexpr double kSumError = 0x1p-10;

std::vector<double> rounded_to(FP8Format format, const std::vector<__half>& values) {
  const bool e4m3 = format == FP8Format::e4m3;
  const int fraction_bits = e4m3 ? 3 : 2, lowest_exponent = e4m3 ? -6 : -14;
  const double largest = e4m3 ? 448 : 57344;
  std::vector<double> result = widened(values);
  for (double& value : result) {
    if (value == 0 || std::isnan(value)) continue;
    value = std::clamp(value, -largest, largest);
    const double unit = std::ldexp(1, std::max(std::ilogb(value), lowest_exponent) - fraction_bits);
    value = std::rint(value / unit) * unit;
  }
  return result;
}

Multiply<__half> with(const FP8GEMMConfig& config) {
  return [=](const Problem<__half>& p, cudaStream_t stream) {
    hpc::cuda13::fp8_gemm(p.a, p.b, p.c.data, p.c.m, p.c.n, p.k, config, stream);
  };
}

void expect_product(const Factors<__half>& f, const FP8GEMMConfig& config, const Multiply<__half>& multiply,
                    size_t offset = 0) {
  ExactProduct exact = config.use_fp8 ? exact_product(rounded_to(config.format_a, f.a),
                                                      rounded_to(config.format_b, f.b), f.sides)
                                      : f.exact();
  const float scale = config.scale_a * config.scale_b;
  for (double& sum : exact.sums) sum *= scale;
  const auto bound = [&](size_t i) {
    return (config.use_fp8 ? kSumError : 1e-6) * scale * exact.magnitudes[i];
  };
  EXPECT_TRUE(rounded_within(f.result(multiply, scale, 0, offset), exact.sums, bound))
      << f.sides << ", formats " << static_cast<int>(config.format_a) << static_cast<int>(config.format_b);
}

void expect_every_format(const Factors<__half>& f, float scale_a, size_t offset = 0) {
  for (const FP8Format a : {FP8Format::e4m3, FP8Format::e5m2}) {
    for (const FP8Format b : {FP8Format::e4m3, FP8Format::e5m2}) {
      const FP8GEMMConfig config{.format_a = a, .format_b = b, .scale_a = scale_a, .scale_b = 0.25F};
      expect_product(f, config, with(config), offset);
    }
  }
}

using Fp8Gemm = OnGpu;

TEST_F(Fp8Gemm, TakesSmallAndOddSizesAtAnyAddress) {
  for (const Sides sides : {Sides{1, 1, 1}, {16, 16, 16}, {129, 131, 257}, {144, 272, 912}}) {
    for (const size_t offset : {0, 1}) expect_every_format(Factors<__half>(sides), 3, offset);
  }
}

TEST_F(Fp8Gemm, TakesLargeSizes) { expect_every_format(Factors<__half>({2000, 2040, 700}), 3); }

TEST_F(Fp8Gemm, KeepsLongSumsOfOneSign) {
  Factors<__half> f({8, 8, 16384});
  f.a = uniform<__half>(f.a.size(), 1, 0, 1);
  f.b = uniform<__half>(f.b.size(), 2, 0, 1);
  expect_every_format(f, 1);
}

TEST_F(Fp8Gemm, RoundsAndSaturatesEveryHalf) {
  Factors<__half> f({1 << 16, 1, 1});
  for (int i = 0; i < 1 << 16; ++i) f.a[i] = __ushort_as_half(i);
  f.b = {1};
  expect_every_format(f, 4);
  std::swap(f.a, f.b);
  std::swap(f.sides.m, f.sides.n);
  expect_every_format(f, 4);
}

TEST_F(Fp8Gemm, SkipsTheConversionIfAsked) {
  const FP8GEMMConfig config{.scale_a = 2, .scale_b = 3, .use_fp8 = false};
  expect_product(Factors<__half>({33, 35, 70}), config, with(config));
}

// No public call reaches it on Hopper.
TEST_F(Fp8Gemm, HasAnEquivalentInHalf) {
  expect_product(Factors<__half>({33, 35, 70}), {.format_b = FP8Format::e5m2, .scale_a = 2},
                 [](const Problem<__half>& p, cudaStream_t stream) {
                   hpc::detail::fp8_gemm_in_half<__nv_fp8_e4m3, __nv_fp8_e5m2>(p, stream, {});
                 });
}

TEST(Fp8GemmArguments, AreChecked) {
  __half x{};
  const auto unknown = static_cast<FP8Format>(2);
  for (const FP8GEMMConfig& config : {FP8GEMMConfig{.tile_m = 32},
                                      {.tile_n = 0},
                                      {.tile_k = -16},
                                      {.format_a = unknown},
                                      {.format_b = unknown},
                                      {.format_a = FP8Format::e5m2, .use_fp8 = false}})
    EXPECT_THROW(hpc::cuda13::fp8_gemm(&x, &x, &x, 1, 1, 1, config), std::invalid_argument);
  EXPECT_THROW(hpc::cuda13::fp8_gemm(&x, nullptr, &x, 1, 1, 1, {}), std::invalid_argument);
  EXPECT_THROW(hpc::cuda13::fp8_gemm(&x, &x, &x, 1, 0, 1, {}), std::invalid_argument);
}

}  // namespace
}  // namespace lux::test
