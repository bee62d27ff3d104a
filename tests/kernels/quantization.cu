#include <cmath>

#include "kernels/support.hpp"
#include "quantization/int8_quant.cuh"

namespace lux::test {
namespace {

using namespace hpc::quantization;

template <class T>
class Quantization : public OnGpu {};
TYPED_TEST_SUITE(Quantization, Floats);

// Both directions are exact.
template <class T>
void check_round_trip(const std::vector<T>& values, size_t cols, size_t offset = 0) {
  const size_t rows = values.size() / cols;
  const DeviceArray<T> input(values, offset), restored(values.size(), offset, kGuard);
  const DeviceArray<int8_t> output(values.size(), offset, kGuard);
  const DeviceArray<float> scale(rows, offset, kGuard);
  run_in_graph([&](cudaStream_t stream) {
    quantize_int8(input.data(), output.data(), scale.data(), rows, cols, stream);
    dequantize_int8(output.data(), scale.data(), restored.data(), rows, cols, stream);
  });
  std::vector<double> scales, levels, products;
  for (const T* row = values.data(); row < values.data() + values.size(); row += cols) {
    float largest = 0;
    for (size_t i = 0; i < cols && !std::isnan(largest); ++i)
      largest = std::max(std::abs(float{row[i]}), largest);
    const float step = largest / 127 == 0 ? 1 : largest / 127;
    scales.push_back(step);
    for (size_t i = 0; i < cols; ++i) {
      const float level =
          std::isfinite(step) ? std::clamp(std::round(float{row[i]} / step), -127.0F, 127.0F) : 0;
      levels.push_back(level);
      products.push_back(static_cast<T>(level * step));
    }
  }
  const auto exactly = [](size_t) { return 0.0; };
  EXPECT_TRUE(within(widened(scale.values()), scales, exactly)) << cols;
  EXPECT_TRUE(within(widened(output.values()), levels, exactly)) << cols;
  EXPECT_TRUE(within(widened(restored.values()), products, exactly)) << cols;
}

TYPED_TEST(Quantization, AnyWidth) {
  for (const size_t cols : {1, 7, 128, 257, 1024, 4099, 8192, 32768, 40001, 131072, 262149, 524296}) {
    for (const size_t offset : {0, 1})
      check_round_trip(uniform<TypeParam>((cols < 2000   ? 37
                                           : cols < 5000 ? 9
                                                         : 2) *
                                              cols,
                                          cols, -3, 2),
                       cols, offset);
  }
}

TYPED_TEST(Quantization, LargeArrays) {
  check_round_trip(uniform<TypeParam>(70001 * 3, 1), 3);
  check_round_trip(uniform<TypeParam>(2 * 600001, 2), 600001);
}

TYPED_TEST(Quantization, RowsOfZerosAndOfValuesThatAreNotFinite) {
  for (const size_t cols : {5, 3000, 70001}) {
    std::vector<TypeParam> values = uniform<TypeParam>(4 * cols, cols);
    std::fill_n(values.begin(), cols, 0.0F);
    values[cols + cols / 2] = NAN;
    values[3 * cols - 1] = -INFINITY;
    check_round_trip(values, cols);
  }
}

// At every exponent, the denormal ones too, each point halfway between two levels and its two neighbours.
TYPED_TEST(Quantization, LargeSweepOfTies) {
  constexpr size_t kCols = 1 + 3 * 254;
  std::vector<TypeParam> values;
  for (int exponent = -149; exponent <= 127; ++exponent) {
    std::vector<float> significands = uniform<float>(3, exponent + 149, 1, 2);
    significands.insert(significands.end(), {127.0F / 64, 0x1.fffffep0F});
    for (const float significand : significands) {
      const float largest = std::ldexp(significand, exponent);
      values.push_back(largest);
      for (int level = -127; level < 127; ++level) {
        const float tie = (level + 0.5F) * (largest / 127);
        values.insert(values.end(), {std::nextafter(tie, -largest), tie, std::nextafter(tie, largest)});
      }
    }
  }
  check_round_trip(values, kCols);
}

TEST(QuantizationArguments, AreRefusedBeforeAnythingIsQueued) {
  float value = 0;
  int8_t level = 0;
  EXPECT_THROW(quantize_int8(nullptr, &level, &value, 1, 1), std::invalid_argument);
  EXPECT_THROW(quantize_int8(&value, &level, nullptr, 1, 1), std::invalid_argument);
  EXPECT_THROW(quantize_int8(&value, &level, &value, 0, 1), std::invalid_argument);
  EXPECT_THROW(dequantize_int8(&level, &value, nullptr, 1, 1), std::invalid_argument);
  EXPECT_THROW(dequantize_int8(&level, &value, &value, 1, -1), std::invalid_argument);
}

}  // namespace
}  // namespace lux::test
