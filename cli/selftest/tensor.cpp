#include <lux/gpu/nn.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "selftest/check.hpp"

namespace lux::cli {
namespace {

using Values = std::vector<float>;

// Enough copies of a short example that vector loops and whole thread blocks run, and their tails too.
constexpr int64_t kCopies = 67;

// The tensors of one check, all of one type.
class Example {
 public:
  Example(LuxGPU* context, LuxDtype dtype) : gpu(context), dtype_(dtype) {}

  // kCopies of `values`, along a new first axis.
  LuxTensor* input(const Values& values, std::vector<int64_t> shape = {}) {
    if (shape.empty()) shape = {std::ssize(values)};
    shape.insert(shape.begin(), kCopies);
    Values all;
    for (int64_t i = 0; i < kCopies; ++i) all.insert(all.end(), values.begin(), values.end());
    const int ndim = static_cast<int>(shape.size());
    return keep(lux_tensor_cast(
        gpu, keep(lux_tensor_from_data(gpu, all.data(), shape.data(), ndim, LUX_FLOAT32)), dtype_));
  }

  // Whether `result` is kCopies of `want`: exactly, or if `want` is rounded to five digits, nearly.
  bool gives(LuxTensor* result, const Values& want, bool rounded = false) {
    LuxTensor* floats = keep(lux_tensor_cast(gpu, keep(result), LUX_FLOAT32));
    Values got(lux_tensor_size(floats));
    check(gpu, lux_tensor_to_host(floats, got.data(), got.size() * sizeof(float)));
    const float error = !rounded ? 0 : dtype_ == LUX_FLOAT32 ? 5e-5F : dtype_ == LUX_FLOAT16 ? 6e-4F : 4e-3F;
    for (size_t i = 0; i < got.size(); ++i) {
      const float value = want[i % want.size()];
      if (!(std::abs(got[i] - value) <= error * std::abs(value))) return false;
    }
    return got.size() == kCopies * want.size();
  }

  LuxTensor* keep(LuxTensor* tensor) { return kept_.emplace_back(own(gpu, tensor)).get(); }

  LuxGPU* const gpu;

