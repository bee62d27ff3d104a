// The rows of the layers in lux/gpu/nn.h, named as in operations.cpp. topk's option is "kN".
#include <algorithm>

#include "bench/tensor/job.hpp"

namespace lux::cli {
namespace {

using namespace tensor;

// The first result of a call that has two.
LuxTensor* first_of(const std::function<LuxTensor*(LuxTensor**)>& call) {
  LuxTensor* second = nullptr;
  LuxTensor* first = call(&second);
  lux_tensor_destroy(second);
  return first;
}

// The row of `n` that holds element i.
std::vector<float> row_of(const Operand& x, int64_t i, int64_t n) {
  const auto first = x.values.begin() + (i - i % n);
  return {first, first + n};
}

Case topk(const Type& type, const Shape& shape, int64_t k, Where where) {
  const auto call = [=](LuxGPU* gpu, const Operands& x) {
    return first_of([&](LuxTensor** indices) { return lux_tensor_topk(gpu, x[0], k, indices); });
  };
  const auto element = [=, n = shape.back()](const Operands& x, int64_t i) {
    std::vector<float> row = row_of(x[0], i / k * n, n);
    std::ranges::nth_element(row, row.begin() + i % k, std::greater{});
    return row[i % k];
  };
  return tensor_case("topk", type, shape, "/k" + std::to_string(k), 1, where, {{shape}, call, element, 0});
}

Case rope(const Type& type, const Shape& shape, Where where) {
  const int64_t seq = shape.rbegin()[1], pairs = shape.back() / 2;
  const auto element = [=](const Operands& x, int64_t i) {
    const int64_t angle = i / (2 * pairs) % seq * pairs + i % pairs;
    return x[0][i] * x[1][angle] + (i / pairs % 2 == 0 ? -x[0][i + pairs] : x[0][i - pairs]) * x[2][angle];
  };
  return tensor_case(
      "rope", type, shape, "", 2, where,
      {.operands = {shape, {seq, pairs}, {seq, pairs}},
       .call = [](LuxGPU* gpu, const Operands& x) { return lux_tensor_rope(gpu, x[0], x[1], x[2]); },
       .element = element,
       .error_floor = 1e-6,
       .float32_operands = 2});
}

// There and back, since int8 values mean nothing without their scales.
Case int8_round_trip(const Type& type, const Shape& shape, Where where) {
  const auto call = [dtype = type.dtype](LuxGPU* gpu, const Operands& x) {
    LuxTensor* second = nullptr;
    const Tensor levels = own(gpu, lux_tensor_quantize_int8(gpu, x[0], &second)), scale = own(gpu, second);
    return lux_tensor_dequantize_int8(gpu, levels.get(), scale.get(), dtype);
  };
  const auto element = [n = shape.back()](const Operands& x, int64_t i) {
    const auto [low, high] = std::ranges::minmax(row_of(x[0], i, n));
    const float scale = std::max(-low, high) / 127;
    return std::round(x[0].values[i] / scale) * scale;
  };
  return tensor_case("int8_round_trip", type, shape, "", 2 + 2.0 / type.bytes, where,
                     {{shape}, call, element, 0});
}

Case add_rms_norm(const Type& type, const Shape& shape, Where where) {
  constexpr float kEps = 1e-5F;
  const int64_t n = shape.back();
  const auto call = [](LuxGPU* gpu, const Operands& x) {
    return first_of(
        [&](LuxTensor** sum) { return lux_tensor_add_rms_norm(gpu, x[0], x[1], x[2], kEps, sum); });
  };
  const auto element = [=](const Operands& x, int64_t i) {
    const auto sum = [&](int64_t j) { return x[0][i - i % n + j] + x[1][i - i % n + j]; };
    const double squares = sum_of(n, [&](int64_t j) { return sum(j) * sum(j); });
    return sum(i % n) / std::sqrt(squares / static_cast<double>(n) + kEps) * x[2][i % n];
  };
  return tensor_case("add_rms_norm", type, shape, "", 4, where, {{shape, shape, {n}}, call, element, 1e-5});
}

Case swiglu(const Type& type, const Shape& shape, Where where) {
  return tensor_case(
      "swiglu", type, shape, "", 3, where,
      {{shape, shape},
       [](LuxGPU* gpu, const Operands& x) { return lux_tensor_swiglu(gpu, x[0], x[1]); },
       [](const Operands& x, int64_t i) { return x[0][i] / (1 + std::exp(-x[0][i])) * x[1][i]; },
       1e-6});
}

Case bias_gelu(const Type& type, const Shape& shape, Where where) {
  const int64_t n = shape.back();
  return tensor_case("bias_gelu", type, shape, "", 2, where,
                     {{shape, {n}},
                      [](LuxGPU* gpu, const Operands& x) { return lux_tensor_bias_gelu(gpu, x[0], x[1]); },
                      [=](const Operands& x, int64_t i) { return gelu_of(x[0][i] + x[1][i % n]); },
                      1e-6});
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  for (const Type& type : {kF32, kBf16}) {
    cases.push_back(topk(type, {16384, 256}, 8, Where::kAnywhere));
    cases.push_back(topk(type, {64, 131072}, 50, Where::kAnywhere));
    for (const auto& [rows, where] : {std::pair{1024, Where::kCpu}, {16384, Where::kGpu}}) {
      cases.push_back(rope(type, {rows / 32, 1024, 128}, where));
      for (const auto layer : {int8_round_trip, add_rms_norm, swiglu, bias_gelu})
        cases.push_back(layer(type, {rows, 4096}, where));
    }
  }
}};

}  // namespace
}  // namespace lux::cli
