#include <lux/gpu/interop.h>
#include <lux/gpu/nn.h>
#include <numeric>
#include "safety/example.hpp"

namespace lux::test {
namespace {

using Shape = std::vector<int64_t>;

int64_t rows(Call& c) { return static_cast<int64_t>(c.n); }
LuxDtype float_type(Call& c) { return c.pick({LUX_FLOAT32, LUX_FLOAT16, LUX_BFLOAT16}); }

size_t elements(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
}

LuxTensor* new_tensor(Call& c, const Shape& shape, LuxDtype dtype) {
  const Bytes bytes = c.random(8 * elements(shape));
  const auto make = [&](LuxDtype type) {
    return lux_tensor_from_data(c.context(), bytes.data(), shape.data(), static_cast<int>(shape.size()),
                                type);
  };
  if (dtype > LUX_BFLOAT16) return make(dtype);
  return lux_tensor_cast(c.context(), c.own(make(LUX_BOOL), lux_tensor_destroy), dtype);
}

// Its changes are another type, another rank, and a longer or shorter axis.
LuxTensor* tensor(Call& c, Shape shape, std::optional<LuxDtype> dtype = {},
                  Expect of_null = Expect::kRefusal) {
  for (int64_t& length : shape) length = c.among(length, {1, length + 1});
  shape.resize(c.among<size_t>(shape.size(), {1, shape.size() + 1, 8}), 1);
  const int type = c.among<int>(dtype.value_or(float_type(c)),
                                {LUX_FLOAT32, LUX_FLOAT16, LUX_INT32, LUX_UINT64, LUX_BOOL, LUX_INT8});
  return c.object(c.own(new_tensor(c, shape, LuxDtype(type)), lux_tensor_destroy), of_null);
}

LuxTensor* matrix(Call& c) { return tensor(c, {rows(c), 40}); }
LuxTensor* optional_row(Call& c) { return tensor(c, {40}, {}, Expect::kAnything); }

// No change is a size that a machine could allocate and the example's data lacks.
Pointer dimensions(Call& c, Shape shape, Expect of_null = Expect::kRefusal) {
  for (int64_t& length : shape) length = c.among(length, {0, -1, -2, int64_t{1} << 62, INT64_MAX, INT64_MIN});
  return c.layout(shape, of_null);
}

int rank(Call& c) { return c.among(c.among(2, {0}), {-1, 9, INT_MAX, INT_MIN}, Expect::kRefusal); }

template <class... Value>
void filled(Call& c, LuxTensor* (*function)(LuxGPU*, const int64_t*, int, LuxDtype, Value...)) {
  c(function, c.gpu(), dimensions(c, {rows(c), c.among<int64_t>(40, {int64_t{1} << 44})}), rank(c),
    c.choice(LUX_INT32), static_cast<Value>(c.real(7))...);
}

template <class Result>
void property(Call& c, Result (*function)(LuxTensor*)) {
  c(function, matrix(c));
}

template <class Result>
void unary(Call& c, Result (*function)(LuxGPU*, LuxTensor*)) {
  c(function, c.gpu(), matrix(c));
}

void binary(Call& c, decltype(&lux_tensor_add) function, const Shape& second) {
  c(function, c.gpu(), matrix(c), tensor(c, second));
}

void over_axes(Call& c, decltype(&lux_tensor_sum) function) {
  c(function, c.gpu(), matrix(c), c.layout(std::vector{c.number(c.pick({0, 1}))}, Expect::kAnything),
    c.among(1, {0, -1, INT_MAX, INT_MIN}));
}

void along_axis(Call& c, decltype(&lux_tensor_softmax) function) {
  c(function, c.gpu(), matrix(c), c.number(c.pick({1, 0})));
}

LUX_EXAMPLE_LIKE(filled, lux_tensor_zeros, 4096)
LUX_EXAMPLE_LIKE(filled, lux_tensor_ones, 4096)
LUX_EXAMPLE_LIKE(filled, lux_tensor_full, 4096)
LUX_EXAMPLE_LIKE(property, lux_tensor_ndim, 0)
LUX_EXAMPLE_LIKE(property, lux_tensor_size, 0)
LUX_EXAMPLE_LIKE(property, lux_tensor_dtype, 0)
LUX_EXAMPLE_LIKE(property, lux_tensor_buffer, 0)
LUX_EXAMPLE_LIKE(unary, lux_tensor_neg, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_exp, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_log, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_sqrt, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_abs, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_tanh, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_sigmoid, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_relu, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_gelu, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_transpose, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_copy, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_reduce_sum, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_reduce_max, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_reduce_min, 4096)
LUX_EXAMPLE_LIKE(unary, lux_tensor_reduce_mean, 4096)
LUX_EXAMPLE_LIKE(binary, lux_tensor_add, 4096, {40})
LUX_EXAMPLE_LIKE(binary, lux_tensor_sub, 4096, {rows(c), 1})
LUX_EXAMPLE_LIKE(binary, lux_tensor_mul, 4096, {rows(c), 40})
LUX_EXAMPLE_LIKE(binary, lux_tensor_div, 4096, {2, 1, 1})
LUX_EXAMPLE_LIKE(binary, lux_tensor_matmul, 4096, {2, 40, 33})
LUX_EXAMPLE_LIKE(binary, lux_tensor_swiglu, 4096, {rows(c), 40})
LUX_EXAMPLE_LIKE(binary, lux_tensor_bias_gelu, 4096, {40})
LUX_EXAMPLE_LIKE(over_axes, lux_tensor_sum, 4096)
LUX_EXAMPLE_LIKE(over_axes, lux_tensor_mean, 4096)
LUX_EXAMPLE_LIKE(over_axes, lux_tensor_max, 4096)
LUX_EXAMPLE_LIKE(over_axes, lux_tensor_min, 4096)
LUX_EXAMPLE_LIKE(along_axis, lux_tensor_softmax, 4096)
LUX_EXAMPLE_LIKE(along_axis, lux_tensor_log_softmax, 4096)

LUX_EXAMPLE(lux_tensor_from_data, 4096) {
  c(lux_tensor_from_data, c.gpu(), c.read(c.random(c.n * 320)), dimensions(c, {rows(c), 40}), rank(c),
    c.choice(LUX_INT64));
}
LUX_EXAMPLE(lux_tensor_wrap, 0) {
  c(lux_tensor_wrap, c.gpu(), c.buffer(Role::kInput, c.random(c.n * 160), LUX_MEMORY_DEVICE),
    dimensions(c, {rows(c), 40}), rank(c), c.choice(LUX_INT32), nullptr, nullptr);
}
LUX_EXAMPLE(lux_tensor_destroy, 0) {
  c(lux_tensor_destroy, c.given(new_tensor(c, {rows(c), 4000}, LUX_INT64), lux_tensor_destroy));
}
LUX_EXAMPLE(lux_tensor_shape, 0) { c(lux_tensor_shape, matrix(c), c.number(1)); }
LUX_EXAMPLE(lux_tensor_to_host, 4096) {
  c(lux_tensor_to_host, tensor(c, {rows(c), 40}, LUX_INT32), c.write(c.n * 160),
    c.among(c.n * 160, {0, 159}));
}
LUX_EXAMPLE(lux_tensor_cast, 4096) { c(lux_tensor_cast, c.gpu(), matrix(c), c.choice(LUX_INT64)); }
LUX_EXAMPLE(lux_tensor_reshape, 0) {
  c(lux_tensor_reshape, c.gpu(), matrix(c), dimensions(c, {8, -1}), rank(c));
}
LUX_EXAMPLE(lux_tensor_layer_norm, 4096) {
  c(lux_tensor_layer_norm, c.gpu(), matrix(c), optional_row(c), optional_row(c), c.real(1e-5F));
}
LUX_EXAMPLE(lux_tensor_rms_norm, 4096) {
  c(lux_tensor_rms_norm, c.gpu(), matrix(c), optional_row(c), c.real(1e-5F));
}
LUX_EXAMPLE(lux_tensor_add_rms_norm, 4096) {
  c(lux_tensor_add_rms_norm, c.gpu(), matrix(c), matrix(c), optional_row(c), c.real(1e-5F),
    c.second_tensor());
}
LUX_EXAMPLE(lux_tensor_topk, 4096) {
  c(lux_tensor_topk, c.gpu(), matrix(c), c.number<int64_t>(5), c.second_tensor());
}
LUX_EXAMPLE(lux_tensor_rope, 4096) {
  const auto cache = [&] { return tensor(c, {rows(c), 20}, LUX_FLOAT32); };
  c(lux_tensor_rope, c.gpu(), matrix(c), cache(), cache());
}
LUX_EXAMPLE(lux_tensor_quantize_int8, 4096) {
  c(lux_tensor_quantize_int8, c.gpu(), matrix(c), c.second_tensor());
}
LUX_EXAMPLE(lux_tensor_dequantize_int8, 4096) {
  c(lux_tensor_dequantize_int8, c.gpu(), tensor(c, {rows(c), 40}, LUX_INT8),
    tensor(c, {rows(c)}, LUX_FLOAT32), c.choice(LUX_FLOAT16));
}
LUX_EXAMPLE(lux_tensor_conv2d, 256) {
  const auto pair = [&](int64_t value) { return dimensions(c, {value, value}, Expect::kAnything); };
  c(lux_tensor_conv2d, c.gpu(), tensor(c, {rows(c), 3, 9, 10}), tensor(c, {4, 3, 3, 2}), pair(2), pair(1),
    pair(1));
}
LUX_EXAMPLE(lux_tensor_attention, 256) {
  c(lux_tensor_attention, c.gpu(), tensor(c, {4, rows(c), 16}), tensor(c, {2, 21, 16}),
    tensor(c, {2, 21, 16}), c.real(0.25F), c.pick({false, true}));
}

}  // namespace
}  // namespace lux::test