 private:
  LuxDtype dtype_;
  std::vector<Tensor> kept_;
};

bool arithmetic(Example& e) {
  LuxTensor *a = e.input({12, 9, 20}), *b = e.input({4, 3, 5});
  return e.gives(lux_tensor_add(e.gpu, a, b), {16, 12, 25}) &&
         e.gives(lux_tensor_sub(e.gpu, a, b), {8, 6, 15}) &&
         e.gives(lux_tensor_mul(e.gpu, a, e.input({2})), {24, 18, 40}) &&
         e.gives(lux_tensor_div(e.gpu, a, b), {3, 3, 4});
}

bool matmul(Example& e) {
  LuxTensor *a = e.input({1, 2, 3, 4, 5, 6}, {2, 3}), *b = e.input({7, 8, 9, 10, 11, 12}, {3, 2});
  return e.gives(lux_tensor_matmul(e.gpu, a, b), {58, 64, 139, 154});
}

bool reductions(Example& e) {
  LuxTensor* t = e.input({1, 5, 3, 4, 2, 6}, {2, 3});
  const int rows = 1, columns = 2;
  return e.gives(lux_tensor_sum(e.gpu, t, &rows, 1), {5, 7, 9}) &&
         e.gives(lux_tensor_max(e.gpu, t, &columns, 1), {5, 6}) &&
         e.gives(lux_tensor_min(e.gpu, e.keep(lux_tensor_transpose(e.gpu, t)), std::data({0, 1}), 2), {1}) &&
         lux_tensor_reduce_sum(e.gpu, t) == 21 * kCopies;
}

bool functions(Example& e) {
  LuxTensor *t = e.input({-1, 0, 2}), *positive = e.input({0.25, 1, 2});
  return e.gives(lux_tensor_exp(e.gpu, t), {0.36788F, 1, 7.3891F}, true) &&
         e.gives(lux_tensor_log(e.gpu, positive), {-1.3863F, 0, 0.69315F}, true) &&
         e.gives(lux_tensor_sqrt(e.gpu, positive), {0.5, 1, 1.4142F}, true) &&
         e.gives(lux_tensor_tanh(e.gpu, t), {-0.76159F, 0, 0.96403F}, true) &&
         e.gives(lux_tensor_sigmoid(e.gpu, t), {0.26894F, 0.5, 0.88080F}, true) &&
         e.gives(lux_tensor_gelu(e.gpu, t), {-0.15881F, 0, 1.9546F}, true) &&
         e.gives(lux_tensor_relu(e.gpu, t), {0, 0, 2});
}

bool softmax_and_norms(Example& e) {
  LuxTensor* t = e.input({1, 2, 3, 4});
  return e.gives(lux_tensor_softmax(e.gpu, t, -1), {0.032059F, 0.087144F, 0.23688F, 0.64391F}, true) &&
         e.gives(lux_tensor_log_softmax(e.gpu, t, -1), {-3.4402F, -2.4402F, -1.4402F, -0.44019F}, true) &&
         e.gives(lux_tensor_layer_norm(e.gpu, t, nullptr, nullptr, 0),
                 {-1.3416F, -0.44721F, 0.44721F, 1.3416F}, true) &&
         e.gives(lux_tensor_rms_norm(e.gpu, t, nullptr, 0), {0.36515F, 0.73030F, 1.0954F, 1.4606F}, true);
}

bool layers(Example& e) {
  LuxTensor *t = e.input({1, 4, 2, 3}), *second = nullptr;
  if (!e.gives(lux_tensor_topk(e.gpu, t, 2, &second), {4, 3}) || !e.gives(second, {1, 3})) return false;
  LuxTensor* levels = e.keep(lux_tensor_quantize_int8(e.gpu, e.input({254, 1, -5}), &second));
  if (!e.gives(lux_tensor_dequantize_int8(e.gpu, levels, e.keep(second), LUX_FLOAT32), {254, 2, -6}))
    return false;
  const auto cache = [&](const Values& values) {
    return e.keep(lux_tensor_cast(e.gpu, e.input(values), LUX_FLOAT32));
  };
  const int64_t width = 4;
  LuxTensor* ones = e.keep(lux_tensor_ones(e.gpu, &width, 1, lux_tensor_dtype(t)));
  return e.gives(lux_tensor_rope(e.gpu, t, cache({1, 0}), cache({0, 1})), {1, -3, 2, 4}) &&
         e.gives(lux_tensor_add_rms_norm(e.gpu, t, e.input({1, -6, 0, -1}), ones, 0, &second), {1, -1, 1, 1},
                 true) &&
         e.gives(second, {2, -2, 2, 2}) &&
         e.gives(lux_tensor_swiglu(e.gpu, e.input({-1, 0, 2, 1}), t), {-0.26894F, 0, 3.5232F, 2.1932F},
                 true) &&
         e.gives(lux_tensor_bias_gelu(e.gpu, e.input({-2, -1, 1, 1}), ones), {-0.15881F, 0, 1.9546F, 1.9546F},
                 true);
}

bool convolution(Example& e) {
  const int64_t shape[] = {1, 2, 1, 2}, padding[] = {0, 1};
  LuxTensor* ones = e.keep(lux_tensor_ones(e.gpu, shape, 4, lux_tensor_dtype(e.input({0}))));
  LuxTensor* t = e.input({1, 2, 3, 10, 20, 30}, {2, 1, 3});
  return e.gives(lux_tensor_conv2d(e.gpu, t, ones, nullptr, padding, nullptr), {11, 33, 55, 33});
}

// The second query's scores are 0 and ln 3.
bool attention(Example& e) {
  LuxTensor* q = e.input({1, 1}, {2, 1});
  return e.gives(
      lux_tensor_attention(e.gpu, q, e.input({0, 1}, {2, 1}), e.input({4, 8}, {2, 1}), std::log(3.0F), true),
      {4, 7}, true);
}

Check in_each_type(const char* name, bool (*passes)(Example&), bool integers) {
  return {name, [=](LuxGPU* gpu) {
            std::vector dtypes = {LUX_FLOAT32, LUX_FLOAT16, LUX_BFLOAT16};
            if (integers) dtypes.insert(dtypes.end(), {LUX_INT32, LUX_INT64, LUX_UINT32, LUX_UINT64});
            return std::ranges::all_of(dtypes, [&](LuxDtype dtype) {
              Example example(gpu, dtype);
              return passes(example);
            });
          }};
}

const Registered<Check> registered{[](std::vector<Check>& checks) {
  checks.push_back(in_each_type("tensor arithmetic", arithmetic, true));
  checks.push_back(in_each_type("tensor matmul", matmul, true));
  checks.push_back(in_each_type("tensor reductions", reductions, true));
  checks.push_back(in_each_type("tensor functions", functions, false));
  checks.push_back(in_each_type("tensor softmax and norms", softmax_and_norms, false));
  checks.push_back(in_each_type("tensor layers", layers, false));
  checks.push_back(in_each_type("tensor convolution", convolution, false));
  checks.push_back(in_each_type("tensor attention", attention, false));
}};

}  // namespace
}  // namespace lux::cli
