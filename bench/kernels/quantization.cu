#include <algorithm>

#include "quantization/int8_quant.cuh"
#include "shapes.hpp"

namespace lux::bench {
namespace {

using namespace hpc::quantization;

template <class T>
Trial quantize_trial(size_t rows, size_t cols) {
  const Buffer<T> input = uniform<T>(rows * cols);
  const Buffer<int8_t> output(rows * cols);
  const Buffer<float> scale(rows);
  const auto check = [=] {
    const auto row = input.read((rows - 1) * cols, cols), levels = output.read((rows - 1) * cols, cols);
    const auto [low, high] = std::ranges::minmax(row);
    const float step = static_cast<float>(std::max(-low, high)) / 127;
    require_near(scale.at(rows - 1), step, 0);
    for (size_t i = 0; i < cols; ++i)
      require_near(levels[i], std::round(static_cast<float>(row[i]) / step), 0);
  };
  return {[=](cudaStream_t stream) {
            quantize_int8(input.data(), output.data(), scale.data(), rows, cols, stream);
          },
          check};
}

template <class T>
Trial dequantize_trial(size_t rows, size_t cols) {
  const Buffer<int8_t> input = uniform<int8_t>(rows * cols, -127, 127);
  const Buffer<float> scale = uniform<float>(rows, 1, 2);
  const Buffer<T> output(rows * cols);
  const auto check = [=] {
    const auto levels = input.read((rows - 1) * cols, cols), row = output.read((rows - 1) * cols, cols);
    const double step = scale.at(rows - 1);
    for (size_t i = 0; i < cols; ++i)
      require_near(row[i], static_cast<T>(static_cast<float>(levels[i] * step)), 0);
  };
  return {[=](cudaStream_t stream) {
            dequantize_int8(input.data(), scale.data(), output.data(), rows, cols, stream);
          },
          check};
}

template <class T>
void add_cases(std::vector<Case>& cases) {
  for (const Matrix shape : kMatrices) {
    const size_t rows = shape.rows, cols = shape.cols;
    const std::string name = "quantize_int8/" + std::string(kTypeName<T>) + '/' + std::to_string(rows) + 'x' +
                             std::to_string(cols);
    const double bytes = rows * cols * (sizeof(T) + 1.0);
    cases.push_back({name, bytes, 0, [=] { return quantize_trial<T>(rows, cols); }});
    cases.push_back({"de" + name, bytes, 0, [=] { return dequantize_trial<T>(rows, cols); }});
  }
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  add_cases<float>(cases);
  add_cases<__nv_bfloat16>(cases);
}};

}  // namespace
}  // namespace lux::bench
